"""Rewrites an exercise's reference as a solution that can be read alone.

A reference usually delegates to a snippet, which validates its input. Here
the snippet's body replaces the call, and the validation is removed. The edits
are made to the text, to keep its comments, and each must pass the grader.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from notesite.inliner.program import LINE_LENGTH, Program, format_imports
from notesite.inliner.scope import find_global_names

VALIDATOR_NAME = re.compile(r"_?(as|check)_\w+")
# The replacements for a call to a validator, simplest first.
CONVERSION_TEMPLATES = (
    "{}",
    "list({})",
    "iter({})",
    "np.asarray({}, dtype=float)",
)
MAX_WRAPPER_STATEMENTS = 4
type Sources = dict[str, str]  # the text of each definition, by name
type Edit = tuple[ast.expr | ast.stmt | ast.arg, str]  # node, replacement


def _apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """Replace disjoint nodes. An empty replacement deletes whole lines."""
    lines = source.encode().split(b"\n")  # column offsets count bytes
    for node, text in sorted(
        edits, key=lambda edit: (-edit[0].lineno, -edit[0].col_offset)
    ):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        prefix = lines[first][: node.col_offset]
        suffix = lines[last][node.end_col_offset :]
        while not text and lines[first - 1].lstrip().startswith(b"#"):
            first -= 1
        replacement = [prefix + text.encode() + suffix] if text else []
        lines[first : last + 1] = replacement
    return b"\n".join(lines).decode()


def _get_text(source: str, node: ast.AST) -> str:
    return ast.get_source_segment(source, node) or ""


def _find_names(*nodes: ast.AST) -> set[str]:
    return {
        child.id
        for node in nodes
        for child in ast.walk(node)
        if isinstance(child, ast.Name)
    }


def _get_callee(node: ast.AST | None) -> str:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return node.func.id
    return ""


def _delete_statements(
    source: str, is_redundant: Callable[[ast.stmt], bool]
) -> str:
    """Delete redundant statements, and each `if` or `for` that they fill."""

    def is_deletable(node: ast.stmt) -> bool:
        if isinstance(node, ast.If | ast.For) and not is_redundant(node):
            return all(map(is_deletable, node.body + node.orelse))
        return is_redundant(node)

    def find_edits(block: list[ast.stmt]) -> Iterator[Edit]:
        if all(map(is_deletable, block)):
            return  # a block cannot be empty
        for node in block:
            if is_deletable(node):
                yield node, ""
            else:
                yield from find_edits(getattr(node, "body", []))
                yield from find_edits(getattr(node, "orelse", []))

    return _apply_edits(source, find_edits(ast.parse(source).body))


def _is_guard(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.If)
        and isinstance(node.body[0], ast.Raise)
        and all(map(_is_guard, node.orelse))
    )


def _find_validators(sources: Sources) -> list[str]:
    """List the validators, callers first. Some are known by a parameter."""
    return [
        name
        for name, source in reversed(sources.items())
        if VALIDATOR_NAME.fullmatch(name)
        or re.search(rf"def {name}\b[^)]*\bname: str", source)
    ]


def _replace_validator(source: str, name: str, template: str) -> str:
    """Replace each call of `name` by `template`, given its first argument."""

    def is_redundant(node: ast.stmt) -> bool:
        match node:
            case ast.Expr(call):
                return _get_callee(call) == name
            case ast.Assign([target], ast.Call(ast.Name(callee), args)):
                targets = getattr(target, "elts", [target])
                return (callee, template) == (name, "{}") and [
                    *map(ast.unparse, targets)
                ] == [*map(ast.unparse, args[: len(targets)])]
        return False

    source = _delete_statements(source, is_redundant)
    return _apply_edits(
        source,
        [
            (node, template.format(_get_text(source, node.args[0])))
            for node in ast.walk(ast.parse(source))
            if isinstance(node, ast.Call)
            and _get_callee(node) == name
            and node.args
        ],
    )


def _remove_unused_variables(source: str) -> str:
    """Delete the assignments that removing validation made redundant."""
    references = Counter(
        node.id
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Name)
    )

    def is_unused(node: ast.stmt) -> bool:
        match node:
            case ast.Assign([ast.Name(name)]):
                return references[name] == 1
            case ast.Assign([target], value):
                return ast.unparse(target) == ast.unparse(value)
        return False

    return _delete_statements(source, is_unused)


def _remove_aliases(source: str) -> str:
    """Replace `x` by `y` after `x = y`, if neither is assigned again."""
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    names = [x for x in ast.walk(function) if isinstance(x, ast.Name)]
    for node in function.body:
        match node:
            case ast.Assign([ast.Name(alias)], ast.Name(original)):
                later = [x for x in names if x.lineno > node.lineno]
                if not any(
                    x.id in (alias, original) and isinstance(x.ctx, ast.Store)
                    for x in later
                ):
                    edits = [(x, original) for x in later if x.id == alias]
                    source = _apply_edits(source, [(node, ""), *edits])
                    return _remove_aliases(source)
    return source


def _walk_unconditional(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the subexpressions that are evaluated exactly once."""
    yield node
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.ListComp | ast.GeneratorExp | ast.DictComp):
        children = [node.generators[0].iter]
    elif isinstance(node, ast.BoolOp | ast.IfExp | ast.Lambda):
        children = []
    for child in children:
        yield from _walk_unconditional(child)


def _find_returns(node: ast.AST) -> Iterator[ast.Return]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif not isinstance(child, ast.FunctionDef):
            yield from _find_returns(child)


def _bind_arguments(
    callee: ast.FunctionDef, call: ast.Call, live_names: set[str]
) -> tuple[dict[str, str], list[str]]:
    """Return new names for the callee's variables, and assignments to add.

    `live_names` are the caller's variables that are read after the call.
    """
    signature = callee.args
    names = [parameter.arg for parameter in signature.args]
    values = dict(zip(reversed(names), reversed(signature.defaults)))
    for parameter, default in zip(signature.kwonlyargs, signature.kw_defaults):
        if default:
            values[parameter.arg] = default
    values |= dict(zip(names, call.args))
    values |= {item.arg: item.value for item in call.keywords if item.arg}
    renames: dict[str, str] = {}
    for name, value in values.items():
        if isinstance(value, ast.Name) and value.id not in renames.values():
            renames[name] = value.id
    used_names = _find_names(*callee.body)
    assigned = {
        name: value
        for name, value in values.items()
        if name not in renames and name in used_names
    }
    reserved = live_names | set(renames.values())
    reserved |= _find_names(*list(assigned.values())[1:])
    local_names = assigned.keys() | {
        node.id
        for node in ast.walk(callee)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    for name in (local_names & reserved) - renames.keys():
        renames[name] = f"{name}_"
    return renames, [
        f"    {renames.get(name, name)} = {ast.unparse(value)}"
        for name, value in assigned.items()
    ]


def _wrap_returns(source: str, prefix: str, suffix: str) -> str:
    """Put each returned value between `prefix` and `suffix`."""
    if (prefix, suffix) == ("return ", ""):
        return source
    edits: list[Edit] = []
    for node in _find_returns(ast.parse(source).body[0]):
        value = _get_text(source, node.value) if node.value else "None"
        text = prefix + value + suffix
        is_atom = isinstance(
            node.value, ast.Name | ast.Constant | ast.Call | ast.Subscript
        )
        is_argument = prefix.endswith("(") and suffix.startswith(")")
        if not isinstance(node.value, ast.Name) and (
            not (is_atom or is_argument)
            or node.col_offset + len(text) > LINE_LENGTH
        ):
            assignment = _get_text(source, node).replace(
                "return", "result =", 1
            )
            indent = " " * node.col_offset
            text = f"{assignment}\n{indent}{prefix}result{suffix}"
        edits.append((node, text))
    return _apply_edits(source, edits)


def _inline_delegate(source: str, sources: Sources) -> str:
    """If `source` only wraps a call in its return value, inline the call."""
    caller = ast.parse(source).body[0]
    assert isinstance(caller, ast.FunctionDef)
    *statements, last = caller.body
    if (
        not isinstance(last, ast.Return)
        or len(statements) > MAX_WRAPPER_STATEMENTS
        or any(isinstance(node, ast.For | ast.While) for node in statements)
    ):
        return source
    for call in _walk_unconditional(last):
        if not isinstance(call, ast.Call) or _get_callee(call) not in sources:
            continue
        callee_source = sources[_get_callee(call)]
        callee = ast.parse(callee_source).body[0]
        if isinstance(callee, ast.FunctionDef) and not (
            VALIDATOR_NAME.fullmatch(callee.name)
            or callee.name in _find_names(callee)  # recursive
        ):
            break
    else:
        return source
    call_text = _get_text(source, call)
    prefix, _, suffix = _get_text(source, last).partition(call_text)
    live_names = _find_names(ast.parse(f"{prefix}None{suffix}"))
    renames, assignments = _bind_arguments(callee, call, live_names)
    renamed = _apply_edits(
        callee_source,
        [
            (node, renames[node.id])
            for node in ast.walk(callee)
            if isinstance(node, ast.Name) and node.id in renames
        ],
    )
    # Renaming moves no line, and returns follow the docstring.
    first = callee.body[0]
    start = first.end_lineno if ast.get_docstring(callee) else first.lineno - 1
    body = _wrap_returns(renamed, prefix, suffix).split("\n")[start:]
    header = source.split("\n")[: last.lineno - 1]
    return "\n".join([*header, *assignments, *body])


def _select_fields(source: str, sources: Sources) -> str:
    """Simplify `Result(a, b).second`, which inlining leaves, to `b`."""
    edits: list[Edit] = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(ast.Call(ast.Name(name), args), field) if (
                name in sources
            ):
                fields = re.findall(
                    r"^    (\w+):", sources[name], re.MULTILINE
                )
                if argument := dict(zip(fields, args)).get(field):
                    edits.append((node, _get_text(source, argument)))
    return _apply_edits(source, edits)


def _join_sources(program: Program, sources: Sources) -> str:
    """Write the reference, followed by the definitions that it still needs."""
    reference = program.requested[0]
    needed, names = [reference], set[str]()
    for definition in needed:  # grows during the loop
        names |= find_global_names(sources[definition.name])[1]
        needed += [
            other
            for other in program.definitions
            if other not in needed and names.intersection(other.bound_names)
        ]
    imports = [
        item
        for item in program.imports
        if item.bound_name in names or item.module == "__future__"
    ]
    helpers = [each for each in program.definitions if each in needed[1:]]
    texts = [sources[each.name] for each in [reference, *helpers]]
    return (
        "\n\n\n".join(filter(None, [format_imports(imports), *texts])) + "\n"
    )


def write_solution(program: Program, is_correct: Callable[[str], bool]) -> str:
    """Return the solution for `program`, which requests one function.

    `is_correct` grades a program's text. It rejects an invalid rewrite, such
    as the removal of a validator that also converts its argument.
    """
    name = program.requested[0].name
    sources = {each.name: each.text for each in program.definitions}
    solution = program.text

    def try_rewrite(rewrite: Callable[[str], str], *names: str) -> bool:
        nonlocal sources, solution
        try:
            candidate = sources | {
                key: rewrite(sources[key]) for key in names or sources
            }
            text = _join_sources(program, candidate)
        except SyntaxError:  # for example, a block lost its only statement
            return False
        if text != solution and not is_correct(text):
            return False
        sources, solution = candidate, text
        return True

    try_rewrite(partial(_delete_statements, is_redundant=_is_guard))
    for validator in _find_validators(sources):
        for template in CONVERSION_TEMPLATES:
            if try_rewrite(
                partial(_replace_validator, name=validator, template=template)
            ):
                break
    for _ in range(len(sources)):  # a delegate may delegate in turn
        previous = solution
        try_rewrite(partial(_inline_delegate, sources=sources), name)
        if solution == previous:
            break
    try_rewrite(partial(_select_fields, sources=sources), name)
    try_rewrite(_remove_aliases, name)
    try_rewrite(_remove_unused_variables, name)
    return solution
