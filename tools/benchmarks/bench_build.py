"""Build and reload times, for the book and for ten times its pages."""

import subprocess
import sys
import uuid
from statistics import median

from tests.built import CONCEPTS
from tests.harness import (
    ROOT,
    build_site,
    launch_chromium,
    run_dev_server,
    serve_directory,
)
from tools.benchmarks.bench_search import summarize_keystroke_latency
from tools.benchmarks.sites import (
    build_project_site,
    copy_book,
    measure_seconds,
)


def append_unique_line(path):
    line = uuid.uuid4().hex
    path.write_text(f"{path.read_text()}\n{line}\n")
    return line


def measure_reload_latencies(browser, book):
    options = {"stderr": subprocess.DEVNULL}
    with (
        run_dev_server("--config", book / "mkdocs.yml", **options) as url,
        browser.new_page() as page,
    ):
        for source in CONCEPTS[::6]:
            page.goto(f"{url}{source[:-3]}/")
            page.wait_for_timeout(500)
            line = append_unique_line(book / "docs" / source)
            yield measure_seconds(
                page.get_by_text(line).wait_for, timeout=120_000
            )


def check_page(source):
    command = [sys.executable, "-m", "pytest", "-q", f"docs/{source}"]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)


def measure_build_times(book, copy_count):
    """Return build seconds with every concept page edited, then with none."""
    for source in CONCEPTS:
        page = book / "docs" / source
        for copy_index in range(1, copy_count):
            page.with_stem(f"{page.stem}-{copy_index}").write_text(
                page.read_text()
            )
        append_unique_line(page)
    config = "--config", book / "mkdocs.yml"
    return [
        measure_seconds(build_site, book / "site", *config) for _ in range(2)
    ]


def format_summary(times):
    times = list(times)
    return f"{median(times):.1f} s median, {max(times):.1f} s maximum"


def generate_tables():
    build_project_site()  # so that figures and labs are cached
    book = copy_book()
    with launch_chromium() as browser:
        reload_summary = format_summary(
            measure_reload_latencies(browser, book)
        )
        edited_seconds, unchanged_seconds = measure_build_times(book, 1)
        large_edited_seconds, large_unchanged_seconds = measure_build_times(
            book, 10
        )
        with (
            serve_directory(book / "site") as server,
            browser.new_page() as page,
        ):
            page.goto(server.url)
            keystroke_summary = summarize_keystroke_latency(page)
    check_summary = format_summary(
        measure_seconds(check_page, source) for source in CONCEPTS
    )
    rows = [
        ("Live reload after saving a page", reload_summary),
        ("Checking one page's examples", check_summary),
        ("No-op build", f"{unchanged_seconds:.1f} s"),
        ("No-op build, 10× pages", f"{large_unchanged_seconds:.1f} s"),
        ("Build with every page edited", f"{edited_seconds:.1f} s"),
        (
            "Build with every page edited, 10× pages",
            f"{large_edited_seconds:.1f} s",
        ),
        ("Search keystroke latency, 10× pages", keystroke_summary),
    ]
    yield ["Operation", "Time"], rows
