"""Each program copied from the built site runs standalone."""

import subprocess
import sys

import pytest
from mkdocs.config import load_config

from notesite.book.book import create_book
from notesite.examples.fences import OUTPUT_MARKER, scan_fences
from tests.built import (
    WITH_EXAMPLES,
    extract_examples,
    get_page_url,
    read_page_source,
)
from tests.harness import ROOT


@pytest.fixture(scope="module")
def book():
    return create_book(load_config(str(ROOT / "mkdocs.yml")))


@pytest.mark.parametrize("source", WITH_EXAMPLES)
def test_the_page_contains_the_programs_that_the_build_ran(site, book, source):
    path = book.docs_directory / source
    expected = [
        (book.inliner.assemble_program(path, code.text, 1).text, output.text)
        for code, output in scan_fences(
            path, read_page_source(source)
        ).examples
    ]
    assert len(expected) == read_page_source(source).count(OUTPUT_MARKER)
    assert [
        example[:2] for example in extract_examples(site, get_page_url(source))
    ] == expected


@pytest.mark.parametrize("source", WITH_EXAMPLES)
def test_every_output_can_be_redirected_on_windows(source):
    examples = scan_fences(ROOT / source, read_page_source(source)).examples
    assert examples
    for _, output in examples:
        text = output.text
        assert text.encode("cp1252", "replace").decode("cp1252") == text


def test_programs_have_no_unused_code_or_long_lines(site, tmp_path):
    for url in map(get_page_url, WITH_EXAMPLES):
        for index, example in enumerate(extract_examples(site, url), 1):
            name = f"{url.replace('/', '_')}{index}.py"
            (tmp_path / name).write_text(example.program, encoding="utf-8")
    assert len(list(tmp_path.iterdir())) >= len(WITH_EXAMPLES)
    rules = ["--isolated", "--select=F,E402,E501", "--line-length=79"]
    rules.append("--target-version=py314")
    result = subprocess.run(
        [sys.executable, "-m", "ruff", "check", *rules, tmp_path],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout
