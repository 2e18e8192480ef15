"""Selects the files to publish, and adds unlisted pages to the navigation."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, file_sort_key
from mkdocs.utils import dirname_to_title

from notesite.book.book import is_lab
from notesite.book.drafts import is_flagged_as_draft

# Material's scripts and styles, and sources that are published under a hash.
UNUSED_THEME_FILES = re.compile(
    r"assets/(javascripts|stylesheets|js)/|styles/"
)


class LabFile(File):
    def is_documentation_page(self) -> bool:
        return True


def select_files(files: Files, config: MkDocsConfig) -> Files:
    """Drop code, and make labs into pages. Labs go last, as they are slow."""
    labs = [
        LabFile(
            file.src_uri,
            file.src_dir,
            file.dest_dir,
            file.use_directory_urls,
            inclusion=file.inclusion,
        )
        for file in files
        if is_lab(file.src_uri)
    ]
    theme_directories = set(config.theme.dirs) - {config.theme.custom_dir}
    others = [
        file
        for file in files
        if not is_lab(file.src_uri)
        and not file.src_uri.endswith((".py", ".pyc"))
        and not (
            file.src_dir in theme_directories
            and UNUSED_THEME_FILES.match(file.src_uri)
        )
    ]
    return Files(others + labs)


def walk_nav(section: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    """Yield each entry of `nav` with the section that holds it."""
    for item in section:
        for entry in item.values() if isinstance(item, dict) else [item]:
            if isinstance(entry, list):
                yield from walk_nav(entry)
            elif isinstance(entry, str):
                yield entry, section


def _remove_nav_entries(section: list[Any], sources: set[str]) -> list[Any]:
    """Return `section` without `sources`, and without emptied subsections."""
    remaining_items = []
    for item in section:
        if isinstance(item, dict):
            [(title, entry), *_] = item.items()
            if entries := _remove_nav_entries(
                entry if isinstance(entry, list) else [entry], sources
            ):
                remaining_items.append(
                    {title: entries} if isinstance(entry, list) else item
                )
        elif not (isinstance(item, str) and item in sources):
            remaining_items.append(item)
    return remaining_items


def exclude_flagged_drafts(config: MkDocsConfig, files: Files) -> None:
    """Make each flagged page a draft, and take every draft out of `nav`."""
    for file in files.documentation_pages():
        if file.abs_src_path and is_flagged_as_draft(Path(file.abs_src_path)):
            file.inclusion = InclusionLevel.DRAFT
    drafts = {f.src_uri for f in files if f.inclusion is InclusionLevel.DRAFT}
    if config.nav and drafts:
        config.nav = _remove_nav_entries(config.nav, drafts)


def add_unlisted_pages(
    config: MkDocsConfig, files: Files, is_serving: bool
) -> None:
    """Add each page to its directory's section, creating it if needed."""
    drafts = files.documentation_pages(
        inclusion=lambda level: is_serving and level is InclusionLevel.DRAFT
    )
    if config.nav is None and not drafts:
        return  # MkDocs, or a plugin, will list every page
    nav = config.nav = config.nav or []
    nav_entries = dict(walk_nav(nav))
    sections = {
        PurePosixPath(source).parent: section
        for source, section in nav_entries.items()
    } | {PurePosixPath(): nav}

    def get_section(directory: PurePosixPath) -> list[Any]:
        if directory not in sections:
            sections[directory] = []
            entry = {dirname_to_title(directory.name): sections[directory]}
            get_section(directory.parent).append(entry)
        return sections[directory]

    pages = files.documentation_pages(inclusion=InclusionLevel.is_in_nav)
    for file in [*sorted(pages, key=file_sort_key), *drafts]:
        if file.src_uri not in nav_entries:
            get_section(PurePosixPath(file.src_uri).parent).append(
                file.src_uri
            )
