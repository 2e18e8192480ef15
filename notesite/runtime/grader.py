"""Grades a reader's function against the reference implementation."""

import dis
import math
import re
import traceback
from annotationlib import Format
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from inspect import isfunction, signature
from itertools import chain, repeat
from random import Random
from typing import (
    Any,
    NamedTuple,
    TypeAliasType,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

USER_CODE_FILENAME = "your code"
MAX_DISPLAY_LENGTH = 500  # characters of an input or a result


class GradingCase(NamedTuple):
    call: str  # the call as source code
    arguments: tuple[Any, ...]
    expected: Any


def _truncate_text(text: str) -> str:
    return text[:MAX_DISPLAY_LENGTH] + "…" * (len(text) > MAX_DISPLAY_LENGTH)


def _convert_to_builtin(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def is_equivalent(actual: Any, expected: Any) -> bool:
    """Compare with a float tolerance, treating all sequence types alike."""
    actual, expected = (
        _convert_to_builtin(actual),
        _convert_to_builtin(expected),
    )
    if isinstance(expected, float) and isinstance(actual, int | float):
        return math.isclose(actual, expected, rel_tol=1e-6, abs_tol=1e-12)
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        return len(actual) == len(expected) and all(
            map(is_equivalent, actual, expected)
        )
    if isinstance(expected, dict) and isinstance(actual, dict):
        return actual.keys() == expected.keys() and all(
            is_equivalent(actual[key], expected[key]) for key in expected
        )
    return bool(actual == expected)


def _measure_size(value: Any) -> tuple[int, float]:
    """Return a sort key: the item count, then the sum of absolute values."""
    value = _convert_to_builtin(value)
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        sizes = [_measure_size(item) for item in value]
        return sum(item_count for item_count, _ in sizes) + 1, sum(
            total for _, total in sizes
        )
    if isinstance(value, str):
        return len(value), 0
    return 1, abs(value) if isinstance(value, int | float) else 0


def convert_to_annotation(value: Any, annotation: Any) -> Any:
    """Convert each int in `value` to a float where `annotation` has one.

    NumPy infers its dtype from the values, so `[1, 2]` is no `list[float]`.
    """
    if isinstance(annotation, TypeAliasType):
        return convert_to_annotation(value, annotation.__value__)
    if annotation is float and type(value) is int:
        return float(value)
    item_types = get_args(annotation)
    if get_origin(annotation) is Union:
        if type(value) not in item_types:
            for member in item_types:
                value = convert_to_annotation(value, member)
    elif type(value) is dict and len(item_types) == 2:
        return {
            convert_to_annotation(key, item_types[0]): convert_to_annotation(
                item, item_types[1]
            )
            for key, item in value.items()
        }
    elif type(value) in (list, tuple, set) and item_types:
        if len(item_types) == 1 or item_types[-1] is ...:
            item_types = item_types[:1] * len(value)
        if len(item_types) == len(value):
            return type(value)(map(convert_to_annotation, value, item_types))
    return value


def _convert_arguments(
    reference: Callable[..., Any], cases: Iterable[tuple[Any, ...]]
) -> Iterator[tuple[Any, ...]]:
    hints = get_type_hints(reference, format=Format.FORWARDREF)
    names = signature(reference, annotation_format=Format.STRING).parameters
    annotations = [hints.get(name) for name in names]
    for arguments in cases:
        padded_annotations = chain(annotations, repeat(None))  # for *args
        yield tuple(map(convert_to_annotation, arguments, padded_annotations))


def _is_stub(function: object) -> bool:
    """Whether the body of `function` does nothing but return None."""
    return isfunction(function) and all(
        instruction.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (instruction.opname, instruction.argval) == ("LOAD_CONST", None)
        for instruction in dis.get_instructions(function)
    )


def _find_solution(
    namespace: dict[str, Any], name: str
) -> Callable[..., Any] | None:
    """Return the function `name`, or else that method of `class Solution`."""
    function = namespace.get(name)
    solution_class = namespace.get("Solution")
    camel_case_name = re.sub(r"_(.)", lambda match: match[1].upper(), name)
    method_names = [
        each
        for each in (name, camel_case_name)
        if hasattr(solution_class, each)
    ]
    is_implemented = callable(function) and not _is_stub(function)
    if (
        isinstance(solution_class, type)
        and method_names
        and not is_implemented
    ):
        # Each case gets a new instance, so that no state is shared.
        return lambda *args: getattr(solution_class(), method_names[0])(*args)
    return function if callable(function) else None


def _describe_failure(
    solution: Callable[..., Any],
    accept: Callable[..., bool] | None,
    arguments: tuple[Any, ...],
    expected: Any,
) -> str | None:
    """Return the wrong result or the exception as text; None if correct."""
    try:
        actual = _convert_to_builtin(solution(*deepcopy(arguments)))
    except MemoryError:
        raise
    except BaseException as error:  # includes SystemExit
        frames = traceback.extract_tb(error.__traceback__)
        line_numbers = [
            frame.lineno
            for frame in frames
            if frame.filename == USER_CODE_FILENAME
        ]
        location = f" at line {line_numbers[-1]}" if line_numbers else ""
        return f"raised {type(error).__name__}{location}: {error}"
    try:
        if (
            accept(arguments, actual, expected)
            if accept
            else is_equivalent(actual, expected)
        ):
            return None
    except Exception:
        pass  # a result that cannot be compared is incorrect
    return _truncate_text(repr(actual))


class Grader:
    """Computes the expected results before any of the reader's code runs."""

    def __init__(self, spec: dict[str, Any]) -> None:
        reference_namespace: dict[str, Any] = {}
        exec(spec["program"], reference_namespace)
        self.function_name = spec["reference"]
        self.accept = reference_namespace.get(spec["accept"])
        reference = reference_namespace[self.function_name]
        cases = reference_namespace[spec["cases"]](Random(0))
        self.cases = [
            GradingCase(
                f"{self.function_name}({', '.join(map(repr, arguments))})",
                arguments,
                reference(*deepcopy(arguments)),
            )
            for arguments in sorted(
                _convert_arguments(reference, cases), key=_measure_size
            )
        ]
        if not self.cases:
            raise ValueError(f"{spec['cases']} gives no cases")

    def run_cases(
        self,
        namespace: dict[str, Any],
        on_case_start: Callable[[str], object] = lambda call: None,
    ) -> tuple[bool, str]:
        """Test the function in `namespace`; return (passed, message)."""
        solution = _find_solution(namespace, self.function_name)
        if solution is None:
            return False, (
                f"Define a function named {self.function_name}, or a class "
                "Solution with a method of that name."
            )
        for call, arguments, expected in self.cases:
            on_case_start(_truncate_text(call))
            if failure := _describe_failure(
                solution, self.accept, arguments, expected
            ):
                qualifier = " (or any answer as good)" if self.accept else ""
                return False, (
                    f"The smallest input that fails:\n  {call}\n"
                    f"Yours:    {failure}\n"
                    f"Expected: {_convert_to_builtin(expected)!r}{qualifier}"
                )
        case_count = len(self.cases)
        return True, f"Passed: all {case_count} inputs agree with the snippet."
