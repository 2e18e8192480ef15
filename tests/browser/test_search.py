import re

import pytest
from playwright.sync_api import expect

from tests.browser.reader import (
    PAGE_URL,
    PHONE_VIEWPORT,
    press_button,
    search_urls,
)
from tests.built import CONCEPTS, get_page_url, parse_page
from tests.search.dialog import search_all
from tests.search.scoring import (
    filter_descriptive,
    get_section_label,
    load_queries,
    measure_relevance,
    sum_download_bytes,
)


@pytest.fixture
def page(open_page):
    return open_page(PAGE_URL)


def test_relevance_on_tuning_queries(page, site):
    rows = load_queries("tuning")
    results = search_all(page, [row["query"] for row in rows])
    actual = measure_relevance(rows, results, site)
    assert actual.page_first >= 0.92
    assert actual.page_in_top_three >= 0.96
    assert actual.mean_reciprocal_rank >= 0.94
    assert actual.section_first >= 0.85
    descriptive = measure_relevance(filter_descriptive(rows), results, site)
    assert descriptive.page_in_top_three >= 0.93


def test_relevance_on_held_out_queries(page, site):
    rows = load_queries("held-out")
    results = search_all(page, [row["query"] for row in rows])
    actual = measure_relevance(rows, results, site)
    assert actual.page_first >= 0.9
    assert actual.section_first >= 0.8


EXPECTED_SECTIONS = {
    "my training score is great but test is terrible": (
        "overfitting-and-underfitting#diagnose-your-own-model"
    ),
    "probabilities multiply to zero": "log-space#watch-a-product-vanish",
    "kmeans gives different results every time": (
        "k-means#where-you-start-matters"
    ),
    "cross validaton": "cross-validation#",
    "logistic regresion": "logistic-regression#",
    "Ridge": "regularization#one-weight-by-hand",
    "sklearn.model_selection.KFold": "cross-validation#in-practice",
    "np.polyfit": "overfitting-and-underfitting#in-practice",
    "numpy.polyfit": "overfitting-and-underfitting#in-practice",
}


def test_a_query_opens_the_section_that_answers(page, site):
    actual = {
        q: get_section_label(site, search_urls(page, q)[0])
        for q in EXPECTED_SECTIONS
    }
    assert actual == EXPECTED_SECTIONS


def test_a_name_opens_its_top_and_a_function_its_definition(
    page, server, site
):
    expected = {}
    for url in map(get_page_url, CONCEPTS):
        tree = parse_page(site, url)
        name = tree.xpath("//h1/text()")[0].lower()
        index = len(name) // 2
        start, end = name[:index], name[index + 1 :]
        for typo in (name[index], "", "e", name[index] * 2):
            expected[start + typo + end] = server.url + url
        for anchor in tree.xpath("//*[starts-with(@id, 'def-')]/@id")[:2]:
            query = f"what does {anchor.removeprefix('def-')}() return"
            expected[query] = f"{server.url}{url}#{anchor}"
    actual = search_all(page, list(expected))
    assert {
        q: next(iter(urls), None) for q, urls in actual.items()
    } == expected


def test_search_works_without_directory_urls(sample, open_sample_page):
    sample.write_config(use_directory_urls=False)
    sample.write_file(
        "docs/ch/tea.md",
        "---\nquestions: [ 'Why is it bitter? {#timing}' ]\n---\n"
        "# Tea\n\n## Water\n\nBoil it.\n\n## Timing\n\nThree minutes.\n",
    )
    page = open_sample_page("ch/first.html")
    assert search_urls(page, "tea")[0].endswith("/ch/tea.html")
    assert search_urls(page, "bitter")[0].endswith("/ch/tea.html#timing")


def test_spellings_of_a_name_lead_to_its_page(page, server):
    for query in ["tf-idf", "tf idf", "TFIDF", "tfdif"]:
        assert search_urls(page, query)[0] == f"{server.url}nlp/tf-idf/"


def test_a_function_leads_to_its_example_by_keyboard(page, server):
    search_urls(page, "log_sum_exp")
    page.keyboard.press("ArrowDown")
    expect(page.locator("[data-search-results] a").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page).to_have_url(
        f"{server.url}probability/log-space/#def-log_sum_exp"
    )


def test_typing_after_an_arrow_key_refocuses_the_input(page):
    search_urls(page, "edit")
    page.keyboard.press("ArrowDown")
    page.keyboard.type(" distancee")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Backspace")
    expect(page.get_by_role("searchbox")).to_have_value("edit distance")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_matches_are_highlighted_only_on_arrival(page, server):
    marks = page.locator("article mark")
    for query, word in [("silhouettes", "silhouette"), ("elbows", "elbow")]:
        [url, *_] = search_urls(page, query)  # the second is on the same page
        page.keyboard.press("Enter")
        expect(page).to_have_url(url)
        expect(marks.first).to_have_text(re.compile(word, re.IGNORECASE))
        assert all(word in text.lower() for text in marks.all_inner_texts())
    page.keyboard.press("Escape")
    expect(marks).to_have_count(0)
    page.reload(wait_until="networkidle")
    expect(marks).to_have_count(0)
    list_resources = (
        "performance.getEntriesByType('resource').map(r => r.name)"
    )
    assert not [
        url for url in page.evaluate(list_resources) if "/search/" in url
    ]


def test_enter_opens_the_best_so_far_on_a_stalled_connection(page, server):
    stalled_routes = []
    page.context.route(
        re.compile(r"/(pages|sections)[^/]*\.json"), stalled_routes.append
    )
    status = page.locator("dialog [role=status]")
    with page.context.expect_event("request", lambda r: "/pages" in r.url):
        page.keyboard.press("/")
    page.get_by_role("searchbox").fill("knapsack")
    expect(status).to_have_text("Searching…")
    stalled_routes[0].continue_()
    expect(status).to_contain_text("so far")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{server.url}dp/knapsack/")


def test_results_are_distinct_pages_with_clean_excerpts(page):
    for query in ["softmax of the scores", "gradient of the loss", "formula"]:
        urls = [url.partition("#")[0] for url in search_urls(page, query)]
        assert len(set(urls)) == len(urls) > 0
        text = page.locator("[data-search-results]").inner_text()
        assert not {"\\", "$", "{"} & set(text)


def test_query_is_treated_as_text(page):
    status = page.locator("dialog [role=status]")
    assert search_urls(page, "<zzqx>") == []
    expect(status).to_contain_text("Nothing matched “<zzqx>”")
    for query in ["(a+*[", "__proto__", "constructor", "   ", "😀", "the"]:
        search_urls(page, query)
    assert search_urls(page, "knapsack " * 1200)[0].count("dp/knapsack/") == 1
    search_urls(page, "x" * 10_000)
    page.keyboard.press("Escape")
    expect(status).to_be_hidden()


def test_lexical_search_works_if_vectors_fail_to_load(open_page, server):
    page = open_page(PAGE_URL, viewport=PHONE_VIEWPORT)
    server.should_fail = lambda path: "vectors" in path
    press_button(page, "Search")
    assert "knapsack" in search_urls(page, "napsack")[0]
    expect(page.locator("dialog [role=status]")).to_contain_text("retry")
    server.should_fail = lambda path: False
    press_button(page, "Close")
    search_urls(page, "napsack")
    expect(page.locator("dialog [role=status]")).to_contain_text("page")


def test_downloads_stay_within_their_budget(page, server):
    page.wait_for_load_state("networkidle")
    server.response_log.clear()
    search_urls(page, "knapsack")
    initial_bytes, total_bytes = sum_download_bytes(server.response_log)
    assert initial_bytes <= 1650 * len(CONCEPTS)
    assert total_bytes <= 30_000 * len(CONCEPTS)
