"""Records and reads the outputs of a lab that needs a heavy library."""

import contextlib
from pathlib import Path

from notesite.book.book import Book
from notesite.core.dependencies import add_dependency, hash_path
from notesite.core.errors import SourceError, raise_errors
from notesite.core.files import read_text
from notesite.examples.recorded_results import RecordedResult
from notesite.examples.recorded_runs import (
    check_installed,
    list_heavy_distributions,
)
from notesite.execution.pool import WorkerPool
from notesite.labs.execute import LabResult
from notesite.labs.lab import Lab, read_lab
from notesite.labs.running import find_cell_errors, run_lab


def _locate_record(book: Book, path: Path, lab: Lab) -> RecordedResult:
    """Prose is left out of the program, so it can be edited freely."""
    code = [*lab.setup_code, *(cell.text for cell in lab.code_cells)]
    return RecordedResult(book, path, 1, "", "\n# %%\n".join(code))


def _hash_data_files(lab: Lab, names: list[str]) -> dict[str, str]:
    for name in names:
        add_dependency(lab.data_directory / name)
    return {name: hash_path(lab.data_directory / name) for name in names}


def read_recorded_outputs(book: Book, path: Path, lab: Lab) -> LabResult:
    """Raises SourceError if the record is missing or out of date."""
    record = _locate_record(book, path, lab)
    outputs, data_hashes = record.read()
    if data_hashes != _hash_data_files(lab, list(data_hashes)):
        raise record.make_error()
    return LabResult(outputs, list(data_hashes))


def record_lab(pool: WorkerPool, book: Book, path: Path) -> list[Path]:
    """Run a heavy lab that has changed, and return the files written."""
    lab = read_lab(book, path, read_text(path))
    if not list_heavy_distributions(book, lab.snippets):
        return []
    with contextlib.suppress(SourceError):
        read_recorded_outputs(book, path, lab)
        return []
    check_installed(book, lab.snippets, path, 1)
    result = run_lab(pool, book, path, lab)
    raise_errors([*find_cell_errors(book, path, lab, result)])
    record = _locate_record(book, path, lab)
    data_hashes = _hash_data_files(lab, result.data_files)
    record.write([result.cell_outputs, data_hashes])
    return [record.path]
