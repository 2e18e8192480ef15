"""Collects the files that all pages share, and their paths for the theme."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from notesite.assets.bundles import build_bundles
from notesite.assets.fonts import build_maths_fonts
from notesite.assets.pyodide import build_pyodide_files
from notesite.core.cache_keys import hash_values
from notesite.core.files import PACKAGE_DIRECTORY, add_content_hash
from notesite.vendor import download_missing_packages, read_published_files

PRELOADED_FACES = "Main-Regular", "Math-Italic"  # in almost every formula
SCRIPT_DIRECTORY = PACKAGE_DIRECTORY / "theme/assets/js"


class SharedAssets(NamedTuple):
    files: dict[str, bytes]  # by path from the site's root
    paths: dict[str, Any]  # the theme's `assets` variable


def _read_scripts() -> tuple[str, dict[str, bytes]]:
    """One hash names the directory, so a page never mixes two versions."""
    scripts = {
        path.relative_to(SCRIPT_DIRECTORY).as_posix(): path.read_bytes()
        for path in sorted(SCRIPT_DIRECTORY.rglob("*.*"))
    }
    directory = add_content_hash("assets/js-*", repr(scripts).encode())
    return directory, {
        f"{directory}/{name}": scripts[name] for name in scripts
    }


@cache
def build_shared_assets() -> SharedAssets:
    download_missing_packages()
    fonts = build_maths_fonts()
    styles = sorted(PACKAGE_DIRECTORY.glob("theme/styles/*.css"))
    css = b"\n".join([fonts.css.encode(), *map(Path.read_bytes, styles)])
    stylesheet = add_content_hash("assets/site-*.css", css)
    script_directory, scripts = _read_scripts()
    files, python_paths = build_pyodide_files()
    files |= read_published_files() | build_bundles() | scripts
    files |= {f"assets/{name}": font for name, font in fonts.files.items()}
    files[stylesheet] = css
    paths = {
        "stylesheet": stylesheet,
        "scripts": script_directory,
        "fonts": [f"assets/{fonts.common_paths[f]}" for f in PRELOADED_FACES],
        "python": python_paths,
        "build": hash_values(stylesheet, python_paths, script_directory),
    }
    return SharedAssets(files, paths)
