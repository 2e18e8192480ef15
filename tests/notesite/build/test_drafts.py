"""Drafts are served with their errors, and never executed or published."""

import pytest

from notesite.core.errors import SiteError
from tests.sample import format_example

INVALID_DRAFT = """\
# Heaps

A <dfn>heap</dfn> is $\\qty(n)$. See [last week](week3.md).

!!! placed new "notes.txt:3"

```py
h = []
```

"""


@pytest.mark.parametrize("nav", [None, ["index.md"]])
def test_draft_is_served_with_errors_and_not_executed(sample, nav):
    sample.write_config(nav=nav)
    marker = sample.root / "ran"
    code = format_example(f"open({str(marker)!r}, 'w')")
    sample.write_file("docs/drafts/heaps.md", INVALID_DRAFT + code)
    sample.write_file("docs/all.md", "<!-- gather: terms -->")
    pages, errors = sample.render_pages(is_serving=True)
    html = sample.files.src_uris["drafts/heaps.md"].page.content
    for part in ("3: bad formula", "3: broken link", "7: a block labelled"):
        assert f"heaps.md:{part}" in html
    assert html.count("Unchecked code") == 2
    assert "notes.txt:3" in html
    assert "data-example" not in html
    assert sample.nav.items[-1].title == "Drafts"
    assert not errors
    assert not marker.exists()
    assert "heap" not in pages["all.md"].html


def test_build_excludes_drafts(sample):
    sample.write_file("docs/drafts/zorblat.md", INVALID_DRAFT + "Zorblat")
    sample.write_file("docs/drafts/zorblat/picture.png", "")
    process = sample.build_site()
    assert process.returncode == 0, process.stderr
    for path in sample.site_directory.rglob("*"):
        assert (
            "zorblat" not in path.relative_to(sample.site_directory).as_posix()
        )
        if path.suffix in (".html", ".json", ".xml"):
            assert "zorblat" not in path.read_text("utf-8").lower(), path
    with pytest.raises(SiteError, match="page.md:1: .* is a draft"):
        sample.render_page("[Soon](../drafts/zorblat.md)")


def test_published_draft_is_validated_and_loses_annotations(sample):
    with pytest.raises(SiteError, match="page.md:7: a block labelled"):
        sample.render_page(INVALID_DRAFT)
    annotated_page = (
        '# A\n\nKept.\n\n!!! placed "notes.txt:3 · [Gone](gone.md)"\n'
    )
    assert sample.render_tree(annotated_page).text_content().split() == [
        "A#",
        "Kept.",
    ]


def test_valid_draft_shows_no_errors(sample):
    sample.write_file("docs/drafts/heaps.md", "# Heaps")
    sample.render_pages(is_serving=True)
    html = sample.files.src_uris["drafts/heaps.md"].page.content
    assert "No errors" in html
    assert "admonition errors" not in html


@pytest.mark.parametrize(
    "link, fix",
    [
        ("week.md", "move `drafts/week.md` out of the drafts too"),
        ("page/a.png", "move `drafts/page/a.png` out of the drafts too"),
        ("frist.md", "link to `first.md`"),
        ("other.md", "link to something that exists"),
    ],
)
def test_broken_link_suggests_draft_or_closest_file(sample, link, fix):
    sample.write_file("docs/drafts/week.md", "# Week")
    sample.write_file("docs/drafts/page/a.png", "")
    with pytest.raises(SiteError, match=f"Fix: {fix}"):
        sample.render_page(f"[It]({link})")
