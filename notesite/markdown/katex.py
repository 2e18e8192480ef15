"""Typesets TeX in a Node.js process that runs KaTeX."""

import atexit
import json
import subprocess
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from notesite.core.errors import SiteError
from notesite.templates import render_template
from notesite.vendor import find_node_program, read_package_files


class FormulaError(ValueError):
    """KaTeX rejected a formula."""


@cache
def start_katex() -> subprocess.Popen[str]:
    [source] = read_package_files("katex", "dist/katex.min.js").values()
    process = subprocess.Popen(
        [find_node_program("node"), Path(__file__).with_name("katex.cjs")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    )
    atexit.register(process.communicate)
    print(json.dumps(source.decode()), file=process.stdin, flush=True)
    return process


@cache
def _send_request(request: str) -> dict[str, str]:
    process = start_katex()
    assert process.stdout
    print(request, file=process.stdin, flush=True)
    if not (line := process.stdout.readline()):
        raise SiteError("The Node.js process that runs KaTeX has exited.")
    return dict(json.loads(line))


def typeset_formula(
    macros: Mapping[str, str], tex: str, is_display: bool
) -> str:
    response = _send_request(json.dumps([tex.strip(), is_display, macros]))
    if "error" in response:
        formula = " ".join(tex.split())
        raise FormulaError(f"bad formula `{formula}` ({response['error']})")
    if is_display:
        return render_template("equation.html", formula_html=response["html"])
    return response["html"]
