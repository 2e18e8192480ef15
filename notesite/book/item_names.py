"""The names under which readers' history and flashcards store an item."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any


def get_slug(source: str) -> str:
    """Return the last segment of a page's URL, as the browser reads it."""
    path = PurePosixPath(source)
    return path.parent.name if path.stem in ("index", "README") else path.stem


def _list_moves(meta: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Split each `moved_from` entry into its source and its anchor."""
    entries = (entry.partition("#") for entry in meta.get("moved_from", []))
    return [(source, anchor) for source, _, anchor in entries]


def get_history_names(
    source: str, meta: Mapping[str, Any], kind: str, anchor: str
) -> list[str]:
    """Return an item's current name, then its names before any move."""
    old_sources = [
        s for s, moved in _list_moves(meta) if moved in ("", anchor)
    ]
    slugs = dict.fromkeys(map(get_slug, [source, *old_sources]))
    return [f"{kind}:{slug}#{anchor}" for slug in slugs]


def find_original_source(
    source: str, meta: Mapping[str, Any], anchor: str
) -> str:
    """Return the page on which the question `anchor` was first published."""
    moves = _list_moves(meta)
    question_moves = [old for old, moved in moves if moved == anchor]
    page_moves = [old for old, moved in moves if not moved]
    return [*question_moves, *page_moves, source][0]
