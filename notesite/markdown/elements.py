"""Operations on Python-Markdown's and lxml's elements."""

import html
from typing import Any
from xml.etree.ElementTree import Element

import lxml.html

type HtmlElement = Any  # lxml's stubs do not cover lxml.html


def unwrap_element(element: Element) -> None:
    """Make Python-Markdown serialize only the contents of `element`."""
    element.tag = None  # type: ignore[assignment]
    element.attrib.clear()


def parse_fragment(markup: str, parent_tag: str = "div") -> HtmlElement:
    return lxml.html.fragment_fromstring(markup, parent_tag)


def serialize_element(element: HtmlElement) -> str:
    return str(lxml.html.tostring(element, encoding="unicode"))


def serialize_children(element: HtmlElement) -> str:
    text = html.escape(element.text or "", quote=False)
    return text + "".join(map(serialize_element, element))
