"""Rejects a program in which inlining would give a name two meanings."""

import builtins
from pathlib import Path

from notesite.core.errors import SourceError
from notesite.inliner.modules import read_module
from notesite.inliner.program import Program
from notesite.inliner.scope import find_global_names

BUILTIN_NAMES = frozenset(dir(builtins))


def check_name_collisions(program: Program, path: Path, line: int) -> None:
    bindings: dict[str, str] = {}

    def bind_name(name: str, description: str) -> None:
        if bindings.setdefault(name, description) != description:
            raise SourceError(
                path,
                line,
                f"the name `{name}` means both {bindings[name]} and "
                f"{description}",
                "rename one, or call the library through its module",
            )

    for item in sorted(program.imports):
        bind_name(item.bound_name, f"the import `{item.target}`")
    for definition in program.definitions:
        file_name = "/".join(definition.path.parts[-2:])
        for name in definition.bound_names:
            bind_name(name, f"a definition in {file_name}")
    for definition in program.definitions:
        module = read_module(definition.path)
        module_names = {item.bound_name for item in module.imports}
        module_names |= {*module.definitions, *definition.bound_names}
        builtin_names = (definition.read_names - module_names) & BUILTIN_NAMES
        for name in sorted(builtin_names):
            bind_name(name, "the built-in")
    bound, read = find_global_names(program.calls)
    imported = {n for each in program.requested for n in each.bound_names}
    imported |= {item.bound_name for item in program.imports}
    for name in sorted(bound):
        bind_name(name, "a variable of the example")
    for name in sorted((read & BUILTIN_NAMES) - bound - imported):
        bind_name(name, "the built-in")
