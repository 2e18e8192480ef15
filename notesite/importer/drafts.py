"""Chooses paths for drafts and writes them, detecting manual edits."""

import re
from itertools import count
from pathlib import Path

from notesite.core.cache_keys import hash_values
from notesite.importer.discovery import NoteFile
from notesite.importer.links import slugify_name
from notesite.importer.notebook import is_lab_note

DRAFT_SUFFIXES = ".md", ".ipynb"
# The note's id and the draft's checksum: the first line of a page's front
# matter, or of a notebook's metadata.
STAMP = re.compile(r'^(?:added|  "added"): "(\w+) (\w+)",?\n', re.MULTILINE)
ANNOTATION = re.compile(r"(?m)^ *!!! placed .*\n*")
NOTEBOOK_METADATA = '\n "metadata": {\n'


def list_drafts(directory: Path) -> list[Path]:
    return sorted(p for s in DRAFT_SUFFIXES for p in directory.glob(f"*{s}"))


def _compute_note_id(file: NoteFile) -> str:
    return hash_values(str(file.display_path.resolve()))[:8]


def _read_stamp(path: Path) -> tuple[str, bool]:
    """Return the draft's note id, and whether its checksum still matches."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if not (stamp := STAMP.search(text)):
        return "", False
    return stamp[1], stamp[2] == hash_values(STAMP.sub("", text, 1))[:8]


def assign_draft_paths(
    files: list[NoteFile], directory: Path
) -> dict[NoteFile, Path]:
    """Map each note to its existing draft, or else to an unused path."""
    drafts = list_drafts(directory)
    existing_drafts = {_read_stamp(path)[0]: path for path in drafts}
    used_stems = {path.stem for path in drafts}
    paths: dict[NoteFile, Path] = {}
    for file in files:
        stem = slugify_name(file.name) or "note"
        if stem in ("index", "readme"):  # reserved for a directory's index
            stem += "-note"
        candidate_names = (
            f"{stem}-{number}" if number > 1 else stem for number in count(1)
        )
        suffix = ".ipynb" if is_lab_note(file) else ".md"
        if path := existing_drafts.get(_compute_note_id(file)):
            paths[file] = path if is_edited(path) else path.with_suffix(suffix)
            continue
        name = next(n for n in candidate_names if n not in used_stems)
        used_stems.add(name)
        paths[file] = directory / f"{name}{suffix}"
    return paths


def is_edited(draft_path: Path) -> bool:
    return draft_path.exists() and not _read_stamp(draft_path)[1]


def write_draft(
    draft_path: Path, file: NoteFile, text: str, files: dict[str, bytes]
) -> None:
    """Write `text` with its stamp, and `files` relative to its directory."""
    for name, content in files.items():
        path = draft_path.parent / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    note_id = _compute_note_id(file)
    stamp = f'"{note_id} {hash_values(text)[:8]}"'
    if draft_path.suffix == ".ipynb":
        prefix, line = NOTEBOOK_METADATA, f'  "added": {stamp},\n'
    else:
        prefix, line = "\n", f"added: {stamp}\n"
    # A notebook's earlier draft may have been of the other kind.
    for path in map(draft_path.with_suffix, DRAFT_SUFFIXES):
        is_other = path != draft_path and path.exists()
        if is_other and _read_stamp(path) == (note_id, True):
            path.unlink()
    draft_path.parent.mkdir(parents=True, exist_ok=True)
    draft_path.write_text(
        text.replace(prefix, prefix + line, 1), encoding="utf-8"
    )
