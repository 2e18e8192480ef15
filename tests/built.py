"""Lists the site's pages, and reads them back once built."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import lxml.html
from mkdocs.structure.files import File

from notesite.book.book import is_concept
from notesite.core.files import read_text
from notesite.examples.fences import OUTPUT_MARKER
from tests.harness import ROOT


class RenderedExample(NamedTuple):
    program: str
    output: str
    needs: list[str]


def get_page_url(source):
    """Convert `dp/knapsack.md` to `dp/knapsack/`."""
    page = File(Path(source).with_suffix(".md").as_posix(), None, "", True)
    return page.url.removeprefix("./")


def parse_page(site, url):
    text = (site / unquote(url) / "index.html").read_text(encoding="utf-8")
    return lxml.html.fromstring(text)


def extract_program(node):
    return "".join(node.xpath(".//*[@data-source]//text()"))


def extract_examples(site, url):
    return [
        RenderedExample(
            extract_program(node),
            "".join(node.xpath(".//*[@data-output]//text()")),
            node.get("data-needs").split(),
        )
        for node in parse_page(site, url).xpath("//*[@data-example]")
    ]


def list_page_sources(*patterns):
    docs = ROOT / "docs"
    paths = (path for pattern in patterns for path in docs.glob(pattern))
    names = (path.relative_to(docs).as_posix() for path in paths)
    return sorted(name for name in names if not name.startswith("drafts/"))


def read_page_source(source):
    return read_text(ROOT / "docs" / source)


def get_page_source(module):
    return f"{module.parent.name}/{module.stem.replace('_', '-')}.md"


LABS = list_page_sources("labs/*.py", "labs/*.ipynb")
PAGES = list_page_sources("**/*.md") + LABS
CONCEPTS = list(filter(is_concept, PAGES))
# The other modules hold shared helpers, and have no page.
TAUGHT_MODULES = [
    module
    for module in sorted(ROOT.glob("snippets/*/[!_]*.py"))
    if get_page_source(module) in CONCEPTS
]
# manual/writing.md only quotes the format.
WITH_EXAMPLES = [
    source
    for source in PAGES
    if OUTPUT_MARKER in read_page_source(source)
    and source != "manual/writing.md"
]
# pytest skips a test whose parameter list is empty, instead of failing it.
assert LABS and CONCEPTS and TAUGHT_MODULES and WITH_EXAMPLES


def find_widgets(site, attribute):
    """Yield the URL, element and data of each widget with `attribute`."""
    for url in map(get_page_url, PAGES):
        for node in parse_page(site, url).xpath(f"//*[@{attribute}]"):
            file = site / node.get("data-src")
            yield url, node, json.loads(file.read_text())


def run_standalone(program, needs, directory):
    """Run `program` without snippets, and without libraries if no `needs`."""
    (directory / "example.py").write_text(program, encoding="utf-8")
    # -S skips the .pth file through which snippets is installed.
    libraries = sysconfig.get_path("purelib") if needs else ""
    return subprocess.run(
        [sys.executable, "-S", "-W", "error", "-X", "utf8", "example.py"],
        cwd=directory,
        env=os.environ | {"PYTHONPATH": libraries},
        capture_output=True,
        encoding="utf-8",
    )
