"""Dynamic programming, including the Viterbi algorithm."""

import math
import re
from functools import partial
from random import Random

from nltk.tag import hmm
from rapidfuzz.distance import LCSseq

from snippets.dp.dynamic_programming import (
    fibonacci_memoized,
    fibonacci_naive,
    fibonacci_table,
)
from snippets.dp.grid_paths import (
    cheapest_cost_memoized,
    cheapest_cost_one_row,
    cheapest_path,
    longest_increasing_path,
    unique_paths,
)
from snippets.dp.interval_dp import (
    balloon_tables,
    burst_balloons,
    iterate_splits,
    matrix_chain,
    matrix_chain_tables,
)
from snippets.dp.knapsack import (
    coin_change,
    count_combinations,
    count_sequences,
    knapsack,
    knapsack_numpy,
    knapsack_table,
    reachable_sums,
    subset_sum,
    subset_sum_bitset,
    target_sum,
    unbounded_knapsack,
)
from snippets.dp.longest_common_subsequence import (
    lcs_length_bit_parallel,
    lcs_table,
    line_diff,
    longest_common_subsequence,
)
from snippets.dp.longest_increasing_subsequence import (
    best_schedule_value,
    best_subarray_product,
    best_subarray_sum,
    lis_table,
    lis_table_bisection,
    longest_increasing_subsequence,
)
from snippets.dp.one_dimensional_dp import (
    climbing_stairs,
    decode_ways,
    fibonacci,
    house_robber,
    house_robber_total,
    min_cost_stairs,
    robber_table,
    rod_cutting,
)
from snippets.dp.state_machine_dp import (
    house_robber_circle,
    paint_houses,
    profit_with_cooldown,
)
from snippets.dp.string_dp import (
    distinct_subsequences,
    is_interleaving,
    longest_palindrome,
    palindrome_table,
    regex_match,
    word_break,
)
from snippets.nlp.viterbi import (
    TOY_TAGGER,
    fit_tagger,
    forward_log_probability,
    trellis,
    viterbi,
)
from tools.benchmarks.bench_edit_distance import bind_texts
from tools.benchmarks.harness import Comparison, ScalingCase

TABLE_BASELINE = "a plain Python table"


def generate_integers(count, maximum=1000, seed=0):
    return Random(seed).choices(range(1, maximum + 1), k=count)


def is_last_cell(actual, table):
    return actual == table[-1][-1]


def generate_comparisons():
    name = "`lcs_length_bit_parallel`, 1,000 characters each"
    run_snippet = bind_texts(lcs_length_bit_parallel, 1000)
    yield Comparison(
        name,
        run_snippet,
        TABLE_BASELINE,
        bind_texts(lcs_table, 1000),
        is_last_cell,
        200,
    )
    yield Comparison(
        name, run_snippet, "RapidFuzz", bind_texts(LCSseq.similarity, 1000)
    )

    knapsack_arguments = (
        generate_integers(100),
        generate_integers(100, seed=1),
        10_000,
    )
    yield Comparison(
        "`knapsack_numpy`, 100 items, capacity 10,000",
        partial(knapsack_numpy, *knapsack_arguments),
        TABLE_BASELINE,
        partial(knapsack_table, *knapsack_arguments),
        is_last_cell,
        200,
    )

    subset_sum_arguments = generate_integers(100), 20_000
    yield Comparison(
        "`subset_sum_bitset`, 100 numbers, target 20,000",
        partial(subset_sum_bitset, *subset_sum_arguments),
        TABLE_BASELINE,
        partial(reachable_sums, *subset_sum_arguments),
        lambda actual, row: actual == row[-1],
        200,
    )

    numbers = generate_integers(5000, 10**6)
    yield Comparison(
        "`longest_increasing_subsequence`, 5,000 items",
        partial(longest_increasing_subsequence, numbers),
        TABLE_BASELINE,
        partial(lis_table, numbers),
        lambda subsequence, table: len(subsequence) == max(table),
        100,
    )
    yield Comparison(
        "`unique_paths`, 100 by 100",
        partial(unique_paths, 100, 100),
        "`math.comb`",
        partial(math.comb, 198, 99),
    )
    text, pattern = "a" * 500 + "b" * 500, "c*a*.*b"
    yield Comparison(
        "`regex_match`, 1,000 characters",
        partial(regex_match, text, pattern),
        "`re`",
        lambda: bool(re.fullmatch(pattern, text)),
    )

    corpus = generate_tagged_sentences(500)
    words = [word for word, _ in corpus[0]]
    tagger = hmm.HiddenMarkovModelTrainer().train_supervised(corpus)
    yield Comparison(
        "`viterbi`, 30 words and 12 tags",
        partial(viterbi, words, fit_tagger(corpus)),
        "NLTK",
        partial(tagger.best_path, words),
        lambda actual, expected: actual.tags == expected,
    )


def generate_tagged_sentences(count):
    random = Random(0)
    pairs = [(f"w{k}", f"t{tag}") for k in range(50) for tag in range(12)]
    return [random.choices(pairs, k=30) for _ in range(count)]


def bind_index(function, n):
    return partial(function, n)


def bind_integers(function, n):
    return partial(function, generate_integers(n))


def bind_lines(function, n):
    old, new = (
        [f"line {k}" for k in generate_integers(n, 20, seed)]
        for seed in (1, 2)
    )
    return partial(function, old, new)


def bind_splits(function, n):
    split = {(0, j): j - 1 for j in range(2, n + 1)}
    return lambda: list(function(split, n))


def bind_knapsack_items(function, capacity):
    return partial(
        function,
        generate_integers(20, 50),
        generate_integers(20, seed=1),
        capacity,
    )


def bind_coins(function, total):
    return partial(function, generate_integers(20, 50), total)


def bind_grid(function, row_count):
    return partial(
        function, [generate_integers(10, seed=i) for i in range(row_count)]
    )


def bind_jobs(function, n):
    jobs = [
        (t, t + 9, value)
        for t, value in zip(generate_integers(n, n), generate_integers(n))
    ]
    return partial(function, jobs)


def bind_signs(function, n):
    return partial(function, Random(0).choices((-1, 1), k=n))


def bind_target_sum(function, maximum):
    return partial(
        function, [2 * x for x in generate_integers(20, maximum)], 0
    )


def bind_square_grid(function, side):
    return partial(function, side, side)


def bind_repeated_string(function, n, *arguments):
    return partial(function, "1" * n, *arguments)


def bind_word_break(function, n):
    return bind_repeated_string(function, n, ["1"])


def bind_interleaving(function, n):
    return bind_repeated_string(function, n, "1" * n, "11" * n)


def bind_sentence(function, n):
    return partial(function, ["dogs"] * n, TOY_TAGGER)


def bind_corpus(function, n):
    return partial(function, generate_tagged_sentences(n))


def generate_scaling_cases():
    # Where a complexity counts additions, the integers have O(n) digits, so
    # ten times as many of them may take a hundred times the memory.
    for function, bind_input, input_size, time_ratio, memory_ratio in [
        (fibonacci_naive, bind_index, 2, 1.62**18, 10),
        (fibonacci_memoized, bind_index, 40, 10, 100),
        (fibonacci_table, bind_index, 100, 10, 100),
        (fibonacci, bind_index, 100, 10, 10),
        (climbing_stairs, bind_index, 100, 10, 100),
        (robber_table, bind_integers, 1000, 10, 10),
        (house_robber, bind_integers, 1000, 10, 10),
        (house_robber_total, bind_integers, 1000, 10, 1),
        (min_cost_stairs, bind_integers, 1000, 10, 10),
        (decode_ways, bind_repeated_string, 100, 10, 100),
        (rod_cutting, bind_integers, 40, 100, 10),
        (lcs_table, bind_texts, 25, 100, 100),
        (longest_common_subsequence, bind_texts, 25, 100, 100),
        (line_diff, bind_lines, 25, 100, 100),
        (lcs_length_bit_parallel, bind_texts, 1000, 100, 10),
        (matrix_chain_tables, bind_integers, 8, 1000, 100),
        (matrix_chain, bind_integers, 8, 1000, 100),
        (balloon_tables, bind_integers, 8, 1000, 100),
        (burst_balloons, bind_integers, 8, 1000, 100),
        (iterate_splits, bind_splits, 10_000, 10, 10),
        (knapsack_table, bind_knapsack_items, 1000, 10, 10),
        (knapsack, bind_knapsack_items, 1000, 10, 10),
        (unbounded_knapsack, bind_knapsack_items, 500, 10, 10),
        (knapsack_numpy, bind_knapsack_items, 10_000, 10, 10),
        (reachable_sums, bind_coins, 500, 10, 10),
        (subset_sum, bind_coins, 1000, 10, 10),
        (subset_sum_bitset, bind_coins, 100_000, 10, 10),
        (count_combinations, bind_coins, 300, 10, 10),
        (count_sequences, bind_coins, 300, 10, 100),
        (coin_change, bind_coins, 300, 10, 10),
        (target_sum, bind_target_sum, 50, 10, 10),
        (best_subarray_sum, bind_integers, 1000, 10, 10),
        (best_subarray_product, bind_signs, 1000, 10, 10),
        (lis_table, bind_integers, 100, 100, 10),
        (lis_table_bisection, bind_integers, 1000, 13, 10),
        (longest_increasing_subsequence, bind_integers, 1000, 13, 10),
        (best_schedule_value, bind_jobs, 1000, 13, 10),
        (profit_with_cooldown, bind_integers, 1000, 10, 10),
        (paint_houses, bind_grid, 100, 10, 10),
        (house_robber_circle, bind_integers, 1000, 10, 10),
        (cheapest_cost_memoized, bind_grid, 40, 10, 10),
        (cheapest_path, bind_grid, 100, 10, 10),
        (cheapest_cost_one_row, bind_grid, 100, 10, 10),
        (longest_increasing_path, bind_grid, 100, 13, 10),
        (unique_paths, bind_square_grid, 20, 100, 1000),
        (word_break, bind_word_break, 50, 100, 10),
        (palindrome_table, bind_repeated_string, 40, 100, 100),
        (longest_palindrome, bind_repeated_string, 50, 100, 10),
        (distinct_subsequences, bind_texts, 30, 100, 100),
        (is_interleaving, bind_interleaving, 30, 100, 100),
        (regex_match, bind_texts, 30, 100, 100),
        (trellis, bind_sentence, 10, 10, 10),  # longer texts underflow
        (viterbi, bind_sentence, 1000, 10, 10),
        (forward_log_probability, bind_sentence, 1000, 10, 10),
        (fit_tagger, bind_corpus, 50, 10, 10),
    ]:
        prepare_call = partial(bind_input, function)
        yield ScalingCase(
            function.__name__,
            prepare_call,
            input_size,
            time_ratio,
            memory_ratio,
        )
