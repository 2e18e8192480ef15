"""Block metadata replaces CSS selectors, and its markers stay internal."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import zipfile

from notesite.book.blocks import CAPTION_PLACEHOLDER
from notesite.core.files import PACKAGE_DIRECTORY
from tests.harness import ROOT
from tests.notesite.widget_page import write_widget_page
from tests.sample import format_example

FIGURE_MODULE = """
    from notesite.kit import plot


    def draw_axes():
        return plot()[0]
"""
NESTED_BLOCKS = f"""
??? question "Which blocks? {{#blocks}}"

{textwrap.indent(format_example("print(40_000 + 321)", "40321"), "    ")}
    ![Axes](figure.py#draw_axes)
    A <dfn>caption</dfn> of the figure.

!!! formula "Square"

    $$x^2$$
"""
PRINT_DERIVED_DATA = """
import json, sys
from dataclasses import asdict
from pathlib import Path

import lxml.html

from notesite.execution.pool import WorkerPool
from notesite.pdf.document import build_document
from notesite.review.practice import CATALOGUE_PATH, build_practice_files
from notesite.search.text import extract_sections
from tests.sample import Sample

with WorkerPool() as pool:
    page = Sample(Path(sys.argv[1]), pool).render_page()
sections = extract_sections(page.html, page.blocks, page.meta)
catalogue = build_practice_files([page], "Sample")[CATALOGUE_PATH]
document = build_document([page], "")
[chapter] = document.chapters
parts = [
    *chapter.children, *document.helpers.values(), *document.solutions.values()
]
print_tree = lxml.html.fromstring("".join(part.html for part in parts))
json.dump(
    {
        "html": page.html,
        "sections": [*map(asdict, sections)],
        "catalogue": json.loads(catalogue),
        "print_text": print_tree.text_content(),
    },
    sys.stdout,
)
"""


def write_page(sample):
    write_widget_page(sample, NESTED_BLOCKS)
    sample.write_file("docs/ch/figure.py", FIGURE_MODULE)


def rename_classes(template):
    """Prefix each class, including those in Jinja string literals."""

    def rename_token(match):
        if match[0].startswith("{{"):
            return re.sub(r"'( ?)(\w+)'", r"'\1renamed-\2'", match[0])
        return f"renamed-{match[0]}"

    return re.sub(
        r'(?<=class=")[^"]*',
        lambda match: re.sub(r"\{\{.*?\}\}|[\w-]+", rename_token, match[0]),
        template,
    )


def compute_derived_data(sample, package_parent):
    """Render with the notesite in `package_parent`, in workers too."""
    stdout = subprocess.check_output(
        [sys.executable, "-c", PRINT_DERIVED_DATA, sample.root],
        cwd=package_parent,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        text=True,
    )
    # A data file holds HTML, so the hash in its name depends on the classes.
    return json.loads(re.sub(r"assets/data/\w+", "assets/data/HASH", stdout))


def test_search_practice_and_print_are_independent_of_css_classes(
    sample, tmp_path
):
    write_page(sample)
    package = shutil.copytree(PACKAGE_DIRECTORY, tmp_path / "copy/notesite")
    expected = compute_derived_data(sample, package.parent)
    for path in package.glob("templates/*.html"):
        path.write_text(rename_classes(path.read_text("utf-8")), "utf-8")
    actual = compute_derived_data(sample, package.parent)

    expected_html, actual_html = expected.pop("html"), actual.pop("html")
    for name in ("example", "card", "panels", "equation"):
        assert f'class="{name}' in expected_html
        assert f'class="{name}' not in actual_html
    assert actual == expected
    assert actual["sections"][0]["definitions"] == ["squares"]
    for kind in ("drills", "exercises", "questions"):
        assert actual["catalogue"][kind]
    assert "def _hidden_sum" in actual["print_text"]


def test_markers_are_absent_from_pages_deck_and_practice_files(sample):
    write_page(sample)
    kinds = "formulas", "terms", "questions"
    directives = "\n\n".join(f"<!-- gather: {kind} -->" for kind in kinds)
    sample.write_file("docs/review/all.md", directives)
    assert "<!--notesite:" in sample.render_page().html
    process = sample.build_site()
    assert process.returncode == 0, process.stderr

    site_directory = sample.site_directory
    contents = {
        path.relative_to(site_directory).as_posix(): path.read_bytes()
        for path in site_directory.rglob("*")
        if path.suffix in (".html", ".json")
    }
    [deck_path] = site_directory.rglob("*.apkg")
    with zipfile.ZipFile(deck_path) as deck:
        contents["deck"] = deck.read("collection.anki2")
    texts_path = json.loads(contents["assets/practice.json"])["texts"]
    pages = "ch/page/index.html", "review/all/index.html"
    for name in (*pages, "deck", texts_path):
        assert b"40321" in contents[name], name  # the nested example's output
    for name, content in contents.items():
        assert b"--notesite:" not in content, name
        assert CAPTION_PLACEHOLDER.encode() not in content, name
