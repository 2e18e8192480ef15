"""Runs batches of queries in the search dialog, in one round trip each."""

import json

from tests.browser.reader import search_urls

DEFINE_SEARCH = """() => {
  const input = document.querySelector("dialog.search input");
  const list = document.querySelector("[data-search-results]");
  window.runSearch = (query) => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (list.ariaBusy === "true") return;
      observer.disconnect();
      resolve(list);
    });
    observer.observe(list, { attributeFilter: ["aria-busy"] });
    input.value = query;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
}"""
RUN_QUERIES = """async (queries) => {
  const results = [];
  for (const query of queries) {
    const list = await runSearch(query);
    results.push([...list.querySelectorAll("a")].map((link) => link.href));
  }
  return JSON.stringify(results);
}"""


def open_dialog(page):
    """Load the whole index, and define `runSearch(query)` in `page`.

    `runSearch` resolves to the list element, once it holds the final results.
    """
    search_urls(page, "knapsack")
    page.evaluate(DEFINE_SEARCH)


def run_queries(page, queries):
    """Map each query to the URLs that `runSearch` lists, best first."""
    queries = list(queries)
    # Playwright's own serialization is slow for thousands of strings.
    results = json.loads(page.evaluate(RUN_QUERIES, queries))
    return dict(zip(queries, results, strict=True))


def search_all(page, queries):
    open_dialog(page)
    return run_queries(page, queries)
