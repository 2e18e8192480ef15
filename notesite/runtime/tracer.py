"""Records the table cells that a function reads and writes at run time.

`sys.settrace` cannot observe reads, so the function's AST is instrumented:
every subscript goes through `Recorder.wrap_container`.
"""

import ast
import contextlib
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

MAX_CELLS = 300
MAX_STEPS = 1500
type Cell = tuple[str, int, int]  # variable, row, column
type Table = list[list[Any]]
type LineSpan = tuple[int, int]  # first and last line


class TraceTooLargeError(ValueError):
    """The trace exceeds MAX_CELLS or MAX_STEPS."""


class Step(NamedTuple):
    spans: list[LineSpan]  # the enclosing headers, then the current statement
    tables: dict[str, Table]
    reads: list[Cell]
    writes: list[Cell]
    counters: dict[str, object]


def is_nested(value: Any) -> bool:
    return len(value) > 0 and isinstance(value[0], list)


class ContainerProxy(NamedTuple):
    """Wraps a container for one subscript, to record the access."""

    recorder: Recorder
    container: Any
    variable: str
    spans: list[LineSpan]

    def __getitem__(self, key: Any) -> Any:
        value = self.container[key]
        if cells := list(self.recorder.locate_cells(self, key)):
            self.recorder.reads += cells
            self.recorder.read_spans = self.spans
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        self.container[key] = value
        self.recorder.writes += self.recorder.locate_cells(self, key)


class Recorder:
    """Collects steps from the instrumented function.

    The generated code calls the public methods by name: see the calls to
    `_make_recorder_call` before renaming one.
    """

    def __init__(self, traced_names: list[str]) -> None:
        self.traced_names = traced_names
        self.steps: list[Step] = []
        self.reads: list[Cell] = []
        self.writes: list[Cell] = []
        self.read_spans: list[LineSpan] = []
        self.counters: list[str] = []
        self.exit_reason = ""

    def enter_function(self) -> None:
        self.frame = sys._getframe(1)
        self.tables = self._snapshot_tables()

    def record_exit(self, condition: str, terms: list[str]) -> None:
        """Record the `condition` of an early return, and its `terms`."""
        variables = self.frame.f_globals | dict(self.frame.f_locals)
        values = []
        for term in terms:
            # Short-circuit evaluation may have skipped an invalid term.
            with contextlib.suppress(Exception):
                values.append(f"{term} = {eval(term, variables)!r}")
        self.exit_reason = condition + f" ({', '.join(values)})" * bool(values)

    def get_traced_variables(self) -> dict[str, Any]:
        variables = self.frame.f_locals
        return {
            name: variables[name]
            for name in self.traced_names
            if name in variables
        }

    def wrap_container(
        self, container: Any, name: str, spans: list[LineSpan]
    ) -> ContainerProxy:
        return ContainerProxy(self, container, name, spans)

    def locate_cells(self, proxy: ContainerProxy, key: Any) -> Iterator[Cell]:
        """Yield the traced cells that an index or a slice refers to."""
        for name, value in self.get_traced_variables().items():
            # Equal strings may be interned, so compare names before identity.
            if proxy.variable in self.traced_names and proxy.variable != name:
                continue
            for i, row in enumerate(value if is_nested(value) else [value]):
                if row is proxy.container:
                    indices = range(len(row))[key]
                    for j in (
                        indices if isinstance(indices, range) else [indices]
                    ):
                        yield name, i, j

    def _snapshot_tables(self) -> dict[str, Table]:
        tables = {
            name: [
                list(row) for row in (value if is_nested(value) else [value])
            ]
            for name, value in self.get_traced_variables().items()
        }
        cell_count = sum(len(row) for rows in tables.values() for row in rows)
        if cell_count > MAX_CELLS:
            raise TraceTooLargeError(
                f"That needs more than {MAX_CELLS} cells."
            )
        return tables

    def _record_step(
        self, spans: list[LineSpan], tables: dict[str, Table]
    ) -> None:
        if len(self.steps) == MAX_STEPS:
            raise TraceTooLargeError(
                f"That takes more than {MAX_STEPS:,} steps."
            )
        variables = self.frame.f_locals
        counters = {
            name: variables[name]
            for name in self.counters
            if name in variables
        }
        reads = list(dict.fromkeys(self.reads))
        self.steps.append(Step(spans, tables, reads, self.writes, counters))
        self.reads, self.writes = [], []

    def end_statement(self, spans: list[LineSpan]) -> None:
        """Record a step if the statement modified a traced variable."""
        tables = self._snapshot_tables()
        previous_tables, self.tables = self.tables, tables
        if not self.writes:  # for example, after list.append
            self.writes = [
                (name, 0, j)
                for name in tables.keys() & previous_tables.keys()
                for j in range(
                    len(previous_tables[name][0]), len(tables[name][0])
                )
            ]
        if self.writes or tables != previous_tables:
            self._record_step(spans, tables)

    def flush_reads(self, counters: list[str]) -> None:
        """Record pending reads at the boundary of a loop iteration."""
        if self.reads:
            self._record_step(self.read_spans, self._snapshot_tables())
        self.counters = counters


def _make_recorder_call(method: str, *arguments: object) -> ast.stmt:
    argument_list = ", ".join(map(repr, arguments))
    return ast.parse(f"__recorder.{method}({argument_list})").body[0]


class _SubscriptInstrumenter(ast.NodeTransformer):
    def __init__(self, spans: list[LineSpan]) -> None:
        self.spans = spans

    def visit_Subscript(self, node: ast.Subscript) -> ast.Subscript:
        variable = ast.unparse(node.value).partition("[")[0]
        self.generic_visit(node)
        call: Any = _make_recorder_call(
            "wrap_container", None, variable, self.spans
        )
        call.value.args[0] = node.value
        node.value = call.value
        return node


def _find_terms(node: ast.AST) -> Iterator[str]:
    """Yield the variables, items and lengths that a condition reads."""
    match node:
        case ast.Name() | ast.Subscript() | ast.Call(func=ast.Name("len")):
            yield ast.unparse(node)
        case ast.Call(args=arguments):
            for argument in arguments:
                yield from _find_terms(argument)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _find_terms(child)


def _make_exit_calls(node: ast.stmt) -> list[ast.stmt]:
    """Return a call to `record_exit`, if `node` is `if ...: return`."""
    if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Return):
        terms = list(dict.fromkeys(_find_terms(node.test)))
        condition = ast.unparse(node.test)
        return [_make_recorder_call("record_exit", condition, terms)]
    return []


def _instrument_block(
    body: list[ast.stmt], outer_spans: list[LineSpan], counters: list[str]
) -> list[ast.stmt]:
    """Return `body` with calls to the recorder inserted."""
    instrumented = []
    for node in body:
        instrumented.append(node)
        if not isinstance(node, ast.For | ast.While | ast.If):
            spans = [
                *outer_spans,
                (node.lineno, node.end_lineno or node.lineno),
            ]
            _SubscriptInstrumenter(spans).visit(node)
            instrumented.append(_make_recorder_call("end_statement", spans))
            continue
        exit_calls = _make_exit_calls(node)
        header = node.iter if isinstance(node, ast.For) else node.test
        spans = [*outer_spans, (node.lineno, header.end_lineno or node.lineno)]
        _SubscriptInstrumenter(spans).visit(header)
        body_counters = counters
        if not isinstance(node, ast.If):
            counter_expression = (
                node.target if isinstance(node, ast.For) else header
            )
            body_counters = counters + [
                name.id
                for name in ast.walk(counter_expression)
                if isinstance(name, ast.Name)
            ]
        else_spans = spans
        if node.orelse:
            # `else:` is the line after the body; an `elif` has its own span.
            else_line = (node.body[-1].end_lineno or 0) + 1
            else_spans = spans + [(else_line, else_line)] * (
                node.orelse[0].lineno > else_line
            )
        node.body = exit_calls + _instrument_block(
            node.body, spans, body_counters
        )
        node.orelse = _instrument_block(node.orelse, else_spans, counters)
        if not isinstance(node, ast.If):
            node.body = [
                _make_recorder_call("flush_reads", body_counters),
                *node.body,
            ]
            node.body.append(_make_recorder_call("flush_reads", body_counters))
            instrumented.append(_make_recorder_call("flush_reads", counters))
    return instrumented


class Trace(NamedTuple):
    steps: list[Step]
    variables: dict[str, Any]  # values when the function returned
    result: Any
    exit_reason: str  # the condition of an early return, or ""


def trace_function(
    program: str,
    function_name: str,
    arguments: dict[str, Any],
    traced_names: list[str],
) -> Trace:
    """Call a function of `program`, and trace `traced_names`."""
    tree = ast.parse(program)
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == function_name:
            body = node.body[bool(ast.get_docstring(node)) :]
            node.body = [
                _make_recorder_call("enter_function"),
                *_instrument_block(body, [], []),
            ]
    recorder = Recorder(traced_names)
    namespace: dict[str, Any] = {"__recorder": recorder}
    exec(compile(ast.unparse(tree), "<trace>", "exec"), namespace)
    result = namespace[function_name](**arguments)
    recorder.flush_reads([])
    variables = namespace | dict(recorder.frame.f_locals)
    return Trace(recorder.steps, variables, result, recorder.exit_reason)
