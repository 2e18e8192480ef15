"""Reports each phase of a build: a bar on a terminal, one line elsewhere."""

import logging
import sys
import time
from collections.abc import Collection, Iterator

from tqdm import tqdm

log = logging.getLogger("mkdocs.notesite")
BAR_FORMAT = "{desc}: {n_fmt}/{total_fmt} |{bar}| {elapsed}{postfix}"


class Phase:
    """Counts the completed items of one phase, out of `total`."""

    def __init__(self, description: str, total: int) -> None:
        self.description = description
        self.total = total
        self.completed_count = 0
        self.start_time = time.monotonic()
        self.bar = tqdm(
            desc=description,
            total=total,
            bar_format=BAR_FORMAT,
            leave=False,  # the summary line replaces it
            disable=not sys.stderr.isatty(),
        )

    def show_current_item(self, name: str) -> None:
        self.bar.set_postfix_str(name)

    def advance(self, item_count: int = 1) -> None:
        self.completed_count += item_count
        self.bar.update(item_count)

    def close(self) -> None:
        self.bar.close()
        log.info(
            "%s: %d/%d in %.1f s",
            self.description,
            self.completed_count,
            self.total,
            time.monotonic() - self.start_time,
        )


def track_phase[T](description: str, items: Collection[T]) -> Iterator[T]:
    """Yield each item, and count it once the caller has processed it."""
    phase = Phase(description, len(items))
    try:
        for item in items:
            yield item
            phase.advance()
    finally:
        phase.close()
