"""Renders the HTML of page components from the Jinja templates here.

Values are escaped. A variable that already holds HTML has a name that ends
in `html`, and the template marks it `safe`.
"""

import html
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup


def _load_template(name: str) -> str:
    """Remove the line breaks and indentation, which would change layout."""
    source = Path(__file__).with_name(name).read_text(encoding="utf-8")
    source = re.sub(r"(?<=[>}])\n\s*(?=[<{])", "", source.strip())
    return re.sub(r"\n\s*", " ", source)


def _escape_code(text: str) -> Markup:
    """Leave quotes, which are common in code, as one byte each."""
    return Markup(html.escape(text, quote=False))


def _format_code_spans(text: str) -> Markup:
    """Escape `text`, and set what it has between backticks as code."""
    pattern = r"(?<!`)`([^`]+)`(?!`)"
    return Markup(re.sub(pattern, r"<code>\1</code>", _escape_code(text)))


@cache
def _create_environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(_load_template),
        autoescape=True,
        undefined=StrictUndefined,
    )
    filters: dict[str, Callable[[str], Markup]] = {
        "code": _escape_code,
        "code_spans": _format_code_spans,
    }
    environment.filters |= filters
    return environment


def render_template(name: str, /, **variables: object) -> str:
    return _create_environment().get_template(name).render(variables)


def compile_templates() -> None:
    """Fill Jinja's cache, so that forked processes need not compile."""
    for path in Path(__file__).parent.glob("*.html"):
        _create_environment().get_template(path.name)
