"""The settings of `mkdocs.yml`, and the defaults of every book."""

import logging
from collections.abc import Iterable
from typing import Any

from mkdocs.config import Config
from mkdocs.config import config_options as option
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.theme import Theme
from pathspec import GitIgnoreSpec

from notesite.core.files import PACKAGE_DIRECTORY

log = logging.getLogger("mkdocs.notesite")
DEFAULT_EXTENSIONS: dict[str, dict[str, Any]] = {
    "admonition": {},
    "attr_list": {},
    "def_list": {},
    "footnotes": {},
    "md_in_html": {},
    "sane_lists": {},
    "smarty": {"smart_dashes": False},  # --flag is not a dash
    "tables": {},
    "toc": {
        "permalink": "#",
        "permalink_title": "Link to this section",
        "toc_depth": 2,
    },
    "pymdownx.details": {},
    "pymdownx.magiclink": {},
    "pymdownx.mark": {"smart_mark": True},  # a==b is not a highlight
    "pymdownx.quotes": {"callouts": True},
    "pymdownx.superfences": {},
    "pymdownx.tabbed": {"alternate_style": True},
    "pymdownx.tasklist": {},
    "pymdownx.tilde": {"subscript": False},
}
# These come with the distribution, so any book may import them.
DEFAULT_LIBRARIES = {
    "IPython": "ipython",
    "matplotlib": "matplotlib",
    "numpy": "numpy",
    "pandas": "pandas",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
}
UNSUPPORTED_SETTINGS = {
    "theme": "direction features font icon palette",
    "extra": "alternate analytics consent generator homepage social status "
    "tags version",
    "plugins": "blog offline privacy projects search social tags typeset",
    "page": "hide icon status subtitle",
}


class TimeLimits(Config):
    example = option.Type((int, float), default=20)
    widget = option.Type((int, float), default=60)
    lab = option.Type((int, float), default=600)


class Settings(Config):
    libraries = option.DictOfItems(option.Type(str), default={})
    heavy = option.ListOfItems(option.Type(str), default=[])
    macros = option.DictOfItems(option.Type(str), default={})
    deck_id = option.Optional(option.Type(str))
    time_limits = option.SubConfig(TimeLimits)


def add_defaults(config: MkDocsConfig) -> None:
    """Add the default settings. Those of the book take precedence."""
    for name, options in DEFAULT_EXTENSIONS.items():
        if name not in config.markdown_extensions:
            config.markdown_extensions.append(name)
        config.mdx_configs[name] = options | config.mdx_configs.get(name, {})
    if config.draft_docs is None:
        config.draft_docs = GitIgnoreSpec.from_lines(["/drafts/"])
    # The build reports broken links itself, with their line numbers.
    links = config.validation.links
    links.load_dict(
        dict.fromkeys(links, "ignore") | {"absolute_links": "relative_to_docs"}
    )
    links.validate()


def warn_about_unsupported(
    group: str, names: Iterable[str], location: str
) -> None:
    unsupported = UNSUPPORTED_SETTINGS[group].split()
    for name in sorted(set(names).intersection(unsupported)):
        log.warning(
            f"{location}: `{group}.{name}` has no effect, as this theme "
            "leaves that part of Material out. Remove it."
        )


def install_theme(config: MkDocsConfig) -> None:
    """Insert the theme between `custom_dir` and Material."""
    if config.theme.name != "material":
        raise PluginError("Set `theme: {name: material}` in mkdocs.yml.")
    default_theme = Theme("material")
    configured = {
        "theme": {
            k
            for k, v in config.theme.items()
            if v and v != default_theme.get(k)
        },
        "extra": set(config.extra),
        "plugins": {name.removeprefix("material/") for name in config.plugins},
    }
    for group, names in configured.items():
        warn_about_unsupported(group, names, "mkdocs.yml")
    index = 1 if config.theme.custom_dir else 0
    config.theme.dirs.insert(index, str(PACKAGE_DIRECTORY / "theme"))
