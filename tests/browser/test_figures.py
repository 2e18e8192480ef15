"""Step-throughs and sliders."""

import re

from playwright.sync_api import expect

from tests.browser.reader import (
    PAGE_URL,
    PHONE_VIEWPORT,
    define_import_module,
    pause_clock,
    press_button,
)
from tests.built import find_widgets


def test_the_player_works_by_keyboard_without_python(open_page, server):
    steps = pause_clock(open_page(PAGE_URL)).locator("[data-steps]")
    position, note = steps.locator("[data-position]"), steps.locator(".note")
    steps.get_by_role("slider").press("End")
    expect(note).to_contain_text("Writes table[5][5] = 3")
    expect(steps.locator("td.read")).to_have_count(3)
    expect(steps.locator("td.write")).to_have_text("3")
    expect(steps.locator("mark")).to_contain_text("table[i][j] =")
    press_button(steps, "Back")
    expect(note).to_contain_text("Writes table[5][4]")
    press_button(steps, "Forward")
    expect(note).to_contain_text("Writes table[5][5]")
    press_button(steps, "Play")
    expect(position).to_have_text(re.compile("^1 /"))
    steps.page.clock.run_for(1000)
    press_button(steps, "Pause")
    steps.page.clock.run_for(5000)
    expect(position).to_have_text(re.compile("^2 /"))
    assert not [path for path, _ in server.response_log if "pyodide" in path]


def test_steps_fit_a_phone_without_layout_shift(site, open_page):
    page = open_page("", viewport=PHONE_VIEWPORT)
    root = page.url
    measure_steps = """async (steps) => {
      const slider = steps.querySelector("[type=range]");
      const code = steps.querySelector("pre");
      const position = steps.querySelector("[data-position]");
      const sizes = [];
      for (let index = 0; index <= slider.max; index++) {
        slider.value = index;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        while (parseInt(position.textContent) !== index + 1) {
          await new Promise((resolve) => setTimeout(resolve));
        }
        sizes.push([code.scrollWidth - code.clientWidth, code.offsetHeight]);
      }
      return sizes;
    }"""
    for url, node, _ in find_widgets(site, "data-steps"):
        page.goto(root + url)
        sizes = page.locator(f"#{node.get('id')}").evaluate(measure_steps)
        overflows, heights = zip(*sizes)
        assert max(overflows) == 0, node.get("id")
        assert len(set(heights)) == 1, node.get("id")


def test_a_reader_traces_their_own_input(open_page):
    steps = open_page(PAGE_URL).locator("[data-steps]")
    steps.get_by_text("Trace your own input").click()
    steps.locator("[name=a]").fill("x" * 13)
    press_button(steps, "Trace")
    expect(steps.locator(".verdict")).to_contain_text("a is too long")
    steps.locator("[name=a]").fill("<i>")
    steps.locator("[name=b]").fill("i")
    press_button(steps, "Trace")
    expect(steps.locator("th[scope=row]")).to_have_text([*"ε<i>"])
    steps.get_by_role("slider").press("End")
    expect(steps.locator(".note")).to_contain_text("Writes table[3][1] = 2")


def test_the_browser_traces_each_default_as_the_build_did(site, open_page):
    page = open_page("")
    retrace = define_import_module("""async ([steps, typed]) => {
      const { runJob } = await importModule("lib/python.js");
      return (await runJob({ steps, typed }, {})).frames;
    }""")
    widgets = list(find_widgets(site, "data-steps"))
    assert widgets
    for _, node, trace in widgets:
        typed = dict(node.xpath(".//form")[0].fields)
        job = [trace["recipe"], typed]
        assert page.evaluate(retrace, job) == trace["frames"]


def test_a_slider_fetches_its_frames_when_moved_and_retries(open_page, server):
    figure = open_page("ml/decision-trees/").locator("[data-explorer]").first
    initial_frame = figure.locator(".panels").inner_html()
    server.should_fail = lambda path: path.endswith(".json")
    slider = figure.get_by_role("slider")
    initial_value = slider.input_value()
    slider.press("Home")
    expect(figure.get_by_role("status")).to_contain_text("download failed")
    expect(slider).to_have_value(initial_value)
    server.should_fail = lambda path: False
    slider.press("ArrowLeft")
    expect(figure.get_by_role("status")).not_to_contain_text("download")
    assert figure.locator(".panels").inner_html() != initial_frame


def test_wide_table_scrolls_to_the_active_cell(open_page):
    page = open_page("dp/knapsack/", viewport={"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    steps = page.locator("[data-steps]:has([name=capacity])").first
    steps.get_by_text("Trace your own input").click()
    steps.locator("[name=capacity]").fill("30")
    press_button(steps, "Trace")
    expect(steps.locator("th[scope=col]", has_text="30")).to_be_attached()
    steps.get_by_role("slider").press("End")
    cells = steps.locator("[data-cells]")
    assert cells.evaluate("view => view.scrollWidth > view.clientWidth")
    for _ in range(3):
        cell = cells.locator(".write")
        box = (
            cell if cell.count() else cells.locator(".read")
        ).last.bounding_box()
        assert 0 < box["x"] < 320 - box["width"]
        before = steps.locator("[data-position]").text_content()
        press_button(steps, "Back")
        expect(steps.locator("[data-position]")).not_to_have_text(before)


def test_each_slider_and_its_figure_fit_a_phone_screen(site, open_page):
    page = open_page("", viewport={"width": 360, "height": 640})
    root = page.url
    for url, node, _ in find_widgets(site, "data-explorer"):
        if len(node.xpath(".//svg")) > 1:
            page.goto(root + url)
            figure = page.locator(f"#{node.get('id')}")
            top = figure.locator(".panels").bounding_box()["y"]
            note = figure.locator(".note").bounding_box()
            header_height = page.locator("header").bounding_box()["height"]
            assert note["y"] + note["height"] - top <= 640 - header_height, url


def test_several_sliders_select_one_frame(sample, open_sample_page):
    widgets = """
        from notesite.kit import Heatmap, MultiExplorer, Slider


        def draw_cell(tens, units):
            value = (10 * tens + units) / 100
            return Heatmap([[value, None]], ["row"], ["a", "b"]), "A note."


        sliders = [Slider("Tens", [1, 2], 2), Slider("Units", [3, 4, 5], 3)]
        cell = MultiExplorer(draw_cell, sliders)
    """
    sample.write_file("docs/ch/page.py", widgets)
    sample.write_file("docs/ch/page.md", "![A cell](page.py#cell)\n")
    page = open_sample_page("ch/page/")
    cells = page.locator("table tr:last-child td")
    expect(cells).to_have_text(["23", ""])
    page.get_by_role("slider", name="Units").press("End")
    expect(cells).to_have_text(["25", ""])
    page.get_by_role("slider", name="Tens").press("Home")
    expect(cells).to_have_text(["15", ""])
    expect(page.locator("[data-value]")).to_have_text(["1", "5"])
