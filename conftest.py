"""Settings for both the tests and the examples in the pages."""

import contextlib
import os
from pathlib import Path

import pytest
from platformdirs import user_cache_path

# These detect a hang, not slowness: a busy machine must not reach them.
TIMEOUT_SECONDS = 20 * 60
RELEASE_TIMEOUT_SECONDS = 2 * 60 * 60  # may install and build the whole site

pytest_plugins = ["notesite.examples.pytest_plugin"]
collect_ignore_glob = ["tests/*.md"]  # data, not pages


def create_test_cache():
    """Return a cache directory that shares only downloads with the user's."""
    cache_directory = Path(__file__).with_name(".test_cache")
    cache_directory.mkdir(exist_ok=True)
    user_packages = user_cache_path("worked-notes") / "packages"
    link = cache_directory / "packages"
    if link.is_symlink() and not link.exists():
        link.unlink(missing_ok=True)
    # The link may exist. If it cannot, the tests download their own copies.
    with contextlib.suppress(OSError):
        user_packages.mkdir(parents=True, exist_ok=True)
        link.symlink_to(user_packages, target_is_directory=True)
    return cache_directory


def pytest_collection_modifyitems(config, items):
    """Give each test a timeout, unless it or `--timeout` specifies one.

    This is not in pyproject.toml because pages are also checked in
    environments without pytest-timeout, where its settings are errors.
    """
    has_plugin = config.pluginmanager.has_plugin("timeout")
    if not has_plugin or config.getoption("timeout") is not None:
        return
    for item in items:
        if item.get_closest_marker("timeout"):
            continue
        is_release = item.get_closest_marker("release")
        seconds = RELEASE_TIMEOUT_SECONDS if is_release else TIMEOUT_SECONDS
        # func_only excludes fixtures: `site` can be a cold build, which has
        # its own timeout.
        item.add_marker(pytest.mark.timeout(seconds, func_only=True))


# One thread: tests run in parallel, and the matrices are small.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Set before notesite is imported, and inherited by subprocesses.
if not os.environ.get("WORKED_NOTES_CACHE"):
    os.environ["WORKED_NOTES_CACHE"] = str(create_test_cache())
