"""The record of drill problems accepts rewording, and nothing else."""

import json

import pytest

from notesite.core.errors import SiteError
from notesite.review.practice import build_practice_files
from notesite.widgets.drill_records import (
    RECORD_FILE,
    read_records,
    update_records,
    write_records,
)

DRILL_NAME = "drill:first#task"
PAGE = "# First\n\n![Task](first.py#task)\n"
DRILL = """
    from notesite.kit import Drill, Problem


    def make_problem(random):
        n = random.randrange(30)
        return {expression}


    task = Drill(make_problem)
"""
INTEGER_PROBLEM = 'Problem(f"Double {n}.", 2 * n, "")'


def format_choice_problem(choices, answer_index="n % 2"):
    answer = f"{choices}[{answer_index}]"
    return f'Problem(f"Is {{n}} even?", {answer}, "", choices={choices})'


CHOICE_PROBLEM = format_choice_problem(["yes", "no"])


@pytest.fixture
def record_drill(sample):
    """Render a drill that returns `expression`, and update the record."""
    sample.write_file("docs/ch/first.md", PAGE)

    def render_and_record(expression, accepted=()):
        sample.write_file(
            "docs/ch/first.py", DRILL.format(expression=expression)
        )
        pages, errors = sample.render_pages()
        assert errors == []
        files = build_practice_files(list(pages.values()), "Sample")
        for page in pages.values():
            files |= page.assets
        for name, content in files.items():
            sample.write_file(f"site/{name}", content)
        path = sample.root / "docs" / RECORD_FILE
        records = update_records(
            read_records(path), sample.site_directory, accepted
        )
        write_records(path, records)
        return records

    return render_and_record


@pytest.mark.parametrize(
    "prompt",
    ['f"Twice {n}?"', 'f"Double {n}. {random.random()}"', '"Double it."'],
    ids=["reworded", "more-distinct-prompts", "fewer-distinct-prompts"],
)
def test_rewording_keeps_seeds_and_hashes(record_drill, prompt):
    expected = record_drill(INTEGER_PROBLEM)
    assert (
        expected[DRILL_NAME][-1].seed > 23
    )  # some seeds had duplicate prompts
    assert record_drill(f'Problem({prompt}, 2 * n, "Add.")') == expected


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        (
            INTEGER_PROBLEM,
            INTEGER_PROBLEM.replace("2 *", "3 *"),
            "answer changed from 54 to 81",
        ),
        (
            INTEGER_PROBLEM,
            INTEGER_PROBLEM.replace("2 *", "2.0 *"),
            "from 54 to 54.0",
        ),
        (
            INTEGER_PROBLEM.replace("2 *", "0.1 *"),
            INTEGER_PROBLEM.replace("2 *", "0.1000001 *"),
            "from 2.7 to 2.7000027",
        ),
        (
            INTEGER_PROBLEM.replace("2 * n", '"a"'),
            INTEGER_PROBLEM.replace("2 * n", '"b"'),
            "from 'a' to 'b'",
        ),
        (
            INTEGER_PROBLEM,
            f"None if n == 27 else {INTEGER_PROBLEM}",
            "no longer generated",
        ),
        (
            CHOICE_PROBLEM,
            format_choice_problem(["no", "yes"]),
            "order of the choices",
        ),
        (
            CHOICE_PROBLEM,
            format_choice_problem(["a", "b", "c"]),
            "number or order",
        ),
        (
            CHOICE_PROBLEM,
            format_choice_problem(["odd", "even"], "1 - n % 2"),
            "index of the correct choice changed from 1 to 0",
        ),
    ],
)
def test_other_changes_must_be_accepted(record_drill, before, after, message):
    record_drill(before)
    with pytest.raises(SiteError, match=f"{DRILL_NAME}: seed 0: .*{message}"):
        record_drill(after)
    assert record_drill(after, accepted=[DRILL_NAME]) == record_drill(after)


def test_every_recorded_wording_of_a_choice_is_migrated(record_drill, sample):
    record_drill(CHOICE_PROBLEM)
    record_drill(format_choice_problem(["even", "no"]))
    record_drill(format_choice_problem(["0 mod 2", "no"]))
    catalogue = json.loads(
        (sample.site_directory / "assets/practice.json").read_bytes()
    )
    [drill] = catalogue["drills"]
    problem, *_ = json.loads(
        (sample.site_directory / drill["src"]).read_bytes()
    )
    expected = {"yes": "0 mod 2", "even": "0 mod 2"}
    assert dict(problem["renamedChoices"]) == expected


def test_renamed_page_keeps_its_record_through_moved_from(
    record_drill, sample
):
    expected = record_drill(INTEGER_PROBLEM)
    sample.write_file("docs/ch/first.md", "# First\n")
    sample.write_file("docs/ch/second.md", PAGE)
    with pytest.raises(
        SiteError, match=f"{DRILL_NAME}: the drill no longer exists"
    ):
        record_drill(INTEGER_PROBLEM)
    front_matter = "---\nmoved_from: [ch/first.md#task]\n---\n"
    sample.write_file("docs/ch/second.md", front_matter + PAGE)
    assert record_drill('Problem("Double it.", 2 * n, "")') == expected


def test_invalid_record_is_reported_with_its_line(sample):
    path = sample.write_file(f"docs/{RECORD_FILE}", "{\n<<<<<<< HEAD\n")
    with pytest.raises(SiteError, match=f"{RECORD_FILE}:2: .*not a valid"):
        read_records(path)
