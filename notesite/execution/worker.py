"""A worker process: imports libraries once, and forks for each task."""

import contextlib
import faulthandler
import importlib
import os
import pickle
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from notesite.core.dependencies import record_dependencies

# Elsewhere fork is absent or unsafe, so a worker runs one task and exits.
CAN_FORK = sys.platform == "linux"
# The files that a task writes in its temporary directory.
RESULT_FILE, STDERR_FILE, TIMEOUT_FILE = "result", "stderr", "timeout"


class TaskError(Exception):
    """The author's code failed. `location` is a line or a cell's index."""

    def __init__(self, cause: str, location: int = 0) -> None:
        super().__init__(cause, location)
        self.cause, self.location = cause, location


class Task(NamedTuple):
    """A call of `function`. It and `arguments` make the cache key."""

    description: str
    function: Callable[..., Any]
    arguments: tuple[object, ...]
    # Runs before the fork and affects later tasks, so it must only load.
    preload: Callable[[], object]
    cpu_timeout: float  # seconds; unaffected by other load on the machine
    wall_timeout_factor: float = 5  # for a task that blocks


def preload_modules(names: Iterable[str]) -> None:
    for name in names:
        if name.partition(".")[0] not in sys.stdlib_module_names:
            # The task will raise the same error, and report it.
            with contextlib.suppress(Exception):
                importlib.import_module(name)


def _exit_on_close(request_descriptor: int) -> None:
    os.read(request_descriptor, 1)
    os._exit(1)


def _set_timeouts(task: Task, path: Path) -> None:
    """On a timeout write to `path` and exit, even from a loop in C code."""
    file = os.open(path, os.O_WRONLY | os.O_CREAT)
    wall_timeout = task.cpu_timeout * task.wall_timeout_factor
    faulthandler.dump_traceback_later(wall_timeout, exit=True, file=file)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGPROF, file, chain=True)
        signal.setitimer(signal.ITIMER_PROF, task.cpu_timeout)


def _run_task(
    task: Task, directory: Path, request_descriptor: int
) -> NoReturn:
    with (directory / STDERR_FILE).open("w") as file:
        os.dup2(file.fileno(), 2)
    _set_timeouts(task, directory / TIMEOUT_FILE)
    threading.Thread(target=_exit_on_close, args=[request_descriptor]).start()
    try:
        (directory / "work").mkdir()
        os.chdir(directory / "work")
        tempfile.tempdir = str(directory)
        with record_dependencies() as dependencies:
            try:
                value = task.function(*task.arguments)
            except TaskError as error:
                value = error
        # Any file in `directory` was written by the task itself.
        inputs = {
            path: dependencies[path]
            for path in dependencies
            if not path.is_relative_to(directory)
        }
        (directory / RESULT_FILE).write_bytes(pickle.dumps((value, inputs)))
    except BaseException as error:
        print(repr(error), file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)


def serve_requests() -> None:
    """Reply to each request with one byte. Exit after a task that crashed."""
    requests, reply_descriptor = os.fdopen(os.dup(0), "rb"), os.dup(1)
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    # Each of these errors means that the pool has closed.
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            task, directory = pickle.load(requests)
            with contextlib.suppress(Exception):  # the task will report it
                task.preload()
            if not CAN_FORK or not (child_id := os.fork()):
                _run_task(task, directory, requests.fileno())
            if os.waitpid(child_id, 0)[1]:
                break
            os.write(reply_descriptor, b".")
