"""Transfer size against Material with MathJax, and first Run latency."""

import json
import os
import subprocess
from statistics import median

from tests.browser.reader import (
    PAGE_URL,
    PHONE_VIEWPORT,
    press_button,
    wait_for_output,
)
from tests.built import CONCEPTS, LABS, get_page_url
from tests.harness import find_chromium, launch_chromium, serve_directory
from tools.benchmarks.sites import (
    NODE_MODULES,
    build_material_site,
    build_project_site,
)

# MathJax would fetch its fonts from a CDN. They and its speech engine are not
# served, so the measured size is a lower bound for the baseline.
MATHJAX_CONFIG = b'MathJax = { loader: { paths: { fonts: "unserved" } } };'
UNSERVED_PATHS = ("/unserved/", "/sre/")
MEASURE_LAYOUT_SHIFT = """new Promise((resolve) => {
  let total = 0;
  new PerformanceObserver((list) => {
    for (const { value } of list.getEntries()) total += value;
  }).observe({ type: "layout-shift", buffered: true });
  setTimeout(() => resolve(total), 100);
})"""
SAVE_DATA = """Object.defineProperty(navigator, "connection", {
  value: { saveData: true },
})"""
MEASURE_RUN_LATENCY = """(example) => new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver(() => {
    const done = example.querySelector("[data-run-output][aria-busy=false]");
    if (done) resolve(performance.now() - start);
  }).observe(example, { subtree: true, attributes: true });
  example.querySelector("[data-action=run]").click();
})"""


def build_baseline_site():
    mathjax = NODE_MODULES / "mathjax/tex-mml-chtml.js"
    files = {
        "index.md": b"# Page\n\n$$x^2$$\n",
        "config.js": MATHJAX_CONFIG,
        "m.js": mathjax.read_bytes(),
    }
    return build_material_site(files, "extra_javascript: [config.js, m.js]\n")


def measure_page_load(page, server, url):
    """Return the kilobytes transferred, and the layout shift."""
    server.response_log.clear()
    page.goto(server.url + url, wait_until="networkidle")
    byte_count = sum(
        size
        for path, size in server.response_log
        if not path.startswith(UNSERVED_PATHS)
    )
    return byte_count / 1e3, page.evaluate(MEASURE_LAYOUT_SHIFT)


def measure_cold_loads(browser, server, urls):
    for url in urls:
        with browser.new_page(viewport=PHONE_VIEWPORT) as page:
            yield measure_page_load(page, server, url)


def measure_first_run(browser, url, selector, save_data=False):
    """Edit for five seconds in a new profile, then time Run in the page."""
    with browser.new_page() as page:
        if save_data:
            page.add_init_script(SAVE_DATA)
        page.goto(url)
        example = page.locator(selector).first
        press_button(example, "Edit")
        page.keyboard.type("  # " + "x" * 21, delay=200)
        seconds = example.evaluate(MEASURE_RUN_LATENCY) / 1e3
        assert (
            wait_for_output(example)
            == example.locator("[data-output]").text_content()
        )
        return seconds


def measure_first_runs(browser, server):
    for name, url, selector in [
        ("Standard library", PAGE_URL, "[data-needs='']"),
        ("NumPy", "neural/attention/", "[data-needs=numpy]"),
        ("RapidFuzz", PAGE_URL, "[data-needs=rapidfuzz]"),
    ]:
        latencies = (
            median(
                measure_first_run(
                    browser, server.url + url, selector, save_data
                )
                for _ in range(3)
            )
            for save_data in (False, True)
        )
        yield name, *(f"{seconds:.2f} s" for seconds in latencies), "0.3 s"


def get_lighthouse_score(url, browser):
    executable = find_chromium() or browser.browser_type.executable_path
    flags = "--headless --disable-background-networking"
    flags += " --no-sandbox" * (os.geteuid() == 0)
    report = subprocess.check_output(
        [NODE_MODULES / ".bin/lighthouse", url, f"--chrome-flags={flags}"]
        + ["--quiet", "--only-categories=performance", "--output=json"]
        + ["--no-enable-error-reporting"],
        env=os.environ | {"CHROME_PATH": executable},
    )
    return round(
        100 * json.loads(report)["categories"]["performance"]["score"]
    )


def generate_tables():
    urls = [get_page_url(source) for source in CONCEPTS]
    with launch_chromium() as browser:
        with serve_directory(build_baseline_site()) as server:
            [(baseline_size, _)] = measure_cold_loads(browser, server, [""])
        with serve_directory(build_project_site()) as server:
            cold_sizes, layout_shifts = zip(
                *measure_cold_loads(browser, server, urls)
            )
            lab_sizes, _ = zip(
                *measure_cold_loads(browser, server, map(get_page_url, LABS))
            )
            with browser.new_page() as page:
                warm_sizes = [
                    measure_page_load(page, server, url)[0] for url in urls
                ][1:]
            urls_by_size = [url for _, url in sorted(zip(cold_sizes, urls))]
            sampled_urls = [urls_by_size[len(urls) // 2], *urls_by_size[-2:]]
            scores = [
                get_lighthouse_score(server.url + url, browser)
                for url in sampled_urls
            ]
            first_run_rows = list(measure_first_runs(browser, server))
    rows = [
        (name, f"{size:.0f} kB", f"{baseline_size / size:.1f}×", target)
        for name, size, target in [
            ("Default Material with MathJax, one formula", baseline_size, ""),
            ("Concept page, cold, median", median(cold_sizes), "90 kB"),
            ("Concept page, cold, largest", max(cold_sizes), "110 kB"),
            ("Lab, cold, largest", max(lab_sizes), ""),
            ("Concept page, warm, median", median(warm_sizes), ""),
        ]
    ]
    yield ["Page load", "Transferred", "Size reduction", "Target"], rows
    yield (
        [
            "First Run, after 5 s of editing",
            "Latency",
            "With Save-Data",
            "Target",
        ],
        first_run_rows,
    )
    yield ["Page", "Lighthouse, mobile"], zip(sampled_urls, scores)
    yield ["Maximum cumulative layout shift"], [[f"{max(layout_shifts):.4f}"]]
