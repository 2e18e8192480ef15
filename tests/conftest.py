import pytest
from filelock import FileLock
from hypothesis import settings

from notesite.execution.pool import WorkerPool
from tests.harness import build_site
from tests.sample import Sample

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The real site, built once for all the workers."""
    base_directory = tmp_path_factory.getbasetemp()
    site_directory = (
        base_directory if worker_id == "master" else base_directory.parent
    ) / "site"
    with FileLock(site_directory.with_suffix(".lock")):
        if not (site_directory / "index.html").exists():
            build_site(site_directory)
    return site_directory


@pytest.fixture(scope="session")
def worker_pool():
    """Shared, because each new worker must import its libraries."""
    with WorkerPool() as pool:
        yield pool


@pytest.fixture
def sample(tmp_path, worker_pool):
    return Sample(tmp_path / "book", worker_pool)
