import pytest
from playwright.sync_api import expect

from tests.browser.reader import PAGE_URL, get_button, press_button
from tests.built import find_widgets

RECORD_GRADED_EVENTS = """() => {
  window.gradedEvents = [];
  addEventListener("graded", (event) => gradedEvents.push(event.detail));
}"""
CHOICE_DRILL = """
    from notesite.kit import Drill, Problem


    def parity(random):
        n = random.randrange(1000)
        answer, other = ["<even>", "odd"][:: -1 if n % 2 else 1]
        return Problem(
            f"What is {n}?",
            answer,
            "Halve it.",
            [(other, "Look at the last digit.")],
            choices=["<even>", "odd"],
        )


    choose = Drill(parity)
"""


def submit_answer(drill, answer):
    if drill.get_by_role("radio").count():
        drill.get_by_role("radio", name=answer, exact=True).check()
        press_button(drill, "Check")
    else:
        drill.get_by_label("Your answer").fill(str(answer))
        drill.get_by_label("Your answer").press("Enter")
    return drill.get_by_role("status")


@pytest.mark.parametrize(
    "stride", [12, pytest.param(1, marks=pytest.mark.release)]
)
def test_drills_check_explain_and_resample(site, open_page, server, stride):
    page = open_page("")
    for url, node, problems in [*find_widgets(site, "data-drill")][::stride]:
        if page.url != server.url + url:
            page.goto(server.url + url)
        drill, first = page.locator(f"#{node.get('id')}"), problems[0]
        for mistake, explanation in first["mistakes"][:1]:
            assert explanation.startswith("<p>")
            expect(
                submit_answer(drill, mistake).locator("p").first
            ).to_be_visible()
        value = first["value"]
        answer = f"{value:.3g}" if first["kind"] == "real" else value
        expect(submit_answer(drill, answer)).to_have_text("Correct.")
        expect(drill.locator("[data-working]")).to_be_visible()
        prompt = drill.locator("[data-prompt]").inner_html()
        press_button(drill, "New numbers")
        expect(drill.locator("[data-working]")).to_be_hidden()
        assert drill.locator("[data-prompt]").inner_html() != prompt


def test_grading_dispatches_an_event_and_editing_clears_the_verdict(
    site, open_page
):
    url, node, problems = next(
        widget
        for widget in find_widgets(site, "data-drill")
        if widget[2][0]["kind"] == "count"
    )
    page, value = open_page(url), problems[0]["value"]
    page.evaluate(RECORD_GRADED_EVENTS)
    drill = page.locator(f"#{node.get('id')}")
    expect(submit_answer(drill, "?")).to_contain_text("could not be read")
    expect(submit_answer(drill, value + 1)).to_contain_text("Not quite")
    expect(submit_answer(drill, value)).to_have_text("Correct.")
    page.keyboard.type("0")
    expect(drill.locator(".verdict")).to_be_empty()
    assert page.evaluate("gradedEvents") == [
        {
            "correct": False,
            "sawSolution": False,
            "problemId": problems[0]["id"],
        },
        {
            "correct": True,
            "sawSolution": False,
            "problemId": problems[0]["id"],
        },
    ]


def test_choices_render_as_radio_buttons(sample, open_sample_page):
    sample.write_file("docs/ch/page.py", CHOICE_DRILL)
    sample.write_file("docs/ch/page.md", "# Page\n\n![Parity](page.py#choose)")
    drill = open_sample_page("ch/page/", has_touch=True).locator(
        "[data-drill]"
    )
    for _ in range(2):
        prompt = drill.locator("[data-prompt]")
        prompt_text = prompt.inner_text()
        is_odd = int(prompt_text.strip("What is?\n")) % 2
        correct, incorrect = ["<even>", "odd"][:: -1 if is_odd else 1]
        get_button(drill, "Check").tap()
        expect(drill.get_by_role("status")).to_have_text("Choose an answer.")
        expect(submit_answer(drill, incorrect)).to_contain_text(
            "the last digit"
        )
        expect(submit_answer(drill, correct)).to_have_text("Correct.")
        get_button(drill, "New numbers").tap()
        expect(prompt).not_to_have_text(prompt_text)


def test_stale_page_rejects_a_later_builds_problems(sample, open_sample_page):
    sample.write_file("docs/ch/page.py", CHOICE_DRILL)
    sample.write_file("docs/ch/page.md", "# Page\n\n![Parity](page.py#choose)")
    drill = open_sample_page("ch/page/").locator("[data-drill]")
    sample.write_file("docs/ch/page.py", CHOICE_DRILL.replace("1000", "99"))
    assert sample.build_site().returncode == 0
    expect(submit_answer(drill, "odd")).to_contain_text("the site has changed")


@pytest.mark.parametrize(
    "choices", ['["odd", "two"]', '["<even>", "odd"] * 2']
)
def test_invalid_choices_fail_the_build(sample, choices):
    code = CHOICE_DRILL.replace(
        'choices=["<even>", "odd"]', f"choices={choices}"
    )
    sample.write_file("docs/ch/page.py", code)
    sample.write_file("docs/ch/page.md", "# Page\n\n![Parity](page.py#choose)")
    assert "two or more different strings" in sample.build_site().stderr


def test_failed_download_reports_the_http_status(open_page, server):
    drill = open_page(PAGE_URL).locator("[data-drill]").first
    server.should_fail = lambda path: path.endswith(".json")
    press_button(drill, "Check")
    expect(drill.get_by_role("status")).to_contain_text("answered 503")
