"""The errors that an author or operator can fix."""

from collections.abc import Sequence
from pathlib import Path


class SiteError(Exception):
    """Printed as one message, without a traceback."""


class SourceError(SiteError):
    """An error at a line of a file, with its cause and its fix."""

    def __init__(self, path: Path, line: int, cause: str, fix: str) -> None:
        super().__init__(path, line, cause, fix)
        self.path, self.line, self.cause, self.fix = path, line, cause, fix

    def __str__(self) -> str:
        path = self.path
        if path.is_relative_to(Path.cwd()):
            path = path.relative_to(Path.cwd())
        return f"{path.as_posix()}:{self.line}: {self.cause}. Fix: {self.fix}."


def find_line(source: str, text: str) -> int:
    """Return the line of `source` where `text` first occurs, or else 1."""
    return source.count("\n", 0, max(source.find(text), 0)) + 1


def raise_errors(errors: Sequence[SiteError]) -> None:
    """Raise one SiteError that lists all of `errors`, if there are any."""
    if errors:
        raise SiteError("\n".join(map(str, errors)))
