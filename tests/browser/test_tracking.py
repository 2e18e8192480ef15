"""What reading and answering record: solved drills, questions and position."""

import re

import pytest

from tests.harness import SUB_PATH
from tests.sample import Sample

WIDGETS = '''
    from notesite.kit import Drill, Exercise, Problem


    def make_problem(random):
        n = random.randrange(1000, 2000)
        return Problem(f"Double {n}.", 2 * n, "Add it to itself.")


    def double(n: int) -> int:
        """Return twice n."""
        return 2 * n


    def make_cases(random):
        return [(n,) for n in range(5)]


    drill = Drill(make_problem)
    task = Exercise(double, make_cases)
'''
PAGES = {
    "index.md": "# Home\n\n<p data-carry-on></p>\n",
    "ch/page.py": WIDGETS,
    "ch/page.md": "# Doubling\n\n![Double](page.py#drill)\n\n"
    '![Write](page.py#task)\n\n??? question "Why? {#why}"\n\n    Because.\n',
    "labs/lab.py": "# %% [markdown]\n# # A lab\n\n# %%\nprint(1)\n",
    "review/practice.md": '# Practice\n\n<div data-practice="review"></div>\n',
    "review/cards.md": "# Cards\n\n<!-- gather: questions -->\n",
    "review/interview.md": "# Interview\n\n![Write](../ch/page.py#task)\n",
    "review/path.md": "# Path\n\nMultiply by [doubling](../ch/page.md) twice."
    "\n\n- [Doubling](../ch/page.md)\n\n[Exam](practice.md?path=path)\n",
}
KEY_PREFIX = f"worked-notes:{SUB_PATH}:"
DRILL_KEY = "history:drill:page#drill"


@pytest.fixture(scope="module")
def book(tmp_path_factory, worker_pool):
    sample = Sample(tmp_path_factory.mktemp("tracking"), worker_pool)
    for name, text in PAGES.items():
        sample.write_file(f"docs/{name}", text)
    result = sample.build_site()
    assert result.returncode == 0, result.stderr
    return sample.site_directory


@pytest.fixture
def tab(open_tab, book):
    return open_tab(book)


def format_record(key):
    """Return a JavaScript expression for a stored record."""
    return f"JSON.parse(localStorage.getItem('{KEY_PREFIX}{key}'))"


def answer_drill(tab):
    number = int(re.search(r"\d+", tab.read_text("[data-prompt]"))[0])
    tab.replace_text("[data-drill] input", str(2 * number))
    tab.click("[data-drill] button.primary")
    tab.wait_for_text("[data-drill] .verdict", "Correct.")


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_drill_is_not_solved_after_its_steps_were_opened(tab, is_reloaded):
    tab.open_url("ch/page/")
    tab.click("[data-drill] summary")
    tab.wait_until("sessionStorage.length")
    tab.click("[data-drill] summary")
    if is_reloaded:
        tab.reload()
    answer_drill(tab)
    assert "new numbers" in tab.read_text("[data-drill] .verdict")
    tab.click("[data-action=another]")
    tab.wait_until("document.activeElement.matches('[data-drill] input')")
    answer_drill(tab)
    [event] = tab.wait_until(format_record(DRILL_KEY))["events"]
    assert event[1] == "right"
    assert event[2] != "seed-0"


def test_fractions_mark_lists_but_not_sentences(tab):
    tab.open_url("ch/page/")
    answer_drill(tab)
    tab.wait_until(format_record(DRILL_KEY))
    tab.open_url("review/path/")
    tab.wait_for_text("article .badge-legend", "three problems solved")
    marked = "[...document.querySelectorAll('article [data-progress]')]"
    assert tab.evaluate(
        f"{marked}.map((a) => [a.parentNode.tagName, a.dataset.progress])"
    ) == [["LI", "1/2"]]


def test_flashcard_is_recorded_under_its_original_name(tab):
    tab.open_url("review/cards/")
    tab.click(".question summary")
    record = tab.wait_until(format_record("history:question:page#why"))
    assert [outcome for _, outcome in record["events"]] == ["seen"]


@pytest.mark.parametrize(
    "url, title", [("labs/lab/", "A lab"), ("review/interview/", "Interview")]
)
def test_labs_and_exercises_can_be_resumed(tab, url, title):
    tab.open_url(url)
    tab.wait_until(format_record("place"))
    tab.open_url("")
    tab.wait_for_text("[data-carry-on] a", title)


def test_leaving_an_idle_page_keeps_the_newer_position(tab):
    tab.open_url("ch/page/")
    tab.wait_until(format_record("place"))
    # As another tab would.
    tab.evaluate(
        f"localStorage.setItem('{KEY_PREFIX}place', JSON.stringify("
        f"{{ ...{format_record('place')}, page: 'labs/lab/' }}))"
    )
    tab.open_url("")
    assert tab.evaluate(format_record("place"))["page"] == "labs/lab/"


@pytest.mark.parametrize(
    "url, anchor", [("ch/page/", "why"), ("review/cards/", "page--why")]
)
def test_question_has_a_permalink_that_opens_it(tab, url, anchor):
    tab.open_url(url)
    tab.click(".headerlink:has(+ .question)")
    tab.wait_until("document.querySelector('.question').open")
    assert tab.evaluate("location.hash") == f"#{anchor}"
