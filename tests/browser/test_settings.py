"""The theme follows the usual settings of mkdocs.yml."""

from playwright.sync_api import expect

from tests.browser.reader import get_button, press_button, run_example
from tests.harness import ROOT
from tests.sample import format_example

SETTINGS = {
    "site_name": "Mine & yours",
    "copyright": "&copy; A. Writer",
    "repo_url": "https://code.example/notes",
    "edit_uri": "edit/main/docs/",
    "use_directory_urls": False,
    "theme": {"name": "material", "logo": "logo.svg", "custom_dir": "mine"},
    "extra_css": ["extra.css"],
    "extra_javascript": ["extra.js"],
    "nav": [
        "index.md",
        {"Chapter": [{"Deeper": ["ch/first.md"]}, "ch/page.md"]},
        {"Elsewhere": "https://other.example/a?b&c"},
    ],
}
OVERRIDE = """\
{% extends "base.html" %}
{% block announce %}Exam on Monday{% endblock %}
{% block content %}{{ super() }}<p>The end.</p>{% endblock %}
"""
DRILL = """
    from notesite.kit import Drill, Problem

    sums = Drill(lambda r: Problem(f"0 × {r.random()}?", 0, "Nothing."))
"""
TABS = '=== "One"\n\n    First tab\n\n=== "Two"\n\n    Second tab\n'


def test_theme_applies_custom_settings(sample, open_sample_page):
    sample.write_config(**SETTINGS)
    sample.write_file("mine/main.html", OVERRIDE)
    icon = ROOT / "notesite/theme/assets/icon.svg"
    sample.write_file("docs/logo.svg", icon.read_bytes())
    sample.write_file("docs/extra.css", "h1 { color: rgb(1, 2, 3) }")
    sample.write_file("docs/extra.js", "document.body.append('Script ran.')")
    sample.write_file("docs/ch/page.py", DRILL)
    sample.write_file(
        "docs/ch/page.md",
        f"# Page\n\n{format_example('print(1)')}\n"
        f"![Sums](page.py#sums)\n\n{TABS}",
    )
    page = open_sample_page("ch/page.html")

    def get_link(name):
        return page.get_by_role("link", name=name, exact=True)

    for text in ("Exam on Monday", "The end.", "© A. Writer", "Script ran."):
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    assert page.locator(".brand img").evaluate("logo => logo.naturalWidth")
    for name, url in {
        "Edit this page": "https://code.example/notes/edit/main/docs/ch/page.md",
        "Code": "https://code.example/notes",
        "Elsewhere": "https://other.example/a?b&c",
        "Mine & yours": "../index.html",
    }.items():
        expect(get_link(name)).to_have_attribute("href", url)

    expect(page.get_by_text("Second tab")).to_be_hidden()
    page.get_by_text("Two", exact=True).click()
    expect(page.get_by_text("Second tab")).to_be_visible()
    expect(page.get_by_text("First tab")).to_be_hidden()
    page.get_by_label("Your answer").fill("0")
    press_button(page, "Check")
    expect(page.get_by_text("Correct.")).to_be_visible()
    assert run_example(page.locator("[data-example]")) == "1\n"

    # The script runs on the next page too, although Python has started.
    page.get_by_text("Deeper").click()
    get_link("First").click()
    expect(page.locator("h1")).to_contain_text("First")
    expect(page.get_by_text("Script ran.")).to_be_visible()
    expect(get_button(page, "Search")).to_be_visible()
