import os
import pty
import re
import subprocess
import termios
import uuid

from tests.harness import COMMAND


def add_unindexed_page(sample):
    sample.write_file("docs/ch/page.md", f"# Page\n\nText {uuid.uuid4()}.\n")


def test_redirected_output_has_one_line_per_phase(sample):
    add_unindexed_page(sample)
    stderr = sample.build_site().stderr
    for phase in ("Rendering pages and labs", "Indexing pages for search"):
        [line] = [line for line in stderr.splitlines() if phase in line]
        assert re.fullmatch(rf"{phase}: 3/3 in \d+\.\d s", line)


def test_terminal_shows_progress_bar_with_counts(sample):
    add_unindexed_page(sample)
    reader, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [COMMAND, "build", "--config", sample.config_path]
    output = b""
    with subprocess.Popen(command, cwd=sample.root, stderr=terminal):
        while b"Documentation built" not in output:
            output += os.read(reader, 4096)
    os.close(terminal)
    os.close(reader)
    text = output.decode()
    assert re.search(r"\rRendering pages and labs: 2/3 \|.+ch/page.md", text)
    assert "\rIndexing pages for search: 0/3 |" in text
