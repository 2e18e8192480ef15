"""One interface to a tab in Chromium, Firefox or WebKit.

Playwright drives Chromium, and Selenium the system's other two browsers.
"""

import time

from playwright.sync_api import Error
from selenium.webdriver import ActionChains, Keys

TIMEOUT_SECONDS = 120


class Tab:
    """`server` serves the site, as `serve_directory` describes."""

    def __init__(self, server):
        self.server = server

    def wait_until(self, expression):
        """Return the value of a JavaScript expression, once it is truthy."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (value := self.poll_expression(expression)):
            assert time.monotonic() < deadline, f"timed out: {expression}"
            time.sleep(0.05)
        return value

    def poll_expression(self, expression):
        return self.evaluate(expression)

    def read_text(self, selector):
        return self.evaluate(
            f"document.querySelector({selector!r})?.innerText"
        )

    def wait_for_text(self, selector, text):
        element = f"document.querySelector({selector!r})"
        self.wait_until(f"{element}?.textContent.includes({text!r})")


class PlaywrightTab(Tab):
    def __init__(self, server, page):
        super().__init__(server)
        self.page = page

    def open_url(self, url):
        self.page.goto(self.server.url + url)

    def reload(self):
        self.page.reload()

    def go_back(self):
        self.page.go_back(wait_until="commit")

    def set_width(self, width):
        self.page.set_viewport_size({"width": width, "height": 740})

    def evaluate(self, expression):
        """Return the value of an expression, which may use `await`."""
        return self.page.evaluate(f"async () => ({expression})")

    def poll_expression(self, expression):
        try:
            return self.evaluate(expression)
        except Error as error:
            if "context was destroyed" not in error.message:
                raise
        return None  # the page is reloading

    def click(self, selector):
        self.page.locator(selector).first.click()

    def replace_text(self, selector, text):
        """Select all the text of a field or an editor, and type over it."""
        self.click(selector)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(text)


class SeleniumTab(Tab):
    def __init__(self, server, driver):
        super().__init__(server)
        self.driver = driver

    def open_url(self, url):
        self.driver.get(self.server.url + url)

    def reload(self):
        self.driver.refresh()

    def go_back(self):
        self.driver.back()

    def set_width(self, width):
        self.driver.set_window_size(width, 900)

    def evaluate(self, expression):
        script = f"return (async () => ({expression}))()"
        return self.driver.execute_script(script)

    def click(self, selector):
        element = f"document.querySelector({selector!r})"
        self.wait_until(f"{element}?.getClientRects().length")
        self.evaluate(f"{element}.scrollIntoView({{ block: 'center' }})")
        self.driver.find_element("css selector", selector).click()

    def replace_text(self, selector, text):
        self.click(selector)
        keys = ActionChains(self.driver).key_down(Keys.CONTROL)
        keys.send_keys("a").key_up(Keys.CONTROL)
        keys.send_keys(text.replace("\n", Keys.ENTER)).perform()
