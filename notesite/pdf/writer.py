"""Prints the document with Chromium, and adds page numbers and bookmarks."""

import io
import logging
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from playwright.sync_api import Error, sync_playwright
from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit

from notesite.assets.files import build_shared_assets
from notesite.book.page import RenderedPage
from notesite.pdf.document import OutlineEntry, build_document

log = logging.getLogger("mkdocs.notesite")
BROWSERS = "chromium", "chromium-browser", "google-chrome", "chrome"
# Each number has a box of fixed width, so filling them in moves nothing.
FILL_PAGE_NUMBERS = """numbers => {
  for (const box of document.querySelectorAll("[data-page]"))
    box.textContent = numbers[box.closest("a").getAttribute("href").slice(1)];
}"""


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def _find_destinations(pdf: PdfReader) -> dict[str, tuple[int, float]]:
    """Map each link target's id to its page index and vertical position."""
    return {
        unquote(name.removeprefix("/")): (
            pdf.get_destination_page_number(destination) or 0,
            float(destination.top or 0),
        )
        for name, destination in pdf.named_destinations.items()
    }


def _print_file(file: Path) -> PdfReader:
    """Chromium cannot cite a page's number, so a first pass finds them."""
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=find_browser()
            )
        except Error as error:
            raise PluginError(
                f"Chromium did not start ({error.message.splitlines()[0]}). "
                "Put it on PATH, or run `playwright install chromium`."
            ) from None
        tab = browser.new_page(color_scheme="light")
        tab.emulate_media(media="print")
        tab.goto(file.as_uri(), timeout=0)
        tab.evaluate("document.fonts.ready.then(() => {})")

        def print_pages() -> PdfReader:
            pdf = tab.pdf(prefer_css_page_size=True, print_background=True)
            return PdfReader(io.BytesIO(pdf))

        destinations = _find_destinations(print_pages()).items()
        tab.evaluate(
            FILL_PAGE_NUMBERS,
            {name: page + 1 for name, (page, _) in destinations},
        )
        return print_pages()


def _add_bookmarks(pdf: PdfReader, entries: list[OutlineEntry]) -> PdfWriter:
    destinations, writer = _find_destinations(pdf), PdfWriter(clone_from=pdf)

    def add_bookmark(entry: OutlineEntry, parent: Any) -> None:
        page, top = destinations[entry.anchor]
        title = f"{entry.number} {entry.title}".strip()
        bookmark = writer.add_outline_item(
            title=title,
            page_number=page,
            parent=parent,
            fit=Fit.xyz(top=top),
            is_open=False,
        )
        for child in entry.children:
            add_bookmark(child, bookmark)

    for entry in entries:
        add_bookmark(entry, None)
    writer.page_mode = "/UseOutlines"
    return writer


def write_pdf(
    target: Path, pages: list[RenderedPage], config: MkDocsConfig
) -> None:
    """`target` is at the root of the built site, whose styles it uses."""
    log.info("Printing %s", target.name)
    book = build_document(pages, config.site_url or "")
    parts = {
        "Solutions": book.solutions,
        "Helpers": book.helpers,
        "Index of code": book.shown_anchors or book.helpers,
    }
    appendices = [
        OutlineEntry(title.split()[0].lower(), "", title, [])
        for title, content in parts.items()
        if content
    ]
    loader = FileSystemLoader(Path(__file__).parent)
    templates = Environment(loader=loader, autoescape=True)
    templates.filters["ord"] = ord
    markup = templates.get_template("book.html").render(
        book=book,
        appendices=appendices,
        config=config,
        assets=build_shared_assets().paths,
    )
    file = target.with_name(".print.html")
    file.write_text(markup, encoding="utf-8")
    pdf = _print_file(file)
    file.unlink()
    _add_bookmarks(pdf, book.chapters + appendices).write(target)
