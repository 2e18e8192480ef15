"""Parses a page's blocks, with MkDocs' indented containers added."""

import re
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.tree import SyntaxTreeNode

from notesite.markdown.parser import (
    INTERRUPTIBLE_RULES,
    create_parser,
    get_line,
)

# An admonition, question or tab, whose body is indented below it.
TITLED_CONTAINER = re.compile(r'(!!!|\?\?\?\+?) *[\w"]|===[+!]* +"')
# A footnote or a definition, whose body begins on the same line.
HANGING_CONTAINER = re.compile(r"\[\^[^\]]+\]:|: ")


def _parse_container(
    state: StateBlock, start: int, end: int, silent: bool
) -> bool:
    line = get_line(state, start)
    has_title = TITLED_CONTAINER.match(line)
    if state.is_code_block(start) or not (
        has_title or HANGING_CONTAINER.match(line)
    ):
        return False
    if silent:
        return True
    token = state.push("container_open", "", 1)
    token.info = line.rstrip() if has_title else ""
    token.meta["follows_term"] = line[0] == ":" and not state.isEmpty(
        start - 1
    )
    outer_limits = state.blkIndent, state.lineMax
    state.blkIndent, state.line = state.sCount[start] + 4, start + 1
    if not has_title:
        rules_block.paragraph(state, start, end, False)
    last = state.line
    while last < end and (
        state.isEmpty(last) or state.sCount[last] >= state.blkIndent
    ):
        last += 1
    state.lineMax = last
    state.md.block.tokenize(state, state.line, last)
    state.push("container_close", "", -1)
    state.blkIndent, state.lineMax = outer_limits
    while state.isEmpty(last - 1):
        last -= 1
    state.line, token.map = last, [start, last]
    return True


@cache
def _create_page_parser() -> MarkdownIt:
    """Inline syntax is left to Python-Markdown."""
    parser = create_parser().disable(["reference", "inline", "text_join"])
    parser.block.ruler.before(
        "table", "container", _parse_container, {"alt": INTERRUPTIBLE_RULES}
    )
    return parser


def parse_blocks(lines: list[str]) -> SyntaxTreeNode:
    return SyntaxTreeNode(_create_page_parser().parse("\n".join(lines) + "\n"))
