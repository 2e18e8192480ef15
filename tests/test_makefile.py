"""The Makefile's setup, run in a copy with a restricted PATH."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import ROOT, UV

PYTHON_VERSION = (ROOT / ".python-version").read_text().strip()


@pytest.fixture
def clone(tmp_path):
    for name in ("Makefile", ".python-version", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copy(ROOT / "constraints.txt", tmp_path)
    (tmp_path / "bin").mkdir()
    for name in ("cat", "cut", "make", "node"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    (tmp_path / "bin/uv").symlink_to(UV)
    return tmp_path


def run_make(clone, target):
    environment = {
        "PATH": str(clone / "bin"),
        "HOME": str(clone),
        "UV_OFFLINE": "1",
    }
    return subprocess.run(
        ["make", target],
        cwd=clone,
        env=environment,
        capture_output=True,
        text=True,
    )


def get_error_line(result):
    assert result.returncode
    [line] = [
        line
        for line in result.stderr.splitlines()
        if not line.startswith("make: ***")
    ]
    return line


def test_a_missing_python_is_named_in_one_line(clone):
    line = get_error_line(run_make(clone, "serve"))
    assert line.startswith(f"Install Python {PYTHON_VERSION}")


def test_a_missing_uv_is_named_in_one_line(clone):
    (clone / "bin/uv").unlink()
    assert get_error_line(run_make(clone, "serve")).startswith("Install uv")


def test_an_older_node_is_named_in_one_line(clone):
    version = int(subprocess.getoutput("node -v")[1:].partition(".")[0])
    makefile = clone / "Makefile"
    override = f"override NODE_VERSION := {version + 1}\n"
    makefile.write_text(override + makefile.read_text())
    line = get_error_line(run_make(clone, "serve"))
    assert line.startswith(f"Install Node.js {version + 1}")


def test_only_a_venv_from_another_python_version_is_recreated(clone):
    python = clone / f"bin/python{PYTHON_VERSION}"
    python.symlink_to(Path(sys.executable).resolve())
    (clone / ".venv/bin").mkdir(parents=True)
    (clone / ".venv/pyvenv.cfg").write_text("version = 3.11.7\n")
    (clone / ".venv/bin/python").write_text("#!/bin/sh\necho Python 3.11.7\n")
    (clone / ".venv/bin/python").chmod(0o755)
    stamp = clone / ".venv/site.done"

    stamp.touch()
    assert run_make(clone, ".venv/pyvenv.cfg").returncode == 0
    assert not stamp.exists()
    version = subprocess.check_output([clone / ".venv/bin/python", "-V"])
    assert version.decode().startswith(f"Python {PYTHON_VERSION}.")

    stamp.touch()
    assert run_make(clone, ".venv/pyvenv.cfg").returncode == 0
    assert stamp.exists()


def test_the_browser_installer_does_not_import_selenium():
    """`make book` runs it without the `test` extra, which has Selenium."""
    program = "import sys, tools.install_browser; print(*sys.modules)"
    modules = subprocess.check_output(
        [sys.executable, "-c", program], cwd=ROOT, text=True
    ).split()
    assert "tools.install_browser" in modules
    assert "selenium" not in modules
