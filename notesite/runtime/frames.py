"""Renders a trace as the HTML frames of the step-through player."""

import math
import re
from html import escape, unescape
from typing import Any

from notesite.runtime.tracer import (
    Cell,
    Step,
    Table,
    is_nested,
    trace_function,
)

MAX_ITEMS = 12
MAX_NUMBER = 10_000
INPUT_LIMITS = (
    f"Up to {MAX_ITEMS} items each, and whole numbers up to {MAX_NUMBER:,}."
)


def parse_argument(name: str, text: str, default: object) -> Any:
    """Parse the text of an input field to the type of `default`."""
    value: Any = text
    if not isinstance(default, str):
        tokens = text.strip().strip("[]()").replace(",", " ").split()
        try:
            value = [int(token) for token in tokens]
        except ValueError:
            raise ValueError(f"{name} takes only whole numbers.") from None
        if any(abs(number) > MAX_NUMBER for number in value):
            raise ValueError(f"{name} is too large. {INPUT_LIMITS}")
        if isinstance(default, int):
            if len(value) != 1:
                raise ValueError(f"{name} takes one whole number.")
            return value[0]
    if len(value) > MAX_ITEMS:
        raise ValueError(f"{name} is too long. {INPUT_LIMITS}")
    return value


def _format_value(value: object) -> str:
    if isinstance(value, bool):
        return "FT"[value]
    if isinstance(value, float) and math.isinf(value):
        return "∞" if value > 0 else "−∞"
    return "·" if value is None else str(value)


class TableView:
    """Renders one variable, at its maximum size in every frame."""

    def __init__(
        self,
        view_spec: list[str],
        steps: list[Step],
        variables: dict[str, Any],
    ) -> None:
        self.name, column_expression, row_expression = view_spec
        tables = [
            step.tables[self.name]
            for step in steps
            if self.name in step.tables
        ]
        self.is_2d = is_nested(variables[self.name])
        self.row_count = max(map(len, tables))
        self.column_count = max(len(row) for table in tables for row in table)
        self.cell_width = max(
            (
                len(_format_value(value))
                for table in tables
                for row in table
                for value in row
            ),
            default=1,
        )
        self.column_labels = [
            *eval(
                column_expression or f"range({self.column_count})", variables
            )
        ]
        self.row_labels = [
            *eval(row_expression or f"range({self.row_count})", variables)
        ]
        self.is_written = any(
            cell[0] == self.name for step in steps for cell in step.writes
        )

    def _render_cell(
        self, cell: Cell, step: Step, written_cells: set[Cell]
    ) -> str:
        table: Table = step.tables.get(self.name, [])
        _, i, j = cell
        exists = i < len(table) and j < len(table[i])
        css_classes = ["read"] * (cell in step.reads)
        css_classes += ["write"] * (cell in step.writes)
        if not css_classes and self.is_written and cell not in written_cells:
            css_classes = ["unset"]
        attribute = f' class="{" ".join(css_classes)}"' if css_classes else ""
        text = escape(_format_value(table[i][j])) if exists else ""
        return f"<td{attribute}>{text}</td>"

    def render_html(self, step: Step, written_cells: set[Cell]) -> str:
        def render_header(labels: list[Any], index: int, scope: str) -> str:
            text = (
                escape(_format_value(labels[index]))
                if index < len(labels)
                else ""
            )
            return f'<th scope="{scope}">{text}</th>'

        corner = '<td class="corner"></td>' * self.is_2d
        header_cells = "".join(
            render_header(self.column_labels, j, "col")
            for j in range(self.column_count)
        )
        body = "".join(
            f"<tr>{render_header(self.row_labels, i, 'row') * self.is_2d}"
            + "".join(
                self._render_cell((self.name, i, j), step, written_cells)
                for j in range(self.column_count)
            )
            + "</tr>"
            for i in range(self.row_count)
        )
        return (
            f'<table class="cells" style="--digits:{self.cell_width}">'
            f"<caption>{self.name}</caption>"
            f"<tr>{corner}{header_cells}</tr>{body}</table>"
        )

    def format_subscript(self, cell: Cell) -> str:
        return self.name + f"[{cell[1]}]" * self.is_2d + f"[{cell[2]}]"


def _describe_step(step: Step, views: dict[str, TableView]) -> str:
    counters = [
        f"{name} = {value}"
        for name, value in step.counters.items()
        if isinstance(value, int | str)
    ]
    parts = [", ".join(counters) + "."] if counters else []
    reads = [views[cell[0]].format_subscript(cell) for cell in step.reads]
    if reads:
        read_list = (
            ", ".join(reads) if len(reads) < 7 else f"{len(reads)} cells"
        )
        parts.append(f"Reads {read_list}.")
    for name, i, j in step.writes[:2]:
        value = _format_value(step.tables[name][i][j])
        parts.append(
            f"Writes {views[name].format_subscript((name, i, j))} = {value}."
        )
    return " ".join(parts) or "Sets up."


def _render_code(lines: list[str], step: Step) -> str:
    blocks = [
        escape("\n".join(line[4:] for line in lines[first - 1 : last]), False)
        for first, last in step.spans
    ]
    code = "\n".join([*blocks[:-1], f"<mark>{blocks[-1]}</mark>"])
    return re.sub(r":\n(?= *el(se|if)\b)", ": ...\n", code)  # skipped branch


def render_trace_frames(
    spec: dict[str, Any], inputs: dict[str, str]
) -> dict[str, Any]:
    """Trace the function in `spec`, and render one frame per step.

    `inputs` maps each parameter name to the text of its input field. Raises
    ValueError, with a message for the reader, if an input is invalid.
    """
    arguments = {
        name: parse_argument(name, inputs[name], default)
        for name, default in spec["arguments"].items()
    }
    program = spec["program"]
    traced_names = [view_spec[0] for view_spec in spec["show"]]
    steps, variables, result, exit_reason = trace_function(
        program, spec["function"], arguments, traced_names
    )
    outcome = f"{spec['function']} returns {result!r}"
    if exit_reason:
        outcome += f" early, because {exit_reason}"
    recorded_names = {name for step in steps for name in step.tables}
    if missing_names := [x for x in traced_names if x not in recorded_names]:
        if not exit_reason:
            outcome += f" without using {', '.join(missing_names)}"
        raise ValueError(f"There are no steps to show: {outcome}.")
    views = {
        view_spec[0]: TableView(view_spec, steps, variables)
        for view_spec in spec["show"]
    }
    lines = program.split("\n")
    frames, written_cells = [], set()
    for step in steps:
        written_cells.update(step.writes)
        frames.append(
            {
                "code": _render_code(lines, step),
                "cells": "".join(
                    view.render_html(step, written_cells)
                    for view in views.values()
                ),
                "note": _describe_step(step, views),
            }
        )
    if exit_reason:
        frames[-1]["note"] += f" Then {outcome}."

    def get_longest(field: str) -> str:
        return max((frame[field] for frame in frames), key=len)

    # The initial frame shows the recurrence: of the steps that write and
    # have the most reads, it is the middle one.
    access_counts = [(bool(step.writes), len(step.reads)) for step in steps]
    max_count = max(access_counts)
    candidate_indices = [
        index
        for index, count in enumerate(access_counts)
        if count == max_count
    ]
    return {
        "frames": frames,
        "still": candidate_indices[len(candidate_indices) // 2],
        # The player reserves space for these, to prevent layout shift.
        "longest": {
            "code": unescape(re.sub("</?mark>", "", get_longest("code"))),
            "note": get_longest("note"),
        },
    }
