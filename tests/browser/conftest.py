import contextlib

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import PlaywrightTab, SeleniumTab
from tests.engines import SELENIUM_MARKS, launch_webdriver
from tests.harness import launch_chromium, serve_directory

expect.set_options(timeout=30_000)
ENGINES = [
    "chromium",
    pytest.param("firefox", marks=SELENIUM_MARKS),
    pytest.param("webkit", marks=SELENIUM_MARKS),
]


@pytest.fixture(scope="session")
def browser():
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture
def server(site):
    with serve_directory(site) as static_server:
        yield static_server


@contextlib.contextmanager
def create_page_opener(browser, server):
    """Yield a page opener. A script error or external request fails."""
    contexts, errors = [], []

    def record_external_request(request):
        if not request.url.startswith(server.url):
            errors.append(request.url)

    def open_url(url, **options):
        context = browser.new_context(
            permissions=["clipboard-read", "clipboard-write"], **options
        )
        contexts.append(context)
        context.set_default_timeout(60_000)
        context.on("request", record_external_request)
        context.on("weberror", lambda event: errors.append(event.error))
        page = context.new_page()
        page.goto(server.url + url)
        return page

    yield open_url
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def open_page(browser, server):
    with create_page_opener(browser, server) as open_url:
        yield open_url


@pytest.fixture
def open_sample_page(browser, sample):
    """Build the sample book as the test has written it, and open a page."""

    def build_and_open(url, **options):
        result = sample.build_site()
        assert result.returncode == 0, result.stderr
        return open_url(url, **options)

    with (
        serve_directory(sample.site_directory) as server,
        create_page_opener(browser, server) as open_url,
    ):
        yield build_and_open


@pytest.fixture(scope="module", params=ENGINES)
def engine(request):
    """Yield a Selenium driver, or None for Chromium."""
    if request.param == "chromium":
        yield None
    else:
        with launch_webdriver(request.param) as driver:
            yield driver


@pytest.fixture
def open_tab(engine, request):
    """Yield a function from a built site's directory to a Tab.

    A test that uses this runs in Chromium and, as a release test, in Firefox
    and WebKit. Each call has a new origin, and so empty storage.
    """
    with contextlib.ExitStack() as stack:

        def create_tab(directory):
            server = stack.enter_context(serve_directory(directory))
            if engine:
                engine.set_window_size(1200, 900)
                stack.callback(engine.get, "about:blank")
                return SeleniumTab(server, engine)
            opener = create_page_opener(
                request.getfixturevalue("browser"), server
            )
            return PlaywrightTab(server, stack.enter_context(opener)(""))

        yield create_tab
