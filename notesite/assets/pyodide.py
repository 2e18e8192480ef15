"""Pyodide, and the archives that it unpacks."""

import io
import re
import zipfile
from collections.abc import Mapping
from typing import Any

from notesite.core.cache import cache_on_disk
from notesite.core.files import PACKAGE_DIRECTORY, add_content_hash
from notesite.vendor import BROWSER_LIBRARIES, MANIFEST, read_package_files

DEVELOPMENT_FILES = re.compile(r"/(tests|include|f2py)/|\.(pyi|pxd|a)$")
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.*",
    "pyodide-lock.json",
    "*stdlib.zip",
)


def _create_zip(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # undated, so builds are equal
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@cache_on_disk
def _pack_library(name: str) -> bytes:
    files = read_package_files(name, "*").items()
    return _create_zip(
        {n: c for n, c in files if not DEVELOPMENT_FILES.search(n)}
    )


def build_pyodide_files() -> tuple[dict[str, bytes], dict[str, Any]]:
    """Return the files, and the paths that the browser's worker loads."""
    directory = f"assets/vendor/pyodide/{MANIFEST['pyodide']['sha256'][:12]}/"
    files = {
        directory + name: content
        for name, content in read_package_files(
            "pyodide", *PYODIDE_FILES
        ).items()
    }

    def add_archive(pattern: str, archive: bytes) -> str:
        path = add_content_hash(pattern, archive)
        files[path] = archive
        return path

    runtime_sources = {
        f"notesite/runtime/{path.name}": path.read_bytes()
        for path in sorted(PACKAGE_DIRECTORY.glob("runtime/*.py"))
    }
    runtime = add_archive("assets/runtime-*.zip", _create_zip(runtime_sources))
    libraries = {}
    for name in sorted(BROWSER_LIBRARIES):
        archive = _pack_library(name)
        libraries[name] = add_archive(f"assets/vendor/{name}/*.zip", archive)
    paths = {"pyodide": directory, "runtime": runtime, "libraries": libraries}
    return files, paths
