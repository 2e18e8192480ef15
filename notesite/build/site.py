"""One build: renders each page, then completes and validates the site."""

import contextlib
import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from notesite.book.blocks import remove_markers
from notesite.book.book import create_book, is_lab
from notesite.book.page import PageContext, RenderedPage
from notesite.book.settings import warn_about_unsupported
from notesite.build.extension import NotesiteExtension
from notesite.build.redirects import add_redirects
from notesite.build.render import PageRenderer
from notesite.build.sources import PageSource, read_page_source
from notesite.build.static_files import find_private_files
from notesite.build.validation import (
    LinkValidator,
    find_misnamed_pages,
    find_url_collisions,
)
from notesite.core.errors import SourceError
from notesite.core.files import read_text
from notesite.examples.recorded_runs import list_heavy_distributions
from notesite.labs.lab import read_lab
from notesite.labs.running import submit_lab
from notesite.markdown.page_index import index_page
from notesite.review.gather import fill_directives
from notesite.review.practice import build_practice_files
from notesite.templates import render_template

log = logging.getLogger("mkdocs.notesite")


class FinishedSite(NamedTuple):
    # Published pages in reading order, without what they gather from others.
    original_pages: list[RenderedPage]
    pages: list[RenderedPage]  # complete, and with the drafts
    errors: list[SourceError]  # all that prevent publishing


def add_generated_files(
    files: Files, config: MkDocsConfig, contents: Mapping[str, bytes]
) -> None:
    for path, content in contents.items():
        if path not in files.src_uris:
            file = File.generated(
                config,
                path,
                content=content,
                inclusion=InclusionLevel.INCLUDED,
            )
            files.append(file)


def _sort_errors(errors: Iterable[SourceError]) -> list[SourceError]:
    unique_errors = {str(error): error for error in errors}.values()
    return sorted(unique_errors, key=lambda error: (error.path, error.line))


class SiteBuilder:
    """The plugin calls the public methods in the order of their definition."""

    def __init__(
        self,
        config: MkDocsConfig,
        files: Files,
        extension: NotesiteExtension,
        starts_labs_early: bool,
        on_converted: Callable[[RenderedPage], None],
    ) -> None:
        self.config, self.files, self.pool = config, files, extension.pool
        self.book = create_book(config)
        self.renderer = PageRenderer(self.book, config, extension)
        self.starts_labs_early = starts_labs_early
        self.on_converted = on_converted  # not called for a cached page
        self.sources: dict[str, PageSource] = {}
        self.results: dict[str, RenderedPage] = {}
        self.lab_data: set[Path] = set()

    def read_page(self, page: Page) -> None:
        source = read_page_source(page.file, self.book.docs_directory)
        self.sources[page.file.src_uri] = source
        if not page.file.inclusion.is_excluded():
            warn_about_unsupported("page", source.meta, page.file.src_uri)

    def get_markdown(self, page: Page) -> str:
        source = self.sources[page.file.src_uri]
        page.meta = source.meta
        return source.markdown

    def render_page(self, page: Page, _: MkDocsConfig, files: Files) -> None:
        """Replace `page.render`, which is called only on a cache miss."""
        source = self.sources[page.file.src_uri]
        chapters = [section.title or "" for section in page.ancestors]
        context = PageContext(
            book=self.book,
            files=files,
            source=page.file.src_uri,
            url=page.url,
            chapter=chapters[-1] if chapters else "",
            is_draft=page.file.inclusion.is_excluded(),
            meta=page.meta,
            file_text=source.file_text,
            markdown=page.markdown or "",
            read_errors=source.errors,
        )
        if not (entry := self.renderer.read_cached_page(context)):
            self._start_labs()
            entry = self.renderer.render_page(context, page)
            self.on_converted(entry[0])
        result, dependencies = entry
        self.results[context.source] = result
        if is_lab(context.source) and not context.is_draft:
            self.lab_data.update(dependencies)
        page.meta.setdefault("title", result.title)
        page.content, page.toc = result.html, get_toc(list(result.toc))
        page.present_anchor_ids = set(result.index.anchors)

    def finish_site(self, nav_pages: list[Page]) -> FinishedSite:
        """Complete the pages, and pass their content and files to MkDocs."""
        config, book = self.config, self.book
        sources = [page.file.src_uri for page in nav_pages] + [*self.results]
        results = [
            self._read_plugin_edits(self.results[source])
            for source in dict.fromkeys(sources)
            if source in self.results
        ]
        originals = [page for page in results if not page.is_draft]
        drafts = [page for page in results if page.is_draft]
        pages = [
            fill_directives(page, originals, book, config.site_url or "")
            for page in originals
        ]
        pages, site_errors = add_redirects(
            pages, book.docs_directory, config.use_directory_urls
        )
        validator = LinkValidator(book.docs_directory, self.files, pages)
        page_errors = {
            page.source: _sort_errors(
                [*page.errors, *validator.check_page(page)]
            )
            for page in pages + drafts
        }
        errors = [error for p in pages for error in page_errors[p.source]]
        own_files = [
            file
            for file in self.files
            if file.inclusion.is_included() and file.src_dir == config.docs_dir
        ]
        site_errors += find_url_collisions(book.docs_directory, own_files)
        site_errors += find_misnamed_pages(book.docs_directory, own_files)
        for file in find_private_files(
            own_files, pages, config, self.lab_data
        ):
            file.inclusion = InclusionLevel.DRAFT
            log.info("Not published, as no page links to it: %s", file.src_uri)
        assets = build_practice_files(originals, config.site_name)
        for page in pages + drafts:
            extra_errors = [] if page.is_draft else site_errors
            self._write_content(page, page_errors[page.source] + extra_errors)
            assets |= page.assets
        add_generated_files(self.files, config, assets)
        return FinishedSite(originals, pages + drafts, site_errors + errors)

    def _start_labs(self) -> None:
        """Run the labs while the other pages are rendered."""
        if not self.starts_labs_early:
            return
        self.starts_labs_early = False
        for file in self.files.documentation_pages():
            if is_lab(file.src_uri):
                path = self.book.docs_directory / file.src_uri
                with contextlib.suppress(SourceError):  # its page reports it
                    lab = read_lab(self.book, path, read_text(path))
                    if not list_heavy_distributions(self.book, lab.snippets):
                        submit_lab(self.pool, self.book, path, lab)

    def _get_page(self, source: str) -> Page:
        page = self.files.src_uris[source].page
        assert page
        return page

    def _read_plugin_edits(self, result: RenderedPage) -> RenderedPage:
        """Include what other plugins changed in `on_page_content`."""
        html = self._get_page(result.source).content or ""
        if html == result.html:
            return result
        return replace(result, html=html, index=index_page(html, result.url))

    def _write_content(
        self, result: RenderedPage, errors: list[SourceError]
    ) -> None:
        notice = render_template(
            "error_notice.html", errors=errors, is_draft=result.is_draft
        )
        page = self._get_page(result.source)
        page.content = notice + remove_markers(result.html)
        page.toc = get_toc(list(result.toc))
