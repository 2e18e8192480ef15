"""Syntax highlighting for Python."""

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

LEXER = PythonLexer(stripnl=False, ensurenl=False)
FORMATTER = HtmlFormatter(nowrap=True)
# Names, punctuation and operators have the text's colour, so need no markup.
UNSTYLED_TOKENS = ("n", "p", "o", "w", "nn")


def highlight_python(code: str) -> str:
    markup = highlight(code, LEXER, FORMATTER)
    for token in UNSTYLED_TOKENS:
        head, *rest = markup.split(f'<span class="{token}">')
        markup = head + "".join(r.replace("</span>", "", 1) for r in rest)
    # The formatter adds a final newline.
    return markup if code.endswith("\n") else markup.removesuffix("\n")
