def list_titles(items):
    return [
        {item.title: list_titles(item.children)}
        if item.children
        else item.title
        for item in items
    ]


def test_unlisted_pages_join_nested_nav_sections(sample):
    inner_section = {
        "Inner": ["ch/deep/one.md", {"Away": "https://example.com/"}]
    }
    sample.write_config(
        nav=["index.md", {"Chapter": ["ch/first.md", inner_section]}]
    )
    for name in ("ch/deep/one", "ch/deep/two", "graph-theory/bfs", "ch/last"):
        sample.write_file(f"docs/{name}.md", "Words.")
    pages, errors = sample.render_pages()
    assert not errors
    assert list_titles(sample.nav) == [
        "Home",
        {"Chapter": ["First", {"Inner": ["One", "Away", "Two"]}, "Last"]},
        {"Graph theory": ["Bfs"]},
    ]
    assert pages["ch/deep/two.md"].chapter == "Chapter"
    assert pages["graph-theory/bfs.md"].chapter == "Graph theory"


def test_book_assets_are_published_and_material_assets_are_not(
    sample,
):
    book_assets = {
        "assets/javascripts/a.js",
        "assets/stylesheets/a.css",
        "styles/1-a.css",
    }
    for name in book_assets:
        sample.write_file(f"docs/{name}", "")
    sample.render_pages()
    directories = tuple(name.rpartition("/")[0] for name in book_assets)
    assert {
        name for name in sample.files.src_uris if name.startswith(directories)
    } == book_assets
