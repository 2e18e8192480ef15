"""Recognizes a page whose own front matter makes it a draft."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from notesite.core.errors import SourceError
from notesite.core.files import read_text
from notesite.core.front_matter import parse_front_matter
from notesite.core.notebooks import parse_notebook_cached

TRUE_WORDS, FALSE_WORDS = ("true", "yes", "on"), ("false", "no", "off")


def has_draft_flag(fields: Mapping[str, Any]) -> bool:
    """Whether `fields` has `draft: true` or `publish: false`, in any case."""
    values = {str(k).lower(): str(v).lower() for k, v in fields.items()}
    return (
        values.get("draft") in TRUE_WORDS
        or values.get("publish") in FALSE_WORDS
    )


def is_flagged_as_draft(path: Path) -> bool:
    """An unreadable page is not a draft: its error stops the build."""
    try:
        text = read_text(path)
        if path.suffix in (".py", ".ipynb"):
            cells = parse_notebook_cached(path, text).cells
            text = cells[0].text if cells else ""
        return has_draft_flag(parse_front_matter(path, text).text_fields)
    except SourceError:
        return False
