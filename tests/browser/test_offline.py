"""Saving a site, reading it when the server fails, and updating the copy."""

import shutil

import pytest

from notesite.build.offline import write_offline_files
from tests.harness import ROOT
from tests.sample import Sample, format_example

PAGE_URL = "ch/first/"
CONTROL_URL = "save/"
CONTROL = "[data-offline]"
SAVE_BUTTON = f"{CONTROL} .primary"
# No page loads this, so it is never in the browser's HTTP cache.
UNREQUESTED_PATH = "assets/vendor/katex/LICENSE.txt"
LOGIN_PAGE = b"<!doctype html><h1>Wi-Fi login</h1>"
RELEASED_SCRIPTS = ROOT / "tests/fixtures/release-0.2.0/offline"
DRILL_SOURCE = """
from notesite.kit import Drill, Problem

def make_problem(random):
    number = random.randrange(1000)
    prompt = f"Double {number}."
    return Problem(prompt=prompt, answer=2 * number, working="Add.")

by_hand = Drill(make_problem)
"""
RELEASED_PAGE = """<!doctype html><h1>Released page</h1>
<div data-offline></div>
<script type="module">
import { offerOffline } from "../assets/js/offline.js";
offerOffline(document.querySelector("[data-offline]"));
</script>"""


@pytest.fixture(scope="module")
def built_site(tmp_path_factory, worker_pool):
    sample = Sample(tmp_path_factory.mktemp("offline"), worker_pool)
    sample.write_config(
        nav=["index.md", "save.md", {"Chapter": ["ch/first.md"]}]
    )
    sample.write_file("docs/save.md", "# Save\n\n<div data-offline></div>\n")
    sample.write_file("docs/ch/first.py", DRILL_SOURCE)
    sample.write_file(
        "docs/ch/first.md",
        "# Doubling\n\nThe result is $2x$.\n\n"
        + format_example("print(2 * 21)", "42")
        + "\n![Double a number](first.py#by_hand)\nWork it by hand.\n",
    )
    result = sample.build_site()
    assert result.returncode == 0, result.stderr
    return sample.site_directory


@pytest.fixture
def site_directory(built_site, tmp_path):
    return shutil.copytree(built_site, tmp_path / "site")


@pytest.fixture
def tab(open_tab, site_directory):
    tab = open_tab(site_directory)
    tab.open_url(CONTROL_URL)
    wait_for_state(tab, "unsaved")
    return tab


@pytest.fixture
def saved_tab(tab):
    save_site(tab)
    return tab


def wait_for_state(tab, state):
    tab.wait_until(f"!!document.querySelector('[data-offline={state}]')")


def save_site(tab, expected_state="saved"):
    """Press Save, and return the control's final message."""
    tab.click(SAVE_BUTTON)
    get_state = f"document.querySelector('{CONTROL}').dataset.offline"
    tab.wait_until(f"{get_state} !== 'saving'")
    message = tab.read_text(f"{CONTROL} [role=status]")
    assert tab.evaluate(get_state) == expected_state, message
    return message


def deploy_change(site_directory, *paths):
    for path in paths:
        with (site_directory / path).open("a") as file:
            file.write("<!-- second edition -->")
    write_offline_files(site_directory, "Sample")


def fetch_text(tab, path):
    """Return the body that the page gets for `path`, or None on failure."""
    return tab.evaluate(
        f"fetch({tab.server.url + path!r})"
        ".then((response) => response.text(), () => null)"
    )


def list_requested_paths(tab):
    """Omit what the service worker and the control request on any visit."""
    paths = {path for path, _ in tab.server.response_log}
    return paths - {"/build.txt", "/offline.json", "/service-worker.js"}


def check_page_features(tab):
    assert tab.evaluate(
        "Promise.all([...document.fonts].map((font) => font.load()))"
        ".then((fonts) => fonts.length)"
    )
    prompt = tab.read_text("[data-prompt]")
    tab.click("[data-action=another]")
    tab.wait_until(
        f"document.querySelector('[data-prompt]').innerText !== {prompt!r}"
    )
    tab.click("[data-action=run]")
    tab.wait_for_text("[data-run-output]", "42")
    tab.click("[data-action=search]")
    tab.replace_text("[type=search]", "doubling")
    tab.wait_for_text("[data-search-results][aria-busy=false]", "Doubling")


def test_saved_page_opens_within_three_seconds_of_any_failure(saved_tab):
    tab = saved_tab
    failures = [
        {"offline": True},
        {"should_fail": lambda path: True},
        {"rewrite_body": lambda path, body: LOGIN_PAGE},
        {"stall_at": "body", "should_stall": lambda path: PAGE_URL in path},
        {"stall_at": "headers"},
    ]
    for index, failure in enumerate(failures):
        defaults = {name: getattr(tab.server, name) for name in failure}
        vars(tab.server).update(failure)
        tab.open_url(f"{PAGE_URL}?attempt={index}")
        assert "Doubling" in tab.read_text("h1"), failure
        response_time_ms = tab.evaluate(
            "performance.getEntriesByType('navigation')[0].responseEnd"
        )
        assert response_time_ms < 3000, failure
        vars(tab.server).update(defaults)
        tab.evaluate("new Promise((resolve) => setTimeout(resolve, 1000))")

    tab.server.stall_at = "headers"
    tab.open_url(PAGE_URL.rstrip("/"))
    check_page_features(tab)
    tab.open_url(CONTROL_URL)
    wait_for_state(tab, "saved")


def test_page_deleted_from_a_healthy_server_is_a_404(
    saved_tab, site_directory
):
    shutil.rmtree(site_directory / PAGE_URL)
    deploy_change(site_directory)
    url = saved_tab.server.url + PAGE_URL
    assert saved_tab.evaluate(f"(await fetch({url!r})).status") == 404


def test_newer_page_uses_only_saved_files_with_matching_hashes(
    saved_tab, site_directory
):
    tab = saved_tab
    [script_directory] = site_directory.glob("assets/js-*")
    script_directory.rename(script_directory.with_name("js-000000000000"))
    for page in site_directory.rglob("*.html"):
        html = page.read_text()
        page.write_text(html.replace(script_directory.name, "js-000000000000"))
    deploy_change(site_directory, UNREQUESTED_PATH, "assets/search/pages.json")
    tab.open_url(PAGE_URL)
    assert tab.evaluate("!!document.querySelector('[src*=js-000000000000]')")
    tab.server.offline = True
    check_page_features(tab)
    assert fetch_text(tab, UNREQUESTED_PATH) is None

    # A second page comes from the copy, and must not affect the first.
    tab.evaluate(
        "new Promise((onload) => document.body.append(Object.assign("
        "document.createElement('iframe'), { src: '../../', onload })))"
        ".then(() => null)"
    )
    assert fetch_text(tab, UNREQUESTED_PATH) is None

    tab.server.offline = False
    tab.open_url(CONTROL_URL)
    wait_for_state(tab, "outdated")
    tab.server.response_log.clear()
    save_site(tab)
    paths = list_requested_paths(tab)
    assert not [path for path in paths if path.endswith(".js")]


def test_altered_response_is_named_and_never_stored(tab):
    tab.server.rewrite_body = lambda path, body: LOGIN_PAGE
    assert "offline.json is not the file" in save_site(tab, "unsaved")
    tab.server.rewrite_body = lambda path, body: (
        body + b"<script></script>" if PAGE_URL in path else body
    )
    message = save_site(tab, "unsaved")
    assert f"{PAGE_URL}index.html is not the file" in message

    tab.server.rewrite_body = lambda path, body: body
    tab.server.response_log.clear()
    save_site(tab)
    assert list_requested_paths(tab) == {f"/{PAGE_URL}index.html"}
    tab.server.offline = True
    assert fetch_text(tab, PAGE_URL).rstrip().endswith("</html>")


def test_interrupted_update_can_be_retried_then_removed(
    saved_tab, site_directory
):
    tab = saved_tab
    deploy_change(site_directory, f"{PAGE_URL}index.html")
    tab.open_url(CONTROL_URL)
    wait_for_state(tab, "outdated")
    tab.server.offline = True
    assert "try again" in save_site(tab, "saved")
    tab.server.offline = False
    tab.server.should_fail = lambda path: PAGE_URL in path
    assert "earlier copy still works" in save_site(tab, "outdated")
    assert "second edition" not in fetch_text(tab, PAGE_URL)

    tab.server.should_fail = lambda path: False
    save_site(tab)
    tab.server.offline = True
    assert "second edition" in fetch_text(tab, PAGE_URL)

    tab.click(f"{SAVE_BUTTON} + button")
    wait_for_state(tab, "unsaved")
    assert tab.evaluate("caches.keys()") == []
    assert tab.evaluate("navigator.serviceWorker.getRegistrations()") == []


def test_save_resumes_when_the_reader_returns(tab):
    tab.server.should_stall = lambda path: path.endswith(".wasm")
    tab.server.stall_at = "body"
    tab.click(SAVE_BUTTON)
    tab.wait_for_text(CONTROL, " MB of ")
    tab.open_url(PAGE_URL)
    tab.open_url(CONTROL_URL)
    tab.wait_for_text(CONTROL, "Resuming an interrupted save: ")
    tab.open_url(PAGE_URL)
    tab.server.stall_at = None
    tab.go_back()
    wait_for_state(tab, "saved")


def test_missing_secure_context_api_is_reported(tab):
    tab.server.rewrite_body = lambda path, body: body.replace(
        b"<head>", b"<head><script>delete Crypto.prototype.subtle</script>"
    )
    tab.open_url(f"{CONTROL_URL}?uncached")
    tab.wait_for_text(CONTROL, "does not allow saving")
    assert "Save for offline" not in tab.read_text(CONTROL)


def test_copy_saved_by_release_0_2_0_opens_and_is_repaired(
    open_tab, built_site, tmp_path
):
    directory = tmp_path / "released"
    icon = (built_site / "assets/icon.svg").read_text()
    files = {
        "404.html": "Not found",
        "index.html": "Home",
        f"{CONTROL_URL}index.html": RELEASED_PAGE,
        "assets/icon.svg": icon,
    } | {
        path: (RELEASED_SCRIPTS / f"{path.split('/')[-1]}.txt").read_text()
        for path in (
            "service-worker.js",
            "assets/js/offline.js",
            "assets/js/page.js",
        )
    }
    for path, text in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(text)
    write_offline_files(directory, "Sample")
    tab = open_tab(directory)
    tab.open_url(CONTROL_URL)
    wait_for_state(tab, "unsaved")
    # That release stored whatever the server sent.
    tab.server.rewrite_body = lambda path, body: (
        LOGIN_PAGE if path.endswith(".svg") else body
    )
    save_site(tab)
    tab.server.rewrite_body = lambda path, body: body

    shutil.rmtree(directory)
    shutil.copytree(built_site, directory)
    tab.evaluate(
        "new Promise(async (resolve) => {"
        "navigator.serviceWorker.oncontrollerchange = () => resolve();"
        "(await navigator.serviceWorker.ready).update(); })"
    )
    tab.server.should_fail = lambda path: True
    tab.open_url(CONTROL_URL)
    assert tab.read_text("h1") == "Released page"
    wait_for_state(tab, "saved")
    for path in files.keys() - {"assets/icon.svg"}:
        assert fetch_text(tab, path) == files[path], path

    tab.server.should_fail = lambda path: False
    tab.open_url(CONTROL_URL)
    wait_for_state(tab, "outdated")
    assert fetch_text(tab, "assets/icon.svg") == icon
    save_site(tab)
    tab.server.offline = True
    tab.open_url(PAGE_URL)
    assert fetch_text(tab, "assets/icon.svg") == icon
