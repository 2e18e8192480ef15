"""Converts a rendered page to HTML without controls, for printing."""

from notesite.book.blocks import (
    CAPTION_PLACEHOLDER,
    BlockMatch,
    replace_blocks,
)
from notesite.book.page import RenderedPage
from notesite.markdown.elements import HtmlElement, parse_fragment

# Controls, permalinks and KaTeX's copy of a formula for screen readers.
SCREEN_ONLY_ELEMENTS = (
    "//form | //button | //input[not(@type='checkbox')]"
    " | //a[@href=concat('#', ../@id)] | //math/.."
    " | //a[@href=concat('#', following-sibling::details[1]/@id)][.='#']"
)


def _get_print_html(match: BlockMatch) -> str:
    if (html := match.metadata.print_html) is None:
        return match.html
    return html.replace(CAPTION_PLACEHOLDER, match.caption_html)


def _label_tabs(tabs: HtmlElement) -> None:
    """Put each label of pymdownx.tabbed above its own content."""
    [labels] = tabs.xpath("*[@class='tabbed-labels']")
    contents = tabs.xpath("*/*[@class='tabbed-block']")
    for label, content in zip(list(labels), contents):
        heading = content.makeelement("p", {"class": "tab"})
        heading.text = label.text_content()
        content.insert(0, heading)
    labels.drop_tree()


def convert_for_print(page: RenderedPage) -> HtmlElement:
    html = replace_blocks(page.html, page.blocks, _get_print_html)
    tree = parse_fragment(html, "article")
    for tabs in tree.find_class("tabbed-set"):
        _label_tabs(tabs)
    for element in tree.xpath(SCREEN_ONLY_ELEMENTS):
        element.drop_tree()
    for details in tree.iter("details"):
        details.set("open", "")
    return tree
