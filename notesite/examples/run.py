"""Runs a standalone program in a worker, as a reader would in a new file."""

import io
import sys
import warnings
from types import ModuleType

from notesite.execution.worker import TaskError

MAX_OUTPUT_LENGTH = 1_000_000  # characters


class _BoundedOutput(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() > MAX_OUTPUT_LENGTH:
            raise TaskError(f"prints over {MAX_OUTPUT_LENGTH:,} characters")
        return super().write(text)


def run_program(program: str) -> str:
    """Return the standard output of `program`."""
    sys.modules["__main__"] = main_module = ModuleType("__main__")
    sys.stdout = stdout = _BoundedOutput()
    sys.stderr = stderr = _BoundedOutput()
    warnings.simplefilter("error")
    try:
        exec(compile(program, "example.py", "exec"), vars(main_module))
    except TaskError:
        raise
    except BaseException as error:
        raise TaskError(f"raises {type(error).__name__}: {error}") from None
    if stderr.getvalue():
        raise TaskError(f"writes to stderr: {stderr.getvalue().strip()}")
    if not stdout.getvalue():
        raise TaskError("prints nothing")
    if not stdout.getvalue().endswith("\n"):
        raise TaskError("does not end its output with a complete line")
    return stdout.getvalue()
