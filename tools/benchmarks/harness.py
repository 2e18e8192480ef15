"""Times snippets against baselines, and checks their stated complexity."""

import operator
import time
import tracemalloc
from collections.abc import Callable
from typing import NamedTuple

COMPARISON_HEADER = [
    "Benchmark",
    "Baseline",
    "Snippet time",
    "Baseline time",
    "Speedup",
    "Target",
]
SCALING_HEADER = [
    "Snippet",
    "Input size",
    "Time ratio (expected)",
    "Memory ratio (expected)",
    "Within tolerance",
]
# Caches and allocators change a ratio by a small factor; a wrong exponent
# changes it by ten.
SCALING_TOLERANCE = 2.5
# Below this, the interpreter's own allocations dominate.
MINIMUM_PEAK_BYTES = 4096


class Comparison(NamedTuple):
    name: str
    run_snippet: Callable
    baseline_name: str
    run_baseline: Callable
    check_results: Callable = operator.eq  # (actual, expected) -> bool
    target_speedup: float | None = None


class ScalingCase(NamedTuple):
    """`prepare_call(n)` builds an input and returns the call to measure.

    `time_ratio` and `memory_ratio` are the factors by which the docstring
    allows each to grow from `input_size` to ten times that: 10 for O(n),
    100 for O(n²).
    """

    name: str
    prepare_call: Callable
    input_size: int
    time_ratio: float
    memory_ratio: float


def measure_minimum_seconds(*calls, budget_seconds=1.5):
    """Return each call's minimum CPU time, interleaved to equalize noise."""
    minima = [float("inf")] * len(calls)
    deadline = time.perf_counter() + budget_seconds
    round_count = 0
    while round_count < 2 or (
        time.perf_counter() < deadline and round_count < 50
    ):
        round_count += 1
        for index, call in enumerate(calls):
            time_slice_end = time.perf_counter() + 0.01
            while True:
                start = time.process_time()
                call()
                minima[index] = min(minima[index], time.process_time() - start)
                if time.perf_counter() > time_slice_end:
                    break
    return minima


def measure_peak_bytes(call):
    tracemalloc.start()
    call()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return max(peak_bytes, MINIMUM_PEAK_BYTES)


def format_duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def format_ratio(ratio):
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.2g}×"


def measure_comparison(case):
    """Return the table row of a Comparison. Raises if the results differ."""
    if not case.check_results(case.run_snippet(), case.run_baseline()):
        raise AssertionError(
            f"{case.name}: the result differs from {case.baseline_name}"
        )
    snippet_seconds, baseline_seconds = measure_minimum_seconds(
        case.run_snippet, case.run_baseline
    )
    return (
        case.name,
        case.baseline_name,
        format_duration(snippet_seconds),
        format_duration(baseline_seconds),
        format_ratio(baseline_seconds / snippet_seconds),
        format_ratio(case.target_speedup) if case.target_speedup else "",
    )


def measure_scaling(case):
    """Return the table row of a ScalingCase."""
    small_call = case.prepare_call(case.input_size)
    large_call = case.prepare_call(10 * case.input_size)
    small_seconds, large_seconds = measure_minimum_seconds(
        small_call, large_call, budget_seconds=0.3
    )
    time_ratio = large_seconds / small_seconds
    memory_ratio = measure_peak_bytes(large_call) / measure_peak_bytes(
        small_call
    )
    is_within_tolerance = (
        time_ratio <= SCALING_TOLERANCE * case.time_ratio
        and memory_ratio <= SCALING_TOLERANCE * case.memory_ratio
    )
    return (
        case.name,
        f"{case.input_size:,}",
        f"{format_ratio(time_ratio)} ({format_ratio(case.time_ratio)})",
        f"{format_ratio(memory_ratio)} ({format_ratio(case.memory_ratio)})",
        "yes" if is_within_tolerance else "NO",
    )


def print_table(header, rows):
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
