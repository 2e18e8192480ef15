"""The `publish` command: moves drafts into a chapter, or changes nothing."""

import contextlib
import logging
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from notesite.book.book import Book
from notesite.book.drafts import is_flagged_as_draft
from notesite.core.errors import SiteError
from notesite.core.files import read_text
from notesite.examples.recorded_runs import RECORD_FILE
from notesite.examples.refresh import refresh_outputs
from notesite.execution.pool import WorkerPool
from notesite.importer.add import DRAFTS_DIRECTORY
from notesite.importer.drafts import (
    ANNOTATION,
    DRAFT_SUFFIXES,
    STAMP,
    list_drafts,
)
from notesite.importer.publish_lab import (
    list_data_files,
    read_sources,
    remove_draft_fields,
    rewrite_prose,
)
from notesite.review.gather import DATES_FILE

# Code is matched first, so that a link inside it is left as it is.
CODE_OR_LINK = re.compile(
    r"(?P<ticks>`+).+?(?P=ticks)|(?<=\]\()(?P<path>[^\s()#:/][^\s()#:]*)(?=[#)\s])",
    re.DOTALL,
)
CHAPTER_NAME = re.compile(r"\w[\w-]*(/\w[\w-]*)*")
EMPTY_FRONT_MATTER = "---\n---\n\n"  # would render as two horizontal rules
LABS_DIRECTORY = "labs"
type Moves = dict[Path, Path]


def _is_notebook(path: Path) -> bool:
    return path.suffix == ".ipynb"


def _find_draft(drafts_directory: Path, name: str) -> Path:
    """`name` is a draft's path, file name or stem."""
    file_name = Path(name).name
    suffixes = ("",) if file_name.endswith(DRAFT_SUFFIXES) else DRAFT_SUFFIXES
    paths = [drafts_directory / f"{file_name}{suffix}" for suffix in suffixes]
    if not (path := next(filter(Path.is_file, paths), None)):
        raise SiteError(f"{paths[0]} does not exist. Name a draft.")
    if is_flagged_as_draft(path):
        raise SiteError(
            f"{path} has `draft: true` or `publish: false`. Fix: delete that "
            "line, if the page should be public."
        )
    return path


def _list_links(text: str, page: Path) -> Iterator[Path]:
    for match in CODE_OR_LINK.finditer(text):
        if match["path"]:
            yield (page.parent / unquote(match["path"])).resolve()


def _rewrite_links(text: str, old_page: Path, moves: Moves) -> str:
    new_page = moves.get(old_page, old_page)

    def rewrite_link(match: re.Match[str]) -> str:
        if not match["path"]:
            return match[0]
        target = (old_page.parent / unquote(match["path"])).resolve()
        if target not in moves and new_page == old_page:
            return match[0]
        path = os.path.relpath(moves.get(target, target), new_page.parent)
        return quote(Path(path).as_posix())

    return CODE_OR_LINK.sub(rewrite_link, text)


def _plan_moves(draft: Path, chapter_directory: Path) -> Moves:
    """Move the draft, and the files of its own directory that it names."""
    if _is_notebook(draft):
        text = "\n\n".join(read_sources(draft, "markdown"))
        files = list(list_data_files(draft))
    else:
        text, files = read_text(draft), []
    files += [
        path
        for path in _list_links(text, draft)
        if path.is_file() and path.is_relative_to(draft.with_suffix(""))
    ]
    moves = {
        path: chapter_directory / path.relative_to(draft.parent)
        for path in [draft, *files]
    }
    for target in moves.values():
        # Some file systems ignore letter case.
        for other in target.parent.glob("*"):
            if other.name.casefold() == target.name.casefold():
                raise SiteError(
                    f"{other} exists, so nothing was changed. Fix: rename "
                    "the draft, or merge it into that page."
                )
    return moves


def _set_content(path: Path, content: bytes | None, root: Path) -> None:
    """None deletes the file, and each directory that it leaves empty."""
    if content is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return
    path.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # raised by a directory that has files
        for directory in path.relative_to(root).parents[:-1]:
            (root / directory).rmdir()


@contextlib.contextmanager
def _restore_on_error(paths: list[Path], root: Path) -> Iterator[None]:
    contents = {p: p.read_bytes() if p.exists() else None for p in paths}
    try:
        yield
    except BaseException:
        for path, content in contents.items():
            _set_content(path, content, root)
        raise


@contextlib.contextmanager
def _report_as_draft(draft: Path, page: Path) -> Iterator[None]:
    """Make errors name `draft`, since an error removes `page` again."""
    old, new = (f"{path.parent.name}/{path.stem}" for path in (page, draft))
    pattern = re.compile(rf"(?<=/){re.escape(old)}(?=\{page.suffix}:|/,)")

    def rename_page(record: logging.LogRecord) -> bool:
        record.msg, record.args = pattern.sub(new, record.getMessage()), ()
        return True

    logger = logging.getLogger("mkdocs.commands.build")
    logger.addFilter(rename_page)
    try:
        yield
    except SiteError as error:
        raise SiteError(pattern.sub(new, str(error))) from None
    finally:
        logger.removeFilter(rename_page)


def _check_chapter(chapter: str, drafts: list[Path]) -> None:
    if not CHAPTER_NAME.fullmatch(chapter) or chapter.startswith(
        DRAFTS_DIRECTORY
    ):
        raise SiteError(
            f"CHAPTER must be a directory of docs/, got {chapter!r}."
        )
    for lab in filter(_is_notebook, drafts):
        if chapter.partition("/")[0] != LABS_DIRECTORY:
            raise SiteError(
                f"{lab.name} is a lab, so CHAPTER must be {LABS_DIRECTORY!r}, "
                f"got {chapter!r}. Fix: run `worked-notes publish {lab.stem} "
                f"{LABS_DIRECTORY}`, and link to the lab from that chapter."
            )


def _plan_contents(drafts_directory: Path, moves: Moves) -> dict[Path, bytes]:
    """Return the new content of each moved file and each relinked draft."""
    contents = {new: old.read_bytes() for old, new in moves.items()}
    for page in list_drafts(drafts_directory):
        text = read_text(page)
        rewrite = partial(_rewrite_links, old_page=page, moves=moves)
        new_text = (
            rewrite_prose(text, rewrite)
            if _is_notebook(page)
            else rewrite(text)
        )
        if page in moves or new_text != text:
            contents[moves.get(page, page)] = new_text.encode()
    return contents


def publish_drafts(
    book: Book, names: list[str], chapter: str, check_site: Callable[[], None]
) -> list[Path]:
    """Return the files that are now public. `check_site` raises on errors."""
    root = book.docs_directory
    drafts = [_find_draft(root / DRAFTS_DIRECTORY, name) for name in names]
    chapter = chapter.removeprefix("docs/").rstrip("/")
    _check_chapter(chapter, drafts)
    moves: Moves = {}
    for draft in drafts:
        moves |= _plan_moves(draft, root / chapter)
    contents = _plan_contents(root / DRAFTS_DIRECTORY, moves)
    records = [root / RECORD_FILE, root / DATES_FILE]
    with _restore_on_error([*moves, *contents, *records], root):
        for path, content in contents.items():
            _set_content(path, content, root)
        with contextlib.ExitStack() as stack, WorkerPool() as pool:
            for draft in drafts:
                stack.enter_context(_report_as_draft(draft, moves[draft]))
                if not _is_notebook(draft):
                    refresh_outputs(pool, book, moves[draft])
            check_site()
        # Only now, so that an error gives the draft's line number.
        for draft in drafts:
            text = read_text(page := moves[draft])
            if _is_notebook(page):
                text = remove_draft_fields(text)
            else:
                text = ANNOTATION.sub("", text).rstrip() + "\n"
            text = STAMP.sub("", text, 1).removeprefix(EMPTY_FRONT_MATTER)
            _set_content(page, text.encode(), root)
        for path in moves:
            _set_content(path, None, root)
    return list(moves.values())
