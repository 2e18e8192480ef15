"""Grading of the reader's code."""

import pytest
from playwright.sync_api import expect

from notesite.core.files import read_text
from tests.browser.reader import (
    PAGE_URL,
    copy_text,
    enter_code,
    pause_clock,
    press_button,
    run_example,
    wait_for_output,
)
from tests.harness import ROOT

SOLUTIONS = read_text(ROOT / "tests/exercises/dp/fewest_edits.py")
CORRECT_CODE = f"{SOLUTIONS}fewest_edits = compute_answer\n"
INCORRECT_CODE = f"{SOLUTIONS}fewest_edits = compute_wrong_answer\n"
DOUBLING_EXERCISE = '''
    from notesite.kit import Exercise
    from snippets.ch.page import twice


    def doubled(n: int) -> int:
        """Return twice n."""
        return twice(n)


    def numbers(random):
        return [(1,), (5,)]


    task = Exercise(doubled, numbers, hint="Try *adding* $n$.")
'''


@pytest.fixture
def exercise(open_page):
    return open_page(PAGE_URL).locator("[data-exercise=fewest_edits]")


def expect_verdict(exercise):
    return expect(exercise.get_by_role("status"))


def test_an_exercise_is_graded_and_survives_a_reload(exercise):
    assert "fewest_edits('', '')\nYours:    None\nExpected: 0" in run_example(
        exercise
    )
    enter_code(exercise, CORRECT_CODE)
    exercise.page.reload()
    expect(exercise.get_by_role("textbox")).to_be_visible()
    assert copy_text(exercise) == CORRECT_CODE
    assert run_example(exercise).startswith("Passed")
    expect_verdict(exercise).to_have_text("Correct")
    exercise.get_by_role("textbox").press("x")
    expect_verdict(exercise).to_have_text("Edited since this run")


def test_correct_means_that_every_case_ran_and_passed(exercise):
    exercise.evaluate("""(node) => {
      window.grades = [];
      node.addEventListener("graded", (e) => grades.push(e.detail.correct));
    }""")
    verbose_code = (
        "fewest_edits = lambda a, b: print('-' * 9999) or compute_answer(a, b)"
    )
    attempts = [
        (f"{INCORRECT_CODE}import unittest\nunittest.main()", False),
        (f"{INCORRECT_CODE}import sys\nsys.exit(0)", False),
        (f"{INCORRECT_CODE}exit()", False),
        ("exit()", False),
        ("def fewest_edits(a, b):\n    exit()", False),
        ("def fewest_edits(a, b:", False),
        (f"{CORRECT_CODE}import unittest\nunittest.main()", True),
        (f"{SOLUTIONS}{verbose_code}", True),
    ]
    for code, correct in attempts:
        output = run_example(exercise, code)
        expect_verdict(exercise).to_have_text(
            "Correct" if correct else "Not yet"
        )
    assert "output is truncated" in output
    assert len(output) < 21_000
    assert exercise.page.evaluate("grades") == [ok for _, ok in attempts]


def test_timeout_reports_the_current_input(exercise):
    pause_clock(exercise.page)
    enter_code(
        exercise, "def fewest_edits(a, b):\n  print(1)\n  while True: pass"
    )
    press_button(exercise, "Run")
    expect(exercise.locator("[data-run-output]")).to_have_text("1")
    exercise.page.clock.run_for(10_000)
    assert wait_for_output(exercise) == (
        "1\nToo slow: stopped after 10 seconds.\n"
        "It was working on:\n  fewest_edits('', '')"
    )
    expect_verdict(exercise).to_have_text("Not yet")


def test_hint_shows_before_passing_and_solution_after(
    sample, open_sample_page
):
    sample.write_file(
        "snippets/ch/page.py", "def twice(n):\n    return n + n\n"
    )
    sample.write_file("docs/ch/page.py", DOUBLING_EXERCISE)
    sample.write_file("docs/ch/page.md", "# Page\n\n![Double](page.py#task)")
    exercise = open_sample_page("ch/page/").locator("[data-exercise]")
    assert "n + n" not in exercise.page.content()
    exercise.get_by_text("Hint").click()
    expect(exercise.locator("em")).to_be_visible()
    compare = exercise.get_by_text("Compare with our solution")
    run_example(exercise, "def doubled(n): return 2")
    expect(compare).to_be_hidden()
    run_example(exercise, "def doubled(n): return 2 * n")
    compare.click()
    solution = exercise.locator("[data-solution]")
    expect(solution).to_contain_text("return n + n")
    expect(solution).not_to_contain_text("twice(n)")
