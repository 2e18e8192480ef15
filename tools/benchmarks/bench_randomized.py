"""Randomized algorithms, probability, metrics, optimizers and decoding."""

from contextlib import suppress
from functools import partial
from itertools import count, product
from operator import itemgetter
from random import Random

import numpy as np
from scipy import special, stats
from sklearn import metrics

from snippets.ml.evaluation_metrics import (
    average_precision,
    macro_f1,
    mean_absolute_error,
    r_squared,
    roc_auc,
)
from snippets.ml.gradient_descent import (
    Adam,
    Momentum,
    gradient_descent,
    normal_equations,
    sgd_epochs,
    squared_error_gradient,
)
from snippets.nlp.decoding import (
    apply_temperature,
    beam_search,
    greedy_decode,
    top_p_filter,
)
from snippets.probability.bayes_theorem import (
    bayes_posterior,
    condition_on,
    probability_of,
)
from snippets.probability.entropy import (
    binary_cross_entropy,
    cross_entropy,
    entropy,
    relative_entropy,
)
from snippets.probability.independence import are_exclusive, are_independent
from snippets.probability.log_space import (
    log_sigmoid,
    log_softmax,
    log_sum_exp,
    sigmoid,
    softmax,
)
from snippets.randomized.bogosort import bogosort, compute_shuffle_limit
from snippets.randomized.expected_running_time import (
    box_search_costs,
    running_times,
    universal_hash,
)
from snippets.randomized.indicator_variables import (
    compute_collision_probability,
    count_hires,
)
from snippets.randomized.las_vegas_and_monte_carlo import (
    find_las_vegas,
    find_monte_carlo,
    miller_rabin,
)
from snippets.randomized.quickselect import quickselect
from snippets.randomized.quicksort import (
    expected_comparisons,
    hoare_partition,
    partition_in_place,
    quicksort,
    quicksort_plain,
)
from snippets.randomized.randomized_algorithms import freivalds
from snippets.randomized.reservoir_sampling import (
    fisher_yates,
    hire_online,
    reservoir_sample,
)
from tools.benchmarks.harness import Comparison, ScalingCase

SCIPY_EQUIVALENTS = {
    log_sum_exp: ("logsumexp", {"axis": -1}),
    softmax: ("softmax", {"axis": -1}),
    log_softmax: ("log_softmax", {"axis": -1}),
    sigmoid: ("expit", {}),
    log_sigmoid: ("log_expit", {}),
}
N_LOG_N = 14  # from 1,000 items to 10,000
get_first, get_second = itemgetter(0), itemgetter(1)


def generate_permutation(n):
    return Random(0).sample(range(n), n)


def generate_matrix_product(n):
    a, b = np.random.default_rng(0).integers(-99, 99, (2, n, n))
    return a, b, a @ b


def is_matrix_product(a, b, c):
    return np.array_equal(a @ b, c)


def generate_logits(row_count):
    return np.random.default_rng(0).normal(0, 10, (row_count, 100))


def generate_distribution(n, seed=0):
    return np.random.default_rng(seed).dirichlet(np.ones(n))


def generate_distribution_pair(n):
    return generate_distribution(n), generate_distribution(n, seed=1)


def generate_binary_predictions(n):
    random = np.random.default_rng(0)
    return random.integers(0, 2, n), random.random(n)


def generate_label_pair(n):
    return np.random.default_rng(0).integers(0, 5, (2, n))


def generate_regression_data(n):
    random = np.random.default_rng(0)
    return random.normal(size=(n, 10)), random.normal(size=n)


def generate_library_comparisons():
    def shuffle_copy(items):
        Random(0).shuffle(order := list(items))
        return order

    items = generate_permutation(10_000)
    for baseline_name, select_median in [
        ("`sorted`", lambda: sorted(items)[5000]),
        ("NumPy's `partition`", lambda: np.partition(items, 5000)[5000]),
    ]:
        snippet = partial(quickselect, items, 5000, 0)
        yield Comparison(
            "`quickselect`, median of 10,000",
            snippet,
            baseline_name,
            select_median,
        )
    yield Comparison(
        "`fisher_yates`, 10,000 items",
        partial(fisher_yates, items, 0),
        "`random.shuffle`",
        partial(shuffle_copy, items),
        lambda actual, expected: sorted(actual) == sorted(expected),
    )
    yield Comparison(
        "`reservoir_sample`, 100 of 10,000",
        partial(reservoir_sample, items, 100, 0),
        "`random.sample`, given a list",
        partial(Random(0).sample, items, 100),
        lambda actual, expected: len(set(actual)) == len(set(expected)),
    )
    compute_entropy_bits = partial(stats.entropy, base=2)
    for snippet, make_arguments, baseline_name, baseline in [
        (
            entropy,
            lambda n: [generate_distribution(n)],
            "SciPy",
            compute_entropy_bits,
        ),
        (
            relative_entropy,
            generate_distribution_pair,
            "SciPy",
            compute_entropy_bits,
        ),
        (
            normal_equations,
            generate_regression_data,
            "NumPy's `lstsq`",
            lambda X, y: np.linalg.lstsq(X, y)[0],
        ),
        (
            roc_auc,
            generate_binary_predictions,
            "scikit-learn",
            metrics.roc_auc_score,
        ),
        (
            average_precision,
            generate_binary_predictions,
            "scikit-learn",
            metrics.average_precision_score,
        ),
        (
            macro_f1,
            generate_label_pair,
            "scikit-learn",
            partial(metrics.f1_score, average="macro"),
        ),
    ]:
        arguments = make_arguments(10_000)
        yield Comparison(
            f"`{snippet.__name__}`, 10,000 examples",
            partial(snippet, *arguments),
            baseline_name,
            partial(baseline, *arguments),
            np.allclose,
        )


def generate_comparisons():
    yield from generate_library_comparisons()
    items = generate_permutation(10_000)
    yield Comparison(
        "`quicksort`, 10,000 integers",
        partial(quicksort, items, 0),
        "`sorted`",
        partial(sorted, items),
    )
    matrices = generate_matrix_product(200)
    object_matrices = [matrix.astype(object) for matrix in matrices]
    for baseline_name, operands in [
        ("NumPy's product, 64-bit integers", matrices),
        ("NumPy's product, Python's integers", object_matrices),
    ]:
        yield Comparison(
            "`freivalds`, 200 × 200, 30 rounds",
            partial(freivalds, *matrices, seed=0),
            baseline_name,
            partial(is_matrix_product, *operands),
        )
    z = generate_logits(1000)
    for snippet, (name, options) in SCIPY_EQUIVALENTS.items():
        yield Comparison(
            f"`{snippet.__name__}`, 1,000 × 100",
            partial(snippet, z),
            f"SciPy's `{name}`",
            partial(getattr(special, name), z, **options),
            np.allclose,
        )


def prepare_freivalds(n):
    return partial(freivalds, *generate_matrix_product(n), seed=0)


def prepare_las_vegas(n):
    """One item in n matches. Uses 50 seeds, as the running time is random."""
    items = "x" * (n - 1) + "."
    return lambda: [find_las_vegas(items, ".", s).probes for s in range(50)]


def prepare_monte_carlo(max_probes):
    return partial(find_monte_carlo, "x" * 100, ".", max_probes, 0)


def prepare_miller_rabin(bits):
    """Uses a prime, so that every round is run."""
    odd_numbers = count(2**bits + 1, 2)
    prime = next(n for n in odd_numbers if pow(2, n - 1, n) == 1)
    return partial(miller_rabin, prime, seed=0)


def prepare_hashing(n):
    hash_function = universal_hash(100, seed=0)
    return lambda: sum(map(hash_function, range(n)))


def prepare_running_times(n):
    return partial(running_times, box_search_costs(n, range(10)))


def prepare_partition(n):
    items = generate_permutation(n)
    return lambda: partition_in_place(items.copy(), 0, n, items.index(n // 2))


def prepare_quicksort_plain(n):
    items = generate_permutation(n)
    return lambda: quicksort_plain(items, Random(0))


def prepare_bogosort(n):
    items = generate_permutation(n)

    def run_ten_shuffles():
        with suppress(RuntimeError):
            bogosort(items, max_shuffles=10, seed=0)

    return run_ten_shuffles


def bind_joint_distribution(function, events, n):
    joint = dict.fromkeys(product([0, 1], [0, 1], range(n // 4)), 1)
    return partial(function, joint, *events)


def prepare_posterior(observation_count):
    random = Random(0)
    likelihoods = [
        {hypothesis: random.random() for hypothesis in "ab"}
        for _ in range(observation_count)
    ]
    return partial(bayes_posterior, {"a": 0.5, "b": 0.5}, *likelihoods)


def bind_logits(function, n):
    return partial(function, generate_logits(n // 100))


def prepare_quickselect(n):
    """Uses 10 seeds, as the running time is random."""
    items = generate_permutation(n)
    return lambda: [quickselect(items, n // 2, seed) for seed in range(10)]


def prepare_hoare_partition(n):
    items = generate_permutation(n)
    return lambda: hoare_partition(items.copy(), 0, n)


def prepare_gradient_descent(n):
    X, y = generate_regression_data(n)
    gradient = partial(squared_error_gradient, X=X, y=y)
    return partial(gradient_descent, gradient, np.zeros(10), 0.1)


def prepare_sgd_epoch(n):
    arguments = (
        squared_error_gradient,
        np.zeros(10),
        *generate_regression_data(n),
        [0.01],
    )
    return lambda: list(sgd_epochs(*arguments, seed=0))


def prepare_optimizer_step(optimizer, n):
    return partial(optimizer([np.zeros(n)]).step, [np.ones(n)], 0.1)


def make_unigram_model(n):
    probabilities = dict(enumerate(generate_distribution(n).tolist()))
    return lambda tokens: probabilities


def bind_arguments(function, make_arguments):
    return lambda n: partial(function, *make_arguments(n))


def generate_scaling_cases():
    for function, make_arguments, time_ratio, memory_ratio in [
        (count_hires, lambda n: [generate_permutation(n)], 10, 1),
        (compute_collision_probability, lambda n: (n, 2**32), 10, 1),
        (fisher_yates, lambda n: (range(n), 0), 10, 10),
        (reservoir_sample, lambda n: (range(n), 10, 0), 10, 1),
        (hire_online, lambda n: (generate_permutation(n), n // 3), 10, 10),
        (entropy, lambda n: [generate_distribution(n)], 10, 10),
        (cross_entropy, generate_distribution_pair, 10, 10),
        (relative_entropy, generate_distribution_pair, 10, 10),
        (binary_cross_entropy, generate_binary_predictions, 10, 10),
        (normal_equations, generate_regression_data, 10, 10),
        (macro_f1, generate_label_pair, 10, 10),
        (roc_auc, generate_binary_predictions, N_LOG_N, 10),
        (average_precision, generate_binary_predictions, N_LOG_N, 10),
        (mean_absolute_error, generate_binary_predictions, 10, 10),
        (r_squared, generate_binary_predictions, 10, 10),
        (greedy_decode, lambda n: (make_unigram_model(n), 5), 10, 10),
        (beam_search, lambda n: (make_unigram_model(n), 3, 5), 10, 10),
        (apply_temperature, lambda n: (generate_distribution(n), 0.5), 10, 10),
        (top_p_filter, lambda n: (generate_distribution(n), 0.9), N_LOG_N, 10),
    ]:
        prepare_call = bind_arguments(function, make_arguments)
        yield ScalingCase(
            function.__name__, prepare_call, 1000, time_ratio, memory_ratio
        )
    for function, prepare_call in [
        (quickselect, prepare_quickselect),
        (hoare_partition, prepare_hoare_partition),
        (gradient_descent, prepare_gradient_descent),
        (sgd_epochs, prepare_sgd_epoch),
        (Momentum, partial(prepare_optimizer_step, Momentum)),
        (Adam, partial(prepare_optimizer_step, Adam)),
    ]:
        yield ScalingCase(function.__name__, prepare_call, 1000, 10, 10)
    for function, prepare_call, input_size, time_ratio, memory_ratio in [
        (freivalds, prepare_freivalds, 15, 100, 100),
        (find_las_vegas, prepare_las_vegas, 100, 10, 10),
        (find_monte_carlo, prepare_monte_carlo, 1000, 10, 1),
        # In bits: linearly many multiplications, each of quadratic cost.
        (miller_rabin, prepare_miller_rabin, 100, 1000, 10),
        (universal_hash, prepare_hashing, 1000, 10, 1),
        (
            box_search_costs,
            lambda n: partial(box_search_costs, n, range(10)),
            1000,
            10,
            10,
        ),
        (running_times, prepare_running_times, 1000, 10, 10),
        (quicksort_plain, prepare_quicksort_plain, 1000, N_LOG_N, 10),
        # The memory is the fresh copy that each call is given.
        (partition_in_place, prepare_partition, 1000, 10, 10),
        (
            quicksort,
            lambda n: partial(quicksort, generate_permutation(n), 0),
            1000,
            N_LOG_N,
            10,
        ),
        (
            expected_comparisons,
            lambda n: partial(expected_comparisons, n),
            10_000,
            10,
            1,
        ),
        (bogosort, prepare_bogosort, 500, 10, 10),
        # These two multiply n times, on numbers whose digits grow with n.
        (
            compute_shuffle_limit,
            lambda n: partial(compute_shuffle_limit, n, 0.01),
            500,
            100,
            N_LOG_N,
        ),
        (bayes_posterior, prepare_posterior, 50, 100, 10),
    ]:
        yield ScalingCase(
            function.__name__,
            prepare_call,
            input_size,
            time_ratio,
            memory_ratio,
        )
    for function, events in [
        (condition_on, [get_first]),
        (probability_of, [get_first]),
        (are_independent, [get_first, get_second]),
        (are_exclusive, [get_first, get_second]),
    ]:
        prepare_call = partial(bind_joint_distribution, function, events)
        yield ScalingCase(function.__name__, prepare_call, 200, 10, 10)
    # Larger arrays incur page faults, which raise the cost per element even
    # for a bare `np.exp`.
    for function in SCIPY_EQUIVALENTS:
        prepare_call = partial(bind_logits, function)
        yield ScalingCase(function.__name__, prepare_call, 1000, 10, 10)
