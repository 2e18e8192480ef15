"""A second MkDocs plugin, which only `worked-notes build --pdf` adds."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import Files

from notesite.book.page import RenderedPage
from notesite.pdf.writer import write_pdf

NAME = "book.pdf"
LINK_HTML = (
    f'<p><a class="md-button" href="{NAME}">The whole book as a PDF</a></p>'
)


class PdfPlugin(BasePlugin[LegacyConfig]):
    def __init__(self, get_pages: Callable[[], list[RenderedPage]]) -> None:
        self.get_pages = get_pages

    def on_env(self, _env: Any, /, *, files: Files, **_: Any) -> None:
        for file in files.documentation_pages():
            if file.dest_uri == "index.html" and file.page:
                file.page.content = f"{file.page.content}{LINK_HTML}"

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        write_pdf(Path(config.site_dir, NAME), self.get_pages(), config)
