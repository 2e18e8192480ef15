"""Code that Reset or a progress file replaces can be restored."""

import pytest

from tests.browser.progress_file import (
    LOAD_STATUS,
    PRACTICE_URL,
    load_progress,
)
from tests.browser.reader import PAGE_URL

EXERCISE = "[data-exercise=fewest_edits]"
EDITOR = f"{EXERCISE} [role=textbox]"


@pytest.fixture
def tab(open_tab, site):
    tab = open_tab(site)
    tab.open_url(PAGE_URL)
    click_action(tab, "edit")
    tab.replace_text(EDITOR, "solution = 1")
    return tab


def click_action(tab, action):
    tab.click(f"{EXERCISE} [data-action={action}]")


def start_new_session(tab):
    """Discard what closing the tab would discard."""
    tab.evaluate("sessionStorage.clear()")
    tab.open_url(PAGE_URL)


def test_undo_reaches_every_reset_version_in_a_new_session(tab):
    click_action(tab, "reset")
    tab.replace_text(EDITOR, "trivial = 2")
    click_action(tab, "reset")
    start_new_session(tab)
    tab.wait_for_text(f"{EXERCISE} .notice", "2 earlier versions")
    for expected in ("trivial = 2", "solution = 1", "trivial = 2"):
        click_action(tab, "undo")
        tab.wait_for_text(EDITOR, expected)


def test_import_lists_replaced_code_and_undo_restores_it(tab):
    tab.open_url(PRACTICE_URL)
    exercise = {"name": "fewest_edits", "code": "pass", "edited": 9 * 10**12}
    status = load_progress(tab, exercises=[exercise])
    assert "Code for fewest_edits: replaced" in status
    href = tab.evaluate(f"document.querySelector('{LOAD_STATUS} a').href")
    assert f"{PAGE_URL}#" in href
    assert "nothing changed" in load_progress(tab, exercises=[exercise])
    start_new_session(tab)
    tab.wait_for_text(EDITOR, "pass")
    click_action(tab, "undo")
    tab.wait_for_text(EDITOR, "solution = 1")


def test_reset_leaves_the_stored_code_if_its_backup_fails(tab):
    tab.evaluate("""void ((setItem) => {
      Storage.prototype.setItem = function (key, value) {
        if (key.includes("replaced:")) throw new Error("quota exceeded");
        setItem.call(this, key, value);
      };
    })(Storage.prototype.setItem)""")
    click_action(tab, "reset")
    tab.wait_for_text(f"{EXERCISE} .notice", "Not saved")
    start_new_session(tab)
    tab.wait_for_text(EDITOR, "solution = 1")
