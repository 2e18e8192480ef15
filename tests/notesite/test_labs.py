import json
import uuid

import pytest
from nbformat import writes
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from notesite.core.errors import SiteError
from notesite.execution.pool import WorkerPool

LAB = """\
# %% [markdown]
# # Trial
#
# With $x^2$ and [a link](../ch/first.md#part).

# %%
from snippets.ch.first import answer

print("It is", answer())

# %%
assert answer() > 0
"""


def test_lab_reruns_on_snippet_change_and_reports_failing_cell(sample):
    def render_lab(value):
        snippet = f"def answer():\n    return {value}\n"
        sample.write_file("snippets/ch/first.py", snippet)
        return sample.render_page(LAB, "labs/trial.py").html

    html = render_lab(1)
    assert "It is 1" in html
    assert 'href="../../ch/first/#part"' in html
    assert 'class="katex"' in html
    assert "It is 2" in render_lab(2)
    with pytest.raises(SiteError, match="trial.py:12: .*AssertionError"):
        render_lab(0)


def test_notebook_supports_magics_and_data_and_ignores_user_config(
    sample, tmp_path, monkeypatch, request
):
    startup_code = f"open({str(tmp_path / 'read')!r}, 'w').close()"
    sample.write_file("jupyter/jupyter_nbconvert_config.py", startup_code)
    sample.write_file("jupyter/profile_default/startup/mine.py", startup_code)
    for name in ("JUPYTER_CONFIG_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(sample.root / "jupyter"))
    sample.pool = WorkerPool()  # only a new worker inherits these variables
    request.addfinalizer(sample.pool.close)
    sample.write_file("snippets/ch/first.py", f"MARK = '{uuid.uuid4()}'\n")
    cells = [
        new_markdown_cell("# Homework\nSee [it](../ch/first.md)."),
        new_code_cell(
            "%matplotlib inline\nfrom snippets.ch.first import MARK"
        ),
        new_code_cell(
            "%%capture\nfrom pathlib import Path\n"
            "[file] = Path('data').glob('*')\nPath('out').touch()"
        ),
        new_code_cell("print(file.read_text(), len(MARK))"),
    ]
    sample.write_file("docs/labs/hw.ipynb", writes(new_notebook(cells=cells)))
    sample.write_file("docs/labs/unused.csv", "")
    for word in ("before", "after"):
        sample.write_file("docs/labs/data/words.txt", word)
        page = sample.render_page(source="labs/hw.ipynb")
        assert f"{word} 36" in page.html
    assert (page.title, page.url) == ("Homework", "labs/hw/")
    assert 'Needs the data in <a download href="hw.ipynb">' in page.html
    assert not (tmp_path / "read").exists()
    assert not (sample.root / "docs/labs/out").exists()
    monkeypatch.chdir(tmp_path)
    download = json.loads(page.assets["labs/hw/hw.ipynb"])
    exec(download["cells"][1]["source"], {})
    assert (tmp_path / "data/words.txt").read_text() == "after"
    assert not (tmp_path / "unused.csv").exists()


def test_error_in_lab_prose_has_line_number(sample):
    sample.write_file(
        "docs/labs/a.py", "# %% [markdown]\n# # A\n#\n# [It](gone.md)"
    )
    sample.write_file("docs/labs/b.ipynb", "{")
    first, second = sample.render_pages()[1]
    assert "a.py:4: broken link" in first
    assert "b.ipynb:1: this is not a valid notebook" in second


def test_rich_output_is_rendered_as_markup(sample):
    tree = sample.render_tree(
        "# %%\nfrom IPython.display import HTML, Markdown, Math, display\n"
        "display(Markdown('- *one*'), Math('x^2'), HTML('<b>two</b>'))\n[3]",
        "labs/rich.py",
    )
    texts = tree.xpath("//li/em/text() | //annotation/text() | //b/text()")
    assert texts == ["one", r"\displaystyle x^2", "two"]
    [output] = tree.find_class("output")
    assert output.findtext(".//code") == "[3]\n"


def test_timed_cell_can_import_snippet(sample):
    sample.write_file("snippets/ch/first.py", "ANSWER = 6 * 7\n")
    code = "%%time\nfrom snippets.ch.first import ANSWER\nprint('Is', ANSWER)"
    notebook = writes(new_notebook(cells=[new_code_cell(code)]))
    assert "Is 42" in sample.render_page(notebook, "labs/timed.ipynb").html


def test_lab_heading_keeps_explicit_id(sample):
    lab = "# %% [markdown]\n# # Trial {#old-title}\n#\n# ## New {#old-id}\n"
    tree = sample.render_tree(lab, "labs/trial.py")
    assert tree.xpath("//h1/@id | //h2/@id") == ["old-title", "old-id"]
    assert "{#" not in tree.text_content()
