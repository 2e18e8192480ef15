import pytest

from notesite.core.errors import SiteError


def test_private_comment_in_front_matter_is_rejected(sample):
    with pytest.raises(SiteError, match="page.md:3: a `%%private"):
        sample.render_page("---\ntitle: A\ndescription: B %%mine%%\n---\n")
