"""MkDocs' settings, hooks and extensions work with the plugin."""

import json
import subprocess
import sys
import textwrap

import lxml.html
import pytest

from notesite.build.extension import NotesiteExtension
from notesite.core.errors import SiteError
from tests.sample import format_example

HOOK = """
    def on_page_markdown(markdown, **_):
        return "Added by WHO.\\n\\n" + markdown.replace("@", "1")


    def on_page_content(html, **_):
        return html + "<p>Appended.</p>"
"""


def test_links_resolve_without_directory_urls(sample):
    sample.write_config(use_directory_urls=False)
    sample.write_file("snippets/ch/first.py", "ONE = 1\n")
    sample.write_file("docs/ch/dot.svg", "<svg/>")
    sample.write_file(
        "docs/ch/page.md",
        "---\nmoved_from: [old.md]\n---\n# Page\n\n"
        "A <dfn>term</dfn> is [here](first.md#part).\n\n"
        '<p><img alt="" src="dot.svg"> <a href="../index.md">Home</a></p>\n\n'
        '??? question "Why? {#why}"\n\n    [So](first.md).\n\n'
        + format_example("from snippets.ch.first import ONE\n\nprint(ONE)"),
    )
    sample.write_file("snippets/ch/page.py", "")
    sample.write_file(
        "docs/review/all.md",
        "<!-- gather: terms -->\n<!-- gather: questions -->",
    )
    process = sample.build_site()
    assert process.returncode == 0, process.stderr
    link_targets = set()
    for name in ("ch/page.html", "review/all.html", "old.html"):
        page = sample.site_directory / name
        for link in lxml.html.parse(page).xpath("//a/@href | //img/@src"):
            if path := link.partition("#")[0]:
                link_targets.add((page.parent / path).resolve())
    assert all(path.exists() for path in link_targets), link_targets
    expected = "ch/first.html", "ch/dot.svg", "review/all/worked-notes.apkg"
    assert link_targets >= {sample.site_directory / name for name in expected}
    [index] = sample.site_directory.glob("assets/search/pages*.json")
    urls = [page["url"] for page in json.loads(index.read_text())["pages"]]
    assert "ch/page.html" in urls


def test_hook_edits_are_rendered_and_validated(sample):
    sample.write_config(hooks=["hook.py"])
    sample.write_file("hook.py", HOOK)
    html = sample.render_page(f"# Page\n\n{format_example('print(@)')}").html
    assert "Added by WHO." in html
    assert html.endswith("<p>Appended.</p>")
    sample.write_config(hooks=["other.py"])
    sample.write_file("other.py", HOOK.replace("WHO", "another"))
    assert "Added by another." in sample.render_page().html
    with pytest.raises(SiteError, match="page.md:6: this example prints '2'"):
        sample.render_page(
            f"---\ntitle: A\n---\n# Page\n\n{format_example('print(@+@)')}"
        )


def test_third_party_extension_includes_are_dependencies(sample):
    options = {"base_path": str(sample.root)}
    sample.write_config(
        markdown_extensions=["abbr", {"pymdownx.snippets": options}]
    )
    for meaning in ("Dynamic", "Double"):
        sample.write_file("shared.md", f"*[DP]: {meaning}\n")
        tree = sample.render_tree('Use DP.\n\n--8<-- "shared.md"\n')
        assert tree.xpath("//abbr/@title") == [meaning]


def test_extension_is_registered_once_per_build(sample):
    for _ in range(2):  # MkDocs reuses the plugin, as it does when serving
        pages, _ = sample.render_pages()
        extensions = sample.mkdocs_config.markdown_extensions
        assert len(pages) > 1
        assert [*map(type, extensions)].count(NotesiteExtension) == 1


def test_import_installs_no_audit_hook_and_starts_no_process():
    program = """
        import importlib, pkgutil, sys

        import matplotlib.font_manager  # runs fc-list if it has no cache

        EVENTS = (
            "sys.addaudithook", "subprocess.Popen", "os.fork",
            "os.posix_spawn", "os.system",
        )
        sys.addaudithook(lambda event, _: event in EVENTS and print(event))
        import notesite

        for module in pkgutil.walk_packages(notesite.__path__, "notesite."):
            importlib.import_module(module.name)
        print("imported")

        from notesite.core.dependencies import install_read_hook

        install_read_hook(id)  # proves that the events are observed
    """
    command = [sys.executable, "-c", textwrap.dedent(program)]
    stdout = subprocess.check_output(command, text=True)
    assert stdout.split() == ["imported", "sys.addaudithook"]
