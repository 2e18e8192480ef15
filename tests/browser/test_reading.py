from playwright.sync_api import expect

from tests.browser.reader import (
    PAGE_URL,
    PHONE_VIEWPORT,
    copy_text,
    get_button,
    go_back,
    pause_clock,
    press_button,
)
from tests.built import extract_examples

THEME_BUTTON = "Switch between light and dark"
READ_COLOURS = """["body", "article a", "pre", ".k"].flatMap((selector) => {
  const style = getComputedStyle(document.querySelector(selector));
  return [style.color, style.backgroundColor];
})"""


def test_copy_returns_the_tested_program(site, open_page):
    for url in (PAGE_URL, "nlp/document-clustering/"):
        examples = open_page(url).locator("[data-example]").all()
        programs = [example.program for example in extract_examples(site, url)]
        assert programs
        assert [copy_text(example) for example in examples] == programs


def test_each_copy_restarts_the_check_mark_timer(open_page):
    page = pause_clock(open_page(PAGE_URL))
    example = page.locator("[data-example]").first
    for _ in range(2):
        copy_text(example)
        page.clock.run_for(1000)
        expect(get_button(example, "Copy")).to_have_attribute("data-done", "")
    page.clock.run_for(1000)
    expect(example.locator("[data-done]")).to_have_count(0)


def test_a_formula_copies_as_tex(open_page):
    tex = copy_text(open_page(PAGE_URL).locator(".equation").first, "Copy TeX")
    assert tex.startswith(r"D_{i,j} = \min \begin{cases}")


def test_punctuation_stays_on_its_formulas_line(open_page):
    page = open_page("neural/rlhf/")
    measure_gaps = """all => all.map((span) => {
      const mark = new Range();
      mark.selectNode(span.lastChild);
      const end = span.querySelector(".katex-html").lastChild;
      const { right } = end.getBoundingClientRect();
      return Math.abs(mark.getBoundingClientRect().left - right);
    })"""
    for width in range(340, 460, 8):
        page.set_viewport_size(PHONE_VIEWPORT | {"width": width})
        assert max(page.locator(".punctuated").evaluate_all(measure_gaps)) < 2


def test_everything_can_be_read_without_javascript(open_page):
    page = open_page(
        PAGE_URL, java_script_enabled=False, viewport=PHONE_VIEWPORT
    )
    for name in (".katex-html", "[data-source]", "figure svg", ".cells .read"):
        expect(page.locator(name).first).to_be_visible()
    expect(get_button(page, "Run")).to_have_count(0)
    page.locator(".fold summary").first.click()
    expect(page.locator(".fold code[data-source]").first).to_be_visible()
    get_button(page, "Contents").click()
    expect(page.locator("#contents [aria-current]")).to_be_visible()


def test_large_assets_load_lazily(open_page, server):
    open_page(PAGE_URL).wait_for_load_state("networkidle")
    paths = " ".join(path for path, _ in server.response_log)
    for name in ("pyodide", "search", "codemirror", ".json"):
        assert name not in paths
    assert paths.count("Main-Regular") == 1  # and not its rare characters
    assert sum(size for _, size in server.response_log) < 110_000


def test_theme_persists_and_toggles_back(open_page):
    page = open_page(PAGE_URL, color_scheme="light")
    light = page.evaluate(READ_COLOURS)
    press_button(page, THEME_BUTTON)
    dark = page.evaluate(READ_COLOURS)
    page.reload()
    assert page.evaluate(READ_COLOURS) == dark != light
    press_button(page, THEME_BUTTON)
    assert page.evaluate(READ_COLOURS) == light


def test_back_applies_the_theme_and_closes_the_drawer(open_page):
    page = open_page(PAGE_URL, color_scheme="light", viewport=PHONE_VIEWPORT)
    page.evaluate("window.cached = true")
    get_button(page, "Contents").click()
    page.locator("#contents").get_by_role("link", name="Knapsack").click()
    expect(page.locator("h1")).to_contain_text("napsack")
    page.wait_for_load_state()
    get_button(page, THEME_BUTTON).click()
    dark = page.evaluate(READ_COLOURS)
    go_back(page)
    page.wait_for_function("window.cached")
    expect(page.locator("#contents")).to_be_hidden()
    assert page.evaluate(READ_COLOURS) == dark


def test_a_narrow_screen_lists_sections_and_links_to_them(open_page):
    page = open_page(
        PAGE_URL, viewport=PHONE_VIEWPORT, has_touch=True, is_mobile=True
    )
    heading = page.locator("article h2").last
    for width in (1200, 360):
        page.set_viewport_size(PHONE_VIEWPORT | {"width": width})
        page.evaluate("scrollTo(0, 0)")
        get_button(page, "On this page").tap()
        page.locator(".outline a").last.tap()
        expect(heading).to_be_in_viewport(ratio=1)
        expect(page.locator(".outline")).to_be_hidden()
    first = page.locator("article h2").first
    expect(first.get_by_role("link")).to_have_css("opacity", "1")
    first.get_by_role("link").tap()
    assert page.url.endswith(f"#{first.get_attribute('id')}")


def test_the_glossary_has_an_a_to_z_and_leads_to_each_term(site, open_page):
    page = open_page("review/glossary/", viewport=PHONE_VIEWPORT)
    page.get_by_label("A to Z").get_by_role("link", name="T").click()
    expect(page.locator("h2#t")).to_be_in_viewport()
    entry = page.locator("h2#t + dl")
    term = entry.locator("dt").first.text_content()
    entry.locator("dd > a:last-child").first.click()
    expect(page.locator("dfn:target")).to_have_text(term)
    expect(page.locator("dfn:target")).to_be_in_viewport()


def test_link_expands_a_collapsed_answer(open_page):
    page = open_page(f"{PAGE_URL}#bounds")
    expect(page.locator("#bounds > p").first).to_be_in_viewport()
    other = page.locator("details.question:not([open])").last.element_handle()
    page.goto(f"{page.url.partition('#')[0]}#{other.get_attribute('id')}")
    page.wait_for_function("(details) => details.open", arg=other)


def test_answers_expand_only_while_printing(open_page):
    page = open_page(PAGE_URL)
    page.evaluate("""addEventListener("beforeprint", () => {
      window.folded = document.querySelector(".question:not([open])");
    })""")
    page.pdf()
    assert page.evaluate("folded") is None
    expect(page.locator("details.question[open]")).to_have_count(0)


def test_maths_has_its_fonts_even_for_a_rare_symbol(sample, open_sample_page):
    sample.write_file("docs/ch/page.md", r"$x + 1$, $\xi \clubsuit$")
    page = open_sample_page("ch/page/")
    loaded = page.evaluate("""async () => [...(await document.fonts.ready)]
      .filter((face) => face.status === "loaded")
      .map((face) => face.family)""")
    assert sorted(loaded) == ["Maths_Main"] * 2 + ["Maths_Math"] * 2


def test_not_found_page_links_into_the_site(open_page, server):
    page = open_page("dp/no/such/page/")
    page.locator("article").get_by_role("link", name="Probability").click()
    expect(page).to_have_url(f"{server.url}probability/bayes-theorem/")


def test_formula_sheet_prints_compactly_without_overflow(open_page):
    page = open_page(
        "review/formula-sheet/", viewport={"width": 703, "height": 900}
    )
    page.emulate_media(media="print")
    count_overflowing = (
        "all => all.filter(e => e.scrollWidth > e.clientWidth + 2).length"
    )
    assert (
        page.locator(".equation .scroll").evaluate_all(count_overflowing) == 0
    )
    pages = page.pdf(format="A4").count(b"/Type /Page\n")
    assert 1 <= pages <= page.locator(".sheet section").count() / 10
