"""Finds the words of a page that its sections' text leaves out.

They are in folded code, widgets, figures and gathered text. The browser
matches them literally, so that every word of a page finds that page.
"""

import re

from notesite.book.page import RenderedPage
from notesite.core.cache import cache_on_disk
from notesite.markdown.elements import parse_fragment
from notesite.search.text import Section

# The browser's tokenizer splits these further.
CHUNK = re.compile(r"[^\s!-&(-/:-@\[-^`{-~]+")
# Source code, and KaTeX's copies of a formula other than its MathML.
NON_TEXT = "//script | //style | //annotation | //span[@aria-hidden='true']"
INLINE_TAGS = "a b code del dfn em i mark span strong sub sup tspan"


@cache_on_disk
def _list_chunks(page: RenderedPage) -> list[str]:
    tree = parse_fragment(page.html)
    for element in tree.xpath(NON_TEXT):
        element.drop_tree()
    inline_tags = set(INLINE_TAGS.split())
    for element in tree.iter("*"):
        if element.tag not in inline_tags:
            element.text = f" {element.text or ''}"
            element.tail = f" {element.tail or ''}"
    # Both with and without inline markup as a boundary: `<b>n</b>-gram`.
    texts = [tree.text_content(), *tree.xpath("//text() | //img/@alt")]
    return sorted(set(CHUNK.findall(" ".join(texts))))


def list_extra_words(page: RenderedPage, sections: list[Section]) -> list[str]:
    text = " ".join(t for section in sections for t in section.list_texts())
    indexed = set(CHUNK.findall(text.lower()))
    return [
        chunk
        for chunk in _list_chunks(page)
        if chunk.lower() not in indexed and re.search(r"\w", chunk)
    ]
