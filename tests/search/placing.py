"""Measures how accurately `add` matches model-labelled passages to pages.

A set is NAME-notes.md in this directory. Each passage starts with its label,
in a private comment that `add` omits: `%%new%%` if no page teaches it, or else
the slugs of the pages that do, as in `%%rnn,lstm%%`.
"""

import re
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from mkdocs.config import load_config

from notesite.importer.book import read_book_pages
from notesite.importer.discovery import NoteFile
from notesite.importer.note import read_note
from notesite.importer.passages import split_passages
from notesite.importer.section_matcher import SectionMatcher
from tests.harness import ROOT

LABEL_PATTERN = re.compile("%%(.*?)%%")
NEW_TOPIC_LABEL = "new"


class MatchingAccuracy(NamedTuple):
    passage_count: int
    overall: float
    existing_topics: float
    new_topics: float


def load_labelled_passages(set_name):
    """Map each passage to the list of its correct labels."""
    path = Path(__file__).with_name(f"{set_name}-notes.md")
    lines = path.read_text(encoding="utf-8").split("\n")
    note = read_note(NoteFile(path, path, path.parent), lambda *_: None)
    labels = {}
    for passage in split_passages(note):
        match = LABEL_PATTERN.search(lines[passage.line_number - 1])
        labels[passage] = match[1].split(",")
    return labels


def measure_matching_accuracy(set_name):
    labels = load_labelled_passages(set_name)
    pages = read_book_pages(load_config(str(ROOT / "mkdocs.yml")))
    matches = SectionMatcher(pages).match_passages(list(labels))
    existing_topic_hits, new_topic_hits = [], []
    for match, expected in zip(matches, labels.values(), strict=True):
        predicted = Path(match.page.source).stem if match else NEW_TOPIC_LABEL
        is_new = expected == [NEW_TOPIC_LABEL]
        hits = new_topic_hits if is_new else existing_topic_hits
        hits.append(predicted in expected)
    return MatchingAccuracy(
        passage_count=len(labels),
        overall=fmean(existing_topic_hits + new_topic_hits),
        existing_topics=fmean(existing_topic_hits),
        new_topics=fmean(new_topic_hits),
    )
