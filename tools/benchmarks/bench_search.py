"""Our search against Pagefind, on the same built pages, in Chromium.

`python -m tools.benchmarks.bench_search SITE...` compares existing builds.
Pagefind's index and the literal queries come from the last SITE.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import fmean, median, quantiles

from tests.built import CONCEPTS, get_page_url
from tests.harness import launch_chromium, serve_directory
from tests.search.dialog import open_dialog, run_queries
from tests.search.page_text import (
    extract_page_text,
    is_page_listed,
    list_headings,
    list_words,
)
from tests.search.scoring import (
    filter_descriptive,
    load_queries,
    measure_relevance,
    sum_download_bytes,
)
from tools.benchmarks.harness import print_table
from tools.benchmarks.sites import (
    build_pagefind_site,
    build_project_site,
    copy_site_without_front_matter,
)

SEED = 0
LITERAL_QUERY_COUNT = 60
TYPED_QUERY_COUNT = 10
# Defines `runSearch` as tests.search.dialog does. Pagefind's own UI renders
# five results with three sub-results each. Here the best sub-result is first,
# and there is no debounce.
DEFINE_PAGEFIND_SEARCH = """async () => {
  const pagefind = await import(new URL("pagefind/pagefind.js", location));
  const list = document.body.appendChild(document.createElement("ol"));
  const getScore = ({ weighted_locations = [] }) =>
    weighted_locations.reduce((sum, hit) => sum + hit.balanced_score, 0);
  const renderLink = ({ url, title, excerpt }) =>
    `<a href="${url}"><b>${title}</b> ${excerpt}</a>`;
  const renderResult = ({ sub_results }) => {
    const ranked = sub_results.toSorted((a, b) => getScore(b) - getScore(a));
    return `<li>${ranked.slice(0, 3).map(renderLink).join("")}</li>`;
  };
  window.resultLimit = 1;
  window.runSearch = async (query) => {
    const { results } = await pagefind.search(query);
    const pages = results.slice(0, resultLimit).map((result) => result.data());
    list.innerHTML = (await Promise.all(pages)).map(renderResult).join("");
    return list;
  };
  await runSearch("knapsack");
  window.resultLimit = 5;
}"""
TIME_KEYSTROKES = """async (queries) => {
  const latencies = [];
  for (const query of queries) {
    for (let length = 1; length <= query.length; length++) {
      const start = performance.now();
      const list = await runSearch(query.slice(0, length));
      list.getBoundingClientRect(); // forces layout
      latencies.push(performance.now() - start);
    }
  }
  return latencies;
}"""


def open_pagefind(page):
    page.evaluate(DEFINE_PAGEFIND_SEARCH)


def sample_literal_cases(site_directory):
    """Sample (query, page URL) pairs: single-page words, and headings."""
    urls_by_word, headings = defaultdict(set), []
    for url in map(get_page_url, CONCEPTS):
        page = extract_page_text(site_directory, url)
        headings += [(heading, url) for heading in list_headings(page)]
        for word in filter(str.isalpha, list_words(page)):
            urls_by_word[word.lower()].add(url)
    words = [
        (word, *urls) for word, urls in urls_by_word.items() if len(urls) == 1
    ]
    return {
        name: Random(SEED).sample(sorted(cases), LITERAL_QUERY_COUNT)
        for name, cases in [("words", words), ("headings", headings)]
    }


def measure_keystroke_latency(page):
    """Return the median and the 99th percentile, in milliseconds."""
    rows = Random(SEED).sample(load_queries("tuning"), TYPED_QUERY_COUNT)
    latencies = page.evaluate(TIME_KEYSTROKES, [row["query"] for row in rows])
    return median(latencies), quantiles(latencies, n=100)[-1]


def summarize_keystroke_latency(page):
    open_dialog(page)
    median_ms, p99_ms = measure_keystroke_latency(page)
    return f"{median_ms:.1f} ms median, {p99_ms:.0f} ms at the 99th percentile"


def measure_recall(page, root_url, cases):
    # Count every result of Pagefind's, and not only the first five.
    page.evaluate("window.resultLimit = Infinity")
    results = run_queries(page, [query for query, _ in cases])
    return fmean(
        is_page_listed(root_url + url, results[query]) for query, url in cases
    )


def format_percent(fraction):
    return "" if fraction is None else f"{fraction:.0%}"


def measure_engine(browser, site_directory, open_engine, rows, literal_cases):
    """Return one column of the table, as formatted values by metric name."""
    column = {}
    with serve_directory(site_directory) as server, browser.new_page() as page:
        page.goto(server.url, wait_until="networkidle")
        server.response_log.clear()
        open_engine(page)
        initial_bytes, _ = sum_download_bytes(server.response_log)
        results = run_queries(page, [row["query"] for row in rows])
        median_ms, p99_ms = measure_keystroke_latency(page)
        # Pagefind downloads on demand, so its total depends on these queries.
        _, total_bytes = sum_download_bytes(server.response_log)
        for name, cases in literal_cases.items():
            recall = measure_recall(page, server.url, cases)
            column[f"Literal recall, {name}"] = format_percent(recall)
    subsets = {"all": rows, "descriptive": filter_descriptive(rows)}
    for name, subset in subsets.items():
        relevance = measure_relevance(subset, results, site_directory)
        suffix = f"{name} ({len(subset)} queries)"
        column[f"Page first, {suffix}"] = format_percent(relevance.page_first)
        column[f"Section first, {suffix}"] = format_percent(
            relevance.section_first
        )
    return column | {
        "Download before the first result": f"{initial_bytes / 1e3:.0f} kB",
        "Download in total": f"{total_bytes / 1e3:.0f} kB",
        "Keystroke latency, median": f"{median_ms:.1f} ms",
        "Keystroke latency, p99": f"{p99_ms:.0f} ms",
    }


def compare_engines(sites, set_name="held-out"):
    """Return a table's header and rows. `sites` maps names to directories."""
    *_, last_site = sites.values()
    rows = load_queries(set_name)
    literal_cases = sample_literal_cases(last_site)
    engines = {name: (site, open_dialog) for name, site in sites.items()}
    engines["Pagefind"] = build_pagefind_site(last_site), open_pagefind
    with launch_chromium() as browser:
        columns = [
            measure_engine(browser, site, open_engine, rows, literal_cases)
            for site, open_engine in engines.values()
        ]
    return ["Metric", *engines], [
        [metric, *(column[metric] for column in columns)]
        for metric in columns[0]
    ]


def generate_tables():
    site = build_project_site()
    stripped_site = copy_site_without_front_matter(site)
    yield compare_engines({"Ours": site, "No front matter": stripped_site})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="+", type=Path, metavar="SITE")
    parser.add_argument("--queries", default="held-out", metavar="SET_NAME")
    parser.add_argument(
        "--without-front-matter",
        action="store_true",
        help="also measure the last SITE with no aliases or questions",
    )
    arguments = parser.parse_args()
    sites = {str(site): site.resolve() for site in arguments.sites}
    if arguments.without_front_matter:
        last_site = arguments.sites[-1].resolve()
        sites["No front matter"] = copy_site_without_front_matter(last_site)
    print_table(*compare_engines(sites, arguments.queries))


if __name__ == "__main__":
    main()
