"""Examples, widgets and labs run in isolation, with timeouts and caching."""

import logging
import uuid
from unittest import mock

import pytest

from notesite.core.errors import SiteError
from notesite.markdown.conversion import PageConversion
from tests.sample import format_example

FIGURE_MODULE = """
    from pathlib import Path

    from notesite.kit import plot
    from snippets.ch.page import get_word


    def draw_figure():
        figure, axes = plot()
        axes.set_title({})
        return figure
"""


@pytest.mark.parametrize(
    "code, message",
    [
        ("print(2 + 2)", "prints '4' where line 1 of its output shows '1'"),
        ("print(1)\nprint(2)", "prints '2' where line 2"),
        ("print(1 / 0)", "raises ZeroDivisionError"),
        ("import warnings\nwarnings.warn('no')", "raises UserWarning: no"),
        ("import sys\nprint(1, file=sys.stderr)", "writes to stderr: 1"),
        ("x = 1", "prints nothing"),
        ("print(1, end='')", "does not end its output with a complete line"),
        ("print(input())", "raises EOFError"),
        ("open('mkdocs.yml')", "raises FileNotFoundError"),
        ("import os\nos._exit(0)", "crashed the interpreter"),
        (
            "while True:\n    print('x' * 999)",
            "prints over 1,000,000 characters",
        ),
    ],
)
def test_failing_example_is_rejected(sample, code, message):
    with pytest.raises(SiteError, match=f"page.md:3: this example {message}"):
        sample.render_page(f"# Page\n\n{format_example(code)}")


def test_examples_are_isolated(sample):
    code = "import math\nprint(hasattr(math, 'x'))\nmath.x = '{}'"
    page = "".join(
        format_example(code.format(uuid.uuid4()), False) for _ in range(5)
    )
    assert (
        sample.render_page(f"# Page\n\n{page}").html.count("data-example") == 5
    )


def test_program_runs_once_until_its_text_changes(sample, tmp_path):
    run_log = tmp_path / "runs"
    snippet = """
        def log_run():
            with open({!r}, "a") as file:
                return file.write({!r})
    """
    call = format_example(
        "from snippets.ch.page import log_run\n\nprint(log_run())"
    )
    for letter, prose in ["aA", "aB", "bB"]:
        sample.write_file(
            "snippets/ch/page.py", snippet.format(str(run_log), letter)
        )
        sample.render_page(f"# {prose}\n\n{call}")
    assert run_log.read_text() == "ab"


def test_reference_style_figure_reruns_on_snippet_change(sample):
    sample.write_file("docs/ch/page.py", FIGURE_MODULE.format("get_word()"))
    for word in ("before", "after"):
        sample.write_file(
            "snippets/ch/page.py", f"def get_word():\n    return {word!r}\n"
        )
        assert (
            word
            in sample.render_page("![A][a]\n\n[a]: page.py#draw_figure").html
        )


def test_figure_depends_only_on_files_it_reads(sample, caplog):
    read_expression = "Path(__file__).with_name('title.txt').read_text()"
    sample.write_file("docs/ch/page.py", FIGURE_MODULE.format(read_expression))
    with pytest.raises(SiteError, match="FileNotFoundError"):
        sample.render_page("![A](page.py#draw_figure)")
    for word in ("before", "after"):
        sample.write_file("docs/ch/title.txt", word)
        assert word in sample.render_page().html
    sample.write_file("docs/ch/unread.csv", "1")
    with caplog.at_level(logging.DEBUG, "mkdocs.notesite"):
        assert "after" in sample.render_page().html
    assert not [text for text in caplog.messages if text.startswith("Running")]


def test_blocked_program_times_out(sample):
    sample.write_config({"time_limits": {"example": 0.1}})
    with pytest.raises(SiteError, match="did not finish"):
        sample.render_page(format_example("import time\ntime.sleep(9999)"))


def test_only_affected_pages_are_rendered(sample):
    def render_book():
        with mock.patch(
            "notesite.build.render.PageConversion", wraps=PageConversion
        ) as conversion_class:
            pages, _ = sample.render_pages()
        sources = {
            call.args[0].source for call in conversion_class.call_args_list
        }
        return sources, pages["ch/page.md"]

    sample.write_file("snippets/ch/page.py", "")
    sample.write_file("snippets/ch/late.py", f"ONE = 1  # {uuid.uuid4()}\n")
    sample.render_page(
        format_example("from snippets.ch.late import ONE\nprint(ONE)")
    )
    assert render_book()[0] == set()
    sample.write_file("docs/ch/new.md", str(uuid.uuid4()))
    assert render_book()[0] == {"ch/new.md"}
    sample.write_file("docs/ch/late.md", str(uuid.uuid4()))
    sources, page = render_book()
    assert sources == {"ch/late.md", "ch/page.md"}
    assert 'href="../late/"' in page.html


def write_infinite_loop(sample, marker):
    """Write a snippet that creates `marker` before it loops."""
    snippet = f"""
        def get_word():
            open({str(marker)!r}, "w").close()
            while True:
                pass
    """
    sample.write_file("snippets/ch/page.py", snippet)
    return "from snippets.ch.page import get_word\n\nprint(get_word())"


@pytest.mark.parametrize(
    "kind, location",
    [
        ("example", "page.md:3: this example"),
        ("widget", "page.py:8: `draw_figure`"),
    ],
)
def test_infinite_loop_in_page_times_out(sample, tmp_path, kind, location):
    sample.write_config({"time_limits": {kind: 1}})
    marker = tmp_path / "started"
    call = write_infinite_loop(sample, marker)
    sample.write_file("docs/ch/page.py", FIGURE_MODULE.format("get_word()"))
    blocks = {
        "example": format_example(call),
        "widget": "![A](page.py#draw_figure)",
    }
    sample.write_file("docs/ch/page.md", f"# A\n\n{blocks[kind]}")
    _, [error] = sample.render_pages()
    assert marker.exists()
    assert f"{location} did not finish within 1 seconds" in error


def test_infinite_loop_in_lab_times_out(sample, tmp_path):
    # The timeout includes the kernel's startup, which varies with the load.
    for timeout in (10, 30, 90):
        sample.write_config({"time_limits": {"lab": timeout}})
        marker = tmp_path / f"started-{timeout}"
        call = write_infinite_loop(sample, marker)
        sample.write_file("docs/labs/loop.py", f"# %%\n{call}\n")
        _, [error] = sample.render_pages()
        if marker.exists():
            break
    assert marker.exists(), "the cell with the loop never started"
    assert (
        f"loop.py:1: this lab did not finish within {timeout} seconds" in error
    )
