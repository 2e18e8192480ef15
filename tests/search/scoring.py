"""Relevance metrics and download sizes for a search engine.

A set of model-labelled queries is NAME.tsv in this directory: tab-separated,
with no quoting, under a header row. Ranking weights are fitted on `tuning`.
Report only aggregate metrics for `held-out`, so that nothing is tuned to it.

query     What a reader types.
kind      `name`: a page's title, perhaps misspelt, which must open its top.
          `question`, `symptom`: descriptive queries, also scored separately.
          `none`: off topic; the row is ignored.
          Any other value, such as `term` or `code`, only describes the query.
pages     The slug of each relevant page, as in `k-means,tf-idf`.
sections  Each relevant section, as in `k-means#choosing-k,tf-idf#`. An anchor
          is that of a `##` heading; an empty anchor is the top of the page.
          A result under a heading counts as that heading. If the value is
          empty or the column is absent, only the page is scored.
"""

import csv
import math
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import lxml.html

DESCRIPTIVE_KINDS = {"question", "symptom"}
# The dialog shows its first results before these files have loaded.
DEFERRED_FILES = ("sections.json", "vocabulary.json", "vectors.bin")


class Relevance(NamedTuple):
    """A metric is None if no query has the labels that it needs."""

    page_first: float | None
    page_in_top_three: float | None
    mean_reciprocal_rank: float | None
    section_first: float | None
    name_opens_top: float | None


def load_queries(set_name):
    path = Path(__file__).with_name(f"{set_name}.tsv")
    with path.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in rows if row["kind"] != "none"]


def filter_descriptive(rows):
    return [row for row in rows if row["kind"] in DESCRIPTIVE_KINDS]


def get_slug(url):
    return Path(urlsplit(url).path).stem


@cache
def map_anchors_to_headings(site_directory, slug):
    """Map each anchor of a built page to that of the preceding `h2`."""
    paths = site_directory.glob(f"*/{slug}/index.html")
    path = next(paths, site_directory / "index.html")
    tree = lxml.html.fromstring(path.read_text(encoding="utf-8"))
    headings, heading = {}, ""
    for node in tree.xpath("//article//*[@id]"):
        if node.tag == "h2":
            heading = node.get("id")
        headings[node.get("id")] = heading
    return headings


def get_section_label(site_directory, url):
    """Convert `url` to the format of the `sections` column."""
    slug, anchor = get_slug(url), unquote(urlsplit(url).fragment)
    headings = map_anchors_to_headings(site_directory, slug)
    return f"{slug}#{headings.get(anchor, anchor)}"


def find_rank(urls, relevant_slugs):
    """Return the 1-based rank of the first relevant page, or infinity."""
    slugs = dict.fromkeys(map(get_slug, urls))
    ranks = (
        rank for rank, slug in enumerate(slugs, 1) if slug in relevant_slugs
    )
    return next(ranks, math.inf)


def compute_mean(values):
    return fmean(values) if values else None


def measure_relevance(rows, results, site_directory):
    """Score `results`, which maps each query to its URLs, best first."""
    ranks, section_hits, name_hits = [], [], []
    for row in rows:
        urls = results[row["query"]]
        rank = find_rank(urls, row["pages"].split(","))
        ranks.append(rank)
        if row.get("sections"):
            label = urls and get_section_label(site_directory, urls[0])
            section_hits.append(label in row["sections"].split(","))
        if row["kind"] == "name":
            name_hits.append(rank == 1 and "#" not in urls[0])
    return Relevance(
        page_first=compute_mean([rank == 1 for rank in ranks]),
        page_in_top_three=compute_mean([rank <= 3 for rank in ranks]),
        mean_reciprocal_rank=compute_mean([1 / rank for rank in ranks]),
        section_first=compute_mean(section_hits),
        name_opens_top=compute_mean(name_hits),
    )


def sum_download_bytes(response_log):
    """Return the bytes needed for the first results, and the total."""
    initial_bytes = sum(
        size
        for path, size in response_log
        if not path.endswith(DEFERRED_FILES)
    )
    return initial_bytes, sum(size for _, size in response_log)
