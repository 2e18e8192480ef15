import io
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from notesite.book.page import get_asset_path
from notesite.review.gather import DECK_FILE

PAGE = """\
# Page

First. A <dfn>prime</dfn> has two [divisors](first.md). Last.

!!! formula "Square"

    $$x^2$$

??? question "{title} {{#why}}"

    Since $a < b$. See [the part](first.md#part).
"""
DIRECTIVES = "".join(
    f"<!-- gather: {kind} -->\n\n"
    for kind in ("formulas", "terms", "questions")
)


def render_review_page(sample, title="Why?"):
    sample.write_file("docs/ch/page.md", PAGE.format(title=title))
    return sample.render_page(f"# All\n\n{DIRECTIVES}", "review/all.md")


def query_deck(page, directory, sql):
    with zipfile.ZipFile(
        io.BytesIO(page.assets[get_asset_path(page.source, DECK_FILE)])
    ) as deck:
        path = deck.extract("collection.anki2", directory)
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def test_directives_gather_formulas_terms_and_questions(sample):
    html = render_review_page(sample).html
    definition = 'has two <a href="../../ch/first/">divisors</a>.'
    assert f"<dd>A <dfn>prime</dfn> {definition} <a" in html
    assert 'href="../../ch/page/#term-prime"' in html
    assert (
        '<nav class="letters" aria-label="A to Z"><a href="#p">P</a>' in html
    )
    assert ">Square</a></h3>" in html
    assert 'encoding="application/x-tex">x^2<' in html
    assert 'href="../../ch/page/#why"' in html


def test_card_has_tex_and_absolute_links(sample, tmp_path):
    [(fields,)] = query_deck(
        render_review_page(sample), tmp_path, "select flds from notes"
    )
    question, answer, source = fields.split("\x1f")
    assert question == "Why?"
    assert r"\(a &lt; b\)" in answer
    assert 'href="https://notes.example/x/ch/first/#part"' in answer
    assert 'href="https://notes.example/x/ch/page/#why"' in source


def test_note_and_model_ids_are_stable(sample, tmp_path):
    sample.write_config({"deck_id": "worked-notes"})
    for title in ("Why?", "Why, reworded?"):
        page = render_review_page(sample, title)
        notes = query_deck(page, tmp_path, "select guid, mid from notes")
        assert notes == [("B<R?gD#h21", 1_730_419_208)]
        [(models,)] = query_deck(page, tmp_path, "select models from col")
        fields = json.loads(models)["1730419208"]["flds"]
        assert [f["name"] for f in fields] == ["Question", "Answer", "Source"]


@pytest.mark.parametrize("old_source", ["was/page.md", "was/page.md#why"])
def test_moved_card_keeps_guid(sample, tmp_path, old_source):
    sample.write_config({"deck_id": "worked-notes"})
    front_matter = f"---\nmoved_from: ['{old_source}', was/later.md]\n---\n"
    sample.write_file(
        "docs/ch/renamed.md", front_matter + PAGE.format(title="Why?")
    )
    page = sample.render_page(DIRECTIVES, "review/all.md")
    assert query_deck(page, tmp_path, "select guid from notes") == [
        ("B<R?gD#h21",)
    ]


def test_generated_heading_accepts_explicit_anchor(sample):
    sample.write_file("docs/ch/page.md", PAGE.format(title="Why?"))
    text = '---\nheadings: ["Chapter {#old}"]\n---\n<!-- gather: formulas -->'
    html = sample.render_page(text, "review/all.md").html
    assert '<h2 id="old">Chapter</h2>' in html
