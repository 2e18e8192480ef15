"""Lists a finished site's files, for "Save for offline"."""

import hashlib
import json
from pathlib import Path
from urllib.parse import quote

from notesite.core.cache_keys import hash_values

DOWNLOAD_SUFFIXES = (".apkg", ".gz", ".ipynb", ".pdf")  # no page needs these
EXCLUDED_FILES = ("CNAME", "build.txt", "offline.json", "sitemap.xml")


def _make_web_manifest(name: str) -> str:
    """Describe the site to a phone that is asked to install it."""
    icon = {"src": "assets/icon-512.png", "sizes": "512x512"}
    manifest = {"name": name, "start_url": "./", "display": "standalone"}
    return json.dumps(manifest | {"icons": [icon]})


def write_offline_files(site: Path, site_name: str) -> None:
    (site / "manifest.webmanifest").write_text(_make_web_manifest(site_name))
    files = [
        {
            "path": quote(path.relative_to(site).as_posix()),
            "size": path.stat().st_size,
            "hash": hashlib.sha256(path.read_bytes()).hexdigest()[:16],
        }
        for path in sorted(site.rglob("*"))
        if path.is_file()
        and path.suffix not in DOWNLOAD_SUFFIXES
        and not path.name.startswith(".")  # many hosts do not serve these
        and path.name not in EXCLUDED_FILES
    ]
    build_id = hash_values(files)
    (site / "build.txt").write_text(build_id)
    listing = json.dumps({"build": build_id, "files": files})
    (site / "offline.json").write_text(listing)
