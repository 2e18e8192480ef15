"""After a deploy, an open page's script URLs return 404."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.reader import PAGE_URL, press_button

RELOAD_MESSAGE = re.compile(r"(download|connection).*reload", re.IGNORECASE)


def remove_scripts(page, path_pattern):
    pattern = re.compile(rf"/assets/js[^/]*/{path_pattern}")
    page.context.route(pattern, lambda route: route.fulfill(status=404))


@pytest.mark.parametrize(
    ("scope", "button_name", "path_pattern"),
    [
        ("[data-example]", "Edit", ""),
        ("[data-example]", "Run", ""),
        ("header", "Search", ""),
        ("header", "Search", "search/worker"),
    ],
)
def test_button_asks_for_a_reload(open_page, scope, button_name, path_pattern):
    page = open_page(PAGE_URL)
    remove_scripts(page, path_pattern)
    press_button(page.locator(scope).first, button_name)
    expect(page.get_by_text(RELOAD_MESSAGE)).to_be_visible()


def test_unrecorded_progress_asks_for_a_reload(open_page):
    page = open_page(PAGE_URL)
    remove_scripts(page, "")
    page.locator(".question > summary").first.click()
    expect(page.get_by_text(RELOAD_MESSAGE)).to_be_in_viewport()


@pytest.mark.parametrize(
    ("url", "path_pattern"),
    [
        ("review/practice/", "practice/practice-page"),
        ("manual/using/", "widgets/offline"),
    ],
)
def test_page_module_asks_for_a_reload(open_page, server, url, path_pattern):
    page = open_page("")
    remove_scripts(page, path_pattern)
    page.goto(server.url + url)
    expect(page.get_by_role("alert")).to_have_text(RELOAD_MESSAGE)
