"""Editor input, and saved drafts."""

import json
import threading

import pytest
from playwright.sync_api import expect

from tests.browser.reader import (
    PAGE_URL,
    PHONE_VIEWPORT,
    copy_text,
    define_import_module,
    enter_code,
    get_button,
    go_back,
    open_second_tab,
    press_button,
    wait_for_output,
)
from tests.harness import SUB_PATH

EXERCISE = "[data-exercise=fewest_edits]"
RELEASED_KEY = "worked-notes:exercise:fewest_edits"
KEY = f"worked-notes:{SUB_PATH}:exercise:fewest_edits"
FILL_STORAGE = """() => {
  for (let size = 2 ** 23, n = 0; size >= 1; ) {
    try { localStorage.setItem(n++, "x".repeat(size)) } catch { size /= 2 }
  }
}"""
DISABLE_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new Error("off") } });
}"""


@pytest.fixture(autouse=True)
def block_pyodide(server):
    """Prevent the Python preload that editing triggers, to save time."""
    server.should_fail = lambda path: "pyodide" in path


def expect_editor(scope):
    return expect(scope.get_by_role("textbox"))


def store_and_reload(page, key, value):
    page.evaluate("([k, v]) => localStorage.setItem(k, v)", [key, value])
    page.reload()


def test_editing_by_keyboard(open_page, server):
    server.should_fail = lambda path: False
    example = open_page(PAGE_URL).locator("[data-example]").first
    original, keyboard = copy_text(example), example.page.keyboard
    enter_code(example, "x = 1")
    keyboard.type("\nif x:\nprint('<b>hi</b>')")
    expect(example.get_by_role("textbox").locator(".k")).to_have_text("if")
    keyboard.press("ControlOrMeta+Enter")
    assert wait_for_output(example) == "<b>hi</b>\n"
    keyboard.press("Escape")
    expect(get_button(example, "Run")).to_be_focused()
    assert copy_text(example) == "x = 1\nif x:\n    print('<b>hi</b>')"
    press_button(example, "Reset")
    assert copy_text(example) == original
    expect(example.locator("[data-output]")).to_be_visible()


def test_tab_indents_a_block_and_enter_indents_once(open_page):
    example = open_page(PAGE_URL).locator("[data-example]").first
    keyboard = example.page.keyboard
    for code, keys, result in [
        ("a\nb", ["ControlOrMeta+a", "Tab"], "    a\n    b"),
        ("    a\n    b", ["ControlOrMeta+a", "Shift+Tab"], "a\nb"),
        ("def f():", ["Enter", "Enter", "x"], "def f():\n\n    x"),
        ("ab", ["Tab", "c"], "ab  c"),
    ]:
        enter_code(example, code)
        for key in keys:
            keyboard.press(key)
        assert copy_text(example) == result


def test_mouse_moves_the_caret_and_selects(open_page):
    exercise = open_page(PAGE_URL).locator(EXERCISE)
    enter_code(exercise, "first\nsecond\nthird")
    lines, start = exercise.locator(".cm-line"), {"x": 7, "y": 8}
    lines.nth(1).click(position=start)
    exercise.page.keyboard.type("A ")
    lines.nth(0).dblclick(position=start | {"x": 20})
    exercise.page.keyboard.type("B")
    assert copy_text(exercise) == "B\nA second\nthird"


def test_input_is_buffered_while_the_editor_downloads(open_page, server):
    exercise, typing_done = (
        open_page(PAGE_URL).locator(EXERCISE),
        threading.Event(),
    )
    stub = copy_text(exercise)
    server.should_fail = lambda path: (
        "pyodide" in path or not typing_done.wait(60)
    )
    exercise.locator(".source").click()
    exercise.page.keyboard.type("if a / b:\nreturn 12")
    exercise.page.keyboard.press("Backspace")
    typing_done.set()
    expect_editor(exercise).to_be_focused()
    body = "    if a / b:\n        return 1\n"
    assert copy_text(exercise) == stub.removesuffix("    ...\n") + body


def test_two_tabs_stay_synchronized(open_page):
    first_tab = open_page(PAGE_URL).locator(EXERCISE)
    enter_code(first_tab, "# begun")
    other_tab = open_second_tab(first_tab.page).locator(EXERCISE)
    expect_editor(other_tab).to_have_text("# begun")
    enter_code(other_tab, "solved = 1")
    first_tab.page.bring_to_front()
    expect_editor(first_tab).to_have_text("solved = 1")
    first_tab.get_by_role("textbox").click()
    first_tab.page.keyboard.type("0")
    expect_editor(other_tab).to_have_text("solved = 10")


def test_page_restored_from_bfcache_syncs_from_storage(open_page):
    page = open_page(PAGE_URL)
    other_tab = open_second_tab(page).locator(EXERCISE)
    page.evaluate("window.cached = true")
    page.locator("a[rel=next]").click()
    enter_code(other_tab, "solved = 1")
    go_back(page)
    expect_editor(page.locator(EXERCISE)).to_have_text("solved = 1")
    assert page.evaluate("window.cached")


def test_a_reset_can_be_undone_by_touch_even_after_a_reload(open_page):
    page = open_page(
        PAGE_URL, viewport=PHONE_VIEWPORT, has_touch=True, is_mobile=True
    )
    for scope in page.locator("[data-example]").first, page.locator(EXERCISE):
        original = copy_text(scope)
        enter_code(scope, "mine = 1")
        get_button(scope, "Reset").tap()
        get_button(scope, "Reset").tap(force=True)
        page.reload()
        assert copy_text(scope) == original
        get_button(scope, "Undo").tap()
        expect_editor(scope).to_have_text("mine = 1")
        expect(get_button(scope, "Undo")).to_have_count(0)


def test_example_draft_is_scoped_to_its_tab(open_page):
    page = open_page(PAGE_URL)
    example = page.locator("[data-example]").nth(1)
    anchors = page.locator("[id^=def-]").count()
    enter_code(example, "mine = 1")
    expect(page.locator("[id^=def-]")).to_have_count(anchors)
    page.locator("a[rel=next]").click()
    expect(page.locator("h1")).not_to_contain_text("Edit distance")
    go_back(page)
    expect_editor(example).to_have_text("mine = 1")
    page.reload()
    expect_editor(example).to_have_text("mine = 1")
    other = open_second_tab(page).locator("[data-example]").nth(1)
    assert "mine" not in copy_text(other)


def test_code_saved_by_the_first_release_opens_and_can_be_reset(open_page):
    page = open_page(PAGE_URL)
    exercise, saved = page.locator(EXERCISE), '{"version":1,"code":"# <b>é"}'
    stub = copy_text(exercise)
    store_and_reload(page, RELEASED_KEY, saved)
    expect_editor(exercise).to_have_text("# <b>é")
    press_button(exercise, "Reset")
    page.reload()
    assert copy_text(exercise) == stub
    assert page.evaluate("({ ...localStorage })")[RELEASED_KEY] == saved


def test_unknown_format_is_backed_up(open_page):
    page = open_page(PAGE_URL)
    store_and_reload(page, KEY, '{"version":99}')
    enter_code(page.locator(EXERCISE), "x = 1")
    stored = page.evaluate("({ ...localStorage })")
    assert json.loads(stored[KEY]).keys() == {"version", "code", "edited"}
    assert stored[f"{KEY}:unread"] == '{"version":99}'


def test_two_books_on_one_origin_keep_their_own_code(open_page, server):
    page = open_page(PAGE_URL)
    enter_code(page.locator(EXERCISE), "first_book = 1")

    def serve_from_first_book(route):
        url = route.request.url.replace("/second/", "/")
        route.fulfill(response=route.fetch(url=url))

    tab = page.context.new_page()
    tab.route("**/second/**", serve_from_first_book)
    tab.goto(f"{server.url}second/{PAGE_URL}")
    assert "first_book" not in copy_text(tab.locator(EXERCISE))
    enter_code(tab.locator(EXERCISE), "second_book = 1")
    tab.unroute_all(behavior="ignoreErrors")
    page.reload()
    assert copy_text(page.locator(EXERCISE)) == "first_book = 1"


@pytest.mark.parametrize("script", [f"({FILL_STORAGE})()", DISABLE_STORAGE])
def test_editing_without_storage_shows_a_warning(open_page, script):
    page = open_page(PAGE_URL)
    page.add_init_script(script)
    page.reload()
    exercise = page.locator(EXERCISE)
    enter_code(exercise, "mine = 1")
    expect(exercise.get_by_text("Not saved")).to_be_visible()
    press_button(exercise, "Reset")
    press_button(exercise, "Undo")
    assert copy_text(exercise) == "mine = 1"


def test_saved_code_can_be_listed_and_stored(open_page):
    page = open_page(PAGE_URL)
    store_and_reload(
        page, "worked-notes:exercise:older", '{"version":1,"code":"a"}'
    )
    newer = {"name": "fewest_edits", "code": "b = 1", "edited": 5}
    listed = page.evaluate(
        define_import_module("""async (exercise) => {
          const drafts = await importModule("examples/drafts.js");
          drafts.saveExercise(exercise);
          return drafts.listSavedExercises();
        }"""),
        newer,
    )
    assert listed == [newer, {"name": "older", "code": "a", "edited": 0}]
    expect_editor(page.locator(EXERCISE)).to_have_text("b = 1")
