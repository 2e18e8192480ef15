"""Records the files that a computation reads, to validate cache entries."""

import contextlib
import hashlib
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from notesite.core.cache import get_cache_directory, read_entry, write_entry
from notesite.core.files import PACKAGE_DIRECTORY

type Dependencies = dict[Path, str]  # each file or directory, to its hash
READ_EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
# In a wheel, these are the book's own files, though inside site-packages.
INSTALLED_BOOK = (
    str(PACKAGE_DIRECTORY / "source"),
    str(PACKAGE_DIRECTORY.parent / "snippets"),
)
_current: ContextVar[Dependencies | None] = ContextVar(
    "dependencies", default=None
)


def hash_path(path: Path) -> str:
    """Hash a file's bytes or a directory's names; "" if there is neither."""
    token = _current.set(None)
    content: bytes | None
    try:
        if path.is_dir():
            content = repr(sorted(p.name for p in path.iterdir())).encode()
        else:
            content = path.read_bytes() if path.is_file() else None
    except OSError:
        content = None
    finally:
        _current.reset(token)
    return "" if content is None else hashlib.sha256(content).hexdigest()


def _list_ignored_prefixes() -> tuple[str, ...]:
    """The cache key already covers libraries and notesite itself."""
    directories = [
        *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
        *(Path(sys.prefix, "share"), PACKAGE_DIRECTORY, get_cache_directory()),
        *("/dev", "/proc", "/sys"),
    ]
    return tuple(f"{directory}{os.sep}" for directory in directories)


@cache  # an audit hook cannot be removed, so each is installed once
def install_read_hook(report_read: Callable[[Path], object]) -> None:
    """Call `report_read` for each file that this process reads from now."""
    ignored_prefixes = _list_ignored_prefixes()

    def handle_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in READ_EVENTS or isinstance(arguments[0], int):
            return
        if event == "open":
            if arguments[2] & (os.O_CREAT | os.O_WRONLY):
                return
        elif "importlib" in (sys._getframemodulename(1) or ""):
            return  # it lists directories to search for a module
        name = os.path.abspath(os.fsdecode(arguments[0] or "."))  # noqa: PTH100
        is_ignored = f"{name}{os.sep}".startswith(ignored_prefixes)
        if not is_ignored or name.startswith(INSTALLED_BOOK):
            path = Path(name)
            if path.parent.name == "__pycache__":
                path = path.parents[1] / f"{path.name.partition('.')[0]}.py"
            report_read(path)

    sys.addaudithook(handle_event)


def add_dependency(path: Path) -> None:
    dependencies = _current.get()
    if dependencies is not None and path not in dependencies:
        dependencies[path] = hash_path(path)


def get_current_dependencies() -> Dependencies:
    """Return the dependencies being recorded, which the caller may extend."""
    dependencies = _current.get()
    return {} if dependencies is None else dependencies


@contextlib.contextmanager
def record_dependencies() -> Iterator[Dependencies]:
    install_read_hook(add_dependency)
    dependencies: Dependencies = {}
    token = _current.set(dependencies)
    try:
        yield dependencies
    finally:
        _current.reset(token)


def are_unchanged(dependencies: Dependencies) -> bool:
    return all(
        hash_path(path) == recorded_hash
        for path, recorded_hash in dependencies.items()
    )


def make_relative(path: Path, root: Path) -> Path:
    """Drop `root` from a path under it, so that a book can be moved."""
    return path.relative_to(root) if path.is_relative_to(root) else path


def write_tracked_entry(
    key: str, root: Path, value: object, dependencies: Dependencies
) -> None:
    hashes = {
        make_relative(path, root): recorded_hash
        for path, recorded_hash in dependencies.items()
    }
    write_entry(key, (value, hashes))


def read_valid_entry(key: str, root: Path) -> tuple[Any, Dependencies] | None:
    """Return a tracked entry, unless one of its dependencies has changed."""
    if not (entry := read_entry(key)):
        return None
    value, hashes = entry
    dependencies = {root / path: hashes[path] for path in hashes}
    return (value, dependencies) if are_unchanged(dependencies) else None
