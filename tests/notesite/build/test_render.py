import lxml.html
import pytest

from notesite.core.errors import SiteError
from notesite.search.text import extract_sections
from tests.built import extract_program
from tests.sample import format_example

CALL = format_example(
    "from snippets.ch.page import twice\n\nprint(twice(1))", "2"
)
PAGE = f"""---
aliases: [double, no]
---

# Doubling

<dfn>Doubling</dfn> gives $2x$, not $\\frac{{\\sqrt x}}{{x^2+1}}$.
See [the part](first.md#part).

$$y = 2x$$

## Code

{CALL}
{CALL}"""


@pytest.fixture(autouse=True)
def write_snippets(sample):
    sample.write_file(
        "snippets/ch/first.py", "def add(a, b):\n    return a + b\n"
    )
    sample.write_file(
        "snippets/ch/page.py",
        "from snippets.ch.first import add\n\n\n"
        "def twice(x):\n    return add(x, x)\n",
    )


@pytest.mark.parametrize(
    "content",
    [
        PAGE.replace("\n", "\r\n"),
        "\ufeff" + PAGE,
        PAGE.replace(".\n", ".  \n").replace("---\n", "--- \n"),
        PAGE.replace("$2x$", r"\(2x\)").replace("$$y = 2x$$", r"\[y = 2x\]"),
    ],
    ids=["CRLF", "byte-order mark", "trailing spaces", "brackets for maths"],
)
def test_encoding_and_whitespace_variants_render_identically(sample, content):
    expected, actual = (
        sample.render_page(PAGE),
        sample.render_page(content.encode()),
    )
    assert (actual.html, actual.meta) == (expected.html, expected.meta)
    assert expected.meta["aliases"] == ["double", "no"]
    assert expected.html.count('class="katex"') == 3


@pytest.mark.parametrize(
    "content, message",
    [
        ("# Café\n".encode("latin-1"), "page.md:1: this file is not UTF-8"),
        (b"---\ndescription: a: b\n---\n", "page.md:2: invalid front matter"),
        (b"---\n\naliases: one\n---\n", "page.md:3: `aliases` is not a list"),
    ],
)
def test_unreadable_page_reports_cause(sample, content, message):
    with pytest.raises(SiteError, match=message):
        sample.render_page(content)


def test_definition_is_shown_once_then_folded_with_link(sample):
    tree = lxml.html.fromstring(sample.render_page(PAGE).html)
    first, second = tree.xpath("//*[@data-example]")
    links = ".//*[@class='fold']/p/a/@href"
    assert first.xpath(links) == ["../first/"]
    assert second.xpath(links) == ["../first/", "#def-twice"]
    assert first.xpath(".//@id") == ["def-twice"]
    programs = {extract_program(node) for node in (first, second)}
    assert programs == {
        "def add(a, b):\n    return a + b\n\n\n"
        "def twice(x):\n    return add(x, x)\n\n\nprint(twice(1))\n"
    }


def test_long_fold_lists_last_names_if_only_private_name_is_used(sample):
    chain = "".join(f"F{n} = F{n - 1}\n" for n in range(1, 6))
    sample.write_file("snippets/ch/first.py", f"F0 = 1\n{chain}_LAST = F5\n")
    sample.write_file(
        "snippets/ch/page.py",
        "from snippets.ch.first import _LAST\n\nONE = _LAST\n",
    )
    page = format_example("from snippets.ch.page import ONE\n\nprint(ONE)")
    tree = lxml.html.fromstring(sample.render_page(f"# Page\n\n{page}").html)
    [label] = tree.xpath("//*[@class='fold']/p")
    assert label.text_content() == "Uses F2, F3, F4, F5"


def test_project_dependency_shows_no_pip_command(sample):
    def get_requirements_text(module):
        tree = sample.render_tree(
            "# A\n" + format_example(f"import {module}\nprint(1)")
        )
        return tree.find_class("needs")[0].text_content()

    assert get_requirements_text("numpy") == "Needs pip install numpy"
    assert (
        get_requirements_text("notesite")
        == "Needs this site's own environment"
    )


def test_changed_helper_invalidates_cached_page(sample):
    assert "b + a" not in sample.render_page(PAGE).html
    sample.write_file(
        "snippets/ch/first.py", "def add(a, b):\n    return b + a\n"
    )
    assert "b + a" in sample.render_page().html


def test_search_sections_have_code_and_output_but_no_tex(sample):
    page = sample.render_page(PAGE)
    opening, code = extract_sections(page.html, page.blocks, {})
    assert opening.paragraphs == [
        "Doubling gives 2x, not √x/(x²+1). See the part."
    ]
    assert (code.anchor, code.title, code.paragraphs) == ("code", "Code", [])
    program = "def twice(x): return add(x, x) print(twice(1))"
    assert code.code[:2] == [program, "2"]
    assert (code.definitions, opening.terms) == (["twice"], ["Doubling"])


def test_import_used_only_by_folded_code_is_folded(sample):
    helper = "import math\nimport os\n\n\ndef add(a, b):\n    return math.e\n"
    sample.write_file("snippets/ch/first.py", helper)
    call = "print(len([add, sys]) - 1)"
    code = f"import sys\nfrom snippets.ch.first import add\n{call}"
    tree = lxml.html.fromstring(
        sample.render_page(f"# A\n{format_example(code)}").html
    )
    assert extract_program(tree) == (
        "import math\nimport sys\n\n\n"
        f"def add(a, b):\n    return math.e\n\n\n{call}\n"
    )
    folded = "".join(tree.xpath("//*[@class='for-folded']//text()"))
    assert folded == "import math\n"
