"""Parses a Python file into imports and definitions, without running it."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from notesite.core.errors import SourceError
from notesite.core.files import read_text
from notesite.inliner.scope import find_global_names

COMPOUND_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.TypeAlias)


class Import(NamedTuple):
    """`import module as alias`, or `from module import name as alias`."""

    module: str
    name: str = ""
    alias: str = ""

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @property
    def bound_name(self) -> str:
        return self.alias or self.name or self.package

    @property
    def target(self) -> str:
        """The dotted name of the object that `bound_name` refers to."""
        if self.name:
            return f"{self.module}.{self.name}"
        return self.module if self.alias else self.package


@dataclass(frozen=True, eq=False)
class Definition:
    """One top-level function, class, type alias or assignment."""

    path: Path
    node: ast.stmt
    text: str  # with the comments directly above it
    bound_names: tuple[str, ...]
    read_names: frozenset[str]

    @property
    def name(self) -> str:
        return self.bound_names[0]


class Module(NamedTuple):
    imports: list[Import]
    definitions: dict[str, Definition]


def parse_python(path: Path, code: str, first_line: int) -> ast.Module:
    """Parse `code`, which starts at `first_line` of the file `path`."""
    try:
        return ast.parse(code)
    except SyntaxError as error:
        line = first_line + (error.lineno or 1) - 1
        fix = "correct the Python"
        if (error.text or "").startswith(">>>"):
            fix = "leave out the `>>>` prompts, and print each result"
        raise SourceError(path, line, error.msg, fix) from None


def parse_imports(
    path: Path, node: ast.Import | ast.ImportFrom, line: int
) -> list[Import]:
    """List one statement's imports, and reject any that cannot be inlined."""
    if isinstance(node, ast.Import):
        imports = [Import(a.name, "", a.asname or "") for a in node.names]
    else:
        module = "." * node.level + (node.module or "")
        imports = [Import(module, a.name, a.asname or "") for a in node.names]
    for item in imports:
        is_renamed = item.package == "snippets" and (
            item.alias or not item.name
        )
        if is_renamed or item.name == "*" or not item.package:
            raise SourceError(
                path,
                line,
                f"`{ast.unparse(node)}` cannot be inlined",
                "import each name as it is: `from snippets.CHAPTER.MODULE "
                "import NAME`",
            )
    return imports


def reject_nested_imports(
    path: Path, tree: ast.Module, line_offset: int
) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            line = line_offset + node.lineno
            imports = parse_imports(path, node, line)
            is_inlined = any(item.package == "snippets" for item in imports)
            if is_inlined and node not in tree.body:
                raise SourceError(
                    path,
                    line,
                    "snippets are imported inside a block",
                    "move the import to the top",
                )


def _extract_source(
    lines: list[str], node: ast.stmt, previous_end: int
) -> str:
    decorators = getattr(node, "decorator_list", [])
    start: int = min(part.lineno for part in [node, *decorators]) - 1
    while start > previous_end and lines[start - 1].startswith("#"):
        start -= 1
    end = node.end_lineno or node.lineno
    while end < len(lines) and lines[end].startswith("    #"):
        end += 1
    return "\n".join(lines[start:end])


@lru_cache(maxsize=1024)
def _parse_module(path: Path, source: str) -> Module:
    module = Module([], {})
    lines = source.split("\n")
    tree = parse_python(path, source, 1)
    reject_nested_imports(path, tree, 0)
    previous_end = 0
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            module.imports.extend(parse_imports(path, node, node.lineno))
        elif not (node is tree.body[0] and ast.get_docstring(tree)):
            bound, read = find_global_names(ast.unparse(node))
            if isinstance(node, COMPOUND_DEFINITIONS):
                bound = {node.name}
            if (
                not isinstance(node, COMPOUND_DEFINITIONS + ASSIGNMENTS)
                or not bound
                or bound & module.definitions.keys()
            ):
                raise SourceError(
                    path,
                    node.lineno,
                    "this statement cannot be inlined",
                    "keep the top level to imports, functions, classes, "
                    "type aliases and constants, each defined once",
                )
            text = _extract_source(lines, node, previous_end)
            definition = Definition(
                path, node, text, tuple(sorted(bound)), frozenset(read)
            )
            module.definitions.update(dict.fromkeys(bound, definition))
        previous_end = node.end_lineno or node.lineno
    return module


def read_module(path: Path) -> Module:
    return _parse_module(path, read_text(path))
