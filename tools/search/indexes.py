"""Builds this book's search index, with or without its front matter."""

import shutil
import tempfile
from dataclasses import replace
from functools import cache

from mkdocs.commands.build import build
from mkdocs.config import load_config

from notesite.search.index import build_search_files
from tests.harness import ROOT


@cache
def render_pages():
    """Build the site, and return the arguments of `build_search_files`."""
    with tempfile.TemporaryDirectory() as directory:
        config = load_config(str(ROOT / "mkdocs.yml"), site_dir=directory)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    originals, pages, _ = config.plugins["notesite"].site
    return originals, pages


def write_index(directory, has_front_matter):
    """Write assets/search/ under `directory`."""
    originals, pages = render_pages()
    if not has_front_matter:
        originals = [
            replace(page, meta={**page.meta, "aliases": [], "questions": []})
            for page in originals
        ]
    shutil.rmtree(directory / "assets/search", ignore_errors=True)
    for name, content in build_search_files(originals, pages).items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def build_site_without_front_matter(site_directory, output_directory):
    """Copy a built site, and index it with no aliases or questions."""
    shutil.copytree(site_directory, output_directory, dirs_exist_ok=True)
    write_index(output_directory, has_front_matter=False)
    return output_directory
