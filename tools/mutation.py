"""Mutation testing: `python -m tools.mutation [snippets/CHAPTER/MODULE.py]`.

Makes one small change at a time to a snippet, in memory, and runs that
module's test file. A mutant survives if every test still passes. Changes are
to an operator, a comparison, a number, a Boolean, min/max or any/all, and the
removal of a statement. Error messages and types are not mutated.

A survivor that cannot change any result is listed in
tools/equivalent_mutants/MODULE.txt: its line as printed here, ` # `, and why.
After adding tests, `--again` skips the mutants that were killed before.
`--sample 0.2` tests a seeded random fifth of the mutants, for an estimate.
"""

import argparse
import ast
import contextlib
import gc
import io
import os
import random
import resource
import signal
import sys
import tempfile
from pathlib import Path
from types import ModuleType

os.environ["OMP_NUM_THREADS"] = "1"
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"

import pytest
from hypothesis import Phase, settings

from notesite.core.cache import read_entry, write_entry
from notesite.core.cache_keys import hash_values

MINIMUM_MUTATION_SCORE = 0.95
OPERATOR_REPLACEMENTS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult, ast.Mod: ast.FloorDiv, ast.Pow: ast.Mult,
    ast.LShift: ast.RShift, ast.RShift: ast.LShift, ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr, ast.BitXor: ast.BitAnd, ast.And: ast.Or,
    ast.Or: ast.And, ast.USub: ast.UAdd, ast.Lt: ast.LtE, ast.LtE: ast.Lt,
    ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
    ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is,
}  # fmt: skip
FUNCTION_REPLACEMENTS = {"min": "max", "any": "all", "argmin": "argmax"}
FUNCTION_REPLACEMENTS |= {b: a for a, b in FUNCTION_REPLACEMENTS.items()}
REMOVABLE_STATEMENTS = (ast.Raise, ast.AugAssign, ast.Break, ast.Continue)


def get_replacement(node):
    match node:
        case ast.Constant(value=bool(value)):
            return ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            return ast.Constant(value + 1)
        case ast.Name(id=name, ctx=ast.Load()) if (
            name in FUNCTION_REPLACEMENTS
        ):
            return ast.Name(FUNCTION_REPLACEMENTS[name], ast.Load())
        case ast.Attribute(attr=name) if name in FUNCTION_REPLACEMENTS:
            return ast.Attribute(
                node.value, FUNCTION_REPLACEMENTS[name], ast.Load()
            )
        case ast.UnaryOp(op=ast.Not() | ast.Invert()):
            return node.operand
        case (
            ast.Expr(value=ast.Call()) | ast.Assign(targets=[ast.Subscript()])
        ):
            return ast.Pass()
    if isinstance(node, REMOVABLE_STATEMENTS):
        return ast.Pass()
    return (
        OPERATOR_REPLACEMENTS[type(node)]()
        if type(node) in OPERATOR_REPLACEMENTS
        else None
    )


def generate_mutants(node, scope="", enclosing_node=None):
    """Mutate the tree in place, yield a description, and restore the tree."""
    if isinstance(node, ast.FunctionDef):
        scope = node.name
    if isinstance(node, ast.TypeAlias):  # never evaluated, so always survives
        return
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "type_params", "exc"):
            continue
        container = value if isinstance(value, list) else vars(node)
        for key in range(len(value)) if container is value else [field]:
            child = container[key]
            if not isinstance(child, ast.AST):
                continue
            # Describe a change by the whole expression or simple statement.
            is_compound = isinstance(getattr(child, "body", None), list)
            context = enclosing_node or (None if is_compound else child)
            if mutated_node := get_replacement(child):
                before = ast.unparse(context)
                container[key] = mutated_node
                after = ast.unparse(
                    mutated_node if context is child else context
                )
                yield f"{scope}: {before} -> {after}".replace("\n", " ")
                container[key] = child
            yield from generate_mutants(child, scope, context)


class StopAtFirstFailure:
    """A pytest plugin that runs recently failed tests first, then exits."""

    def __init__(self, log_file):
        # Failed node ids go in a file, since each run is a fork.
        self.log_file = log_file

    def pytest_collection_modifyitems(self, items):
        failures = self.log_file.read_text().splitlines()
        recency = {nodeid: index for index, nodeid in enumerate(failures, 1)}
        items.sort(key=lambda item: -recency.get(item.nodeid, 0))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        if call.excinfo:  # formatting the traceback would take most of the run
            with self.log_file.open("a") as file:
                print(item.nodeid, file=file)
            os._exit(1)


def run_tests_in_fork(path, tree, test_path, cpu_seconds, plugin):
    """Return whether the tests pass with `tree` as the module at `path`."""
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] == 0
    try:
        gc.disable()  # a collection would copy the parent's whole heap
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
        for name in [name for name in sys.modules if is_snippet_module(name)]:
            del sys.modules[name]
        name = ".".join(path.with_suffix("").parts)
        sys.modules[name] = module = ModuleType(name)
        exec(ast.unparse(tree), vars(module))
        os._exit(run_pytest(test_path, plugins=[plugin]))
    finally:
        os._exit(1)


def is_snippet_module(module):
    return module.startswith(("snippets.", "tests.snippets."))


def run_pytest(test_path, *options, plugins=None):
    minimal_options = [
        "--noconftest",
        "--assert=plain",
        "--tb=no",
        "-p",
        "no:cacheprovider",
        # Our pytest plugin, which registers the `heavy` mark, is not loaded.
        "-Wignore::pytest.PytestUnknownMarkWarning",
    ]
    with contextlib.redirect_stdout(io.StringIO()):
        return pytest.main(
            [
                str(test_path),
                "-o",
                "addopts=--import-mode=importlib",
                "-m",
                "not release",
                *minimal_options,
                *options,
            ],
            plugins,
        )


def find_survivors(path, test_path, plugin, options):
    run_pytest(test_path, "--collect-only")  # import the libraries once
    tree = ast.parse(path.read_text())
    start = sum(os.times()[2:4])
    if not run_tests_in_fork(path, tree, test_path, 300, plugin):
        raise SystemExit(f"{path}: the tests fail with no mutation")
    cpu_timeout = 1 + 3 * (sum(os.times()[2:4]) - start)
    mutant_count, survivors = 0, []
    sampler = random.Random(path.stem)
    for description in generate_mutants(tree):
        if sampler.random() >= options.sample:
            continue
        mutant_count += 1
        # Adding tests cannot revive a killed mutant, so --again skips it.
        cache_key = hash_values("killed", ast.dump(tree))
        if options.again and read_entry(cache_key):
            continue
        if run_tests_in_fork(path, tree, test_path, cpu_timeout, plugin):
            survivors.append(description)
        else:
            write_entry(cache_key, True)
    return mutant_count, survivors


def main():
    # The same examples as in a test run, but failures are not shrunk.
    import tests.conftest  # noqa: F401

    phases = [Phase.explicit, Phase.generate]
    settings.register_profile("mutation", settings.default, phases=phases)
    settings.load_profile("mutation")
    parser = argparse.ArgumentParser()
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--again", action="store_true")
    parser.add_argument("--sample", type=float, default=1)
    options = parser.parse_args()
    killed_count = survived_count = equivalent_count = 0
    for path in options.paths or sorted(Path("snippets").glob("*/[!_]*.py")):
        test_path = "tests" / path.with_name(f"test_{path.name}")
        with tempfile.NamedTemporaryFile() as log_file:
            plugin = StopAtFirstFailure(Path(log_file.name))
            mutant_count, survivors = find_survivors(
                path, test_path, plugin, options
            )
        equivalents_path = Path(f"tools/equivalent_mutants/{path.stem}.txt")
        lines = (
            equivalents_path.read_text().splitlines()
            if equivalents_path.exists()
            else []
        )
        equivalents = {line.partition(" # ")[0].strip() for line in lines}
        non_equivalents = [
            line for line in survivors if line not in equivalents
        ]
        print(
            f"{path}: {mutant_count} mutants, {len(non_equivalents)} survived",
            flush=True,
        )
        print(
            "".join(f"  {line}\n" for line in non_equivalents),
            end="",
            flush=True,
        )
        killed_count += mutant_count - len(survivors)
        survived_count += len(non_equivalents)
        equivalent_count += len(survivors) - len(non_equivalents)
    mutation_score = killed_count / (killed_count + survived_count)
    print(
        f"{killed_count} killed, {survived_count} survived, "
        f"{equivalent_count} equivalent: {mutation_score:.1%}"
    )
    return mutation_score < MINIMUM_MUTATION_SCORE


if __name__ == "__main__":
    sys.exit(main())
