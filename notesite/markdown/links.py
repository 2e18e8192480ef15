"""Records each link for validation, and resolves those in raw HTML."""

import html
import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from html.parser import HTMLParser
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor
from markdown.util import AMP_SUBSTITUTE
from mkdocs.utils import get_relative_url

from notesite.book.page import Link
from notesite.markdown.conversion import PageConversion

URL_ATTRIBUTES = {"a": "href", "img": "src"}


class _LinkRewriter(HTMLParser):
    """Rewrites the tags that have a URL, and copies all else unchanged."""

    def __init__(self, markup: str, resolve_url: Callable[[str], str]) -> None:
        super().__init__()
        self.output, self.remainder = "", markup
        self.resolve_url = resolve_url

    def handle_starttag(
        self, tag: str, attrs: list[tuple[str, str | None]]
    ) -> None:
        values = dict(attrs)
        if url := values.get(name := URL_ATTRIBUTES.get(tag, "")):
            values[name] = self.resolve_url(url)
            attributes = "".join(
                f" {key}"
                if value is None
                else f' {key}="{html.escape(value)}"'
                for key, value in values.items()
            )
            old_tag = self.get_starttag_text() or ""
            before, _, self.remainder = self.remainder.partition(old_tag)
            self.output += f"{before}<{tag}{attributes}>"


def _rewrite_links(markup: str, resolve_url: Callable[[str], str]) -> str:
    if not re.search(r"<(a|img)\s", markup):
        return markup
    rewriter = _LinkRewriter(markup, resolve_url)
    rewriter.feed(markup)
    return rewriter.output + rewriter.remainder


class LinkProcessor(Treeprocessor):
    def __init__(self, md: Markdown, conversion: PageConversion) -> None:
        super().__init__(md)
        self.conversion = conversion
        self.resolved_urls: dict[str, str] = {}  # of the links in raw HTML

    def record_link(self, text: str) -> str | None:
        """Return a URL only where MkDocs cannot. `/` stands for docs/."""
        conversion = self.conversion
        page, source_map = conversion.page, conversion.source_map
        try:
            url = urlsplit(text)
        except ValueError as error:
            cause = f"`{text}` is not a valid URL ({error})"
            line = source_map.find_next_line(text)
            conversion.reject_line(line, cause, "correct it")
            return "#"
        if url.scheme or url.netloc or AMP_SUBSTITUTE in text:
            return None
        directory = posixpath.dirname(f"/{page.source}")
        path = posixpath.normpath(posixpath.join(directory, unquote(url.path)))
        target = path.lstrip("/") if url.path else page.source
        line = source_map.map_line(
            source_map.find_next_line(f"({text})", text)
        )
        link = Link(target, url.query, unquote(url.fragment), line)
        conversion.links.append(link)
        if target in page.files.src_uris:
            return None
        # MkDocs does not yet know the files that pages generate.
        return get_relative_url(quote(target), page.url)

    def resolve_raw_link(self, text: str) -> str:
        mkdocs_processor: Any = self.md.treeprocessors["relpath"]
        url = self.record_link(text) or str(mkdocs_processor.path_to_url(text))
        self.resolved_urls[text] = url
        return url

    def run(self, root: Element) -> None:
        for tag, attribute in URL_ATTRIBUTES.items():
            for element in root.iter(tag):
                if url := self.record_link(element.get(attribute, "")):
                    element.set(attribute, self.md.htmlStash.store(url))
        stash = self.md.htmlStash.rawHtmlBlocks
        for index, markup in enumerate(stash):
            if isinstance(markup, str):
                stash[index] = _rewrite_links(markup, self.resolve_raw_link)
        blocks = self.conversion.blocks
        for index, block in enumerate(blocks):
            if block.print_html:
                markup = _rewrite_links(
                    block.print_html,
                    lambda text: self.resolved_urls.get(text, text),
                )
                blocks[index] = replace(block, print_html=markup)
