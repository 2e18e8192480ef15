"""Lists the errors in a lab's cells, without those that others cause."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten
from typing import Any

from notesite.core.errors import SourceError
from notesite.core.notebooks import ANSI_ESCAPE, Cell
from notesite.labs.cells import (
    disable_setup_commands,
    expand_magics,
    find_cell_names,
    get_tags,
)

# Cell metadata from the importer: names that only a hidden cell defined.
OMITTED_NAMES = "omitted_names"
EMPTY_ALT = '"alt": ""'
UNDEFINED_NAME = re.compile(r"NameError: name '(\w+)' is not defined")
PREVIEW_LENGTH = 50  # characters
FAILURE_FIX = "correct the code, or the conclusion that it asserts"


def _describe_cell(path: Path, cell: Cell) -> str:
    """Quote a notebook's cell, as Jupyter shows no line numbers of files."""
    if path.suffix != ".ipynb":
        return "this cell"
    first_line = cell.text.partition("\n")[0].replace("`", "'")
    preview = shorten(first_line, PREVIEW_LENGTH, placeholder=" …")
    return f"the cell `{preview}`"


def make_alt_error(path: Path, file_text: str, cell: Cell) -> SourceError:
    cause = f"{_describe_cell(path, cell)} draws a figure with no alt text"
    if path.suffix != ".ipynb":
        fix = 'add `alt="What the figure shows"` to its `# %%` line'
        return SourceError(path, cell.line, cause, fix)
    fix = "add the line `# alt: What the figure shows` to the cell"
    if cell.metadata.get("alt") == "":
        # A cell's metadata precedes its source in the file.
        lines = file_text.split("\n")[: cell.line]
        for number, line in reversed([*enumerate(lines, 1)]):
            if EMPTY_ALT in line:
                fix = f"fill in `{EMPTY_ALT}` on this line, or {fix}"
                return SourceError(path, number, cause, fix)
    return SourceError(path, cell.line, cause, fix)


def find_syntax_errors(path: Path, cells: list[Cell]) -> Iterator[SourceError]:
    for cell in cells:
        try:
            ast.parse(expand_magics(disable_setup_commands(cell.text)))
        except SyntaxError as error:
            cause = f"{_describe_cell(path, cell)} is invalid: {error.msg}"
            yield SourceError(path, cell.line, cause, "correct the Python")


def _find_omitted_names(cells: list[Cell]) -> dict[str, Cell]:
    """Map each name that is still undefined to the first cell to use it."""
    if not any(OMITTED_NAMES in cell.metadata for cell in cells):
        return {}
    first_uses: dict[str, Cell] = {}
    bound: set[str] = set()
    for cell in cells:
        names = find_cell_names(cell.text)
        bound |= names.bound
        for name in cell.metadata.get(OMITTED_NAMES, []):
            if name in names.read:
                first_uses.setdefault(name, cell)
    return {n: cell for n, cell in first_uses.items() if n not in bound}


def find_omitted_definitions(
    path: Path, cells: list[Cell]
) -> Iterator[SourceError]:
    for name, cell in _find_omitted_names(cells).items():
        yield SourceError(
            path,
            cell.line,
            f"{_describe_cell(path, cell)} uses `{name}`, whose definition "
            "was omitted because its cell is tagged `remove-cell` or "
            "`remove-input`",
            f"define `{name}` in a visible cell, or remove that tag and add "
            "the notebook again",
        )


def get_failure(cell: Cell, outputs: list[dict[str, Any]]) -> str:
    """Return the exception that the cell raised unexpectedly, or ""."""
    for output in outputs:
        is_error = output["output_type"] == "error"
        if is_error and "raises-exception" not in get_tags(cell):
            message = f"{output['ename']}: {output['evalue']}"
            return ANSI_ESCAPE.sub("", message).strip()
    return ""


def _suggest_fix(failure: str, data_directory: str) -> str:
    if failure.startswith("ModuleNotFoundError"):
        return (
            "install the package beside worked-notes, as a build skips `pip "
            "install` lines; or paste a module of your own into a cell"
        )
    if failure.startswith("FileNotFoundError"):
        return f"put the file in {data_directory}, and use a relative path"
    return FAILURE_FIX


def find_failures(
    path: Path, cells: list[Cell], failures: list[str], data_directory: str
) -> Iterator[SourceError]:
    """Report each failed cell, unless it depends on an earlier failure."""
    if not any(failures):
        return
    # These map a name to the index of the failure that left it unreliable.
    undefined = dict.fromkeys(_find_omitted_names(cells), -1)
    assigned: dict[str, int] = {}
    dependent_counts: dict[int, int] = {}
    for index, (cell, failure) in enumerate(zip(cells, failures)):
        names = find_cell_names(cell.text)
        if not failure:
            for name in names.bound - names.read:
                assigned.pop(name, None)
            continue
        if match := UNDEFINED_NAME.match(failure):
            origin = undefined.setdefault(match[1], index)
        else:
            origins = [assigned[n] for n in names.read if n in assigned]
            origin = min(origins, default=index)
        dependent_counts[origin] = dependent_counts.get(origin, -1) + 1
        undefined |= dict.fromkeys(names.bound, origin)
        # An import that succeeded is usable, whatever failed after it.
        assigned |= dict.fromkeys(names.bound - names.imported, origin)
    dependent_counts.pop(-1, None)  # find_omitted_definitions reports these
    for index, count in dependent_counts.items():
        cell, failure = cells[index], failures[index]
        cause = f"{_describe_cell(path, cell)} fails with {failure}"
        if count:
            cause += f" (later cells that fail as a result: {count})"
        fix = _suggest_fix(failure, data_directory)
        yield SourceError(path, cell.line, cause, fix)
