"""Lists the public functions and classes of `snippets`, from docstrings."""

import ast
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from notesite.book.blocks import find_blocks
from notesite.book.book import Book, is_concept
from notesite.book.page import RenderedPage
from notesite.core.cache import cache_on_disk
from notesite.core.files import read_text
from notesite.inliner.modules import parse_python

COMPLEXITY_PREFIX = "Complexity:"
RECORD_BASES = ("NamedTuple", "Protocol", "TypedDict")


class IndexEntry(NamedTuple):
    name: str
    summary: str
    complexity: str
    url: str  # of an example that contains it, from the site's root; or ""


class IndexedModule(NamedTuple):
    name: str  # as it is imported
    chapter: str
    page: RenderedPage | None  # None for a module of shared helpers
    entries: list[IndexEntry]


@cache_on_disk
def _extract_docstrings(module: Path, source: str) -> dict[str, str]:
    docstrings = {}
    for node in parse_python(module, source, 1).body:
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            continue
        bases = node.bases if isinstance(node, ast.ClassDef) else []
        is_record = any(ast.unparse(b).startswith(RECORD_BASES) for b in bases)
        if not is_record and not node.name.startswith("_"):
            docstrings[node.name] = ast.get_docstring(node) or ""
    return docstrings


def read_docstrings(module: Path) -> dict[str, str]:
    """Map public functions and classes, except records, to docstrings."""
    return _extract_docstrings(module, read_text(module))


def parse_docstring(docstring: str) -> tuple[str, str]:
    """Return the summary and the complexity; each is "" if absent."""
    description, _, complexity = docstring.partition(COMPLEXITY_PREFIX)
    summary = description.partition("\n\n")[0]
    return " ".join(summary.split()), " ".join(complexity.split())


def _find_example(name: str, pages: Sequence[RenderedPage]) -> str:
    """Return the URL of the definition, or of a section that folds it."""
    for page in pages:
        examples = [block for block in page.blocks if block.kind == "example"]
        if any(name in block.shown_definitions for block in examples):
            return f"{page.url}#def-{name}"
        if not any(name in block.hidden_definitions for block in examples):
            continue
        for block, _, offset in find_blocks(page.html, page.blocks):
            if block.kind == "example" and name in block.hidden_definitions:
                heading = page.index.find_heading(offset, max_level=3)
                return f"{page.url}#{heading.anchor}" if heading else page.url
    return ""


def _list_entries(
    module: Path, pages: Sequence[RenderedPage]
) -> list[IndexEntry]:
    return [
        IndexEntry(
            name,
            *parse_docstring(docstring),
            _find_example(name, pages),
        )
        for name, docstring in read_docstrings(module).items()
    ]


def index_modules(
    book: Book, pages: list[RenderedPage]
) -> list[IndexedModule]:
    """List the pages' modules in reading order, then the shared helpers."""
    pages = [page for page in pages if is_concept(page.source)]
    owners: dict[Path, RenderedPage | None] = {
        module: page
        for page in pages
        if (module := book.find_module(book.docs_directory / page.source))
    }
    for module in sorted(book.root.glob("snippets/**/[!_]*.py")):
        owners.setdefault(module, None)
    return [
        IndexedModule(
            ".".join(module.relative_to(book.root).with_suffix("").parts),
            (page.chapter or page.title) if page else "Shared helpers",
            page,
            entries,
        )
        for module, page in owners.items()
        if (entries := _list_entries(module, [page] if page else pages))
    ]
