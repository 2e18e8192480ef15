"""Runs a lab in a worker, and reports what went wrong in its cells."""

from collections.abc import Iterator
from pathlib import Path

from notesite.book.book import Book
from notesite.core.errors import SourceError
from notesite.core.notebooks import Cell
from notesite.examples.outputs import HEAVY_TIMEOUT_FACTOR
from notesite.examples.recorded_runs import list_heavy_distributions
from notesite.execution.pool import Job, WorkerPool
from notesite.execution.worker import Task, TaskError
from notesite.labs.cells import disable_setup_commands, get_tags
from notesite.labs.diagnostics import FAILURE_FIX, find_failures, get_failure
from notesite.labs.execute import FailedCellsError, LabResult, execute_lab
from notesite.labs.lab import Lab


def submit_lab(pool: WorkerPool, book: Book, path: Path, lab: Lab) -> Job:
    code = [disable_setup_commands(cell.text) for cell in lab.code_cells]
    timeout = book.timeouts["lab"]
    if list_heavy_distributions(book, lab.snippets):
        timeout *= HEAVY_TIMEOUT_FACTOR
    task = Task(
        path.name,
        execute_lab,
        (lab.data_directory, lab.setup_code + code, lab.is_imported),
        preload=tuple,
        cpu_timeout=timeout,
        # The kernel is another process, so only wall time can limit it.
        wall_timeout_factor=1,
    )
    return pool.submit(task, book.root, is_long=True)


def run_lab(pool: WorkerPool, book: Book, path: Path, lab: Lab) -> LabResult:
    """Return the outputs of the set-up code, then of each visible cell.

    Raises SourceError if the set-up code fails or the run does not finish.
    """
    setup_count = len(lab.setup_code)
    result: LabResult
    try:
        result = pool.wait_for_result(submit_lab(pool, book, path, lab))
    except FailedCellsError as error:
        result = error.result
    except TaskError as error:
        if (index := error.location - 1 - setup_count) >= 0:
            line, subject = lab.code_cells[index].line, "cell"
        else:
            line, subject = 1, "lab"
        cause = f"this {subject} {error.cause}"
        raise SourceError(path, line, cause, FAILURE_FIX) from None
    setup_cell = Cell("code", "", [1], {}, [])
    for outputs in result.cell_outputs[:setup_count]:
        if failure := get_failure(setup_cell, outputs):
            cause = f"this lab fails with {failure}"
            raise SourceError(path, 1, cause, FAILURE_FIX)
    return result


def find_cell_errors(
    book: Book, path: Path, lab: Lab, result: LabResult
) -> Iterator[SourceError]:
    """Report each visible cell that failed or warned in `result`."""
    cells = lab.code_cells
    cell_outputs = result.cell_outputs[len(lab.setup_code) :]
    failures = [*map(get_failure, cells, cell_outputs)]
    directory = lab.data_directory.relative_to(book.docs_directory.parent)
    yield from find_failures(path, cells, failures, f"{directory.as_posix()}/")
    for cell, outputs in zip(cells, cell_outputs):
        if lab.is_imported or "remove-output" in get_tags(cell):
            continue
        streams = [each for each in outputs if each.get("name") == "stderr"]
        if warning := "".join("".join(s["text"]) for s in streams).strip():
            cause = f"this cell warns: {warning}"
            yield SourceError(path, cell.line, cause, "remove the cause")
