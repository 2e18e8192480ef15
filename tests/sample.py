"""A minimal book in a temporary directory, for testing notesite."""

import textwrap
from unittest import mock

import lxml.html
import pytest
import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config

from notesite.assets.files import SharedAssets
from notesite.core.errors import SiteError
from notesite.examples.fences import OUTPUT_MARKER
from tests.harness import run_worked_notes


def format_example(code, output="1"):
    return f"```python\n{code}\n```\n{OUTPUT_MARKER}\n```text\n{output}\n```\n"


class StopBuild(Exception):
    """Ends a build after rendering. Its argument is the FinishedSite."""


class Sample:
    """`render_pages` runs tasks in `pool`, which the caller must close."""

    def __init__(self, root, pool):
        self.root, self.pool = root, pool
        self.site_directory = root / "site"
        self.config_path = root / "mkdocs.yml"
        # MkDocs' objects from the last call of `render_pages`.
        self.mkdocs_config = self.nav = self.files = None
        self.write_config()
        self.write_file("docs/index.md", "# Home\n")
        self.write_file("docs/ch/first.md", "# First\n\n## Part\n")
        self.write_file("snippets/__init__.py", "")

    def write_config(self, plugin_settings=(), **settings):
        libraries = {"libraries": {"notesite": "worked-notes"}}
        defaults = {
            "site_name": "Sample",
            "site_url": "https://notes.example/x/",
            "theme": {"name": "material", "favicon": "assets/icon.svg"},
            "plugins": [{"notesite": libraries | dict(plugin_settings)}],
            "nav": ["index.md", {"Chapter": ["ch/first.md"]}],
        }
        self.write_file(self.config_path, yaml.dump(defaults | settings))

    def write_file(self, name, content):
        """Write `content`: bytes unchanged, or a string dedented."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).encode()
        path.write_bytes(content)
        return path

    def render_pages(self, is_serving=False):
        """Render in this process, without shared assets or a search index.

        Returns each RenderedPage by source, and the error messages.
        """
        config = load_config(str(self.config_path))
        plugin = config.plugins["notesite"]
        plugin.pool = plugin.extension.pool = self.pool
        plugin.on_startup(command="serve", dirty=False)

        def stop_build(env, **_):
            raise StopBuild(plugin.builder.finish_site(plugin.nav.pages))

        config.plugins.events["env"] = [stop_build]
        config.site_dir = str(self.root / "unused")
        with (
            mock.patch(
                "notesite.plugin.build_shared_assets",
                return_value=SharedAssets({}, {}),
            ),
            mock.patch("notesite.plugin.BackgroundIndexer"),
            pytest.raises(StopBuild) as stop,
        ):
            build(config, serve_url=config.site_url if is_serving else None)
        self.mkdocs_config = config
        self.nav, self.files = plugin.nav, plugin.builder.files
        [site] = stop.value.args
        pages = {page.source: page for page in site.pages}
        return pages, list(map(str, site.errors))

    def render_page(self, text=None, source="ch/page.md"):
        """Return one RenderedPage; raise SiteError if any page has errors."""
        if text is not None:
            self.write_file(f"docs/{source}", text)
        pages, errors = self.render_pages()
        if errors:
            raise SiteError("\n".join(errors))
        return pages[source]

    def render_tree(self, text=None, source="ch/page.md"):
        html = self.render_page(text, source).html
        return lxml.html.fragment_fromstring(html, "div")

    def build_site(self, **options):
        """Run `worked-notes build`, and return the completed process."""
        return run_worked_notes(
            "build",
            *("--config", self.config_path),
            *("--site-dir", self.site_directory),
            **options,
        )
