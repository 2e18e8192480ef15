"""A key changes with everything that a function reaches, and nothing else."""

import shutil
import subprocess
import sys

import pytest

from notesite.core.cache_keys import find_modules, make_cache_key
from notesite.core.files import PACKAGE_DIRECTORY

MODULES = {
    "entry/task.py": (
        "import notesite.direct.module\n"
        "PROGRAM = 'import notesite.in_string.module'\n"
        "def run_task(argument): ...\n"
    ),
    "direct/module.py": "from notesite.transitive import module\n",
    "transitive/module.py": "import notesite.direct.module  # a cycle\n",
    "in_string/module.py": "",
    "in_input/module.py": "",
    "unrelated/module.py": "",
}
DATA_FILES = (
    "entry/words.txt",
    "transitive/template.html",
    "unrelated/template.html",
)
PRINT_KEY = """
from notesite.core.cache_keys import make_cache_key
from notesite.entry.task import run_task

print(make_cache_key(run_task, "from notesite.in_input.module import x"))
"""


def append_comment(path):
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        file.write("# changed\n")


def compute_key(root):
    """Use a new process, because each one hashes a module only once."""
    command = [sys.executable, "-B", "-c", PRINT_KEY]
    return subprocess.check_output(command, cwd=root)


@pytest.fixture
def root(tmp_path):
    """A directory with a copy of notesite.core, MODULES and DATA_FILES."""
    package = tmp_path / "original/notesite"
    shutil.copytree(PACKAGE_DIRECTORY / "core", package / "core")
    (package / "__init__.py").touch()
    for name, text in (MODULES | dict.fromkeys(DATA_FILES, "")).items():
        path = package / name
        path.parent.mkdir(exist_ok=True)
        path.with_name("__init__.py").touch()
        path.write_text(text)
    return package.parent


@pytest.mark.parametrize(
    "name, is_dependency",
    [
        ("entry/task.py", True),
        ("entry/__init__.py", True),
        ("entry/words.txt", True),
        ("entry/new_file.txt", True),
        ("direct/module.py", True),
        ("transitive/module.py", True),
        ("transitive/template.html", True),
        ("in_string/module.py", True),
        ("in_input/module.py", True),
        ("entry/unimported_sibling.py", False),
        ("unrelated/module.py", False),
        ("unrelated/template.html", False),
    ],
)
def test_key_changes_only_with_dependencies(root, name, is_dependency):
    original_key = compute_key(root)
    append_comment(root / "notesite" / name)
    assert (compute_key(root) != original_key) == is_dependency


def test_key_changes_when_distribution_is_installed_or_upgraded(root):
    keys = {compute_key(root)}
    metadata_directory = root / "library-1.0.dist-info"
    metadata_directory.mkdir()
    keys.add(compute_key(root))
    metadata_directory.rename(root / "library-2.0.dist-info")
    keys.add(compute_key(root))
    assert len(keys) == 3


def test_key_is_independent_of_package_location(root):
    original_key = compute_key(root)
    assert compute_key(root.rename(root.with_name("moved"))) == original_key


def test_key_changes_with_function_and_inputs():
    calls = [(min, 1), (min, 2), (min, "1"), (min, 1, 1), (max, 1)]
    assert len({make_cache_key(*call) for call in calls}) == len(calls)


def test_page_key_covers_templates_and_widget_api_but_not_importer():
    modules = {
        path.relative_to(PACKAGE_DIRECTORY).as_posix()
        for path in find_modules("notesite.build.render")
    }
    assert modules >= {"templates/__init__.py", "kit.py", "widgets/steps.py"}
    assert "importer/add.py" not in modules
