"""WCAG 2.2 AA by axe-core, no horizontal scroll, and no console errors."""

import pytest

from tests.browser.reader import (
    PAGE_URL,
    PHONE_VIEWPORT,
    enter_code,
    press_button,
    run_example,
    search_urls,
)
from tests.built import PAGES, get_page_url
from tests.harness import ROOT

AXE_SCRIPT = ROOT / "node_modules/axe-core/axe.min.js"
DESKTOP_VIEWPORT = {"width": 1300, "height": 900}
FIND_VIOLATIONS = """async () => {
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const results = await axe.run({ runOnly, resultTypes: ["violations"] });
  return results.violations.flatMap(({ nodes }) =>
    nodes.map((node) => `${node.html.slice(0, 120)} ${node.failureSummary}`));
}"""


def assert_accessible(page):
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=AXE_SCRIPT)
    assert page.evaluate(FIND_VIOLATIONS) == []
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"]


for_each_display = pytest.mark.parametrize(
    "display",
    [
        {"color_scheme": "light", "viewport": DESKTOP_VIEWPORT},
        {"color_scheme": "dark", "viewport": PHONE_VIEWPORT},
    ],
    ids=["light and wide", "dark on a phone"],
)


@pytest.mark.release
@for_each_display
@pytest.mark.parametrize("url", [*map(get_page_url, PAGES), "404.html"])
def test_every_page_is_accessible(open_page, url, display):
    page = open_page(url, **display)
    page.evaluate(
        "for (const d of document.querySelectorAll('details')) d.open = true"
    )
    assert_accessible(page)
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    messages = page.console_messages()
    assert [
        message.text for message in messages if message.type == "error"
    ] == []


@for_each_display
def test_open_controls_are_accessible(open_page, display):
    page = open_page(PAGE_URL, **display)
    run_example(page.locator("[data-example]").first, "print('a')  # b\n1 / 0")
    press_button(page.locator("[data-steps]").first, "Forward")
    page.get_by_text("Trace your own input").first.click()
    press_button(page.locator("[data-drill]").first, "Check")
    page.get_by_text("Worked steps").first.click()
    exercise = page.locator("[data-exercise]").first
    enter_code(exercise, "x = 1")
    press_button(exercise, "Reset")
    page.evaluate("scrollTo(0, 0)")
    assert_accessible(page)
    assert search_urls(page, "training error is low")
    assert_accessible(page)
