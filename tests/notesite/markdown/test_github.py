"""GitHub Flavored Markdown renders as it does on GitHub."""

import re

import pytest
from markdown_it import MarkdownIt

from notesite.core.errors import SiteError

REFERENCE_RENDERER = MarkdownIt("commonmark").enable("table")
TABLE = "| a | b |\n|---|---|\n| 1 | 2 |"


def normalize_html(html):
    """Remove permalinks, wrappers, ids and whitespace."""
    html = re.sub(r'<a class="headerlink".*?</a>|</?div\b[^>]*>', "", html)
    return "".join(re.sub(r' id="[^"]*"| ?/(?=>)', "", html).split())


def list_formulas(tree):
    return tree.xpath("//annotation/text()")


@pytest.mark.parametrize(
    "text",
    [
        "Kinds:\n- one\n- two",
        "Steps\n1. push\n   - append\n   - sift\n2. pop",
        "- a\n  - b\n    - c\n  - d\n- e",
        "- a\n\t- b\n\t\t- c\n- d",
        "- a\n    - b\n- c",
        "3) three\n4) four",
        "- a\n\n  more\n\n- b",
        "- a\nlazy\n- b\n\n1. c",
        "- a\n\n  > quoted\n\n- b",
        f"Costs:\n{TABLE}",
        f"- In a list\n\n  {TABLE.replace(chr(10), chr(10) + '  ')}",
        "> Said:\n> - one\n>   - two",
        "#ml #tags\n\n## C#\ntext",
        "One\\\ntwo",
        "<details>\n<summary>More</summary>\n\n- *a*\n\n</details>",
        "Press <kbd>a</kbd>, H<sub>2</sub>O<br>and on.",
    ],
)
def test_blocks_match_commonmark_renderer(sample, text):
    text = f"# Page\n\n{text}\n"
    assert normalize_html(sample.render_page(text).html) == normalize_html(
        REFERENCE_RENDERER.render(text)
    )


@pytest.mark.parametrize(
    "text",
    [
        "The book costs $5 and $10. Range: $5-$10.",
        "A List<int>, a Box<B>, a Map<a> and a vector<object> hold it.",
        "Tokens like <s>, <unk> and </s> pad it.",
        "<unk>",
        "<s> the cat </s>",
        "So a == b, about ~5 or ~6.",
        "If a==b and c==d, pass --flag or i--.",
    ],
)
def test_markup_like_text_is_literal(sample, text):
    assert sample.render_tree(text).findtext("p") == text


@pytest.mark.parametrize(
    "text",
    [
        "Rule:\n$$\nw\n- 1\n$$\nwhere",
        "Rule:\n$$w\n- 1$$\nwhere",
        "Rule:\n```math\nw\n- 1\n```\nwhere",
        "- Rule:\n  \\[w\n  - 1\\]\n  where",
        "!!! note\n    Rule:\n    $$w\n    - 1$$\n    where",
    ],
)
def test_display_maths_needs_no_blank_line(sample, text):
    tree = sample.render_tree(text)
    assert list_formulas(tree) == ["w\n- 1"]
    [equation] = tree.find_class("equation")
    sibling_texts = equation.getprevious().text, equation.getnext().text
    assert sibling_texts == ("Rule:", "where")


def test_pipe_in_maths_or_code_does_not_end_table_cell(sample):
    tree = sample.render_tree(
        "Sizes\n| $|A|$ | b |\n|---|---|\n| $|H|$ | $\\|x\\|$ |\n"
        "| `a|b` | `c\\|d` |\n| $5 | $6 |"
    )
    assert list_formulas(tree) == ["|A|", "|H|", r"\|x\|"]
    assert tree.xpath("//td/code/text()") == ["a|b", "c|d"]
    assert tree.xpath("//td/text()") == ["$5", "$6"]


def test_footnotes_tasks_strikethrough_callouts_and_autolinks(sample):
    tree = sample.render_tree(
        "A tree.[^1] ~~Sorted.~~ See https://example.com/heaps now.\n"
        "[^1]: A *complete*\none.\n\n- [ ] read\n- [x] solve\n\n"
        "> [!NOTE]\n> Mind $x$.\n\nTerm\n: Its meaning\n"
    )
    assert tree.xpath("//li[@id='fn:1']//em/text()") == ["complete"]
    assert tree.xpath("//del/text()") == ["Sorted."]
    assert "https://example.com/heaps" in tree.xpath("//a/@href")
    assert [box.checked for box in tree.iter("input")] == [False, True]
    assert tree.xpath("//*[@class='admonition note']//annotation")
    assert tree.xpath("//dd/text()") == ["Its meaning"]


@pytest.mark.parametrize(
    "label",
    ['yaml title="x.yml"', "pseudocode", "mermaid", "bash", "js {1,3}", ""],
)
def test_non_python_fence_is_rendered_verbatim(sample, label):
    code = "for each x: <b>$a$ | %%\n\n    - done\n"
    tree = sample.render_tree(f"Here:\n```{label}\n{code}```\nAfter".encode())
    assert tree.find(".//pre").text_content() == code
    assert ("x.yml" in tree.text_content()) == ("title" in label)


def test_macros_are_read_from_config(sample):
    page = r"\(O\qty(n)\) in $\RR$"
    with pytest.raises(SiteError, match=r"\\qty.*define a macro"):
        sample.render_page(page)
    sample.write_config({"macros": {"qty": "", r"\RR": r"\mathbb{R}"}})
    tree = sample.render_tree(page)
    assert tree.xpath("//mi/text()") == ["O", "n", "R"]
    assert tree.xpath("//mi/@mathvariant") == ["double-struck"]


def test_arithmatex_extension_does_not_change_output(sample):
    page = "# A\n\n## Cost $n^2$\n\n$5-$10 or $x$.\n\n$$y$$\n"
    expected = sample.render_page(page)
    assert "cost-n2" in expected.index.anchors
    sample.write_config(markdown_extensions=["pymdownx.arithmatex"])
    assert sample.render_page().html == expected.html


def test_backtick_maths_is_distinguished_from_code_with_dollars(sample):
    tree = sample.render_tree(r"So $`a<b_1 * \{c\}`$, but `x$` and `$y`.")
    assert list_formulas(tree) == [r"a<b_1 * \{c\}"]
    assert tree.xpath("//code/text()") == ["x$", "$y"]
