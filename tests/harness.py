"""A browser, a static server and the built site, for tests and benchmarks."""

import contextlib
import gzip
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from functools import lru_cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent
COMMAND = Path(sys.executable).with_name("worked-notes")
UV = COMMAND.with_name("uv")
# tools/install_browser.py puts geckodriver here, which Debian does not ship.
DRIVER_DIRECTORY = Path(sys.prefix, "browsers")
NEWEST_PYTHON = "3.15"  # what readers run copied examples with
SUB_PATH = "/some/where/"
BUILD_TIMEOUT_SECONDS = 60 * 60  # a cold build takes ten minutes when idle
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
TEXT_SUFFIXES = (
    ".html",
    ".css",
    ".js",
    ".mjs",
    ".json",
    ".svg",
    ".txt",
    ".xml",
)


def find_executable(*names):
    path = os.pathsep.join([str(DRIVER_DIRECTORY / "bin"), os.environ["PATH"]])
    executables = (shutil.which(name, path=path) for name in names)
    return next(filter(None, executables), None)


def find_chromium():
    return next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)


@contextlib.contextmanager
def launch_chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=find_chromium(),
            # Readers have the back/forward cache enabled.
            ignore_default_args=["--disable-back-forward-cache"],
        )


def run_worked_notes(*arguments, env=(), **options):
    return subprocess.run(
        [COMMAND, *arguments],
        capture_output=True,
        text=True,
        env=os.environ | dict(env),
        **options,
    )


def build_site(directory, *arguments):
    """Build the site into `directory`, for a URL under SUB_PATH."""
    environment = {"SITE_URL": f"https://notes.example{SUB_PATH}"}
    result = run_worked_notes(
        "build",
        "--site-dir",
        directory,
        *arguments,
        env=environment,
        timeout=BUILD_TIMEOUT_SECONDS,
    )
    assert result.returncode == 0, result.stderr
    return directory


@contextlib.contextmanager
def run_dev_server(*arguments, command=COMMAND, **options):
    """Run `worked-notes serve`, and yield its URL."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with subprocess.Popen(
        [command, "serve", "--port", str(port), *arguments], **options
    ) as server:
        try:
            url = f"http://127.0.0.1:{port}/"
            wait_for_text(
                url, "</html>", timeout=BUILD_TIMEOUT_SECONDS, server=server
            )
            yield url
        finally:
            server.terminate()


def wait_for_text(url, text, timeout=60, server=None):
    """Poll `url` until its body contains `text`, and return the body."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        if server and server.poll() is not None:
            raise AssertionError(
                f"server exited with code {server.returncode}"
            )
        with contextlib.suppress(OSError), urlopen(url) as response:
            if text in (page := response.read().decode()):
                return page
        time.sleep(0.05)
    raise AssertionError(f"{url} did not contain {text!r} in {timeout} s")


compress_body = lru_cache(512)(gzip.compress)


class StaticSiteHandler(SimpleHTTPRequestHandler):
    """Serves only under SUB_PATH, and compresses text as a host would."""

    def do_GET(self):
        if self.server.offline:
            return None
        if self.server.stall_at == "headers":
            return self.stall_response()
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = self.path[len(SUB_PATH) - 1 :]
        file = Path(self.translate_path(self.path))
        file = file / "index.html" if file.is_dir() else file
        status = 200 if file.is_file() else 404
        file = file if status == 200 else Path(self.directory, "404.html")
        if self.server.should_fail(self.path):
            return self.send_error(503)
        body = self.server.rewrite_body(self.path, file.read_bytes())
        self.send_response(status)
        if file.suffix in TEXT_SUFFIXES:
            body = compress_body(body)
            self.send_header("Content-Encoding", "gzip")
        self.send_header(
            "Content-Type",
            self.server.content_types.get(file.suffix)
            or self.guess_type(file),
        )
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            if self.server.stall_at == "body" and self.server.should_stall(
                self.path
            ):
                self.wfile.write(body[: len(body) // 2])
                return self.stall_response()
            self.server.response_log.append((self.path, len(body)))
            self.wfile.write(body)
        return None

    def stall_response(self):
        while self.server.stall_at:
            time.sleep(0.02)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve_directory(directory):
    """Yield a static server for `directory`, with these attributes.

    url            The site's root URL.
    response_log   The path and body size of each file sent.
    should_fail    A predicate on the path; if true, the status is 503.
    offline        If true, connections are closed with no response.
    stall_at       "headers" or "body": where responses stop, with their
                   connections open, until this is None again.
    should_stall   A predicate on the path, which limits stalls at "body".
    rewrite_body   A function from the path and the file's bytes to the body.
    content_types  Overrides of Content-Type, by file suffix.
    """
    handler = partial(StaticSiteHandler, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.response_log = []
        server.should_fail = lambda path: False
        server.offline = False
        server.stall_at = None
        server.should_stall = lambda path: True
        server.rewrite_body = lambda path, body: body
        server.content_types = {}
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.stall_at = None
            server.shutdown()
