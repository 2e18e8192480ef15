"""Records when each flashcard last changed, in a file beside the pages.

Anki replaces a note only with one of a later date. Were every card dated by
the build, each import would erase what readers have added to their notes.
"""

import html
import json
import logging
import re
import time
from pathlib import Path

from notesite.core.cache_keys import hash_values
from notesite.core.errors import SiteError
from notesite.core.files import read_text

log = logging.getLogger("mkdocs.notesite")


def hash_card(markup: str) -> str:
    """Hash the words and links, and so ignore how they were rendered."""
    links = re.findall(r' (?:href|src)="([^"]*)"', markup)
    words = html.unescape(re.sub("<[^>]*>", "", markup))
    return hash_values("".join(words.split()), links)[:12]


def _read_dates(path: Path) -> dict[str, tuple[str, int]]:
    try:
        entries = json.loads(read_text(path)) if path.exists() else {}
        return {
            name: (card_hash, int(date))
            for name, (card_hash, date) in entries.items()
        }
    except (ValueError, TypeError, AttributeError) as error:
        raise SiteError(
            f"{path}: the flashcards' dates cannot be read ({error}). Fix: "
            "restore this file from version control."
        ) from None


def update_dates(card_hashes: dict[str, str], path: Path) -> dict[str, int]:
    """Date each named card, and record those that are new or changed."""
    entries = _read_dates(path)
    now = int(time.time())
    changed = {
        name: (card_hash, max(now, entries.get(name, ("", 0))[1] + 1))
        for name, card_hash in card_hashes.items()
        if name not in entries or entries[name][0] != card_hash
    }
    # A removed card keeps its entry, in case it is restored.
    entries |= changed
    if changed:
        lines = [
            f"{json.dumps(name)}: {json.dumps(entry)}"
            for name, entry in sorted(entries.items())
        ]
        try:
            path.write_bytes(("{\n" + ",\n".join(lines) + "\n}\n").encode())
        except OSError as error:
            log.warning("The flashcards' dates were not saved: %s", error)
        else:
            log.info("Dated %d flashcards: commit %s", len(changed), path)
    return {name: entries[name][1] for name in card_hashes}
