"""Packs a lab as one notebook that holds its snippets and its data."""

import base64
import io
import json
import re
import tarfile
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from notesite.core.cache import cache_on_disk
from notesite.core.notebooks import Cell
from notesite.vendor import MANIFEST, read_package_files

SITE_LINK = re.compile(r"!?\[([^\]]*)\]\((?!https?:|data:)[^)]*\)")
CODE_OR_COMMENT = re.compile(r"((`+).+?\2)|<!--.*?-->", re.DOTALL)
DATA_CELL = '''\
# {title}, packed into this cell.
# It unpacks to {directory}/, leaving any file that is already there.
import base64
import io
import pathlib
import tarfile

packed = base64.b64decode("""
{packed}""")
with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
    for member in archive:
        file = pathlib.Path("{directory}", member.name)
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            file.write_bytes(archive.extractfile(member).read())'''


def make_data_cell(
    title: str, directory: str, files: Mapping[str, bytes]
) -> str:
    """Return code that unpacks `files` into `directory`."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:bz2") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    packed = base64.encodebytes(buffer.getvalue()).decode()
    return DATA_CELL.format(title=title, directory=directory, packed=packed)


@cache_on_disk
def make_package_cell(name: str) -> str:
    """Return code that unpacks the data of an entry of vendor.toml."""
    package = MANIFEST[name]
    files = {
        PurePosixPath(path).name: content
        for path, content in read_package_files(name, package["data"]).items()
    }
    return make_data_cell("{title} ({home})".format_map(package), name, files)


def _clean_prose(text: str) -> str:
    """Remove private comments, and links that a notebook cannot follow."""
    return SITE_LINK.sub(r"\1", CODE_OR_COMMENT.sub(r"\1", text))


def encode_notebook(setup_code: list[str], cells: list[Cell]) -> bytes:
    """Write nbformat 4.5, with the set-up cells collapsed."""
    sources = [("code", code) for code in setup_code] + [
        (kind, text if kind == "code" else _clean_prose(text))
        for kind, text, *_ in cells
    ]
    code_fields: dict[str, Any] = {"execution_count": None, "outputs": []}
    collapsed = {"jupyter": {"source_hidden": True}}
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": kernel | {"language": "python"}},
        "cells": [
            {
                "id": f"cell-{index}",
                "cell_type": kind,
                "source": text,
                "metadata": collapsed if index < len(setup_code) else {},
            }
            | (code_fields if kind == "code" else {})
            for index, (kind, text) in enumerate(sources)
        ],
    }
    return json.dumps(notebook, indent=1).encode()
