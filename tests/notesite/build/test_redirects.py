import pytest

from notesite.core.errors import SiteError


def test_renamed_page_redirects_from_old_url(sample):
    page = sample.render_page("---\nmoved_from: [old/name.md]\n---\n# New\n")
    redirect = page.assets["old/name/index.html"].decode()
    assert '"../../ch/page/" + location.search + location.hash' in redirect
    assert 'content="0; url=../../ch/page/"' in redirect


def test_moved_question_is_linked_from_old_page(sample):
    sample.write_file(
        "docs/ch/page.md",
        '---\nmoved_from: ["ch/first.md#why"]\n---\n'
        '??? question "Why? {#why}"\n\n    So.\n',
    )
    [notice] = sample.render_tree(source="ch/first.md").xpath("//*[@id='why']")
    assert notice.xpath("a/@href") == ["../page/#why"]


@pytest.mark.parametrize(
    "old_source, message",
    [
        ("ch/first.md", "already the URL of `ch/first.md`"),
        ("ch/first.md#why", "this page has no `#why`"),
        ("../outside.md", "not a page's path"),
        ("ch/old/", "not a page's path"),
    ],
)
def test_invalid_moved_from_is_rejected(sample, old_source, message):
    with pytest.raises(SiteError, match=f"page.md:3: .*{message}"):
        sample.render_page(f"---\nmoved_from:\n  - {old_source}\n---\n# New\n")
