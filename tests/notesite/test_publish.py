"""`worked-notes publish` moves exactly one draft, or changes nothing."""

import pytest

from tests.harness import run_worked_notes
from tests.sample import format_example

DRAFT = (
    "# Week\n\n![Plot](week-6/plot%201.png) [First](../ch/first.md#part) "
    f"`[code](kept.md)`\n\n{format_example('print(6 * 7)', '')}"
)


@pytest.fixture
def book(sample):
    sample.write_file("docs/drafts/week-6.md", DRAFT)
    sample.write_file("docs/drafts/week-6/plot 1.png", b"plot")
    sample.write_file("docs/drafts/week-60.md", "[Back](week-6.md#week)\n")
    return sample


def read_files(sample):
    directory = sample.root / "docs"
    return {
        path.relative_to(directory).as_posix(): path.is_file()
        and path.read_text("utf-8")
        for path in directory.rglob("*")
    }


def run_publish(sample, *arguments):
    return run_worked_notes("publish", *arguments, cwd=sample.root)


def test_draft_moves_with_its_images_outputs_and_links(book):
    result = run_publish(book, "week-6", "ch")
    assert result.returncode == 0, result.stderr
    assert result.stdout.split("\n  ")[1:] == [
        "docs/ch/week-6.md",
        "docs/ch/week-6/plot 1.png\n",
    ]
    files = read_files(book)
    assert sorted(name for name in files if "drafts/" in name) == [
        "drafts/week-60.md"
    ]
    assert files["drafts/week-60.md"] == "[Back](../ch/week-6.md#week)\n"
    page = files["ch/week-6.md"]
    assert "(week-6/plot%201.png) [First](first.md#part) `[code](kept" in page
    assert "```text\n42\n" in page


def test_annotations_are_removed_from_the_published_source(book):
    book.write_file(
        "docs/drafts/week-6.md",
        '# Week\n\n- One\n\n    !!! placed new "diary.txt:3 · new"\n\n'
        '- Two\n\n!!! placed new "diary.txt:4 · new"\n',
    )
    assert run_publish(book, "week-6", "ch").returncode == 0
    assert read_files(book)["ch/week-6.md"] == "# Week\n\n- One\n\n- Two\n"


@pytest.mark.parametrize(
    "name, text, chapter, message",
    [
        ("ch/Week-6.md", "# Taken\n", "ch", "Week-6.md exists"),
        ("drafts/week-6.md", "[Next](week-60.md)", "new", "is a draft"),
        ("drafts/week-6.md", "[A](absent.md)", "ch", "drafts/week-6.md:1: "),
        (
            "drafts/week-6.md",
            '---\nadded: "a b"\n---\n' + format_example("1 / 0"),
            "ch",
            "drafts/week-6.md:4: this example raises ZeroDivision",
        ),
        ("drafts/week-6.md", "---\npublish: false\n---\n", "ch", "delete"),
        ("drafts/week-6.md", DRAFT, "../outside", "CHAPTER must be"),
    ],
)
def test_an_error_changes_nothing(book, name, text, chapter, message):
    book.write_file(f"docs/{name}", text)
    before = read_files(book)
    result = run_publish(book, "docs/drafts/week-6.md", chapter)
    assert result.returncode == 1
    assert message in result.stderr
    assert read_files(book) == before


def test_drafts_that_link_to_each_other_are_published_together(book):
    text = "# Week\n\n[On](week-60.md)\n"
    book.write_file(
        "docs/drafts/week-6.md", f'---\nadded: "a b"\n---\n\n{text}'
    )
    result = run_publish(book, "week-6", "ch")
    assert result.returncode == 1
    assert "name both pages" in result.stderr
    result = run_publish(book, "week-6", "week-60", "ch")
    assert result.returncode == 0, result.stderr
    files = read_files(book)
    assert files["ch/week-6.md"] == text
    assert files["ch/week-60.md"] == "[Back](week-6.md#week)\n"
