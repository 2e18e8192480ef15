"""The sites that the page load, build and search benchmarks compare."""

import atexit
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

from tests.harness import ROOT, build_site

NODE_MODULES = Path(__file__).with_name("node_modules")
# Permalinks, controls, and KaTeX's duplicate copies of each formula.
PAGEFIND_EXCLUDED_SELECTORS = ".headerlink, .bar, .katex-html, annotation"
MATERIAL_CONFIG = """\
site_name: Stock
theme: {name: material, font: false}
markdown_extensions:
  - admonition
  - pymdownx.details
  - pymdownx.superfences
  - pymdownx.arithmatex: {generic: true}
"""


def create_temporary_directory():
    directory = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, directory)
    return directory


@cache
def build_project_site():
    return build_site(create_temporary_directory())


def copy_site_without_front_matter(site_directory):
    # Imported here because only this comparison needs the indexer.
    from tools.search.indexes import build_site_without_front_matter

    output_directory = create_temporary_directory() / "site"
    build_site_without_front_matter(site_directory, output_directory)
    return output_directory


def build_pagefind_site(site_directory):
    """Return a copy of `site_directory` with a Pagefind index added."""
    output_directory = create_temporary_directory() / "site"
    shutil.copytree(site_directory, output_directory)
    command = [
        NODE_MODULES / ".bin/pagefind",
        *("--site", output_directory),
        *("--glob", "**/index.html"),
        *("--root-selector", "article"),
        *("--exclude-selectors", PAGEFIND_EXCLUDED_SELECTORS),
    ]
    subprocess.run(command, check=True, capture_output=True)
    return output_directory


def build_material_site(files, settings=""):
    directory = create_temporary_directory()
    (directory / "mkdocs.yml").write_text(MATERIAL_CONFIG + settings)
    for name, content in files.items():
        path = directory / "docs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    command = [sys.executable, "-m", "mkdocs", "build"]
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    return directory / "site"


def copy_book():
    directory = create_temporary_directory()
    for name in ("docs", "snippets"):
        shutil.copytree(ROOT / name, directory / name)
    shutil.copy(ROOT / "mkdocs.yml", directory)
    return directory


def measure_seconds(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start
