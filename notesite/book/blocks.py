"""Metadata for the generated parts of a page: examples, cells and widgets.

In a rendered page's HTML, comments delimit each block and its caption. Search
and the PDF replace a block with what its metadata says, and so depend on none
of its markup. The comments are removed before the page is published.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

type BlockKind = Literal[
    "example", "cell", "figure", "explorer", "steps", "drill", "exercise"
]
CAPTION_PLACEHOLDER = "<!--caption-->"  # in the HTML that a widget returns
# In `print_html`, links to code that only the whole PDF can resolve.
DEFINITION_SCHEME, SOLUTION_SCHEME = "definition:", "solution:"
BLOCK_START = "<!--notesite:block {}-->"
BLOCK_END = "<!--notesite:/block-->"
CAPTION_START, CAPTION_END = (
    "<!--notesite:caption-->",
    "<!--notesite:/caption-->",
)
MARKER = re.compile(r"<!--notesite:[^>]*-->")
START_MARKER = re.compile(BLOCK_START.format(r"(\d+)"))
CAPTION = re.compile(f"{CAPTION_START}(.*){CAPTION_END}", re.DOTALL)


@dataclass(frozen=True)
class Block:
    kind: BlockKind
    anchor: str = ""  # a widget's id
    label: str = ""  # a widget's title or alt text
    data_path: str = ""  # of a widget's JSON, from the site's root
    function_name: str = ""  # that an exercise asks for
    code: str = ""  # shown outside any fold
    output: str = ""
    shown_definitions: Sequence[str] = ()  # each has the anchor `def-NAME`
    # Name to source, for folded code and for an exercise's solution.
    hidden_definitions: dict[str, str] = field(default_factory=dict)
    print_html: str | None = None  # None if the screen's HTML also prints


class RenderedBlock(NamedTuple):
    html: str
    metadata: Block
    data: bytes = b""  # published at `metadata.data_path`


class BlockMatch(NamedTuple):
    metadata: Block
    html: str
    offset: int  # in the page's HTML

    @property
    def caption_html(self) -> str:
        match = CAPTION.search(self.html)
        return match[1] if match else ""


def find_blocks(html: str, blocks: Sequence[Block]) -> Iterator[BlockMatch]:
    """Yield the blocks of a page in reading order."""
    for marker in START_MARKER.finditer(html):
        start, end = marker.end(), html.index(BLOCK_END, marker.end())
        yield BlockMatch(blocks[int(marker[1])], html[start:end], start)


def replace_blocks(
    html: str, blocks: Sequence[Block], render: Callable[[BlockMatch], str]
) -> str:
    parts, offset = [], 0
    for match in find_blocks(html, blocks):
        parts += [html[offset : match.offset], render(match)]
        offset = match.offset + len(match.html)
    return remove_markers("".join(parts) + html[offset:])


def remove_markers(html: str) -> str:
    return MARKER.sub("", html)
