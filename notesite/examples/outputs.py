"""Runs an example, and compares its actual and expected output."""

from functools import partial
from itertools import zip_longest
from pathlib import Path

from notesite.book.book import Book
from notesite.core.errors import SourceError
from notesite.examples.fences import REFRESH_FIX, Example
from notesite.examples.recorded_runs import list_heavy_distributions
from notesite.examples.run import run_program
from notesite.execution.pool import Job, WorkerPool
from notesite.execution.worker import Task, TaskError, preload_modules
from notesite.inliner.program import Program

HEAVY_TIMEOUT_FACTOR = 10


def submit_program(pool: WorkerPool, book: Book, program: Program) -> Job:
    # A name after `from … import` may be a module too.
    modules = {m for i in program.imports for m in (i.module, i.target)}
    timeout = book.timeouts["example"]
    if list_heavy_distributions(book, program):
        timeout *= HEAVY_TIMEOUT_FACTOR
    preload = partial(preload_modules, sorted(modules))
    task = Task("an example", run_program, (program.text,), preload, timeout)
    return pool.submit(task, book.root)


def wait_for_output(
    pool: WorkerPool, job: Job, path: Path, example: Example
) -> str:
    try:
        return str(pool.wait_for_result(job))
    except TaskError as error:
        raise SourceError(
            path,
            example.code.first_line,
            f"this example {error.cause}",
            "correct it or the snippet that it calls; show a mistake that "
            "raises with `try`",
        ) from None


def check_output(path: Path, example: Example, actual_output: str) -> None:
    pairs = zip_longest(
        actual_output.split("\n"), example.output.text.split("\n")
    )
    for number, (actual, expected) in enumerate(pairs, 1):
        if actual != expected:
            raise SourceError(
                path,
                example.code.first_line,
                f"this example prints {actual or ''!r} where line {number} of "
                f"its output shows {expected or ''!r}",
                "correct the code or, if the new output is right, "
                + REFRESH_FIX,
            )
