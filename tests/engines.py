"""Selenium drivers for the system's Firefox and WebKit."""

import contextlib
import os
import subprocess
from pathlib import Path
from unittest import mock

import pytest
from selenium import webdriver

from tests.harness import find_executable

INSTALL_COMMAND = "python -m tools.install_browser firefox webkit"
SELENIUM_MARKS = [
    pytest.mark.release,
    # Selenium's WebKitGTK class calls Selenium in a deprecated way.
    pytest.mark.filterwarnings("ignore:setting remote_server_addr"),
    # Selenium does not close WebKitWebDriver's error responses.
    pytest.mark.filterwarnings("ignore:Implicitly cleaning up <HTTPError"),
]
OFFLINE_PREFERENCES = {
    "app.update.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "messaging-system.rsexperimentloader.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    # Firefox then reaches only this machine, which is all that tests need.
    "network.dns.disabled": True,
}


def require_executable(*names):
    if executable := find_executable(*names):
        return executable
    raise FileNotFoundError(
        f"{names[0]} is needed. Fix: run `{INSTALL_COMMAND}`."
    )


def launch_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = require_executable("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in OFFLINE_PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(require_executable("geckodriver"))
    return webdriver.Firefox(options, service)


@contextlib.contextmanager
def _start_virtual_display():
    command = [
        require_executable("Xvfb"),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{xvfb.stdout.readline().strip()}"
        finally:
            xvfb.terminate()


@contextlib.contextmanager
def launch_webkit():
    executable = require_executable("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    browsers = Path("/usr/lib").glob("*/webkit*gtk-*/MiniBrowser")
    options.binary_location = str(max(browsers))
    options.add_argument("--automation")
    with _start_virtual_display() as display:
        env = os.environ | {"DISPLAY": display, "NO_AT_BRIDGE": "1"}
        service = webdriver.WebKitGTKService(executable, env=env)
        with webdriver.WebKitGTK(options=options, service=service) as driver:
            yield driver


@contextlib.contextmanager
def launch_webdriver(engine):
    """Yield a driver for `engine`. Selenium downloads and reports nothing."""
    with (
        mock.patch.dict(os.environ, SE_OFFLINE="true", SE_AVOID_STATS="true"),
        {"firefox": launch_firefox, "webkit": launch_webkit}[
            engine
        ]() as driver,
    ):
        driver.set_window_size(1200, 900)
        driver.set_script_timeout(300)
        yield driver
