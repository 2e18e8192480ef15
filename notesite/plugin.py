"""Connects MkDocs' events, in the order that they occur, to the build."""

import contextlib
import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files, InclusionLevel, set_exclusions
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler

from notesite.assets.files import build_shared_assets
from notesite.book.book import create_book
from notesite.book.contents import (
    add_unlisted_pages,
    exclude_flagged_drafts,
    select_files,
)
from notesite.book.page import RenderedPage
from notesite.book.settings import Settings, add_defaults, install_theme
from notesite.build.extension import NotesiteExtension
from notesite.build.offline import write_offline_files
from notesite.build.output_directory import StagedOutput
from notesite.build.site import FinishedSite, SiteBuilder, add_generated_files
from notesite.core.cache import evict_unused_entries
from notesite.core.errors import SiteError, raise_errors
from notesite.core.progress import Phase
from notesite.execution.pool import WorkerPool
from notesite.search.index import BackgroundIndexer, build_search_files

log = logging.getLogger("mkdocs.notesite")
FIRST, LAST = event_priority(100), event_priority(-100)


@contextlib.contextmanager
def _hide_traceback() -> Iterator[None]:
    try:
        yield
    except SiteError as error:
        raise PluginError(str(error)) from None


class NotesitePlugin(BasePlugin[Settings]):
    def __init__(self) -> None:
        # These last for the whole command, across a server's rebuilds.
        self.is_serving = False
        self.is_rebuild = False
        self.pool = WorkerPool()
        self.extension = NotesiteExtension(self.pool)
        self.site = FinishedSite([], [], [])  # of the last build
        # These last for one build.
        self.builder: SiteBuilder | None = None
        self.indexer: BackgroundIndexer | None = None
        self.nav: Navigation | None = None
        self.progress: Phase | None = None
        self.output: StagedOutput | None = None  # unless serving
        self.warning_counter: CountHandler | None = None  # likewise

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.is_serving, self.is_rebuild = command == "serve", False
        if dirty and self.is_serving:
            raise PluginError("Leave out --dirty: unchanged pages are cached.")

    @FIRST
    @_hide_traceback()
    def on_config(self, config: MkDocsConfig) -> None:
        if not self.is_serving:
            self.output = StagedOutput(Path(config.site_dir))
            config.site_dir = str(self.output.staging_directory)
            self.warning_counter = CountHandler(level=logging.WARNING)
            logging.getLogger("mkdocs").addHandler(self.warning_counter)
        add_defaults(config)
        install_theme(config)
        if (snippets := create_book(config).root / "snippets").is_dir():
            config.watch.append(str(snippets))

    @LAST
    @_hide_traceback()
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        # After every on_config, so that these processors override others.
        config.markdown_extensions.append(self.extension)  # type: ignore[arg-type]
        set_exclusions(files, config)
        files = select_files(files, config)
        exclude_flagged_drafts(config, files)
        add_unlisted_pages(config, files, self.is_serving)
        add_generated_files(files, config, build_shared_assets().files)
        return files

    @LAST
    def on_nav(
        self, nav: Navigation, /, *, config: MkDocsConfig, files: Files
    ) -> None:
        self.nav = nav
        self.builder = SiteBuilder(
            config,
            files,
            self.extension,
            starts_labs_early=not self.is_rebuild,
            on_converted=self._index_early,
        )
        level = InclusionLevel
        inclusion = level.is_in_serve if self.is_serving else level.is_included
        pages = files.documentation_pages(inclusion=inclusion)
        self.progress = Phase("Rendering pages and labs", len(pages))

    @LAST
    def on_pre_page(self, page: Page, /, **_: Any) -> None:
        assert self.builder and self.progress
        self.progress.show_current_item(page.file.src_uri)
        self.builder.read_page(page)
        render = _hide_traceback()(partial(self.builder.render_page, page))
        page.render = render  # type: ignore[method-assign]

    @FIRST
    def on_page_markdown(self, _text: str, /, *, page: Page, **_: Any) -> str:
        assert self.builder
        return self.builder.get_markdown(page)

    def on_page_content(self, _html: str, /, **_: Any) -> None:
        assert self.progress
        self.progress.advance()

    @FIRST
    @_hide_traceback()
    def on_env(
        self, env: Environment, /, *, config: MkDocsConfig, files: Files
    ) -> None:
        assert self.builder and self.nav is not None
        self._stop_background_work()
        env.globals["assets"] = build_shared_assets().paths
        site = self.builder.finish_site(self.nav.pages)
        if not self.is_serving:
            raise_errors(site.errors)
        for error in site.errors:
            log.error("%s", error)
        self.site = site
        if not self.is_rebuild:
            add_generated_files(files, config, self._build_search_files())

    @LAST
    @_hide_traceback()
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self.output and self.warning_counter:
            write_offline_files(
                self.output.staging_directory, config.site_name
            )
            if not (config.strict and self.warning_counter.get_counts()):
                self.output.publish()
            config.site_dir = str(self.output.output_directory)
        self._end_build()
        if not self.is_rebuild:
            evict_unused_entries()

    def on_build_error(self, *, error: Exception) -> None:
        self._end_build()

    def on_serve(self, server: Any, /, **_: Any) -> None:
        """Index for search on request, so that a rebuild does not wait."""
        self.is_rebuild = self.pool.cancel_on_change = True
        serve_file = server.get_app()

        def serve_request(environ: dict[str, Any], start_response: Any) -> Any:
            path = environ["PATH_INFO"].removeprefix(server.mount_path)
            if path.startswith("assets/search/") and (
                content := self._build_search_files().get(path)
            ):
                start_response("200 OK", [])
                return [content]
            return serve_file(environ, start_response)

        server.set_app(serve_request)

    def on_shutdown(self) -> None:
        self._end_build()
        self.pool.close()

    def _build_search_files(self) -> dict[str, bytes]:
        originals, pages, _ = self.site
        published = [page for page in pages if not page.is_draft]
        return build_search_files(originals, published)

    def _index_early(self, page: RenderedPage) -> None:
        if not (self.is_rebuild or page.is_draft or page.errors):
            self.indexer = self.indexer or BackgroundIndexer()
            self.indexer.add_page(page)

    def _stop_background_work(self) -> None:
        if self.indexer:
            self.indexer.stop()
        if self.progress:
            self.progress.close()
        self.progress = self.indexer = None

    def _end_build(self) -> None:
        self._stop_background_work()
        if self.warning_counter:
            logging.getLogger("mkdocs").removeHandler(self.warning_counter)
        if self.output:
            self.output.discard()
        self.output = self.warning_counter = None
