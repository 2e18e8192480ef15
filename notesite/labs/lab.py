"""Parses a lab, and converts its prose to Markdown for MkDocs."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from notesite.book.book import Book
from notesite.core.errors import SourceError, find_line
from notesite.core.front_matter import split_front_matter
from notesite.core.notebooks import Cell, parse_notebook_cached
from notesite.inliner.assembly import Inliner
from notesite.inliner.program import Program
from notesite.labs.cells import expand_magics, extract_alt_comment
from notesite.labs.download import make_package_cell
from notesite.vendor import MANIFEST

CELL_PLACEHOLDER = "<!-- cell: {} -->"
SNIPPET_IMPORT = re.compile(r"(?m)^from snippets\b(?:[^\n(]*\([^)]*\))?.*\n?")


class Lab(NamedTuple):
    snippets: Program
    setup_code: list[str]  # the snippets' source, then any packaged data
    cells: list[Cell]  # without their imports from snippets
    is_imported: bool  # if so, warnings and any figure style are accepted
    data_directory: Path  # a copy of it is the working directory

    @property
    def code_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind == "code"]


def _clean_code(cell: Cell) -> Cell:
    """Remove the imports from snippets, and the alt text."""
    if cell.kind != "code":
        return cell
    cell = extract_alt_comment(cell)
    text = SNIPPET_IMPORT.sub("", cell.text)
    return cell._replace(text=text.replace("\n\n\n\n", "\n\n\n").strip())


def _select_visible_cells(cells: list[Cell]) -> list[Cell]:
    return [
        cell
        for cell in map(_clean_code, cells)
        if cell.text and cell.kind != "raw"
    ]


def _collect_snippets(
    inliner: Inliner, path: Path, cells: list[Cell]
) -> Program:
    """Validate the cells as one program, and return its snippets."""
    code = ""
    for cell in cells:
        if cell.kind == "code":
            code += "\n" * (cell.line - 1 - code.count("\n"))
            code += f"{expand_magics(cell.text)}\n"
    program = inliner.assemble_program(path, code, 1)
    snippets = inliner.collect_definitions(program.requested)
    snippets.distributions = program.distributions
    return snippets


def _make_data_cells(
    path: Path, source: str, meta: dict[str, Any]
) -> list[str]:
    """Return the cell that unpacks the front matter's `data`, if any."""
    if "data" not in meta:
        return []
    name = str(meta["data"])
    if "data" not in MANIFEST.get(name, {}):
        raise SourceError(
            path,
            find_line(source, "data:"),
            f"unknown data `{name}`",
            "name an entry of notesite/vendor.toml that has `data`, or put "
            "your own files beside the lab",
        )
    return [make_package_cell(name)]


def convert_to_markdown(path: Path, source: str) -> str:
    """Return the front matter and the prose, with placeholders for code."""
    cells = parse_notebook_cached(path, source).cells
    front_matter = [cell.text for cell in cells[:1] if cell.kind == "raw"]
    parts = [
        CELL_PLACEHOLDER.format(index) if cell.kind == "code" else cell.text
        for index, cell in enumerate(_select_visible_cells(cells))
    ]
    return "\n\n".join(front_matter + parts) + "\n"


def read_lab(book: Book, path: Path, source: str) -> Lab:
    meta, _, _ = split_front_matter(path, convert_to_markdown(path, source))
    is_imported = meta.get("imported") is True
    all_cells = parse_notebook_cached(path, source).cells
    # The inliner rejects some valid code, such as `from pylab import *`.
    needs_inliner = not is_imported or any(
        cell.kind == "code" and SNIPPET_IMPORT.search(cell.text)
        for cell in all_cells
    )
    snippets = _collect_snippets(
        book.inliner, path, all_cells if needs_inliner else []
    )
    return Lab(
        snippets,
        [snippets.text.strip(), *_make_data_cells(path, source, meta)],
        _select_visible_cells(all_cells),
        is_imported,
        path.with_suffix("") if is_imported else path.parent,
    )
