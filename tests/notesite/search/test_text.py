from notesite.search.text import extract_sections, split_windows

PAGE = """\
---
aliases: [chai, "steeping {#timing}"]
questions: ["Too bitter? {#inner}", "Which {set}? {#why}"]
---
# Tea

A <dfn>leaf</dfn> in water.

## Timing

Wait $\\frac{1}{2}$ hour.
{#inner}

## Check yourself

??? question "Why wait? {#why}"

    For the flavour.

Read on.
"""


def test_entries_and_paragraphs_are_assigned_to_sections(sample):
    page = sample.render_page(PAGE)
    top, timing, quiz, question = extract_sections(
        page.html, page.blocks, page.meta
    )
    assert (top.anchor, top.aliases, top.terms) == ("", ["chai"], ["leaf"])
    assert (timing.aliases, timing.questions) == (
        ["steeping"],
        ["Too bitter?"],
    )
    assert timing.paragraphs == ["Wait 1/2 hour."]
    assert (question.title, question.anchor) == ("Why wait?", "why")
    assert question.questions == ["Which {set}?"]
    assert question.paragraphs == ["For the flavour."]
    assert quiz.paragraphs == ["Read on."]
    assert [top.is_quiz, timing.is_quiz] == [False, False]
    assert quiz.is_quiz and question.is_quiz


def test_split_windows_preserves_word_order():
    words = [*map(str, range(200))]
    parts = split_windows(" ".join(words))
    assert " ".join(parts).split() == words
    assert [len(part.split()) for part in parts] == [66, 67, 67]
