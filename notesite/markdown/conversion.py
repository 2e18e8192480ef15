"""Collects what the Markdown processors produce for one page."""

from markdown import Markdown

from notesite.book.blocks import BLOCK_END, BLOCK_START, Block, RenderedBlock
from notesite.book.page import Link, PageContext
from notesite.core.errors import SourceError
from notesite.core.source_map import SourceMap


class PageConversion:
    """Lives while one page is converted, and becomes its RenderedPage."""

    def __init__(self, page: PageContext) -> None:
        self.page = page
        self.source_map = SourceMap(page.path, page.file_text, page.markdown)
        self.converter: Markdown | None = None  # once MkDocs creates it
        self.blocks: list[Block] = []
        self.links: list[Link] = []
        self.assets: dict[str, bytes] = {}
        self.errors = list(page.read_errors)  # with the file's line numbers

    def add_block(self, block: RenderedBlock) -> str:
        """Record `block`, and return its HTML between markers."""
        start = BLOCK_START.format(len(self.blocks))
        self.blocks.append(block.metadata)
        if block.data:
            self.assets[block.metadata.data_path] = block.data
        return start + block.html + BLOCK_END

    def add_error(self, error: SourceError) -> None:
        """Record an error whose line, if in this page, is the Markdown's."""
        self.errors.append(self.source_map.map_error(error))

    def reject_line(self, line: int, cause: str, fix: str) -> None:
        self.add_error(SourceError(self.page.path, line, cause, fix))
