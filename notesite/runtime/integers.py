"""Detects the overflow of 32-bit NumPy integers in the browser.

NumPy's default integer is int32 in Pyodide and int64 natively, so a program
can overflow silently in the browser alone. The default is fixed when NumPy is
compiled, so it can only be reported with a warning. Arithmetic that gives an
int32 is repeated in floating point, to see whether the result is in range.
"""

import ast
import contextlib
import operator
import re
import sys
from collections.abc import Callable
from copy import deepcopy
from typing import Any

IS_32_BIT = sys.maxsize < 2**32
HOOK_NAME = "__integers__"
OVERFLOW_WARNING = (
    "This run overflowed NumPy integers of 32 bits, the default in a browser, "
    "which end at 2,147,483,647. Your own machine may give other numbers. "
    "With dtype=np.int64 the two agree."
)
INTEGER_RANGES = {"<i4": (-(2**31), 2**31 - 1), "<u4": (0, 2**32 - 1)}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "MatMult": operator.matmul,
    "Pow": operator.pow,
    "LShift": operator.lshift,
}
# Functions and methods that can overflow, and have no side effect.
ARITHMETIC_NAMES = re.compile(
    r"(nan)?(cum|cumulative_)?(sum|prod)|add|subtract|multiply|square|pow(er)?"
    r"|(v|vec|tensor|multi_)?dot|matmul|matrix_power|einsum|inner|outer|kron"
    r"|cross|convolve|correlate|polyval|trace|diff|reduce|accumulate"
    r"|left_shift|astype|(as)?array"
)


def _call_hook(method: str, *arguments: ast.expr) -> ast.Call:
    hook = ast.Attribute(ast.Name(HOOK_NAME, ast.Load()), method, ast.Load())
    return ast.Call(hook, list(arguments), [])


class _ArithmeticInstrumenter(ast.NodeTransformer):
    """Routes arithmetic through the methods of Int32Detector, by name."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = ast.unparse(node.func).rpartition(".")[2]
        self.generic_visit(node)
        if ARITHMETIC_NAMES.fullmatch(name):
            call = _call_hook("wrap_function", node.func, ast.Constant(name))
            node.func = ast.copy_location(call, node.func)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        name = type(node.op).__name__
        if name not in OPERATORS:
            return node
        call = _call_hook(
            "apply_operator", ast.Constant(name), node.left, node.right
        )
        return ast.copy_location(call, node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        name, target = type(node.op).__name__, deepcopy(node.target)
        self.generic_visit(node)
        # The target is evaluated twice, so it must have no side effect.
        if name in OPERATORS and not any(
            isinstance(child, ast.Call | ast.NamedExpr)
            for child in ast.walk(target)
        ):
            target.ctx = ast.Load()
            call = _call_hook(
                "check_update", ast.Constant(name), target, node.value
            )
            node.value = ast.copy_location(call, node)
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node  # a match pattern cannot contain a call


def _get_integer_range(value: Any) -> tuple[int, int] | None:
    if type(value).__module__ != "numpy":
        return None
    dtype = getattr(value, "dtype", None)
    return INTEGER_RANGES.get(getattr(dtype, "str", ""))


def _convert_to_float(value: Any) -> Any:
    if isinstance(value, list | range) or hasattr(value, "dtype"):
        return sys.modules["numpy"].asarray(value, dtype=float)
    return value  # for example, an axis


def _shift_left(value: Any, bit_count: Any) -> Any:
    return value * 2.0**bit_count


class Int32Detector:
    """Sets `has_overflow` when an instrumented program overflows an int32."""

    has_overflow = False

    def instrument_program(
        self, tree: ast.Module, namespace: dict[str, Any]
    ) -> None:
        """If `tree` imports NumPy, instrument it to run in `namespace`."""
        imports = (
            ast.unparse(node)
            for node in ast.walk(tree)
            if isinstance(node, ast.Import | ast.ImportFrom)
        )
        if IS_32_BIT and any("numpy" in line for line in imports):
            ast.fix_missing_locations(_ArithmeticInstrumenter().visit(tree))
            namespace[HOOK_NAME] = self

    def get_warning(self, message: str) -> str:
        """Return the warning, if any, for a run that ended with `message`."""
        is_out_of_bounds = IS_32_BIT and re.search(
            r"OverflowError.*(for u?int32|to C long$)", message, re.MULTILINE
        )
        return OVERFLOW_WARNING * bool(self.has_overflow or is_out_of_bounds)

    def _check_result(self, result: Any, recompute: Callable[[], Any]) -> None:
        bounds = _get_integer_range(result)
        if not bounds or self.has_overflow:
            return
        numpy = sys.modules["numpy"]
        # The check must not fail a program, even one with no float form.
        with contextlib.suppress(Exception), numpy.errstate(all="ignore"):
            exact = recompute()
            if exact.min() < bounds[0] or exact.max() > bounds[1]:
                self.has_overflow = True

    def apply_operator(self, name: str, left: Any, right: Any) -> Any:
        result = OPERATORS[name](left, right)
        if type(result).__module__ == "numpy":
            function = _shift_left if name == "LShift" else OPERATORS[name]
            self._check_result(
                result,
                lambda: function(*map(_convert_to_float, (left, right))),
            )
        return result

    def check_update(self, name: str, target: Any, operand: Any) -> Any:
        """Check an augmented assignment before it runs; return `operand`."""
        if _get_integer_range(target) or (
            type(target) is int and _get_integer_range(operand)
        ):
            errors_ignored = sys.modules["numpy"].errstate(all="ignore")
            with contextlib.suppress(Exception), errors_ignored:
                self.apply_operator(name, target, operand)
        return operand

    def wrap_function(self, function: Any, name: str) -> Any:
        """Return `function`, with a check if it belongs to NumPy."""
        owner = getattr(function, "__self__", None)
        modules = (getattr(function, "__module__", ""), type(owner).__module__)
        if not any(str(module).startswith("numpy") for module in modules):
            return function

        def recompute(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            if name in ("astype", "array", "asarray"):
                return _convert_to_float(
                    owner
                    if name == "astype" and hasattr(owner, "dtype")
                    else args[0]
                )
            float_function = _shift_left if name == "left_shift" else function
            if hasattr(owner, "dtype"):
                float_function = getattr(_convert_to_float(owner), name)
            options = {
                key: value
                for key, value in kwargs.items()
                if key not in ("dtype", "out")
            }
            return float_function(*map(_convert_to_float, args), **options)

        def call_function(*args: Any, **kwargs: Any) -> Any:
            result = function(*args, **kwargs)
            self._check_result(result, lambda: recompute(args, kwargs))
            return result

        return call_function
