"""Reads the book's pages from source, without executing their examples."""

from pathlib import Path
from typing import Any, NamedTuple

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import get_files

from notesite.book.book import is_concept
from notesite.book.drafts import is_flagged_as_draft
from notesite.book.settings import add_defaults
from notesite.core.cache import cache_on_disk
from notesite.core.files import read_text
from notesite.core.front_matter import split_front_matter
from notesite.markdown.elements import parse_fragment
from notesite.search.text import Section, extract_sections


class BookPage(NamedTuple):
    source: str
    url: str
    title: str
    is_concept: bool
    description: str
    sections: list[Section]


@cache_on_disk
def _parse_page(
    source: str,
    url: str,
    text: str,
    extensions: list[str],
    extension_configs: dict[str, Any],
) -> BookPage:
    meta, markdown, _ = split_front_matter(Path(source), text)
    html = Markdown(
        extensions=[*extensions, "pymdownx.arithmatex"],
        extension_configs=extension_configs
        | {"pymdownx.arithmatex": {"generic": True}},
    ).convert(markdown)
    title = str(parse_fragment(html).xpath("string(//h1)"))
    return BookPage(
        source,
        url,
        title.removesuffix("#") or Path(source).stem,
        is_concept(source),
        str(meta.get("description", "")),
        extract_sections(html, [], meta),
    )


def read_book_pages(config: MkDocsConfig) -> list[BookPage]:
    """Return the published pages."""
    add_defaults(config)
    return [
        _parse_page(
            file.src_uri,
            file.url,
            read_text(Path(config.docs_dir, file.src_uri)),
            config.markdown_extensions,
            config.mdx_configs,
        )
        for file in get_files(config).documentation_pages()
        if file.inclusion.is_included()
        and not is_flagged_as_draft(Path(config.docs_dir, file.src_uri))
    ]
