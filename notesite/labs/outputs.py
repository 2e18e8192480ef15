"""Renders what a lab's cell printed and drew."""

import base64
import re
from typing import Any, NamedTuple

import lxml.html

from notesite.core.notebooks import (
    ANSI_ESCAPE,
    find_bitmap_url,
    make_data_url,
)

DEFAULT_REPR = re.compile(r"<[\w.]+ (object|at 0x)[^>]*>")
# The value of a plotting call that ends a cell.
ARTIST_REPR = re.compile(
    r"<(Axes\w*:|matplotlib\.|mpl_toolkits\.|seaborn\.|Figure size)"
    r"|\AText\(|Container objects?\b|Display at 0x"
)
OVERWRITTEN_TEXT = re.compile(r"(?m)^.*\r(?!$)")  # by a progress bar
MARKUP_TYPES = ("text/markdown", "text/latex", "text/html")
SVG_TYPE = "image/svg+xml"
type Output = dict[str, Any]


class CellOutput(NamedTuple):
    text: str  # what the cell printed
    svgs: list[str]  # to inline, in the theme's colours
    image_urls: list[str]
    markup: list[str]  # follows the cell as prose


def _get_markup(data: dict[str, Any]) -> str:
    """Return the markup of a result that has no plain text of its own."""
    if not DEFAULT_REPR.fullmatch("".join(data.get("text/plain", ""))):
        return ""
    return next(("".join(data[t]) for t in MARKUP_TYPES if t in data), "")


def _get_table(data: dict[str, Any]) -> str:
    """Return a DataFrame's table, without the styles that pandas adds."""
    html = "".join(data.get("text/html", ""))
    if 'class="dataframe"' not in html:
        return ""
    root = lxml.html.fragment_fromstring(html, "div")
    for element in root.findall(".//style"):
        element.drop_tree()
    for element in root.iter("table", "tr", "th", "td"):
        for name in set(element.attrib) - {"colspan", "rowspan"}:
            del element.attrib[name]
    root.attrib.update({"class": "scroll", "tabindex": "0"})
    # An empty line would end the HTML block.
    return " ".join(lxml.html.tostring(root, encoding="unicode").split())


def collect_outputs(
    outputs: list[Output], *, is_imported: bool, allows_markup: bool
) -> CellOutput:
    """Group a cell's outputs by how they are displayed."""
    printed_text, svgs, image_urls, markup = "", [], [], []
    for output in outputs:
        data = output.get("data", {})
        text = "".join(output.get("text") or data.get("text/plain", ""))
        svg = "".join(data.get(SVG_TYPE, ""))
        html = _get_markup(data) or (_get_table(data) if is_imported else "")
        if output.get("name") == "stderr":
            continue  # find_cell_errors reports it
        if output["output_type"] == "error":
            printed_text += f"{output['ename']}: {output['evalue']}\n"
        elif is_imported and allows_markup and "text/latex" in data:
            markup.append("".join(data["text/latex"]))  # SymPy adds a bitmap
        elif svg and not is_imported:
            svgs.append(svg)
        elif url := find_bitmap_url(data):
            image_urls.append(url)
        elif svg:
            encoded = base64.b64encode(svg.encode()).decode()
            image_urls.append(make_data_url(SVG_TYPE, encoded))
        elif html and allows_markup:
            markup.append(html)
        elif not (is_imported and data and ARTIST_REPR.search(text)):
            printed_text += text + "\n" * bool(data)
    printed_text = OVERWRITTEN_TEXT.sub("", ANSI_ESCAPE.sub("", printed_text))
    return CellOutput(printed_text, svgs, image_urls, markup)
