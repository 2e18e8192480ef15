"""`worked-notes build`: its output, its error messages and its downloads."""

import json
import os
import shutil
import subprocess
import sys
import uuid

import pytest

from notesite.core.cache import get_cache_directory
from notesite.core.errors import SiteError
from notesite.vendor import MANIFEST, get_verified_file


def read_files(directory):
    return {p: p.read_bytes() for p in directory.rglob("*") if p.is_file()}


def get_error_message(process):
    assert process.returncode == 1
    assert "Traceback" not in process.stderr
    return process.stderr


def test_plain_page_is_published_and_indexed(sample):
    sample.write_file("docs/ch/crème brûlée.md", "Caramel, with $x$.\r\n")
    process = subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--strict"],
        cwd=sample.root,
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    url = "ch/cr%C3%A8me%20br%C3%BBl%C3%A9e/"
    assert (
        f'href="{url}"' in (sample.site_directory / "index.html").read_text()
    )
    assert (
        "Caramel"
        in (sample.site_directory / "ch/crème brûlée/index.html").read_text()
    )
    index = json.loads(
        (sample.site_directory / "assets/search/pages.json").read_text()
    )
    entry = index["pages"][-1]
    assert (entry["url"], entry["chapter"]) == (url, "Chapter")
    assert entry["title"] == "Crème brûlée"


def test_rebuild_replaces_site_only_on_success(sample):
    sample.write_file("site/.git/HEAD", "kept")
    stale_file = sample.write_file("site/.building-killed/index.html", "")
    extra_page = sample.write_file("docs/ch/extra.md", "# Extra\n")
    assert sample.build_site().returncode == 0
    assert not stale_file.parent.exists()
    expected = read_files(sample.site_directory)
    extra_page.write_text("# Extra\n\n[Broken](absent.md)\n")
    assert "extra.md:3: broken link" in get_error_message(sample.build_site())
    assert read_files(sample.site_directory) == expected
    mkdocs_command = [sys.executable, "-m", "mkdocs", "build"]
    assert subprocess.run(mkdocs_command, cwd=sample.root).returncode == 1
    assert read_files(sample.site_directory) == expected
    extra_page.unlink()
    assert sample.build_site().returncode == 0
    assert not (sample.site_directory / "ch/extra").exists()
    assert (sample.site_directory / ".git/HEAD").read_text() == "kept"


def test_output_directory_with_foreign_files_is_not_modified(sample):
    sample.write_file("site/thesis/draft.txt", "years of work")
    before = read_files(sample.site_directory)
    assert "thesis/draft.txt" in get_error_message(sample.build_site())
    mkdocs_command = [sys.executable, "-m", "mkdocs", "build"]
    assert subprocess.run(mkdocs_command, cwd=sample.root).returncode == 1
    assert read_files(sample.site_directory) == before


def test_missing_node_is_reported(sample):
    sample.write_file("docs/ch/page.md", f"$x_{{{uuid.uuid4().int}}}$")
    message = get_error_message(sample.build_site(env={"PATH": ""}))
    assert "`node` is not on PATH. Install Node.js 26" in message


def test_outdated_node_is_reported(sample):
    sample.write_file("docs/ch/page.md", f"$x_{{{uuid.uuid4().int}}}$")
    node = sample.write_file("bin/node", "#!/bin/sh\necho v24.1.0\n")
    node.chmod(0o755)
    path = f"{node.parent}{os.pathsep}{os.environ['PATH']}"
    message = get_error_message(sample.build_site(env={"PATH": path}))
    assert "is v24.1.0. Install Node.js 26" in message


def test_build_writes_no_device_id(sample, tmp_path, monkeypatch):
    sample.write_file("docs/ch/page.md", f"Text to embed: {uuid.uuid4()}.")
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("WORKED_NOTES_CACHE", str(get_cache_directory("")))
    monkeypatch.setenv("HOME", str(home))
    # onnxruntime also turns its telemetry off where it detects CI.
    opt_out_variables = "CI", "GITHUB_ACTIONS", "ORT_DISABLE_TELEMETRY"
    for name in (*opt_out_variables, "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert sample.build_site().returncode == 0
    assert not list(home.rglob("deviceid"))

    subprocess.run([sys.executable, "-c", "import onnxruntime"], check=True)
    assert list(home.rglob("deviceid")), "the id's location has changed"


def install_fake_npm(sample, script):
    """Write an npm that runs `script`; return a PATH that finds it."""
    npm = sample.write_file("bin/npm", f"#!/bin/sh\n{script}\n")
    npm.chmod(0o755)
    return f"{npm.parent}{os.pathsep}{os.environ['PATH']}"


def test_offline_first_build_reports_network_error(sample, tmp_path):
    path = install_fake_npm(
        sample, "echo 'npm error code ENOTFOUND' >&2; exit 1"
    )
    env = {"PATH": path, "WORKED_NOTES_CACHE": str(tmp_path / "cache")}
    message = get_error_message(sample.build_site(env=env))
    assert "ENOTFOUND" in message
    assert "The first build needs the network" in message


def test_corrupt_package_is_downloaded_again_and_verified(
    sample, tmp_path, monkeypatch
):
    archive = shutil.copy(get_verified_file("stemmer"), tmp_path / "archive")
    monkeypatch.setenv("WORKED_NOTES_CACHE", str(tmp_path / "cache"))
    (
        get_cache_directory("packages") / MANIFEST["stemmer"]["sha256"]
    ).write_text("junk")
    monkeypatch.setenv("PATH", install_fake_npm(sample, "echo other > a.tgz"))
    with pytest.raises(SiteError, match="not the one in vendor.toml"):
        get_verified_file("stemmer")
    install_fake_npm(sample, f"cp {archive} a.tgz")
    assert get_verified_file("stemmer").read_bytes() == archive.read_bytes()


def test_second_build_downloads_nothing(sample, monkeypatch):
    assert sample.build_site().returncode == 0
    monkeypatch.setattr("notesite.vendor._fetch_package", pytest.fail)
    assert all(get_verified_file(name).exists() for name in MANIFEST)
    sample.write_file("docs/ch/page.md", f"Word {uuid.uuid4()} and $y$.")
    offline_env = {"HF_HUB_OFFLINE": "1", "PIP_NO_INDEX": "1"}
    process = sample.build_site(
        env=offline_env | {"PATH": install_fake_npm(sample, "exit 1")}
    )
    assert process.returncode == 0, process.stderr


@pytest.mark.parametrize(
    "page, exit_code", [("Text", 0), ("[A](absent.md)", 1)]
)
def test_build_sends_startup_and_shutdown_to_hooks(sample, page, exit_code):
    hook = """
        def on_startup(command, dirty):
            print("startup", command, dirty)


        def on_pre_build(config):
            print("pre_build")


        def on_shutdown():
            print("shutdown")
    """
    sample.write_file("hook.py", hook)
    sample.write_config(hooks=["hook.py"])
    sample.write_file("docs/ch/page.md", page)
    process = sample.build_site()
    assert process.returncode == exit_code, process.stderr
    events = process.stdout.partition("The site is in")[0].splitlines()
    assert events == ["startup build False", "pre_build", "shutdown"]
