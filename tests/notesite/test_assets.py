import io
import os
import re
import shutil

import lxml.html
import pytest
from fontTools.ttLib import TTFont

from notesite.assets.files import (
    SCRIPT_DIRECTORY,
    _read_scripts,
    build_shared_assets,
)
from notesite.assets.fonts import build_maths_fonts
from notesite.core.errors import SiteError
from notesite.vendor import MANIFEST, get_verified_file, read_package_files

FAILING_NPM = """#!/bin/sh
echo 'npm warn Unknown user config' >&2
echo 'npm error code SELF_SIGNED_CERT_IN_CHAIN' >&2
echo 'npm error A complete log of this run can be found in: x' >&2
exit 1
"""


def test_failed_download_reports_client_error(sample, monkeypatch):
    npm = sample.write_file("bin/npm", FAILING_NPM)
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", str(npm.parent), prepend=os.pathsep)
    monkeypatch.setenv("WORKED_NOTES_CACHE", str(sample.root / "cache"))
    with pytest.raises(SiteError, match="(?s)KaTeX.*SELF_SIGNED_CERT"):
        get_verified_file("katex")


def test_published_packages_include_licences():
    files = build_shared_assets().files
    for name in MANIFEST:
        directory = f"assets/vendor/{name}/"
        if any(asset_path.startswith(directory) for asset_path in files):
            assert files[f"{directory}LICENSE.txt"], name
    for name, expected_text in [
        ("katex", b"SIL OPEN FONT LICENSE Version 1.1"),
        ("pyodide", b"Mozilla Public License Version 2.0"),
        ("pyodide", b"PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2"),
        ("codemirror", b"Marijn Haverbeke"),
    ]:
        assert expected_text in files[f"assets/vendor/{name}/LICENSE.txt"]


def test_font_subsets_cover_all_characters_and_are_renamed():
    published = build_maths_fonts().files
    for path, original_font in read_package_files(
        "katex", "dist/fonts/*.ttf"
    ).items():
        face = path.removeprefix("dist/fonts/KaTeX_").removesuffix(".ttf")
        subsets = [
            TTFont(io.BytesIO(font))
            for asset_path, font in published.items()
            if f"/{face}-" in asset_path
        ]
        characters = {c for subset in subsets for c in subset.getBestCmap()}
        original = TTFont(io.BytesIO(original_font)).getBestCmap()
        assert characters == original.keys(), face
        for subset in subsets:
            assert "KaTeX" not in subset["name"].getBestFamilyName()


def list_files(directory):
    return {
        path.relative_to(directory)
        for path in directory.rglob("*")
        if path.is_file()
    }


def test_scripts_are_published_only_under_content_hash(sample):
    process = sample.build_site()
    assert process.returncode == 0, process.stderr
    site_directory = sample.site_directory
    [directory] = site_directory.glob("assets/js*")
    assert re.fullmatch(r"js-[0-9a-f]{12}", directory.name)
    assert list_files(directory) == list_files(SCRIPT_DIRECTORY)
    other_scripts = [
        path.name
        for path in site_directory.rglob("*.js")
        if not path.is_relative_to(directory)
        and not path.is_relative_to(site_directory / "assets/vendor")
    ]
    assert other_scripts == ["service-worker.js"]  # its URL sets its scope
    home_page = lxml.html.parse(site_directory / "index.html")
    query = "//script/@src[not(starts-with(., 'assets/vendor/'))]"
    assert home_page.xpath(query) == [f"assets/{directory.name}/main.js"]


def test_script_hash_changes_with_any_script(tmp_path, monkeypatch):
    original_directory, _ = _read_scripts()
    copy = shutil.copytree(SCRIPT_DIRECTORY, tmp_path / "js")
    monkeypatch.setattr("notesite.assets.files.SCRIPT_DIRECTORY", copy)
    assert _read_scripts()[0] == original_directory
    scripts = list_files(copy)
    assert scripts
    directories = {original_directory}
    for script in scripts:
        (copy / script).write_bytes((copy / script).read_bytes() + b"\n")
        directories.add(_read_scripts()[0])
    assert len(directories) == len(scripts) + 1
