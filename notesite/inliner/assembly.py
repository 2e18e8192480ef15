"""Assembles one standalone program from code that imports `snippets`."""

import ast
import difflib
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from notesite.core.errors import SourceError
from notesite.inliner.collisions import check_name_collisions
from notesite.inliner.modules import (
    Definition,
    Import,
    parse_imports,
    parse_python,
    read_module,
    reject_nested_imports,
)
from notesite.inliner.program import Program


@dataclass(frozen=True)
class Inliner:
    # The directory that holds snippets/. Cache keys do not depend on it.
    root: Path = field(repr=False)
    libraries: Mapping[str, str]  # import name -> pip install arguments

    def get_module_path(self, module: str) -> Path:
        return self.root.joinpath(*module.split(".")).with_suffix(".py")

    def _find_definition(
        self, item: Import, path: Path, line: int
    ) -> Definition:
        """Resolve an import from `snippets`, written at `path`:`line`."""
        module_path = self.get_module_path(item.module)
        if module_path.is_file():
            module = read_module(module_path)
            if item.name in module.definitions:
                return module.definitions[item.name]
        candidates = [
            f"from {'.'.join(file.relative_to(self.root).parts)[:-3]} "
            f"import {name}"
            for file in sorted(self.root.glob("snippets/**/*.py"))
            for name in read_module(file).definitions
        ]
        statement = f"from {item.module} import {item.name}"
        suggestions = [
            each for each in candidates if each.endswith(f" {item.name}")
        ] or difflib.get_close_matches(statement, candidates, 1, 0.85)
        raise SourceError(
            path,
            line,
            f"`{statement}` names no definition",
            f"write `{suggestions[0]}`"
            if suggestions
            else "import a function, class or constant by name, from the "
            "module that defines it",
        )

    def _add_definition(
        self,
        program: Program,
        definition: Definition,
        visited: set[Definition],
    ) -> None:
        """Append `definition` to `program`, after its dependencies."""
        if definition in visited:
            return
        visited.add(definition)
        module = read_module(definition.path)
        dependencies = []
        for item in module.imports:
            if item.module == "__future__":
                program.imports.add(item)
            elif item.bound_name not in definition.read_names:
                continue
            elif item.package == "snippets":
                location = definition.path, definition.node.lineno
                dependencies.append(self._find_definition(item, *location))
            else:
                program.imports.add(item)
        dependencies += [
            other
            for name, other in module.definitions.items()
            if name in definition.read_names
        ]
        for dependency in dependencies:
            self._add_definition(program, dependency, visited)
        program.definitions.append(definition)

    def collect_definitions(self, requested: list[Definition]) -> Program:
        """Make a program of `requested` and their transitive dependencies."""
        program = Program(requested=requested)
        visited: set[Definition] = set()
        for definition in requested:
            self._add_definition(program, definition, visited)
        # A module's own order always runs, even where names form a cycle.
        # Modules are ordered by their last definition.
        last_index = {d.path: i for i, d in enumerate(program.definitions)}
        rank = self._rank_modules(
            sorted(last_index, key=last_index.__getitem__)
        )
        program.definitions.sort(key=lambda d: (rank[d.path], d.node.lineno))
        return program

    def _rank_modules(self, paths: list[Path]) -> dict[Path, int]:
        """Sort topologically: each module follows those that it imports."""
        rank: dict[Path, int] = {}
        visited: set[Path] = set()

        def visit_module(path: Path) -> None:
            if path in paths and path not in visited:
                visited.add(path)
                for item in read_module(path).imports:
                    visit_module(self.get_module_path(item.module))
                rank[path] = len(rank)

        for path in paths:
            visit_module(path)
        return rank

    def assemble_program(
        self, path: Path, code: str, first_line: int
    ) -> Program:
        """Inline `code`, which starts at `first_line` of the file `path`."""
        tree = parse_python(path, code, first_line)
        reject_nested_imports(path, tree, first_line - 1)
        lines: list[str | None] = list(code.split("\n"))
        requested, imports = [], set()
        for node in tree.body:
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            line = first_line + node.lineno - 1
            span = range(node.lineno - 1, node.end_lineno or node.lineno)
            if sum(other.lineno - 1 in span for other in tree.body) > 1:
                raise SourceError(
                    path, line, "an import shares its line", "split the line"
                )
            for item in parse_imports(path, node, line):
                if item.package == "snippets":
                    requested.append(self._find_definition(item, path, line))
                else:
                    imports.add(item)
            for index in span:
                lines[index] = None
        program = self.collect_definitions(requested)
        program.imports |= imports
        program.calls = "\n".join(x for x in lines if x is not None).strip()
        check_name_collisions(program, path, first_line - 1)
        packages = self._find_packages(program, path, code, first_line)
        program.distributions = self.get_distributions(packages)
        return program

    def _find_packages(
        self, program: Program, path: Path, code: str, first_line: int
    ) -> set[str]:
        """Return the third-party imports, and reject an unlisted one."""
        packages = {
            item.package
            for node in ast.walk(ast.parse(program.text))
            if isinstance(node, ast.Import | ast.ImportFrom)
            for item in parse_imports(path, node, first_line)
        } - sys.stdlib_module_names
        for package in sorted(packages - self.libraries.keys()):
            match = re.search(rf"(from|import) +{package}\b", code)
            raise SourceError(
                path,
                first_line
                + code.count("\n", 0, match.start() if match else 0),
                f"unknown import `{package}`",
                "correct it, or list it under `libraries` in mkdocs.yml and "
                "among the test dependencies in pyproject.toml",
            )
        return packages

    def get_distributions(self, packages: Iterable[str]) -> list[str]:
        """List what to install in order to import `packages`."""
        entries = (self.libraries.get(package, "") for package in packages)
        return sorted({name for entry in entries for name in entry.split()})
