"""Playwright helpers for a reader's actions."""

import time

from playwright.sync_api import expect

PAGE_URL = "dp/edit-distance/"
PHONE_VIEWPORT = {"width": 360, "height": 740}
# JavaScript that resolves a module's path. Its directory name contains a hash.
GET_MODULE_URL = """((path) =>
  new URL(path, document.querySelector("script[src$='/main.js']").src))"""


def define_import_module(script):
    """Wrap the JavaScript function `script`, giving it `importModule`."""
    return f"""(argument) => {{
      const importModule = (path) => import({GET_MODULE_URL}(path));
      return ({script})(argument);
    }}"""


def get_button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def press_button(scope, name):
    """Use a button from the keyboard."""
    get_button(scope, name).press("Enter")


def go_back(page):
    """Press Back. A page from the back/forward cache fires no load event."""
    page.go_back(wait_until="commit")


def open_second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def pause_clock(page):
    """Let the page's timers fire only in `page.clock.run_for`."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    return page


def copy_text(scope, name="Copy"):
    """Press Copy and poll the clipboard; the check mark is too brief."""
    scope.page.evaluate("navigator.clipboard.writeText('')")
    press_button(scope, name)
    deadline = time.monotonic() + 30
    while not (text := scope.page.evaluate("navigator.clipboard.readText()")):
        assert time.monotonic() < deadline, "nothing was copied"
    return text


def enter_code(example, code):
    press_button(example, "Edit")
    expect(example.get_by_role("textbox")).to_be_focused()
    example.page.evaluate("text => navigator.clipboard.writeText(text)", code)
    example.page.keyboard.press("ControlOrMeta+a")
    example.page.keyboard.press("ControlOrMeta+v")


def wait_for_output(example):
    output = example.locator("[data-run-output][aria-busy=false]")
    output.wait_for(state="attached", timeout=120_000)
    return output.text_content()


def run_example(example, code=None):
    if code is not None:
        enter_code(example, code)
    press_button(example, "Run")
    return wait_for_output(example)


def search_urls(page, query):
    """Type `query`, and return the URLs of the final results."""
    if not page.get_by_role("searchbox").is_visible():
        page.keyboard.press("/")
    page.get_by_role("searchbox").fill(query)
    results = page.locator("[data-search-results][aria-busy=false]")
    results.wait_for(state="attached")
    return results.locator("a").evaluate_all("links => links.map(a => a.href)")
