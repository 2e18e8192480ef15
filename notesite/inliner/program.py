"""A standalone program, and its text."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from notesite.inliner.modules import COMPOUND_DEFINITIONS, Definition, Import

LINE_LENGTH = 79


def _format_import_lines(imports: Iterable[Import]) -> Iterator[str]:
    ordered = sorted(imports, key=lambda item: (bool(item.name), item))
    for (module, is_from), group in groupby(
        ordered, lambda item: (item.module, bool(item.name))
    ):
        names = [
            (item.name or module) + (f" as {item.alias}" if item.alias else "")
            for item in group
        ]
        line = f"from {module} import {', '.join(names)}"
        if not is_from:
            yield from (f"import {name}" for name in names)
        elif len(line) <= LINE_LENGTH:
            yield line
        else:
            name_lines = "".join(f"    {name},\n" for name in names)
            yield f"from {module} import (\n{name_lines})"


def format_imports(imports: Iterable[Import]) -> str:
    """Write `imports` in isort's sections and order."""

    def get_section(item: Import) -> tuple[bool, bool]:
        is_third_party = item.package not in sys.stdlib_module_names
        return item.module != "__future__", is_third_party

    sections = groupby(sorted(imports, key=get_section), get_section)
    return "\n\n".join(
        "\n".join(_format_import_lines(section)) for _, section in sections
    )


class Segment(NamedTuple):
    definition: Definition | None  # None for the imports and for the calls
    text: str

    @property
    def is_compound(self) -> bool:
        """Whether PEP 8 puts two blank lines around it."""
        if self.definition:
            return isinstance(self.definition.node, COMPOUND_DEFINITIONS)
        return bool(re.match(r"(#.*\n)*(def |class |@)", self.text))


@dataclass(repr=False)
class Program:
    imports: set[Import] = field(default_factory=set)
    definitions: list[Definition] = field(default_factory=list)
    calls: str = ""  # the example's own code, without its imports
    requested: list[Definition] = field(default_factory=list)  # by name
    distributions: list[str] = field(default_factory=list)  # to install

    def split_segments(self) -> list[Segment]:
        """Split the text for display. The segments concatenate to `text`."""
        segments = [
            Segment(None, format_imports(self.imports)),
            *(Segment(each, each.text) for each in self.definitions),
            Segment(None, self.calls),
        ]
        segments = [segment for segment in segments if segment.text]
        separators = [
            "\n\n\n" if above.is_compound or below.is_compound else "\n\n"
            for above, below in pairwise(segments)
        ]
        return [
            Segment(definition, text + end)
            for (definition, text), end in zip(segments, [*separators, "\n"])
        ]

    @property
    def text(self) -> str:
        return "".join(segment.text for segment in self.split_segments())

    def __repr__(self) -> str:
        """Identify the program in a cache key."""
        return f"Program({self.text!r})"
