"""Decides which files of docs/, other than pages, are published.

A file is private unless something that is published refers to it.
"""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urljoin

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from notesite.book.contents import walk_nav
from notesite.book.page import ROOT_PLACEHOLDER, RenderedPage

PUBLIC_DIRECTORIES = "assets/", ".well-known/"
HOST_FILES = (
    ".htaccess .nojekyll 404.html CNAME _headers _redirects ads.txt "
    "apple-touch-icon.png favicon.ico humans.txt llms.txt robots.txt"
)
TAG = re.compile(r"<\w[^<>]*>")
URL_ATTRIBUTE = re.compile(
    r"""\s(?:href|src|srcset|poster|data)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
)
# In a stylesheet or a script: url(…), @import "…" or import … from "…".
SOURCE_URL = re.compile(
    r"""(?:url\(|(?:import|from)\s*\(?\s*["'])["']?([^"')]+)"""
)
COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


def _find_html_urls(markup: str) -> Iterator[str]:
    # Typeset maths repeats the same few tags thousands of times.
    for tag in set(TAG.findall(COMMENT.sub("", markup))):
        for groups in URL_ATTRIBUTE.findall(tag):
            value = html.unescape("".join(groups))
            yield value
            yield from re.split(r"[\s,]+", value)  # as in srcset
        yield from SOURCE_URL.findall(html.unescape(tag))  # as in style


def _find_file_urls(file: File) -> list[str]:
    suffix = Path(file.src_uri).suffix.lower()
    if suffix not in (".css", ".js", ".mjs", ".html", ".htm"):
        return []
    text = file.content_bytes.decode(errors="replace")
    return [*SOURCE_URL.findall(text), *_find_html_urls(text)]


def _resolve_url(base_url: str, url: str) -> str:
    """Return the site path that `url` names, from the file at `base_url`."""
    path = re.split(r"[?#\[]", url)[0]  # a bracket would make urljoin raise
    absolute_url = urljoin(ROOT_PLACEHOLDER + base_url, path)
    return unquote(absolute_url.removeprefix(ROOT_PLACEHOLDER))


def _list_configured_files(config: MkDocsConfig) -> set[str]:
    entries = [
        *config.extra_css,
        *config.extra_javascript,
        *config.extra_templates,
        *(config.theme.get(name) or "" for name in ("favicon", "logo")),
        *(entry for entry, _ in walk_nav(config.nav or [])),
    ]
    return {_resolve_url("", str(entry)) for entry in entries}


def find_private_files(
    files: list[File],
    pages: list[RenderedPage],
    config: MkDocsConfig,
    lab_data: set[Path],
) -> list[File]:
    """`files` are those of docs/, and `pages` the published pages."""
    private = {f.src_uri: f for f in files if not f.is_documentation_page()}
    if not private:
        return []
    pending = [*HOST_FILES.split(), *_list_configured_files(config)]
    pending += [
        source
        for source in private
        if source.startswith(PUBLIC_DIRECTORIES)
        or Path(config.docs_dir, source).resolve() in lab_data
    ]
    for page in pages:
        urls = set(_find_html_urls(page.html))
        pending += [_resolve_url(page.url, url) for url in urls]
    while pending:
        if file := private.pop(pending.pop(), None):
            urls = set(_find_file_urls(file))
            pending += [_resolve_url(file.url, url) for url in urls]
    return list(private.values())
