"""The entry points of python-worker.js: run, grade or trace a program."""

import ast
import builtins
import contextlib
import importlib
import io
import json
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, NoReturn

from notesite.runtime.frames import render_trace_frames
from notesite.runtime.grader import USER_CODE_FILENAME, Grader
from notesite.runtime.integers import Int32Detector
from notesite.runtime.memoization import install_python_cache

ERROR_HINTS: dict[type, str] = {
    RecursionError: "The recursion went too deep. Check the base case, or "
    "use a loop.",
    MemoryError: "The program ran out of memory. Try a smaller input.",
    ModuleNotFoundError: "Only the standard library, NumPy and RapidFuzz run "
    "in the page. Copy the program to run it elsewhere.",
}
MAX_TRACEBACK_LENGTH = 3000  # characters
type TextCallback = Callable[[str], object]

if sys.platform == "emscripten":
    install_python_cache()


class _CallbackStream(io.TextIOBase):
    """Unbuffered, so that output before an infinite loop is delivered."""

    def __init__(self, on_output: TextCallback) -> None:
        self.on_output = on_output

    def write(self, text: str) -> int:
        self.on_output(text)
        return len(text)


def _reject_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() cannot be used here. Put the value in the code.")


@contextlib.contextmanager
def _isolate_main_module(on_output: TextCallback) -> Iterator[dict[str, Any]]:
    """Yield a new `__main__` namespace; restore interpreter state on exit."""
    saved_builtins, recursion_limit = (
        dict(vars(builtins)),
        sys.getrecursionlimit(),
    )
    saved_state = sys.modules["__main__"], sys.stdin, sys.stdout, sys.stderr
    saved_argv, sys.argv = sys.argv, [USER_CODE_FILENAME]
    sys.modules["__main__"] = main = ModuleType("__main__")
    sys.stdin = io.StringIO()
    sys.stdout = sys.stderr = _CallbackStream(on_output)
    builtin_namespace = vars(builtins)
    builtin_namespace["input"] = _reject_input
    try:
        yield vars(main)
    finally:
        for name in builtin_namespace.keys() - saved_builtins.keys():
            del builtin_namespace[name]
        builtin_namespace.update(saved_builtins)
        sys.setrecursionlimit(recursion_limit)
        sys.argv = saved_argv
        sys.modules["__main__"], sys.stdin, sys.stdout, sys.stderr = (
            saved_state
        )


def _format_error(error: BaseException) -> str:
    """Format a traceback of the reader's frames only, followed by a hint."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if frame.filename == USER_CODE_FILENAME
    ]
    text = "".join(report.format())
    if len(text) > MAX_TRACEBACK_LENGTH:
        half = MAX_TRACEBACK_LENGTH // 2
        text = f"{text[:half]}\n[…]\n{text[-half:]}"
    return f"{text}{ERROR_HINTS.get(type(error), '')}".strip()


def _run_program(
    job: dict[str, Any], on_output: TextCallback, on_case_start: TextCallback
) -> dict[str, Any]:
    code = job["code"]
    lines = code.splitlines(keepends=True)
    linecache.cache[USER_CODE_FILENAME] = (
        len(code),
        None,
        lines,
        USER_CODE_FILENAME,
    )
    grader = Grader(job["exercise"]) if job.get("exercise") else None
    detector = Int32Detector()
    result: dict[str, Any] = {"ok": True, "judged": bool(grader)}
    try:
        with _isolate_main_module(on_output) as namespace:
            tree = ast.parse(code, USER_CODE_FILENAME)
            if job.get("edited"):  # unedited examples are tested in Pyodide
                detector.instrument_program(tree, namespace)
            if grader:
                on_case_start("")
            try:
                exec(compile(tree, USER_CODE_FILENAME, "exec"), namespace)
            except SystemExit as exit_error:
                if exit_error.code:
                    result |= {
                        "ok": False,
                        "message": f"Exited with: {exit_error}",
                    }
            # The test cases determine the result, regardless of exit status.
            if grader:
                has_setup_overflow = detector.has_overflow

                def start_case(call: str) -> None:
                    # An overflow in a case that passed explains no failure.
                    detector.has_overflow = has_setup_overflow
                    on_case_start(call)

                passed, message = grader.run_cases(namespace, start_case)
                result |= {"ok": passed, "message": message}
    except BaseException as error:
        # The WebAssembly heap never shrinks, so the worker must restart.
        needs_restart = isinstance(error, MemoryError)
        traceback.clear_frames(error.__traceback__)
        result |= {
            "ok": False,
            "message": _format_error(error),
            "spent": needs_restart,
        }
    if grader and result["ok"]:
        return result
    return result | {
        "caution": detector.get_warning(result.get("message", ""))
    }


def preload_imports(code: str) -> None:
    """Import the modules that `code` uses, to reduce its first run's time."""
    module_names = re.findall(r"^(?:import|from) ([\w.]+)", code, re.MULTILINE)
    if "np.random" in code:  # NumPy imports this submodule lazily
        module_names.append("numpy.random")
    for name in module_names:
        # An import error is reported when the program runs.
        with contextlib.suppress(Exception):
            importlib.import_module(name)


def run_job(
    request: str,
    on_output: TextCallback,
    on_case_start: TextCallback = lambda call: None,
) -> str:
    """Run the JSON job `request`, and return {ok, message, ...} as JSON.

    `on_output` receives printed text. `on_case_start` receives the source of
    each test case's call before it runs.
    """
    job = json.loads(request)
    if "steps" not in job:
        return json.dumps(_run_program(job, on_output, on_case_start))
    try:
        return json.dumps(
            {"ok": True} | render_trace_frames(job["steps"], job["typed"])
        )
    except ValueError as error:
        return json.dumps({"ok": False, "message": str(error)})
    except Exception as error:
        name = job["steps"]["function"]
        message = (
            f"{name} raises {type(error).__name__} on this input: {error}"
        )
        return json.dumps({"ok": False, "message": message})
