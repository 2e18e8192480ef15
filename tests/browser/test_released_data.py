"""Readers' data from release 0.2.0 must open unchanged.

tests/fixtures/release-0.2.0/README.md describes the data.
"""

import json

import pytest
from playwright.sync_api import expect

from notesite.core.files import read_text
from tests.browser.reader import PAGE_URL, define_import_module, get_button
from tests.browser.test_practice_page import PRACTICE_URL, import_progress
from tests.harness import ROOT

READ_PROBLEMS = """() => {
  const exam = document.querySelector("[data-practice=exam]");
  const key = exam.querySelectorAll(".answer-key li.card");
  return [...exam.querySelectorAll(":scope > .paper > li")].map((card, i) => {
    const correct = key[i].querySelector("strong")?.textContent;
    const radios = [...card.querySelectorAll("[type=radio]")];
    if (!radios.length) {
      return { typed: card.querySelector("input")?.value, correct };
    }
    return {
      chosen_index: radios.findIndex((radio) => radio.checked),
      correct_index: radios.findIndex((radio) => radio.value === correct),
    };
  });
}"""
READ_DUE_DATES = """async () => {
  const { computeDueDate } = await importModule("practice/schedule.js");
  const { getEvents } = await importModule("practice/history.js");
  const getDue = (item) => computeDueDate(getEvents(item));
  const response = await fetch("../../assets/practice.json");
  const { drills, questions } = await response.json();
  return Object.fromEntries(
    [...drills, ...questions]
      .filter((item) => getDue(item) !== null)
      .flatMap((item) => item.names.map((name) => [name, getDue(item)])),
  );
}"""
LOOK_UP_PROBLEMS = """async (problems) => {
  const { resolveProblems } = await importModule("practice/exam-store.js");
  const { drills } = await (await fetch("../../assets/practice.json")).json();
  const ids = [];
  for (const entry of problems) {
    // One at a time: Chromium rejects thousands of concurrent requests.
    const [{ problem }] = await resolveProblems({ problems: [entry] }, drills);
    ids.push(problem?.id);
  }
  return ids;
}"""
WRITE_STORAGE = "items => Object.assign(localStorage, items) && null"


def read_fixture(name):
    return json.loads(read_text(ROOT / "tests/fixtures/release-0.2.0" / name))


EXPECTED = read_fixture("expected.json")


@pytest.fixture(params=["local-storage.json", "progress.json"])
def restored_page(open_page, request):
    """The Practice page, with the reader's data from either source."""
    page = open_page(
        PRACTICE_URL, timezone_id=EXPECTED["time_zone"], locale="en-US"
    )
    page.clock.set_fixed_time(EXPECTED["now"])
    data = read_fixture(request.param)
    if request.param == "progress.json":
        expect(import_progress(page, data)).to_contain_text("Loaded")
    else:
        page.evaluate(WRITE_STORAGE, data)
    page.reload()
    expect(get_button(page, "Submit")).to_be_visible()
    return page


def test_saved_exams_keep_their_problems_answers_and_scores(restored_page):
    page = restored_page
    unfinished = EXPECTED["unfinished_exam"]
    assert page.evaluate(READ_PROBLEMS) == unfinished["problems"]
    get_button(page, "Submit").click()
    get_button(page, "Submit anyway").click()
    expect(page.locator(".score")).to_have_text(unfinished["score"])

    finished_exam = EXPECTED["finished_exam"]
    get_button(page, "New exam").click()
    page.locator(".past button").last.click()
    expect(page.locator(".score")).to_have_text(finished_exam["score"])
    verdicts = page.locator("[data-practice=exam] > .paper .verdict").all()
    key = page.locator(".answer-key li.card > p > strong").all_text_contents()
    for verdict, correct, expected in zip(
        verdicts, key, finished_exam["problems"], strict=True
    ):
        if "typed" in expected:
            assert correct == expected["correct"]
            typed = expected["typed"]
            expected_prefix = (
                f"You answered {typed}. " if typed else "You gave no"
            )
            assert verdict.text_content().startswith(expected_prefix)
        else:
            is_correct = expected["chosen_index"] == expected["correct_index"]
            expected_prefix = f"You answered {correct}. "
            assert (
                verdict.text_content().startswith(expected_prefix)
                == is_correct
            )


def test_due_dates_badges_and_code_are_restored(restored_page, server):
    page = restored_page
    actual = page.evaluate(define_import_module(READ_DUE_DATES))
    expected = EXPECTED["due_dates"]
    assert {name: actual.get(name) for name in expected} == expected
    summary = page.locator("[data-practice=review] > [role=status]")
    expect(summary).to_have_text(EXPECTED["review_summary"])
    solved = page.locator("[data-practice=progress] a[data-progress]")
    expect(solved).to_have_count(EXPECTED["solved_count"])

    [saved] = read_fixture("progress.json")["exercises"]
    page.goto(server.url + PAGE_URL)
    exercise = page.locator(f"[data-exercise={saved['name']}]")
    exercise.scroll_into_view_if_needed()
    expect(exercise).to_contain_text(saved["code"], use_inner_text=True)


def test_every_released_prompt_hash_finds_a_distinct_problem(open_page):
    entries = [
        {"drill": drill, "prompt": prompt_hash, "answer": ""}
        for drill, hashes in read_fixture("prompt-hashes.json").items()
        for prompt_hash in hashes.split()
    ]
    ids = open_page(PRACTICE_URL).evaluate(
        define_import_module(LOOK_UP_PROBLEMS), entries
    )
    pairs = list(zip(entries, ids, strict=True))
    assert pairs
    assert [entry for entry, id_ in pairs if id_ is None] == []
    assert len({(entry["drill"], id_) for entry, id_ in pairs}) == len(ids)
