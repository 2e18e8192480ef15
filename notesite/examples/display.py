"""Renders a standalone program: what is taught in view, the rest folded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from notesite.book.blocks import DEFINITION_SCHEME, Block, RenderedBlock
from notesite.book.book import Book
from notesite.examples.highlighting import highlight_python
from notesite.inliner.modules import Definition
from notesite.inliner.program import Program, Segment
from notesite.inliner.scope import find_global_names
from notesite.templates import render_template
from notesite.vendor import BROWSER_LIBRARIES

THIS_PROJECT = "worked-notes"  # not on PyPI, where anyone could take the name
MAX_NAMES_IN_FOLD = 4
MAX_UNSPLIT_LINES = 20  # of an example that the PDF keeps on one page
# Blank lines, then one import or all the rest.
STATEMENTS = re.compile(r"(\n*)((?:import|from) (?:.*\([^)]*\)|.*)|[\s\S]*)")


class Span(NamedTuple):
    text: str
    is_for_fold: bool = False  # shown only while a fold is open
    anchor: str = ""

    @property
    def html(self) -> str:
        return highlight_python(self.text)


class VisibleCode(NamedTuple):
    spans: list[Span]
    trailing_newlines: str  # part of the program, but hidden on the page
    is_fold: bool = False

    @property
    def shown_text(self) -> str:
        return "".join(s.text for s in self.spans if not s.is_for_fold)


class Reference(NamedTuple):
    name: str
    url: str  # "" if no page shows the definition


class Fold(NamedTuple):
    text: str
    references: list[Reference]
    definitions: Sequence[Definition]
    is_fold: bool = True


def _split_spans(segments: list[Segment], read: set[str]) -> Iterator[Span]:
    """`read` has the names that the program's unfolded code reads."""
    has_code = False
    for definition, text in segments:
        if definition:
            yield Span("", anchor=f"def-{definition.name}")
        for newlines, code in STATEMENTS.findall(text):
            is_import = code.startswith(("import ", "from "))
            if is_import and not find_global_names(code)[0] & read:
                yield Span(newlines + code, is_for_fold=True)
                continue
            if newlines:
                yield Span(newlines, is_for_fold=not has_code)
            if code:
                yield Span(code)
                has_code = True


def _make_visible_code(segments: list[Segment], read: set[str]) -> VisibleCode:
    *spans, last = _split_spans(segments, read)
    text = last.text if last.is_for_fold else last.text.rstrip("\n")
    return VisibleCode(
        [*spans, last._replace(text=text)], last.text[len(text) :]
    )


def render_unchecked_code(code: str, output: str = "") -> str:
    """Render Python that was not run: in a draft, or beside an error."""
    return render_template(
        "unchecked_code.html", code_html=highlight_python(code), output=output
    )


@dataclass
class ExampleRenderer:
    """Renders one page's examples in order, each definition once."""

    book: Book
    page: Path
    shown: set[Definition] = field(default_factory=set)

    def _is_folded(self, program: Program, segment: Segment) -> bool:
        if not (definition := segment.definition):
            return False
        if definition in self.shown or definition.name.startswith("_"):
            return True
        if self.book.find_module(self.page):
            return self.book.find_page(definition.path) != self.page
        return definition not in program.requested

    def make_reference(self, definition: Definition) -> Reference:
        page, url = self.book.find_page(definition.path), ""
        if definition in self.shown:
            url = f"#def-{definition.name}"
        elif page and page != self.page:
            source = page.relative_to(self.book.docs_directory).as_posix()
            url = f"/{quote(source)}"
        return Reference(definition.name, url)

    def _make_fold(self, segments: list[Segment], read: set[str]) -> Fold:
        definitions = [each for each, _ in segments if each]
        public = [d for d in definitions if not d.name.startswith("_")]
        if len(public) > MAX_NAMES_IN_FOLD:
            called = [d for d in public if d.name in read]
            public = called or public[-MAX_NAMES_IN_FOLD:]
        text = "".join(segment.text for segment in segments)
        return Fold(text, [*map(self.make_reference, public)], definitions)

    def _split_parts(self, program: Program) -> Iterator[VisibleCode | Fold]:
        groups = [
            (is_folded, list(segments))
            for is_folded, segments in groupby(
                program.split_segments(),
                lambda segment: self._is_folded(program, segment),
            )
        ]
        visible = [s for is_folded, g in groups if not is_folded for s in g]
        _, read = find_global_names("".join(each.text for each in visible))
        for is_folded, segments in groups:
            if is_folded:
                yield self._make_fold(segments, read)
            else:
                self.shown.update(each for each, _ in segments if each)
                yield _make_visible_code(segments, read)

    def render_example(self, program: Program, output: str) -> RenderedBlock:
        parts = list(self._split_parts(program))
        visible = [part for part in parts if isinstance(part, VisibleCode)]
        folds = [part for part in parts if isinstance(part, Fold)]
        hidden = {d.name: d.text for fold in folds for d in fold.definitions}
        shown_text = "".join(
            p.shown_text + p.trailing_newlines for p in visible
        )
        print_html = render_template(
            "example.print.html",
            parts=parts,
            output=output,
            scheme=DEFINITION_SCHEME,
            is_short=(shown_text + output).count("\n") <= MAX_UNSPLIT_LINES,
        )
        html = render_template(
            "example.html",
            parts=parts,
            output=output,
            distributions=program.distributions,
            needs_project=THIS_PROJECT in program.distributions,
            is_runnable=set(program.distributions) <= BROWSER_LIBRARIES,
        )
        metadata = Block(
            "example",
            code="".join(
                "".join(span.text for span in part.spans) + "\n"
                for part in visible
            ),
            output=output,
            shown_definitions=[
                d.name for d in program.definitions if d.name not in hidden
            ],
            hidden_definitions=hidden,
            print_html=print_html,
        )
        return RenderedBlock(html, metadata)
