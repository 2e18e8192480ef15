import json
import signal
import socket
import subprocess
import time
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from tests.harness import (
    COMMAND,
    run_dev_server,
    run_worked_notes,
    wait_for_text,
)
from tests.sample import format_example


def test_server_rebuilds_on_change_and_recovers_from_errors(sample):
    sample.write_config({"time_limits": {"example": 3600}}, site_url=None)
    sample.write_file("snippets/ch/first.py", "ANSWER = 'one'\n")
    page = "# First\n\n" + format_example(
        "from snippets.ch.first import ANSWER\nprint(len(ANSWER[:1]))"
    )
    sample.write_file("docs/ch/first.md", page)
    with run_dev_server("--config", sample.config_path) as root_url:
        url = f"{root_url}ch/first/"
        assert url.startswith("http://127.0.0.1:")
        assert "livereload" in wait_for_text(url, "ANSWER")
        sample.write_file("snippets/ch/first.py", "ANSWER = 'forty-two'\n")
        wait_for_text(url, "forty-two")
        marker = sample.root / "started"
        sample.write_file(
            "snippets/ch/first.py",
            f"def loop_forever():\n    open({str(marker)!r}, 'w').close()\n"
            "    while True:\n        pass\n\n\nANSWER = loop_forever()\n",
        )
        while not marker.exists():
            time.sleep(0.05)
        sample.write_file("snippets/ch/first.py", "ANSWER = 'recovered'\n")
        wait_for_text(url, "recovered")
        sample.write_file("snippets/ch/first.py", "ANSWER = ''\n")
        wait_for_text(url, "first.md:3: this example prints")
        sample.write_file("docs/ch/first.md", page + "\n$\\fraq$\n")
        wait_for_text(url, "first.md:12: bad formula")
        sample.write_file("docs/ch/first.md", page + "\nCorrected.\n")
        wait_for_text(url, "Corrected.")
        search_url = f"{root_url}assets/search/"
        directory = json.loads(wait_for_text(f"{search_url}pages.json", ""))[
            "directory"
        ]
        wait_for_text(f"{search_url}{directory}/sections.json", "Corrected.")
        with pytest.raises(HTTPError, match="404") as not_found:
            urlopen(f"{root_url}assets/search/unknown.json")
        not_found.value.close()


def test_port_in_use_is_reported(sample):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
        process = run_worked_notes(
            "serve", "--config", sample.config_path, "--port", port
        )
    assert process.stderr == (
        f"Port {port} is in use or not allowed. Choose another with --port.\n"
    )


def test_sigint_stops_build_and_preserves_site(sample):
    assert sample.build_site().returncode == 0
    before = sorted(sample.site_directory.rglob("*"))
    marker = sample.root / "started"
    infinite_loop = f"""
        def loop_forever():
            open({str(marker)!r}, "w").close()
            while True:
                pass
        """
    sample.write_file("docs/ch/page.py", infinite_loop)
    sample.write_file("docs/ch/page.md", "![Slow](page.py#loop_forever)")
    with subprocess.Popen(
        [COMMAND, "build", "--config", sample.config_path],
        cwd=sample.root,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as build:
        while not marker.exists() and build.poll() is None:
            time.sleep(0.05)
        build.send_signal(signal.SIGINT)
        stderr = build.stderr.read()
    assert stderr.endswith("\nStopped.\n")
    assert "Traceback" not in stderr
    assert build.returncode == 130
    assert sorted(sample.site_directory.rglob("*")) == before
