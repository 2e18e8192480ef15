"""Nothing private reaches a built site by default."""

import zipfile

import pytest

from notesite.core.errors import SiteError

SECRET = "zebracrossing"
PAGE = f"""# Page <!-- {SECRET} -->

A <dfn>term</dfn> is <!-- {SECRET} --> [linked](data%20set.csv).

<!--
{SECRET}

<a href="marks.csv">Marks</a>
-->

<video src="../clip.webm"></video>

`<a href="../marks.csv">` and `<!-- shown -->` are code.

??? question "Why? <!-- {SECRET} --> {{#why}}"

    Because. <!-- {SECRET} -->
"""
LAB = f"""# %% [markdown]
# # Lab <!-- {SECRET} -->

# %%
print(len(open("input.csv").read()))
"""
PUBLIC_FILES = {
    "CNAME": "notes.example",
    "assets/anything.bin": "",
    "ch/clip.webm": "",
    "ch/data set.csv": "",
    "labs/input.csv": "1",
    "style/extra.css": "body { background: url('../paper.png') }",
    "paper.png": "",
}
PRIVATE_FILES = [
    "ch/marks.csv",
    "ch/page.md.bak",
    "ch/plot.png",  # only a draft links to it
    "credentials.json",
    "labs/unread.csv",
    "notes.txt",
]


def read_contents(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_site_has_only_public_files_and_no_private_text(sample):
    nav = ["index.md", {"Chapter": ["ch/page.md", {SECRET: "ch/plan.md"}]}]
    sample.write_config(nav=nav, extra_css=["style/extra.css"])
    files = {
        "ch/page.md": PAGE,
        "ch/plan.md": f"---\ndraft: true\n---\n![{SECRET}](plot.png)\n",
        "labs/lab.py": LAB,
        "labs/plan.py": f"# ---\n# publish: false\n# ---\n\n# %%\n'{SECRET}'",
        "review/all.md": "<!-- gather: questions -->\n<!-- gather: terms -->",
        **PUBLIC_FILES,
        **dict.fromkeys(PRIVATE_FILES, SECRET),
    }
    for name, text in files.items():
        sample.write_file(f"docs/{name}", text)
    result = sample.build_site()
    assert result.returncode == 0, result.stderr
    site = sample.site_directory
    assert [name for name in PUBLIC_FILES if not (site / name).exists()] == []
    reported = [
        line.rpartition(": ")[2]
        for line in result.stderr.splitlines()
        if line.startswith("Not published")
    ]
    assert sorted(reported) == PRIVATE_FILES
    assert (site / "review/all/worked-notes.apkg").exists()
    assert [
        path
        for path in site.rglob("*")
        if path.is_file() and SECRET.encode() in read_contents(path)
    ] == []
    assert "&lt;!-- shown" in (site / "ch/page/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    "header, is_draft",
    [
        ("draft: true", True),
        ('Draft: "True"', True),
        ("publish: no", True),
        ("draft: false", False),
        ("publish: true", False),
    ],
)
def test_front_matter_flags_a_draft(sample, header, is_draft):
    text = f"\ufeff---\r\n{header}\r\n---\r\n# Page\r\n"
    sample.write_file("docs/ch/page.md", text.encode())
    assert ("ch/page.md" not in sample.render_pages()[0]) == is_draft
    pages, _ = sample.render_pages(is_serving=True)
    assert pages["ch/page.md"].is_draft == is_draft


def test_unclosed_comment_is_rejected(sample):
    with pytest.raises(SiteError, match="page.md:3: this comment is not"):
        sample.render_page("# Page\n\n<!-- private\n\nText.\n")
