"""A mock exam across reloads, links, imports, failed writes and printing."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.progress_file import PRACTICE_URL, load_progress
from tests.browser.reader import PAGE_URL

EXAM = "[data-practice=exam]"
CARD = f"{EXAM} > .paper > li"
SUBMIT = f"{EXAM} > .row > .primary"
CONFIRMATION = f"{EXAM} [role=alertdialog]"
STUDY_PATH_URL = "review/model-not-good-enough/"


@pytest.fixture(scope="module")
def catalogue(site):
    return json.loads((site / "assets/practice.json").read_text())


@pytest.fixture(scope="module")
def problems(site, catalogue):
    """Ten exam entries: a choice, then nine that take a typed answer."""
    choices, typed = [], []
    for drill in catalogue["drills"]:
        problem = json.loads((site / drill["src"]).read_text())[0]
        entry = {"drill": drill["names"][0], "prompt": problem["id"]}
        group = choices if problem["kind"] == "choice" else typed
        group.append(entry | {"answer": ""})
    return choices[:1] + typed[:9]


def make_record(problems, started=1000, **fields):
    times = {"started": started, "edited": started, "finished": 0}
    exam = {"version": 1, "deadline": 0, "problems": problems}
    return [f"exam:{started}", exam | times | fields]


@pytest.fixture
def tab(open_tab, site, problems):
    """A tab with a timed exam in progress."""
    tab = open_tab(site)
    tab.open_url(PRACTICE_URL)
    load_progress(tab, [make_record(problems, deadline=9 * 10**12)])
    tab.wait_for_text(EXAM, "0 of 10 answered")
    return tab


def select_card(number):
    return f"{CARD}:nth-child({number})"


def get_top(selector):
    """Return a JavaScript expression for an element's viewport offset."""
    return f"document.querySelector({selector!r})?.getBoundingClientRect().top"


def submit_anyway(tab):
    tab.click(SUBMIT)
    tab.click(f"{CONFIRMATION} button:not(.primary)")
    tab.wait_for_text(EXAM, "You scored")


def follow_study_path_link(tab):
    tab.open_url(STUDY_PATH_URL)
    tab.click("article a[href*='?path=']")
    tab.wait_for_text(".set-up", "Topics")


def test_reload_and_back_restore_the_problem_and_the_clock(tab):
    def assert_restored():
        tab.wait_until(f"Math.abs({get_top(select_card(6))} - 150) < 30")
        assert 0 < tab.evaluate(get_top("[role=timer]")) < 150

    tab.set_width(360)
    tab.evaluate(f"scrollBy(0, {get_top(select_card(6))} - 150)")
    tab.reload()
    assert_restored()
    # An unload listener keeps the page out of the back/forward cache.
    tab.evaluate("addEventListener('unload', () => {})")
    tab.open_url(PAGE_URL)
    tab.go_back()
    assert_restored()


def test_back_restores_the_problem_after_a_page_swap(tab):
    tab.open_url(PAGE_URL)
    # Enable page swaps, as starting Python does.
    tab.evaluate("""void document.head.append(
      Object.assign(document.createElement("script"), {
        type: "module",
        text: `import { initNavigation } from "${new URL("lib/navigation.js",
          document.querySelector("script[src$='/main.js']").src)}";
          document.head.lastChild.remove(); // or swaps stay disabled
          initNavigation(); window.canSwap = true;`,
      }))""")
    tab.wait_until("window.canSwap")
    tab.evaluate(
        f"document.querySelector('a[href$=\"{PRACTICE_URL}\"]').click()"
    )
    tab.wait_for_text(f"{EXAM}[aria-busy=false]", "0 of 10 answered")
    tab.evaluate(f"scrollBy(0, {get_top(select_card(6))} - 150)")
    tab.evaluate("await new Promise(requestAnimationFrame)")
    tab.evaluate(f"document.querySelector('a[href$=\"{PAGE_URL}\"]').click()")
    tab.wait_for_text("h1", "Edit distance")
    tab.go_back()
    tab.wait_until(f"Math.abs({get_top(select_card(6))} - 150) < 30")


def test_blank_answers_need_confirmation(tab):
    tab.click(f"{select_card(1)} input")
    tab.click(SUBMIT)
    assert "Problems 2, 3, 4," in tab.read_text(CONFIRMATION)
    tab.click(f"{CONFIRMATION} .primary")
    assert tab.evaluate("document.activeElement.name") == "answer-1"
    assert tab.read_text(CONFIRMATION) is None
    for number in range(2, 11):
        tab.replace_text(f"{select_card(number)} input", "1")
    tab.click(SUBMIT)
    tab.wait_for_text(EXAM, "You scored")


def test_failed_write_is_reported_beside_the_answer(tab):
    tab.evaluate("void (window.setItem = Storage.prototype.setItem)")
    tab.evaluate("void (Storage.prototype.setItem = null)")
    tab.replace_text(f"{select_card(5)} input", "12")
    assert "Not saved" in tab.read_text(select_card(5))
    tab.evaluate("void (Storage.prototype.setItem = window.setItem)")
    tab.replace_text(f"{select_card(6)} input", "3")
    assert "Not saved" not in tab.read_text(EXAM)


def test_import_does_not_displace_the_exam_in_progress(tab, problems):
    tab.replace_text(f"{select_card(2)} input", "7")
    newer_exam = make_record(problems[:3], started=2000)
    discarded_copy = make_record([], finished=3000)
    status = load_progress(tab, [newer_exam, discarded_copy])
    assert "added, unfinished" in status
    assert "1 of 10 answered" in tab.read_text(EXAM)
    tab.open_url(PAGE_URL)
    tab.open_url(PRACTICE_URL)
    tab.wait_for_text(EXAM, "1 of 10 answered")
    submit_anyway(tab)
    tab.click(SUBMIT)  # now "New exam"
    tab.wait_for_text(".past", "Continue: 0 of 3 answered")
    tab.click(".past button")
    tab.wait_for_text(".exam-bar", "0 of 3 answered")


def test_study_path_link_shows_the_form(tab):
    follow_study_path_link(tab)
    tab.click(".past button")
    tab.wait_for_text(".exam-bar", "0 of 10 answered")
    submit_anyway(tab)
    tab.reload()
    tab.wait_for_text(EXAM, "You scored")
    follow_study_path_link(tab)


def test_study_path_omits_links_under_an_excluded_heading(catalogue):
    [path] = [p for p in catalogue["paths"] if p["url"] == STUDY_PATH_URL]
    assert "ml/k-means/" in path["pages"]
    assert "neural/backpropagation/" not in path["pages"]


def test_printed_graded_exam_has_answers_and_choices(tab):
    tab.click(f"{select_card(1)} input")
    choices = tab.evaluate(
        f"[...document.querySelectorAll('{select_card(1)} input')]"
        ".map((input) => input.value)"
    )
    tab.replace_text(f"{select_card(2)} input", "987654")
    submit_anyway(tab)
    # Selenium cannot emulate print, so apply the print rules to the screen.
    tab.evaluate("""[...document.styleSheets]
      .flatMap((sheet) => [...sheet.cssRules])
      .filter((rule) => rule.media?.mediaText === "print")
      .forEach((rule) => (rule.media.mediaText = "all"))""")
    printed = tab.read_text(select_card(1))
    assert "Worked steps" not in printed
    assert f"{choices[0]} (your answer)" in printed
    assert all(choice in printed for choice in choices)
    assert "You answered 987654" in tab.read_text(select_card(2))


@pytest.mark.parametrize("pattern", ["practice-page.js", "practice.json"])
def test_loading_state_lasts_until_a_download_ends(open_page, server, pattern):
    def get_placeholder():
        return page.locator(EXAM).evaluate(
            "section => getComputedStyle(section, '::before').content"
        )

    page = open_page("")
    routes = []
    page.route(f"**/{pattern}", lambda route: routes.append(route))
    with page.expect_request(f"**/{pattern}"):
        page.goto(server.url + PRACTICE_URL, wait_until="domcontentloaded")
    assert get_placeholder() == '"Loading…"'
    routes[0].abort()
    expect(page.get_by_text("A download failed")).to_be_visible()
    assert get_placeholder() == "none"


def test_written_and_coding_problems_are_saved_and_graded(
    open_tab, site, catalogue
):
    names = [catalogue["derivations"][0]["names"][0], "exercise:fewest_edits"]
    entries = [{"drill": name, "prompt": "", "answer": ""} for name in names]
    tab = open_tab(site)
    tab.open_url(PRACTICE_URL)
    load_progress(tab, [make_record(entries)])
    written, coding = select_card(1), select_card(2)
    tab.replace_text(f"{written} textarea", "By induction")
    tab.click(f"{coding} [data-action=edit]")
    tab.replace_text(f"{coding} .cm-content", "fewest_edits = max")
    tab.wait_for_text(EXAM, "2 of 2 answered")
    tab.reload()
    tab.wait_for_text(f"{coding} .cm-content", "fewest_edits = max")
    tab.click(SUBMIT)
    tab.wait_for_text(f"{written} blockquote", "By induction")
    tab.wait_for_text(f"{coding} .verdict", "The smallest input that fails")
    tab.click(f"{written} [type=checkbox]")
    tab.click(f"{written} .marking .primary")
    tab.wait_for_text(EXAM, "Self-marked: 1 of")
