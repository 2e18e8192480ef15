import inspect

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notesite.runtime.frames import render_trace_frames
from notesite.runtime.tracer import trace_function
from snippets.dp import edit_distance

PROGRAM = inspect.getsource(edit_distance)
SPEC = {
    "program": "def sums(a, n):\n    t = [0] * n\n    for i in range(1, n):\n"
    "        for _ in a:\n            t[i] += t[i - 1] + 1\n    return t\n",
    "function": "sums",
    "arguments": {"a": "x", "n": 3},
    "show": [["t", "a * n", ""]],
}
short_strings = st.text("abc", max_size=4)


@given(short_strings, short_strings)
def test_trace_records_three_reads_per_edit_distance_cell(a, b):
    trace = trace_function(PROGRAM, "edit_table", {"a": a, "b": b}, ["table"])
    assert trace.result == edit_distance.edit_table(a, b)
    accesses = [
        (step.writes, set(step.reads)) for step in trace.steps if step.reads
    ]
    assert accesses == [
        (
            [("table", i + 1, j + 1)],
            {("table", i, j), ("table", i, j + 1), ("table", i + 1, j)},
        )
        for i in range(len(a))
        for j in range(len(b))
    ]


def test_frame_highlights_current_line_and_escapes_input():
    last_frame = render_trace_frames(SPEC, {"a": "<", "n": "3"})["frames"][-1]
    assert last_frame["code"].endswith(
        "<mark>        t[i] += t[i - 1] + 1</mark>"
    )
    assert last_frame["note"].endswith("Reads t[2], t[1]. Writes t[2] = 2.")
    assert '<th scope="col">&lt;</th>' in last_frame["cells"]


@pytest.mark.parametrize(
    "a, n, message",
    [
        ("x" * 13, "3", "a is too long"),
        ("x", "three", "only whole numbers"),
        ("x", "1 2", "one whole number"),
        ("x", "10001", "too large"),
        ("x", "301", "more than 300 cells"),
        ("x" * 12, "200", "more than 1,500 steps"),
    ],
)
def test_invalid_or_oversized_input_raises_value_error(a, n, message):
    with pytest.raises(ValueError, match=message):
        render_trace_frames(SPEC, {"a": a, "n": n})
