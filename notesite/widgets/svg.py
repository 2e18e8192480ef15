"""Makes Matplotlib's SVG small, inline and coloured by the page."""

import re

from lxml import etree

from notesite.templates import render_template
from notesite.widgets.style import CSS_VARIABLES

PIXELS_PER_POINT = 1.36
GEOMETRY_ATTRIBUTES = ("d", "x", "y", "width", "height")


def _replace_colour(match: re.Match[str]) -> str:
    if match[0] not in CSS_VARIABLES:
        raise ValueError(
            f"the colour {match[0]} would not follow the dark theme; use a "
            "colour from notesite.kit (or C0 to C5), with alpha for tints"
        )
    return f"var(--{CSS_VARIABLES[match[0]]})"


def _round_numbers(text: str, digits: int) -> str:
    return re.sub(
        r"-?\d+\.\d+(e-?\d+)?",
        lambda number: f"{round(float(number[0]), digits):g}",
        text,
    )


def _minify_style(text: str) -> str:
    text = re.sub(
        r"font-family: [^;]*Mono[^;]*", "font-family:var(--mono)", text
    )
    text = re.sub(r"font-family: [^;]*;?", "", text)
    text = re.sub("#[0-9a-f]{6}", _replace_colour, text)
    return re.sub(r"([:;]) +", r"\1", _round_numbers(text, 2))


def inline_svg(svg: str, prefix: str) -> str:
    """`prefix` makes the ids unique among the figures of a page."""
    svg = svg[svg.index("<svg") :].replace("xlink:href", "href")
    root = etree.fromstring(re.sub(r' xmlns(:xlink)?="[^"]*"', "", svg))
    if root.find(".//image") is not None:
        raise ValueError(
            "a bitmap would blur and ignore the dark theme; draw cells with "
            "notesite.kit.heat or with patches"
        )
    etree.strip_elements(root, "metadata", "style", etree.Comment)
    used_ids = dict.fromkeys(re.findall(r'(?:url\(|href=")#([\w-]+)', svg))
    ids = {old: f"{prefix}-{index}" for index, old in enumerate(used_ids)}
    for element in root.iter():
        element.tail = None
        if element.tag not in ("text", "tspan"):
            element.text = None
        for name, value in element.items():
            key, text = str(name), str(value)
            if key in GEOMETRY_ATTRIBUTES:
                text = re.sub(
                    r"\s*([A-Za-z])\s*", r"\1", _round_numbers(text, 1)
                )
            elif key == "style":
                text = _minify_style(text)
            elif key == "transform":
                text = re.sub(
                    r"rotate\(-?0 [^)]*\)", "", _round_numbers(text, 3)
                )
            elif key in ("href", "clip-path"):
                text = re.sub(r"#([\w-]+)", lambda m: f"#{ids[m[1]]}", text)
            elif key == "id":
                text = ids.get(text, "")
            if text:
                element.set(key, text)
            else:
                del element.attrib[key]
        if element.tag == "g" and not element.attrib:
            element.tag = "plain-group"
    etree.strip_tags(root, "plain-group")
    for side in ("width", "height"):
        points = float(root.get(side, "").removesuffix("pt"))
        root.set(side, str(round(points * PIXELS_PER_POINT)))
    root.set("aria-hidden", "true")
    return etree.tostring(root, encoding="unicode")


def render_panels(svgs: list[str], label: str, prefix: str) -> str:
    """Lay out SVGs side by side, or stacked where the screen is narrow."""
    panels_html = "".join(
        inline_svg(svg, f"{prefix}-{index}") for index, svg in enumerate(svgs)
    )
    return render_template("panels.html", label=label, panels_html=panels_html)
