from tests.sample import format_example

MODULE = '''
    from typing import NamedTuple

    from snippets.helpers import check_sign


    class Result(NamedTuple):
        value: int


    def _wrap(value):
        return Result(value)


    def double(x):
        """Return 2x, if `x` <b> is positive.

        More detail.

        Complexity: O(1) time,
        O(1) space.
        """
        check_sign(x)
        return _wrap(2 * x)
    '''
HELPERS = 'def check_sign(x):\n    """Require x > 0."""\n    assert x > 0\n'
CODE = "from snippets.ch.first import double\n\nprint(double(1).value)"


def test_public_functions_are_listed_with_links_to_examples(sample):
    sample.write_file("snippets/ch/first.py", MODULE)
    sample.write_file("snippets/helpers.py", HELPERS)
    page = "---\ntested_against: [addition]\n---\n# First\n\n## Part\n\n"
    sample.write_file("docs/ch/first.md", page + format_example(CODE, "2"))
    tree = sample.render_tree("<!-- gather: snippets -->", "review/all.md")

    assert tree.xpath("//h2/text()") == ["Chapter", "Shared helpers"]
    assert tree.xpath("//dt//code/text()") == ["double", "check_sign"]
    assert tree.xpath("//dt/a/@href") == [
        "../../ch/first/#def-double",
        "../../ch/first/#part",
    ]
    assert tree.xpath("string(//dd)") == (
        "Return 2x, if x <b> is positive. O(1) time, O(1) space."
    )
    assert "Tested against: addition" in tree.text_content()
