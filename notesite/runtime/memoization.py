"""Lets recursion through `functools.cache` reach the recursion limit.

The standard wrapper is C code, so in Pyodide each call through it uses the
JavaScript stack, which overflows near depth 350 and kills the interpreter.
Calls between Python functions do not use that stack.
"""

import functools
import importlib.util
import sys
from collections.abc import Callable
from typing import Any

WRAPPER_FRAME_COUNT = 2  # the cache's wrapper and `call_function`


def _load_python_wrapper() -> Any:
    """Return the fallback that functools defines for when it lacks C code."""
    spec = importlib.util.find_spec("functools")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    extension = sys.modules["_functools"]
    sys.modules["_functools"] = None  # type: ignore[assignment]
    try:
        spec.loader.exec_module(module)
    finally:
        sys.modules["_functools"] = extension
    return module._lru_cache_wrapper


def _exclude_wrapper_frames(
    function: Callable[..., Any],
) -> Callable[..., Any]:
    """Offset the recursion limit, toward which the C wrapper never counts."""

    def call_function(*args: Any, **kwargs: Any) -> Any:
        sys.setrecursionlimit(sys.getrecursionlimit() + WRAPPER_FRAME_COUNT)
        try:
            return function(*args, **kwargs)
        finally:
            limit = sys.getrecursionlimit() - WRAPPER_FRAME_COUNT
            try:  # noqa: SIM105 (contextlib.suppress needs another frame)
                sys.setrecursionlimit(limit)
            except RecursionError:
                pass  # this frame is at the limit

    return call_function


def install_python_cache() -> None:
    """Make `functools.cache` and `lru_cache` use a pure Python wrapper."""
    create_wrapper = _load_python_wrapper()
    vars(functools)["_lru_cache_wrapper"] = lambda function, *options: (
        create_wrapper(_exclude_wrapper_frames(function), *options)
    )
