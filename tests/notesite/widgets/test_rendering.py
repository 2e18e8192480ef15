import html
import json
import logging
import uuid

import lxml.html
import pytest

from notesite.core.errors import SiteError
from notesite.pdf.conversion import convert_for_print

WIDGETS = """
    from notesite.kit import Drill, Explorer, Problem, plot
    from snippets.ch.page import get_height, get_width


    def draw_title(text):
        figure, axes = plot()
        axes.set_title(text)
        return figure


    def draw_height():
        return draw_title(f"height {get_height()}")


    def draw_width():
        return draw_title(f"width {get_width()}")


    def draw_frame(n):
        return draw_title(f"frame {n}"), f"Now {n}."


    def make_problem(random):
        n = random.randrange(100)
        mistakes = [(n - 1, "Add <unk>."), (n + 1, "Same as the answer.")]
        return Problem(f"${n} + 1$?", n + 1, "Count on.", mistakes)


    def draw_pink():
        figure, axes = plot()
        axes.plot([0, 1], color="pink")
        return figure


    slider = Explorer(draw_frame, "n", [1, 2, 3], start=2)
    sums = Drill(make_problem)
    constant_drill = Drill(lambda random: Problem("Same?", 1, ""))
"""


@pytest.fixture
def write_snippet(sample):
    sample.write_file("docs/ch/page.py", WIDGETS)
    nonce = uuid.uuid4().hex  # so that no earlier run has cached it

    def write_module(height="1"):
        sample.write_file(
            "snippets/ch/page.py",
            f"def get_height():\n    return {height}  # {nonce}\n\n\n"
            f"def get_width():\n    return 5  # {nonce}\n",
        )

    write_module()
    return write_module


def test_changed_snippet_reruns_only_dependent_widgets(
    sample, write_snippet, caplog
):
    page = (
        "![Tall](page.py#draw_height)\n\n"
        "![Wide](page.py#draw_width)\nA *caption*."
    )
    assert "height 1" in sample.render_page(page).html
    write_snippet(height="2")
    with caplog.at_level(logging.DEBUG, "mkdocs.notesite"):
        html = sample.render_page().html
    run_messages = [
        text for text in caplog.messages if text.startswith("Running")
    ]
    assert run_messages == ["Running draw_height from page.py"]
    for part in ["height 2", "width 5", "<em>caption", 'aria-label="Wide"']:
        assert part in html


def test_explorer_inlines_one_frame_and_publishes_all_as_data(
    sample, write_snippet
):
    page = sample.render_page("![Frames](page.py#slider)")
    assert "frame 2" in page.html
    assert "frame 3" not in page.html
    [frames] = map(json.loads, page.assets.values())
    assert [item["note"] for item in frames] == ["Now 1.", "Now 2.", "Now 3."]


def test_drill_omits_mistake_equal_to_answer(sample, write_snippet):
    page = sample.render_page("![Add](page.py#sums)")
    [problems] = map(json.loads, page.assets.values())
    assert len({item["value"] for item in problems}) >= 20
    for item in problems:
        assert item["mistakes"] == [
            [item["value"] - 2, "<p>Add &lt;unk&gt;.</p>"]
        ]


@pytest.mark.parametrize(
    "markdown, message",
    [
        ("![](page.py#draw_width)", "page.md:1: `draw_width` has no alt text"),
        ("![A](page.py#draw_pink)", "would not follow the dark theme"),
        ("![A](page.py#constant_drill)", "only 1 of 24 prompts differ"),
        (
            "![A](page.py#draw_height)",
            "page.py:13: `draw_height` failed with ZeroDivision",
        ),
    ],
)
def test_invalid_widget_reports_cause(
    sample, write_snippet, markdown, message
):
    write_snippet(height="1 / 0")
    with pytest.raises(SiteError, match=message):
        sample.render_page(markdown)


def test_label_choices_and_notes_are_escaped(sample):
    text = '"><i>a</i> &lt; b'
    module = f"""
        from notesite.kit import Drill, Explorer, Problem, plot

        TEXT = {text!r}


        def make_problem(random):
            prompt = str(random.random())
            return Problem(prompt, TEXT, "", choices=[TEXT, "other"])


        def draw_frame(value):
            return plot()[0], TEXT


        drill = Drill(make_problem)
        slider = Explorer(draw_frame, TEXT, [TEXT], start=TEXT)
    """
    sample.write_file("docs/ch/page.py", module)
    label = html.escape(text)
    page = sample.render_page(
        f"![{label}](page.py#drill)\n\n![{label}](page.py#slider)"
    )
    tree = lxml.html.fragment_fromstring(page.html, "div")
    assert tree.xpath("string(//*[@id='drill']/p)") == f"By hand {text}"
    assert tree.xpath("//*[@role='img']/@aria-label") == [text]
    assert tree.xpath("//input[@type='radio']/@value") == [text, "other"]
    assert tree.xpath("normalize-space(//fieldset/label)") == text
    assert tree.xpath("//input[@type='range']/@aria-label") == [text]
    assert tree.xpath("//*[@data-value]/text()") == [text]
    assert tree.xpath("//@data-longest") == [text]
    assert tree.xpath("//span[@role='status']/text()") == [text]
    assert not tree.xpath("//i")

    print_tree = convert_for_print(page)
    assert print_tree.xpath("//li/text()") == [text, "other"]
    assert not print_tree.xpath("//i")
