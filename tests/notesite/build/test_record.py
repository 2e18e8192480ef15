"""A build reads heavy labs and figure data from records of real runs."""

import json

import pytest

from notesite.core.errors import SiteError
from tests.harness import run_worked_notes
from tests.sample import format_example

STALE = "needs a heavy library, and has not been run"
# Each real run appends to runs.txt.
SNIPPET = """
    import pathlib

    import scipy


    def count_subsets():
        with pathlib.Path({log!r}).open("a") as file:
            file.write("run\\n")
        return int(scipy.special.comb(5, {size}))
"""
WIDGETS = """
    from notesite.kit import BarChart, Explorer, recorded
    from snippets.counting import count_subsets


    @recorded
    def compute_data():
        return [count_subsets() / 100]


    def draw_bars(label):
        return BarChart(compute_data(), [label]), "A note."


    bars = Explorer(draw_bars, "Label", ["<a>", "b"], "<a>")
"""
LAB = """
    # %% [markdown]
    # # Lab

    # %%
    from snippets.counting import count_subsets

    print(count_subsets(), open("data.txt").read())
"""


def write_snippet(sample, size):
    log = str(sample.root / "runs.txt")
    sample.write_file(
        "snippets/counting.py", SNIPPET.format(log=log, size=size)
    )


def count_runs(sample):
    return (sample.root / "runs.txt").read_text().count("run")


def run_record(sample):
    return run_worked_notes("record", "docs", cwd=sample.root)


@pytest.fixture
def book(sample):
    sample.write_config({"heavy": ["scipy"]})
    write_snippet(sample, 2)
    return sample


def test_figure_data_is_read_from_its_record_until_its_program_changes(book):
    book.write_file("docs/ch/page.py", WIDGETS)
    light_example = format_example("print(1)", "not refreshed")
    book.write_file("docs/other.md", light_example)
    with pytest.raises(SiteError, match=f"page.py:7: `compute_data` {STALE}"):
        book.render_page("![Bars](page.py#bars)")
    assert "Recorded docs/.recorded/ch/page." in run_record(book).stdout
    assert (book.root / "docs/other.md").read_text() == light_example
    book.write_file("docs/other.md", "# Other\n")
    book.write_file("docs/ch/page.py", WIDGETS.replace("A note", "Edited"))
    cells = book.render_tree().xpath("//table//tr/*/text()")
    assert cells == ["<a>", "10.0%"]
    assert "up to date" in run_record(book).stdout
    assert count_runs(book) == 1
    write_snippet(book, 1)
    with pytest.raises(SiteError, match=STALE):
        book.render_page()


def test_a_figure_cannot_run_a_heavy_library(book):
    book.write_file("docs/ch/page.py", WIDGETS.replace("@recorded", ""))
    with pytest.raises(SiteError, match="`bars` needs scipy"):
        book.render_page("![Bars](page.py#bars)")


def test_a_lab_is_read_from_its_record_until_an_input_changes(book):
    def render_lab(text=LAB):
        return book.render_page(text, "labs/lab.py").html

    book.write_file("docs/labs/data.txt", "first")
    with pytest.raises(SiteError, match=f"this lab {STALE}"):
        render_lab()
    assert run_record(book).returncode == 0
    assert "10 first" in render_lab(LAB.replace("# Lab", "# Edited prose"))
    assert count_runs(book) == 1
    with pytest.raises(SiteError, match=STALE):
        render_lab(LAB.replace("print(", "print(0, "))
    book.write_file("docs/labs/data.txt", "second")
    with pytest.raises(SiteError, match=STALE):
        render_lab()
    book.write_file("docs/labs/data.txt", "first")
    path = book.root / "docs/.recorded/labs/lab.json"
    record = json.loads(path.read_text().replace("10 first", "11 first"))
    path.write_text(json.dumps(record))
    with pytest.raises(SiteError, match=STALE):
        render_lab()


@pytest.mark.parametrize(
    ("last_line", "expected"),
    [
        ("open('missing.txt')", "fails with FileNotFoundError"),
        ("import sys\n    print(1, file=sys.stderr)", "this cell warns"),
    ],
)
def test_a_lab_that_a_build_would_reject_writes_no_record(
    book, last_line, expected
):
    book.write_file("docs/labs/data.txt", "first")
    book.write_file("docs/labs/lab.py", f"{LAB}    {last_line}\n")
    result = run_record(book)
    assert result.returncode == 1
    assert expected in result.stderr
    assert not (book.root / "docs/.recorded").exists()
