import json

import pytest

from notesite.runtime import integers
from notesite.runtime.grader import convert_to_annotation
from notesite.runtime.jobs import run_job

EXERCISE = {
    "program": "def add_one(n: int): return n + 1\n"
    "def generate_cases(random): return [(1,), (2,)]",
    "reference": "add_one",
    "cases": "generate_cases",
    "accept": None,
}
SOLUTION_CLASS = "class Solution:\n    def {}(self, n): return n + 1\n"


def run_request(**job):
    return json.loads(run_job(json.dumps(job), lambda text: None))


@pytest.mark.parametrize(
    ("code", "is_correct"),
    [
        (SOLUTION_CLASS.format("add_one"), True),
        (SOLUTION_CLASS.format("addOne"), True),
        (SOLUTION_CLASS.format("solve"), False),
        (
            SOLUTION_CLASS.format("add_one") + "def add_one(n): 'Stub'; ...",
            True,
        ),
        (SOLUTION_CLASS.format("add_one") + "def add_one(n): return n", False),
    ],
)
def test_a_method_is_graded_unless_the_function_has_a_body(code, is_correct):
    assert run_request(code=code, exercise=EXERCISE)["ok"] == is_correct


@pytest.mark.parametrize(
    ("value", "annotation", "expected"),
    [
        ([[1], []], list[list[float]], [[1.0], []]),
        ({1: (1, 2)}, dict[int, tuple[int, float]], {1: (1, 2.0)}),
        ((1, 2), tuple[float, ...], (1.0, 2.0)),
        ([1, None], list[float | None], [1.0, None]),
        (1, float | int, 1),
        ([1], None, [1]),
    ],
)
def test_ints_become_floats_only_where_annotated(value, annotation, expected):
    assert repr(convert_to_annotation(value, annotation)) == repr(expected)


@pytest.mark.parametrize(
    ("statement", "has_warning"),
    [
        ("x * 2", False),
        ("x.sum(axis=0), x.astype(float) ** 9, np.array(x)", False),
        ("x[5]", False),
        ("x * x", True),
        ("x << 16", True),
        ("x[:1] *= 2**16", True),
        ("np.dot(x, x)", True),
        ("x.prod(dtype=np.int32)", True),
        ("np.array([2**40]).astype(np.int32)", True),
        ("x + 2**40", True),
    ],
)
def test_int32_warning_needs_an_overflow(monkeypatch, statement, has_warning):
    monkeypatch.setattr(integers, "IS_32_BIT", True)
    code = f"import numpy as np\nx = np.full(2, 2**16, np.int32)\n{statement}"
    assert bool(run_request(code=code, edited=True)["caution"]) == has_warning


@pytest.mark.parametrize(
    ("n", "expected"),
    [
        ("9", "fill returns None early, because n > 5 (n = 9)."),
        ("0", "fill raises IndexError on this input"),
        (
            "1",
            "Then fill returns 1 early, because t[0] == n (t[0] = 1, n = 1)",
        ),
    ],
)
def test_a_trace_explains_an_early_exit(n, expected):
    steps = {
        "program": "def fill(n):\n    if n > 5:\n        return\n"
        "    t = [0] * n\n    t[0] = 1\n    if t[0] == n:\n        return 1\n",
        "function": "fill",
        "arguments": {"n": 2},
        "show": [["t", "", ""]],
    }
    result = run_request(steps=steps, typed={"n": n})
    assert expected in (result.get("message") or result["frames"][-1]["note"])
