"""Keeps the old URL of each page or question that has moved."""

import re
from dataclasses import replace
from pathlib import Path

from mkdocs.structure.files import File
from mkdocs.utils import get_relative_url

from notesite.book.page import RenderedPage
from notesite.core.errors import SourceError, find_line
from notesite.templates import render_template

MOVED_FROM = re.compile(
    r"((?:[^/\\.#][^/\\#]*/)*[^/\\#]+)\.(?:md|py|ipynb)(?:#(.+))?"
)


def _add_redirect(page: RenderedPage, old_file: File) -> RenderedPage:
    url = get_relative_url(page.url, old_file.url)
    html = render_template("redirect.html", title=page.title, url=url)
    return replace(
        page, assets={**page.assets, old_file.dest_uri: html.encode()}
    )


def _add_moved_notice(
    page: RenderedPage, anchor: str, destination: RenderedPage
) -> RenderedPage:
    url = f"{get_relative_url(destination.url, page.url)}#{anchor}"
    notice = render_template(
        "moved_item.html", anchor=anchor, url=url, title=destination.title
    )
    index = page.index._replace(anchors=page.index.anchors | {anchor})
    return replace(page, html=page.html + notice, index=index)


def add_redirects(
    pages: list[RenderedPage], docs_directory: Path, use_directory_urls: bool
) -> tuple[list[RenderedPage], list[SourceError]]:
    """Redirect each old URL, or link from a page to what has left it."""
    by_source = {page.source: page for page in pages}
    source_by_url = {page.url: page.source for page in pages}
    moves = [
        (page, entry)
        for page in pages
        for entry in page.meta.get("moved_from", [])
    ]
    errors = []
    # Whole pages first: a question may have left one that has moved since.
    for page, entry in sorted(moves, key=lambda move: "#" in move[1]):
        location = (
            docs_directory / page.source,
            find_line(page.file_text, entry),
        )
        if not (match := MOVED_FROM.fullmatch(entry)):
            cause = f"`{entry}` is not a page's path"
            fix = "write its path under docs/, as in `dp/old-name.md`"
            errors.append(SourceError(*location, cause, fix))
            continue
        old_file = File(f"{match[1]}.md", None, "", use_directory_urls)
        url, anchor = old_file.url.removeprefix("./"), match[2]
        owner = source_by_url.get(url)
        if anchor and anchor not in page.index.anchors:
            cause = f"this page has no `#{anchor}`"
            fix = "keep the id that the question had"
            errors.append(SourceError(*location, cause, fix))
        elif not owner:
            source_by_url[url] = page.source
            by_source[page.source] = _add_redirect(
                by_source[page.source], old_file
            )
        elif not anchor:
            cause = f"`{url}` is already the URL of `{owner}`"
            fix = "remove this line, or rename that page"
            errors.append(SourceError(*location, cause, fix))
        elif anchor not in by_source[owner].index.anchors:
            by_source[owner] = _add_moved_notice(
                by_source[owner], anchor, page
            )
    return list(by_source.values()), errors
