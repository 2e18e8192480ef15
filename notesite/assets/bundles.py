"""Bundles a library's npm packages into the one module that a page loads."""

import json
import subprocess
import tempfile
from pathlib import Path

from notesite.core.cache import cache_on_disk
from notesite.core.errors import SiteError
from notesite.vendor import find_node_program, list_parts, read_package_files

# Entries of vendor.toml. NAME.js, beside this file, lists what each exports.
BUNDLED_LIBRARIES = "codemirror", "ts-fsrs"


@cache_on_disk
def _run_esbuild(library: str) -> bytes:
    with tempfile.TemporaryDirectory() as directory:
        for name in ["esbuild", *list_parts(library)]:
            files = read_package_files(name, "*")
            package = json.loads(files["package.json"])["name"]
            for file, content in files.items():
                path = Path(directory, "node_modules", package, file)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        result = subprocess.run(
            [
                find_node_program("node"),
                "node_modules/esbuild-wasm/bin/esbuild",
            ]
            + ["--bundle", "--minify", "--format=esm", "--log-level=error"],
            input=Path(__file__).with_name(f"{library}.js").read_bytes(),
            cwd=directory,
            capture_output=True,
        )
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip()
        raise SiteError(f"esbuild could not bundle {library}: {reason}")
    return result.stdout


def build_bundles() -> dict[str, bytes]:
    """Map each bundle's path in the site to its content."""
    return {
        f"assets/vendor/{library}/index.js": _run_esbuild(library)
        for library in BUNDLED_LIBRARIES
    }
