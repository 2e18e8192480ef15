"""The steps of `publish` that read or rewrite a notebook's JSON."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from notesite.core.files import read_text
from notesite.core.notebooks import parse_notebook
from notesite.importer.draft_lab import encode_json
from notesite.importer.drafts import ANNOTATION
from notesite.importer.lab_data import find_named_paths, resolve_path


def read_sources(path: Path, kind: str) -> list[str]:
    cells = parse_notebook(path, read_text(path)).cells
    return [cell.text for cell in cells if cell.kind == kind]


def list_data_files(draft: Path) -> Iterator[Path]:
    """Yield what the code names in the draft's own directory."""
    directory = draft.with_suffix("")
    for path in find_named_paths(read_sources(draft, "code"), directory):
        for file in [path, *sorted(path.rglob("*"))]:
            name = file.relative_to(directory).as_posix()
            if file.is_file() and resolve_path(directory, name):
                yield file


def rewrite_prose(text: str, rewrite: Callable[[str], str]) -> str:
    """Apply `rewrite` to each Markdown cell of the notebook `text`."""
    try:
        notebook = json.loads(text)
        cells = [c for c in notebook["cells"] if c["cell_type"] == "markdown"]
    except ValueError, KeyError, TypeError:
        return text  # an invalid draft must not block publishing another
    for cell in cells:
        source = "".join(cell["source"])
        if (new_source := rewrite(source)) != source:
            cell["source"] = new_source.splitlines(keepends=True)
    return text if notebook == json.loads(text) else encode_json(notebook)


def remove_draft_fields(text: str) -> str:
    """Remove the stamp, the annotations and the saved outputs."""
    notebook = json.loads(
        rewrite_prose(text, lambda prose: ANNOTATION.sub("", prose).strip())
    )
    notebook["metadata"].pop("added", None)
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["source"]]
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell |= {"execution_count": None, "outputs": []}
    return encode_json(notebook)
