"""A saved exam survives the rewording of its drills."""

import json

from playwright.sync_api import expect

from tests.browser.reader import get_button
from tests.harness import run_worked_notes

DRILL = """
    from notesite.kit import Drill, Problem


    def make_problem(random):
        n = random.randrange(1000)
        choices = {choices}
        return Problem(f"{prompt}", choices[n % 2], "Halve.", choices=choices)


    parity = Drill(make_problem)
"""
PRACTICE_PAGE = "# Practice\n\n" + "".join(
    f'<div data-practice="{section}"></div>\n\n'
    for section in ("status", "exam", "review", "progress", "backup")
)
# Release 0.2.0 stored these hashes of "Is 864 even?" and "Is 137 even?", the
# problems of seeds 0 and 1.
ENTRIES = [("10mnuyh", "yes"), ("5ckpyy", "yes"), ("seed-1", "no")]


def test_a_saved_exam_opens_after_rewording_once_recorded(
    sample, open_sample_page
):
    def write_drill(prompt, choices):
        code = DRILL.format(prompt=prompt, choices=choices)
        sample.write_file("docs/ch/first.py", code)

    def open_exam():
        page = open_sample_page("practice/")
        problems = [
            {"drill": "drill:first#parity", "prompt": id_, "answer": answer}
            for id_, answer in ENTRIES
        ]
        times = {"started": 1, "deadline": 0, "edited": 1, "finished": 0}
        exam = json.dumps({"version": 1, "problems": problems} | times)
        key = "worked-notes:/some/where/:exam:1"
        page.evaluate("item => localStorage.setItem(...item)", [key, exam])
        page.reload()
        expect(get_button(page, "Submit")).to_be_visible()
        return page

    def list_checked(page):
        inputs = page.locator("[data-practice=exam] input:checked").all()
        return [radio.get_attribute("value") for radio in inputs]

    sample.write_file("docs/practice.md", PRACTICE_PAGE)
    sample.write_file(
        "docs/ch/first.md", "# First\n\n![Parity](first.py#parity)\n"
    )
    original = "Is {n} even?", ["yes", "no"]
    reworded = "What is the parity of {n}?", ["even", "odd"]
    write_drill(*original)
    assert list_checked(open_exam()) == ["yes", "yes", "no"]

    write_drill(*reworded)
    cards = open_exam().locator("[data-practice=exam] > .paper > li")
    expect(cards.filter(has_text="no longer has")).to_have_count(2)

    write_drill(*original)
    result = run_worked_notes("drills", "--config", sample.config_path)
    assert result.returncode == 0, result.stderr
    write_drill(*reworded)
    page = open_exam()
    assert list_checked(page) == ["even", "even", "odd"]
    get_button(page, "Submit").click()
    expect(page.locator(".score")).to_have_text("You scored 2 of 3.")
