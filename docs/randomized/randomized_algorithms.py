"""Figures and practice for randomized-algorithms.md."""

import math
from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    RED,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    arrow,
    grid,
    label,
    plot,
    sketch,
)
from snippets.randomized.randomized_algorithms import freivalds

A, B = np.array([[1, 2], [3, 4]]), np.array([[2, 0], [1, 3]])
CLAIM = np.array([[4, 7], [10, 12]])


def draw_fingerprints(vector: str) -> tuple[Figure, str]:
    r = np.array([int(bit) for bit in vector.split(",")])
    figure, axes = sketch(14, 7)
    true, claimed = A @ (B @ r), CLAIM @ r
    differ = {(i, 0): RED for i in range(2) if true[i] != claimed[i]}
    for y, factors, result, name in (
        (0.9, [("B", B, 2.6), ("A", A, 8.4)], true, "A(Br)"),
        (4.7, [("C", CLAIM, 5.5)], claimed, "Cr"),
    ):
        grid(axes, [[x] for x in r], (0.3, y), columns="r", fontsize=13)
        for letter, matrix, x in factors:
            selected = {(i, j): BLUE for i in (0, 1) for j in (0, 1) if r[j]}
            fills = {} if letter == "A" else selected
            grid(axes, matrix.tolist(), (x, y), fills=fills, fontsize=13)
            label(axes, (x + 1, y - 0.4), letter, fontweight="bold")
        column = [[x] for x in result]
        grid(axes, column, (11.9, y), (), [name], differ, fontsize=13)
    grid(axes, [[x] for x in B @ r], (6, 0.9), columns=["Br"], fontsize=13)
    for start, end in ((1.5, 2.4), (4.8, 5.8), (7.2, 8.2), (10.6, 11.7)):
        arrow(axes, (start, 1.9), (end, 1.9), MUTED)
    for start, end in ((1.5, 5.3), (7.7, 11.7)):
        arrow(axes, (start, 5.7), (end, 5.7), MUTED)
    sign, color = ("differ", RED) if differ else ("agree", GREEN)
    label(axes, (12.4, 3.45), sign, c=color, weight="bold")
    return figure, (
        "The wrong column is selected, so the results differ: reject C."
        if differ
        else "The wrong column is omitted, so C is accepted in error."
    )


probe = Explorer(
    draw_fingerprints,
    "Random vector r",
    ["0, 0", "1, 0", "0, 1", "1, 1"],
    "1, 1",
)


def draw_error_rates() -> Figure:
    figure, axes = plot()
    axes.plot(
        [1, 7], [2**-1, 2**-7], "--", c=MUTED, lw=1.4, label="error bound"
    )
    for claim, max_rounds, color, name in (
        (CLAIM, 7, BLUE, "one wrong entry"),
        (A @ B + np.eye(2, dtype=int), 4, ORANGE, "wrong diagonal"),
    ):
        rounds = range(1, max_rounds + 1)
        error_rates = [
            np.mean([freivalds(A, B, claim, k, seed) for seed in range(3000)])
            for k in rounds
        ]
        axes.plot(rounds, error_rates, "o", c=color, ms=7, label=name)
    axes.set(yscale="log", xlabel="rounds", ylabel="error rate")
    axes.set_yticks([2**-k for k in (1, 3, 5, 7, 9)])
    axes.set_yticklabels([f"1/{2**k}" for k in (1, 3, 5, 7, 9)])
    axes.minorticks_off()
    axes.legend()
    return figure


def generate_rounds_problem(random: Random) -> Problem | None:
    detection = random.choice([0.5, 0.6, 0.75, 0.8, 0.95])
    denominator = random.choice([30, 50, 100, 200, 500, 1000, 5000, 10**6])
    q = 1 - detection
    exact = math.log(denominator) / -math.log(q)
    if abs(exact - round(exact)) < 0.02:
        return None
    answer = math.ceil(exact)
    return Problem(
        f"One round of a test detects a wrong answer with probability "
        f"{detection}, and never rejects a correct one. What is the "
        "minimum number of independent rounds for an error probability of "
        f"at most 1 in {denominator:,}?",
        answer,
        f"A round errs with probability $q = {q:g}$.\n\n"
        f"$$\\frac{{\\ln (1/{denominator})}}{{\\ln {q:g}}} "
        f"\\approx {exact:.2f}$$\n\nRounding up gives {answer}.",
        [
            (answer - 1, "That is just too few: round up."),
            (
                math.ceil(math.log(denominator) / -math.log(detection)),
                "Use the probability of error, not of detection.",
            ),
        ],
    )


how_many = Drill(generate_rounds_problem)


def exposed_rows(
    a: list[list[int]], b: list[list[int]], c: list[list[int]], r: list[int]
) -> list[int]:
    """Return the rows, from 0, in which the vector r shows that ab is not c.

    The matrices are n by n. Use O(n²) multiplications.
    """
    claimed, true = np.dot(c, r), np.dot(a, np.dot(b, r))
    return [row for row in range(len(r)) if claimed[row] != true[row]]


def generate_product_cases(random: Random) -> Iterator[tuple[object, ...]]:
    for n in [1, 2, 3, 4] * 20:
        a, b = np.reshape(random.choices(range(5), k=2 * n * n), (2, n, n))
        errors = np.reshape(random.choices([0, 0, 0, 1, -1], k=n * n), (n, n))
        r = random.choices([0, 1], k=n)
        yield a.tolist(), b.tolist(), (a @ b + errors).tolist(), r


write_it = Exercise(
    exposed_rows,
    generate_product_cases,
    hint="Write a helper that multiplies a matrix by a vector, and call it "
    "three times. Which matrix multiplies `r` first?",
)
