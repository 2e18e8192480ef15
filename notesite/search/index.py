"""Writes the search index, split into the files that the browser loads."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from notesite.book.book import is_concept
from notesite.book.page import RenderedPage
from notesite.core.cache import cache_on_disk
from notesite.core.files import add_content_hash, encode_json
from notesite.core.progress import track_phase
from notesite.search.extra_words import list_extra_words
from notesite.search.ranking import read_weights
from notesite.search.text import STOP_WORDS, Section, extract_sections
from notesite.search.vectors import (
    PageEmbeddings,
    embed_page,
    fit_word_vectors,
    load_common_words,
    quantize_rows,
)

# Names are small and give the first results. The full text loads afterwards.
NAME_FIELDS = "anchor", "aliases", "terms", "definitions"
TEXT_FIELDS = "title", "is_quiz", "paragraphs", "code", "questions"


class PageEntry(NamedTuple):
    names: dict[str, Any]
    sections: list[Section]
    embeddings: PageEmbeddings


def _select_fields(section: Section, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(section, name))}


@cache_on_disk
def build_page_entry(page: RenderedPage) -> PageEntry:
    sections = extract_sections(page.html, page.blocks, page.meta)
    first_paragraph = next((p for s in sections for p in s.paragraphs), "")
    description = str(page.meta.get("description") or first_paragraph[:200])
    if not is_concept(page.source):
        for section in sections:
            section.definitions.clear()
    names = {
        "url": page.url,
        "title": page.title,
        "description": description,
        "concept": is_concept(page.source),
        "sections": [_select_fields(each, NAME_FIELDS) for each in sections],
        "chapter": page.chapter,
    }
    return PageEntry(
        names,
        sections,
        embed_page(f"{page.title}. {description}", sections),
    )


class BackgroundIndexer:
    """Fills the cache of `build_page_entry` while other pages are rendered."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1)  # the model releases the GIL

    def add_page(self, page: RenderedPage) -> None:
        # `build_search_files` repeats a failed call, and raises its error.
        self._executor.submit(build_page_entry, page)

    def stop(self) -> None:
        self._executor.shutdown(cancel_futures=True)


@cache_on_disk
def build_search_files(
    pages: list[RenderedPage], complete_pages: list[RenderedPage]
) -> dict[str, bytes]:
    """`complete_pages` are `pages` with the text that they gather.

    That text is matched literally, but is ranked only on its own page.
    """
    load_common_words()  # a phase of its own, which every page needs
    entries = [
        build_page_entry(page)
        for page in track_phase("Indexing pages for search", pages)
    ]
    texts = [
        {
            "sections": [
                _select_fields(s, TEXT_FIELDS) for s in entry.sections
            ],
            "extraWords": " ".join(list_extra_words(page, entry.sections)),
        }
        for page, entry in zip(complete_pages, entries, strict=True)
    ]
    fitted = fit_word_vectors([entry.embeddings for entry in entries])
    vectors, steps = quantize_rows(fitted.rows)
    vocabulary = {
        "words": fitted.words,
        "wordRowCount": fitted.word_row_count,
        "steps": steps,
        "rowCounts": fitted.row_counts,
    }
    deferred_files = {
        "sections.json": encode_json(texts),
        "vocabulary.json": encode_json(vocabulary),
        "vectors.bin": vectors,
    }
    # Their rows align with the pages, so two builds must never be mixed.
    directory = add_content_hash("*", b"".join(deferred_files.values()))
    manifest = {
        "pages": [entry.names for entry in entries],
        "stopWords": sorted(STOP_WORDS),
        "weights": read_weights(),
        "directory": directory,
    }
    return {"assets/search/pages.json": encode_json(manifest)} | {
        f"assets/search/{directory}/{name}": content
        for name, content in deferred_files.items()
    }
