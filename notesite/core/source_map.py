"""Locates text in a page's Markdown, and maps its lines to the file's."""

import re
from collections import Counter
from difflib import Match, SequenceMatcher
from functools import cached_property
from pathlib import Path

from notesite.core.errors import SourceError


def _normalize_lines(text: str) -> list[str]:
    """Keep only what a lab's comments or a notebook's JSON also contain."""
    return [re.sub(r"\\n|\W", "", line) for line in text.split("\n")]


class SourceMap:
    """`markdown` differs from `file_text` in a lab, or after a plugin."""

    def __init__(self, path: Path, file_text: str, markdown: str) -> None:
        self.path = path
        self.file_text = file_text
        self.markdown = markdown
        self._search_counts: Counter[str] = Counter()

    def find_next_line(self, *candidates: str) -> int:
        """Return the Markdown line of the first candidate that occurs.

        A repeated search for the same text finds its next occurrence.
        """
        for text in filter(str.strip, candidates):
            pattern = r"[\s>]+".join(map(re.escape, text.split()))
            matches = list(re.finditer(pattern, self.markdown, re.IGNORECASE))
            if matches:
                index = min(self._search_counts[text], len(matches) - 1)
                self._search_counts[text] += 1
                return self.markdown.count("\n", 0, matches[index].start()) + 1
        return 1

    @cached_property
    def _matching_blocks(self) -> list[Match]:
        return SequenceMatcher(
            a=_normalize_lines(self.markdown),
            b=_normalize_lines(self.file_text),
            autojunk=False,
        ).get_matching_blocks()

    def map_line(self, line: int) -> int:
        """Convert a line number of the Markdown to one of the file."""
        last_line = self.file_text.count("\n") + 1
        if self.file_text.endswith(self.markdown):
            return line + last_line - 1 - self.markdown.count("\n")
        block = next(
            block
            for block in self._matching_blocks
            if line <= block.a + block.size or not block.size
        )
        return min(block.b + max(line - block.a, 1), last_line)

    def map_error(self, error: SourceError) -> SourceError:
        """Convert the line of an error in this page; return others as is."""
        if error.path != self.path:
            return error
        line = self.map_line(error.line)
        return SourceError(self.path, line, error.cause, error.fix)
