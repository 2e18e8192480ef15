"""`python -m tools.benchmarks [NAME ...]` runs bench_NAME.py, or all.

A benchmark module defines one or more of `generate_comparisons`,
`generate_scaling_cases` and `generate_tables`.
"""

import argparse
import os
from importlib import import_module
from pathlib import Path

from tools.benchmarks.harness import (
    COMPARISON_HEADER,
    SCALING_HEADER,
    measure_comparison,
    measure_scaling,
    print_table,
)


def parse_benchmark_names():
    available_names = [
        path.stem.removeprefix("bench_")
        for path in sorted(Path(__file__).parent.glob("bench_*.py"))
    ]
    parser = argparse.ArgumentParser(prog="python -m tools.benchmarks")
    parser.add_argument("names", nargs="*", choices=available_names)
    return parser.parse_args().names or available_names


def chain_generators(modules, function_name):
    for module in modules:
        if function_name in vars(module):
            yield from vars(module)[function_name]()


def main():
    # One thread on both sides. NumPy and rustbpe read these on import.
    for prefix in ("OMP", "OPENBLAS", "RAYON"):
        os.environ[f"{prefix}_NUM_THREADS"] = "1"
    modules = [
        import_module(f"tools.benchmarks.bench_{name}")
        for name in parse_benchmark_names()
    ]
    comparisons = chain_generators(modules, "generate_comparisons")
    print_table(COMPARISON_HEADER, map(measure_comparison, comparisons))
    scaling_cases = chain_generators(modules, "generate_scaling_cases")
    print_table(SCALING_HEADER, map(measure_scaling, scaling_cases))
    for header, rows in chain_generators(modules, "generate_tables"):
        print_table(header, rows)


if __name__ == "__main__":
    main()
