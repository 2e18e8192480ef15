"""The one rule for cache keys.

A key is a hash of a function's name, its inputs, the Python environment, and
every notesite module that the function or its inputs mention, transitively.
A module includes the data files in its directory, such as templates.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from notesite.core.files import PACKAGE_DIRECTORY

# Matches a name in a string too, such as code that a subprocess will run.
MODULE_NAME = re.compile(r"notesite(?:\.\w+)+|notesite(?= import )")


def hash_values(*values: object) -> str:
    """Hash the `repr` of `values`. Books store these hashes in records."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]


@cache
def _hash_environment() -> str:
    """Hash the versions of Python and of every installed distribution."""
    distributions = {
        path.name
        for directory in sys.path
        for path in Path(directory).glob("*.dist-info")
    }
    return hash_values(sys.version, sorted(distributions))


@cache
def _resolve_name(name: str) -> list[Path]:
    """Return the files that importing from the dotted `name` can load."""
    path = PACKAGE_DIRECTORY
    files = [path / "__init__.py"]
    for part in name.split(".")[1:]:
        if (module := path / f"{part}.py").is_file():
            return [*files, module]
        path /= part
        if not (path / "__init__.py").is_file():
            return files
        files.append(path / "__init__.py")
    # `from PACKAGE import NAME` may import any of the package's modules.
    return [*files, *path.rglob("*.py")]


def _list_data_files(directory: Path) -> Iterator[Path]:
    for path in directory.iterdir():
        if path.suffix != ".py" and path.is_file():
            yield path


@cache
def _read_module(path: Path) -> tuple[str, frozenset[str]]:
    """Return a module's hash, and the notesite names that it mentions."""
    source = path.read_text(encoding="utf-8")
    return hash_values(source), frozenset(MODULE_NAME.findall(source))


@cache
def _hash_data_files(directory: Path) -> str:
    paths = sorted(_list_data_files(directory))
    return hash_values([(path.name, path.read_bytes()) for path in paths])


@cache
def find_modules(name: str) -> frozenset[Path]:
    """Return the notesite modules that the dotted `name` depends on."""
    modules: set[Path] = set()
    visited_names, pending_names = {name}, {name}
    while pending_names:
        for path in _resolve_name(pending_names.pop()):
            modules.add(path)
            pending_names |= _read_module(path)[1] - visited_names
            visited_names |= pending_names
    return frozenset(modules)


@cache
def _hash_code(name: str) -> str:
    return hash_values(
        [
            (_read_module(path)[0], _hash_data_files(path.parent))
            for path in sorted(find_modules(name))
        ]
    )


def make_cache_key(function: Callable[..., object], *inputs: object) -> str:
    """Identify a call. Each input's `repr` must determine its value."""
    call = f"{function.__module__}.{function.__qualname__}{inputs!r}"
    names = sorted(set(MODULE_NAME.findall(call)))
    return hash_values(_hash_environment(), [*map(_hash_code, names)], call)
