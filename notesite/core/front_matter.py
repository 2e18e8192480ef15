"""The YAML front matter at the top of a page or an imported note."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from notesite.core.errors import SourceError, find_line

FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?\n)---[ \t]*(\n|\Z)", re.DOTALL)
# An entry of a list may end with the anchor of a section: `text {#anchor}`.
ANCHOR_SUFFIX = re.compile(r"\s*\{#([^\s{}]+)\}\s*$")
LIST_FIELDS = (
    "aliases",
    "questions",
    "tested_against",
    "moved_from",
    "headings",
)
TEXT_FIELDS = (*LIST_FIELDS, "title", "description")
PRIVATE_COMMENT_ERROR = (
    "a `%%private comment%%` would be published",
    "delete it",
)


class FrontMatter(NamedTuple):
    fields: dict[str, Any]
    text_fields: dict[str, Any]  # every scalar as a string, so `no` stays
    source: str  # with its delimiters; "" if there is no front matter


def parse_front_matter(path: Path, source: str) -> FrontMatter:
    """Raise SourceError if the front matter is not a YAML mapping."""
    if not (match := FRONT_MATTER.match(source)):
        return FrontMatter({}, {}, "")
    try:
        fields = yaml.load(match[1], yaml.CSafeLoader)
        text_fields = yaml.load(match[1], yaml.CBaseLoader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        raise SourceError(
            path,
            mark.line + 2 if mark else 1,
            f"invalid front matter ({getattr(error, 'problem', error)})",
            "quote any text that contains a colon or a bracket",
        ) from None
    if not isinstance(fields, dict):
        fix = "write `name: value` lines"
        raise SourceError(path, 1, "invalid front matter", fix)
    return FrontMatter(fields, text_fields, match[0])


def split_front_matter(
    path: Path, source: str
) -> tuple[dict[str, Any], str, list[SourceError]]:
    """Return a page's valid fields, its Markdown and any errors."""
    markdown, match_count = FRONT_MATTER.subn("", source)
    if match_count:
        markdown = markdown.lstrip("\n")
    try:
        fields, text_fields, header = parse_front_matter(path, source)
    except SourceError as error:
        return {}, markdown, [error]
    fields |= {
        key: text_fields[key] for key in TEXT_FIELDS if key in text_fields
    }
    errors = []
    if "%%" in header:
        line = find_line(source, "%%")
        errors.append(SourceError(path, line, *PRIVATE_COMMENT_ERROR))
    for key in LIST_FIELDS:
        items = fields.get(key, [])
        if not isinstance(items, list) or {*map(type, items)} - {str}:
            del fields[key]
            line = find_line(source, f"{key}:")
            cause = f"`{key}` is not a list of strings"
            fix = "write one `- item` a line, quoted if it contains a colon"
            errors.append(SourceError(path, line, cause, fix))
    return fields, markdown, errors


def split_anchor(entry: str) -> tuple[str, str]:
    """Split `text {#anchor}`. The anchor is "" if there is none."""
    match = ANCHOR_SUFFIX.search(entry)
    return (entry[: match.start()], match[1]) if match else (entry, "")
