"""Property tests: a page that contains all of a query's words is listed."""

import re
from collections import defaultdict
from random import Random

import pytest

from tests.browser.conftest import create_page_opener
from tests.built import CONCEPTS, PAGES, get_page_url, read_page_source
from tests.harness import serve_directory
from tests.sample import format_example
from tests.search.dialog import open_dialog, run_queries
from tests.search.page_text import (
    REGION_SELECTORS,
    extract_page_text,
    is_page_listed,
    list_bigrams,
    list_headings,
    list_words,
)

# These repeat other pages' text, and a phrase finds it only at its source.
GATHERING_URLS = {
    get_page_url(source)
    for source in PAGES
    if "\n<!-- gather:" in read_page_source(source)
}
SEED = 0
SAMPLE_SIZE = 12
QUOTE_FORMATS = ['"{} {}"', "“{} {}”"]
BREAD_BOOK = {
    "starter": """\
# Keeping a starter

Wild yeast and lactobacilli ferment rye flour. Feed the jar every morning.

## Hooch

A grey liquid on top means that the culture is hungry. Pour it off.

## To be or not to be

A starter that smells of acetone can still be revived.
""",
    "dough": """\
# Mixing the dough

Rest the flour and water for an hour, which bakers call autolyse.

## Hydration

Wholemeal absorbs more water, and rye makes a sticky paste.

"""
    + format_example(
        "water_grams = 375\nprint(f'ratio {water_grams / 500:.2f}')",
        "ratio 0.75",
    ),
    "baking": """\
# Baking

Score the loaf with a razor, then cover it to trap the steam.

## Cooling

Wait until the crumb has set.

酸面包需要长时间发酵。
""",
}


class SiteSearch:
    """An open search dialog, and the text of the pages that it searches."""

    def __init__(self, browser_page, site_directory, page_urls):
        self.browser_page = browser_page
        self.root_url = browser_page.url
        self.pages = [
            extract_page_text(site_directory, url) for url in page_urls
        ]
        open_dialog(browser_page)

    def run_queries(self, queries):
        """Map each query to its results' URLs, relative to the site root."""
        results = run_queries(self.browser_page, dict.fromkeys(queries))
        return {
            query: [url.removeprefix(self.root_url) for url in urls]
            for query, urls in results.items()
        }

    def find_unlisted(self, cases):
        """Return each (query, page URL) whose page is not in the results."""
        assert cases
        results = self.run_queries(query for query, _ in cases)
        return [
            (query, url)
            for query, url in cases
            if not is_page_listed(url, results[query])
        ]


@pytest.fixture(scope="module")
def search(browser, site):
    with (
        serve_directory(site) as server,
        create_page_opener(browser, server) as open_url,
    ):
        yield SiteSearch(open_url(""), site, map(get_page_url, PAGES))


def sample_word_cases(pages, region_names):
    """Sample words, each alone and with another word of the same page."""
    rng = Random(SEED)
    pages_by_word = defaultdict(list)
    for page in pages:
        for word in list_words(page, region_names):
            pages_by_word[word].append(page)
    cases = []
    for word in rng.sample(sorted(pages_by_word), SAMPLE_SIZE):
        page = rng.choice(pages_by_word[word])
        word_pair = f"{word} {rng.choice(list_words(page))}"
        cases += [(word, page.url), (word_pair, page.url)]
    return cases


def list_heading_cases(pages):
    return [
        (heading, page.url)
        for page in pages
        for heading in list_headings(page)
    ]


@pytest.mark.parametrize("region_name", REGION_SELECTORS)
def test_words_from_each_region_list_their_page(search, region_name):
    cases = sample_word_cases(search.pages, [region_name])
    assert search.find_unlisted(cases) == []


@pytest.mark.parametrize("directory", ["labs/", "review/", "manual/"])
def test_words_outside_the_chapters_list_their_page(search, directory):
    pages = [page for page in search.pages if page.url.startswith(directory)]
    cases = sample_word_cases(pages, REGION_SELECTORS)
    assert search.find_unlisted(cases) == []


def test_headings_list_their_page(search):
    cases = Random(SEED).sample(list_heading_cases(search.pages), 60)
    assert search.find_unlisted(cases) == []


def contains_words_apart(page, first, second):
    """Whether `page` has both words, never adjacent in any inflection."""
    first, second = first.lower(), second.lower()
    return (
        f" {first} " in page.full_text
        and f" {second} " in page.full_text
        and not re.search(f"{first[:3]}.{{0,40}}{second[:3]}", page.full_text)
    )


@pytest.mark.parametrize("region_name", ["prose", "headings", "code"])
def test_quoted_phrase_requires_adjacent_words(search, region_name):
    rng = Random(SEED)
    bigrams = [
        (bigram, page.url)
        for page in search.pages
        if page.url not in GATHERING_URLS
        for bigram in list_bigrams(page, region_name)
    ]
    adjacent_cases, apart_cases = [], []
    for bigram, url in rng.sample(bigrams, SAMPLE_SIZE):
        queries = [template.format(*bigram) for template in QUOTE_FORMATS]
        adjacent_cases += [(query, url) for query in queries]
        for page in search.pages:
            if contains_words_apart(page, *bigram):
                apart_cases += [(query, page.url) for query in queries]
    assert search.find_unlisted(adjacent_cases) == []
    assert search.find_unlisted(apart_cases) == apart_cases


def test_exact_wording_opens_each_review_question(search):
    concept_urls = set(map(get_page_url, CONCEPTS))
    expected_urls = defaultdict(list)  # two pages may ask the same question
    for page in search.pages:
        if page.url in concept_urls:
            for anchor, wording in page.questions.items():
                expected_urls[wording].append(f"{page.url}#{anchor}")
    assert expected_urls
    failures = {
        wording: urls[:1]
        for wording, urls in search.run_queries(expected_urls).items()
        if not urls or urls[0] not in expected_urls[wording]
    }
    assert failures == {}


@pytest.mark.parametrize("query", ["newton", "football", "save for offline"])
def test_incidental_words_list_a_page_that_contains_them(search, query):
    urls = search.run_queries([query])[query]
    assert any(
        is_page_listed(page.url, urls)
        for page in search.pages
        if all(word in page.full_text for word in query.split())
    )


def test_misspelt_alias_ranks_its_page_first(search):
    [urls] = search.run_queries(["levenstien"]).values()
    assert is_page_listed("dp/edit-distance/", urls[:1])


def test_off_topic_query_with_no_shared_word_lists_nothing(search):
    queries = ["saxophone embouchure", "marinated aubergine", "zzzz qqqq"]
    for word in " ".join(queries).split():
        assert not any(word in page.full_text for page in search.pages), word
    assert search.run_queries(queries) == {query: [] for query in queries}


def test_book_without_front_matter_is_searchable(sample, open_sample_page):
    (sample.root / "docs/ch/first.md").unlink()
    sources = [f"bread/{slug}.md" for slug in BREAD_BOOK]
    sample.write_config(nav=["index.md", {"Bread": sources}])
    for source, text in zip(sources, BREAD_BOOK.values(), strict=True):
        sample.write_file(f"docs/{source}", text)
    search = SiteSearch(
        open_sample_page(""), sample.site_directory, map(get_page_url, sources)
    )
    cases = [
        *(
            (word, page.url)
            for page in search.pages
            for word in list_words(page)
        ),
        *sample_word_cases(search.pages, REGION_SELECTORS),
        *list_heading_cases(search.pages),
        ("to be or not", "bread/starter/"),  # only stop words
        ("酸面包需要长时间发酵", "bread/baking/"),
        ("发酵", "bread/baking/"),  # one word of that unspaced sentence
    ]
    assert search.find_unlisted(cases) == []
    for template in QUOTE_FORMATS:
        [urls] = search.run_queries([template.format("rye", "flour")]).values()
        assert is_page_listed("bread/starter/", urls)
        assert not is_page_listed("bread/dough/", urls)
