"""Reads a Jupyter notebook or a jupytext script as a list of cells."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from notesite.core.cache import cache_on_disk
from notesite.core.errors import SourceError

ANSI_ESCAPE = re.compile(r"\x1b\[[\d;]*m")
BITMAP_TYPES = "image/png", "image/jpeg", "image/gif"
type MimeBundle = Mapping[str, str | list[str]]


class Cell(NamedTuple):
    kind: str  # "code", "markdown" or "raw"
    text: str  # with attachments inlined as data URLs
    line_numbers: list[int]  # the file's line for each line of the source
    metadata: dict[str, Any]
    outputs: list[dict[str, Any]]  # as saved in the file

    @property
    def line(self) -> int:
        return self.line_numbers[0]


class Notebook(NamedTuple):
    language: str
    cells: list[Cell]  # without empty cells


def make_data_url(mime_type: str, encoded: str | list[str]) -> str:
    return f"data:{mime_type};base64,{''.join(''.join(encoded).split())}"


def find_bitmap_url(bundle: MimeBundle) -> str | None:
    for mime_type in BITMAP_TYPES:
        if mime_type in bundle:
            return make_data_url(mime_type, bundle[mime_type])
    return None


def _inline_attachments(text: str, attachments: dict[str, MimeBundle]) -> str:
    for name, bundle in attachments.items():
        for mime_type, encoded in bundle.items():
            for reference in (name, quote(name)):
                url = make_data_url(mime_type, encoded)
                text = text.replace(f"attachment:{reference}", url)
    return text


def _read_cells(
    cells: list[Any], source: str, is_json: bool
) -> Iterator[Cell]:
    offset, line_number = 0, 1
    for cell in cells:
        if not cell["source"].strip():
            continue
        line_numbers = []
        for line in cell["source"].split("\n"):
            encoded = json.dumps(line, ensure_ascii=False)[:-1]
            text = encoded if is_json else line
            if line and (start := source.find(text, offset)) >= 0:
                line_number += source.count("\n", offset, start)
                offset = start + len(text)
            line_numbers.append(line_number)
        # A leading empty line cannot be searched for, so count backwards.
        count = len(cell["source"]) - len(cell["source"].lstrip("\n"))
        first_number = line_numbers[count]
        line_numbers[:count] = range(first_number - count, first_number)
        yield Cell(
            cell["cell_type"],
            _inline_attachments(cell["source"], cell.get("attachments", {})),
            line_numbers,
            cell["metadata"],
            cell.get("outputs", []),
        )


def _parse_notebook(source: str, is_json: bool) -> Notebook:
    import jupytext  # slow to import, as is nbformat
    import nbformat

    if is_json:
        node = nbformat.convert(nbformat.reader.reads(source), 4)
    else:
        node = jupytext.reads(source, "py:percent")
    # Plain dictionaries load from the cache without importing nbformat.
    notebook = json.loads(json.dumps(node, default=str))
    kernel = notebook["metadata"].get("kernelspec", {})
    return Notebook(
        kernel.get("language", "python").lower(),
        list(_read_cells(notebook["cells"], source, is_json)),
    )


def parse_notebook(path: Path, source: str) -> Notebook:
    try:
        return _parse_notebook(source, path.suffix.lower() == ".ipynb")
    except Exception as error:  # nbformat and YAML each raise several types
        reason = str(error).partition("\n")[0]
        cause = f"this is not a valid notebook ({reason})"
        fix = "open it in Jupyter, and save it again"
        raise SourceError(path, 1, cause, fix) from None


# Importing jupytext would double the time of an unchanged build.
parse_notebook_cached = cache_on_disk(parse_notebook)
