"""Edit distance."""

from functools import partial
from random import Random

import nltk
from rapidfuzz.distance import Levenshtein

from snippets.dp.edit_distance import (
    edit_distance,
    edit_distance_bit_parallel,
    edit_script,
    edit_table,
)
from tools.benchmarks.harness import Comparison, ScalingCase


def bind_texts(function, length):
    letters = "abcdefghijklmnopqrstuvwxyz "
    a, b = ("".join(Random(n).choices(letters, k=length)) for n in (1, 2))
    return partial(function, a, b)


def generate_comparisons():
    for snippet, baseline_name, baseline, target_speedup in [
        (edit_distance_bit_parallel, "NLTK", nltk.edit_distance, 600),
        (edit_distance_bit_parallel, "RapidFuzz", Levenshtein.distance, None),
        (edit_distance, "NLTK", nltk.edit_distance, None),
    ]:
        yield Comparison(
            f"`{snippet.__name__}`, 1,000 characters each",
            bind_texts(snippet, 1000),
            baseline_name,
            bind_texts(baseline, 1000),
            target_speedup=target_speedup,
        )


def generate_scaling_cases():
    for function, input_size, memory_ratio in [
        (edit_table, 25, 100),
        (edit_script, 25, 100),
        (edit_distance, 25, 10),
        (edit_distance_bit_parallel, 1000, 10),
    ]:
        prepare_call = partial(bind_texts, function)
        yield ScalingCase(
            function.__name__, prepare_call, input_size, 100, memory_ratio
        )
