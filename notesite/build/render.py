"""Turns a PageContext into a RenderedPage, from the cache where it can."""

import html
from importlib.util import find_spec
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from notesite.book.book import Book
from notesite.book.page import PageContext, RenderedPage
from notesite.build.extension import NotesiteExtension
from notesite.core.cache_keys import hash_values, make_cache_key
from notesite.core.dependencies import (
    Dependencies,
    add_dependency,
    hash_path,
    read_valid_entry,
    record_dependencies,
    write_tracked_entry,
)
from notesite.core.front_matter import TEXT_FIELDS
from notesite.markdown.conversion import PageConversion
from notesite.markdown.page_index import index_page

# Naming it here puts the API that a page's widgets import in the page's key.
WIDGET_API = "notesite.kit"


def _hash_settings(book: Book, config: MkDocsConfig) -> str | None:
    """Hash what every page depends on; None if that cannot be known."""
    names = [
        extension
        for extension in config.markdown_extensions
        if not isinstance(extension, NotesiteExtension)
    ]
    if not all(isinstance(name, str) for name in names):
        return None  # another plugin's object, which may need every page
    specs = filter(None, (find_spec(name.partition(":")[0]) for name in names))
    return hash_values(
        [book.inliner.libraries, book.heavy_distributions, book.macros],
        [names, config.mdx_configs],
        [hash_path(Path(spec.origin)) for spec in specs if spec.origin],
    )


def _hash_link_targets(
    context: PageContext, page: RenderedPage, dependencies: Dependencies
) -> str:
    """Hash what `page` depends on in files that it does not read."""
    book, files = context.book, context.files.src_uris
    snippet_directory = book.root / "snippets"
    modules = [p for p in dependencies if p.is_relative_to(snippet_directory)]
    return hash_values(
        bool(book.find_module(context.path)),
        [bool(book.find_page(module)) for module in modules],
        [
            link.target in files and files[link.target].url
            for link in page.links
        ],
    )


def _build_result(conversion: PageConversion, page: Page) -> RenderedPage:
    context, content = conversion.page, page.content or ""
    toc = getattr(conversion.converter, "toc_tokens")  # noqa: B009
    titles = [entry["name"] for entry in toc if entry["level"] == 1]
    index = index_page(content, context.url)
    # A link, or saved work, would reach only the first element of an id.
    for name in index.duplicate_ids:
        conversion.reject_line(
            conversion.source_map.find_next_line(
                f"{{#{name}}}", f"#{name}", name
            ),
            f"two parts of this page have the id `{name}`",
            "rename the newer heading, question or widget",
        )
    return RenderedPage(
        source=context.source,
        url=context.url,
        chapter=context.chapter,
        is_draft=context.is_draft,
        meta={k: v for k, v in context.meta.items() if k in TEXT_FIELDS},
        file_text=context.file_text,
        title=html.unescape(titles[0]) if titles else page.title or "",
        html=content,
        toc=toc,
        index=index,
        blocks=conversion.blocks,
        links=conversion.links,
        assets=conversion.assets,
        errors=conversion.errors,
    )


class PageRenderer:
    def __init__(
        self, book: Book, config: MkDocsConfig, extension: NotesiteExtension
    ) -> None:
        self.config, self.extension = config, extension
        self.settings_hash = _hash_settings(book, config)

    def _make_key(self, context: PageContext) -> str:
        return make_cache_key(self.convert_page, self.settings_hash, context)

    def read_cached_page(
        self, context: PageContext
    ) -> tuple[RenderedPage, Dependencies] | None:
        key, root = self._make_key(context), context.book.root
        if self.settings_hash and (entry := read_valid_entry(key, root)):
            (result, link_hash), dependencies = entry
            if link_hash == _hash_link_targets(context, result, dependencies):
                return result, dependencies
        return None

    def render_page(
        self, context: PageContext, page: Page
    ) -> tuple[RenderedPage, Dependencies]:
        """Return the result, and the files that it was computed from."""
        key, root = self._make_key(context), context.book.root
        with record_dependencies() as dependencies:
            add_dependency(context.path)
            result = self.convert_page(context, page)
        if not result.errors:
            _ = result.content_hash  # computed once, and stored with it
            link_hash = _hash_link_targets(context, result, dependencies)
            write_tracked_entry(key, root, (result, link_hash), dependencies)
        return result, dependencies

    def convert_page(self, context: PageContext, page: Page) -> RenderedPage:
        conversion = PageConversion(context)
        with self.extension.activate(conversion):
            type(page).render(page, self.config, context.files)
        return _build_result(conversion, page)
