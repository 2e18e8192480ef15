"""Runs each copied example as a reader does: newest Python, nothing pinned."""

import subprocess
import sys

import pytest

from tests.built import WITH_EXAMPLES, extract_examples, get_page_url
from tests.harness import NEWEST_PYTHON, ROOT, UV

pytestmark = pytest.mark.release


@pytest.fixture(scope="module")
def get_interpreter(tmp_path_factory):
    """Return a function from distributions to a Python with only those."""
    interpreters = {}

    def create_environment(distributions):
        directory = tmp_path_factory.mktemp("environment")
        # The manual's examples import this project, which needs its Python.
        imports_project = "worked-notes" in distributions
        python = sys.executable if imports_project else NEWEST_PYTHON
        requirements = [
            ROOT if name == "worked-notes" else name for name in distributions
        ]
        commands = [["venv", "--python", python, directory]]
        if requirements:
            options = ["--only-binary=:all:", "--no-binary=worked-notes"]
            options += ["--python", directory]
            commands.append(["pip", "install", *options, *requirements])
        for command in commands:
            subprocess.run([UV, "-q", *command], cwd=directory, check=True)
        return directory / "bin/python"

    def get_interpreter(distributions):
        key = frozenset(distributions)
        if key not in interpreters:
            interpreters[key] = create_environment(key)
        return interpreters[key]

    return get_interpreter


@pytest.mark.parametrize("source", WITH_EXAMPLES)
def test_each_example_prints_the_output_on_its_page(
    site, source, get_interpreter, tmp_path
):
    examples = extract_examples(site, get_page_url(source))
    assert examples
    for program, expected, distributions in examples:
        (tmp_path / "example.py").write_text(program, encoding="utf-8")
        result = subprocess.run(
            [get_interpreter(distributions), "-E", "-X", "utf8", "example.py"],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
        )
        assert (result.stderr, result.stdout) == ("", expected), program
