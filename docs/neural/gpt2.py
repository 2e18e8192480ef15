"""Figures and practice for gpt2.md."""

import math
from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    PURPLE,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    arrow,
    box,
    grid,
    label,
    sketch,
)


def draw_architecture() -> Figure:
    figure, axes = sketch(11, 9.9)
    stages = [
        (1.7, "token + position embedding", "wte, wpe", GREEN),
        (3.6, "+ attention(LN(x))", "ln_1, attn", BLUE),
        (4.9, "+ feed-forward(LN(x))", "ln_2, mlp", PURPLE),
        (6.8, "final LayerNorm", "ln_f", MUTED),
        (8.1, "multiply by Eᵀ", "wte again", GREEN),
    ]
    label(axes, (4.6, 0.4), "token ids (n)")
    previous_bottom = 0.7
    for y, operation, weight_names, color in stages:
        arrow(axes, (4.6, previous_bottom), (4.6, y - 0.4))
        box(axes, (4.6, y), operation, color, (6, 0.8))
        label(axes, (8.3, y), weight_names, ha="left", color=color)
        previous_bottom = y + 0.4
    arrow(axes, (4.6, previous_bottom), (4.6, 9.1))
    label(axes, (4.6, 9.45), "logits (n × 50,257)")
    outline = [1.3, 7.9, 7.9, 1.3, 1.3], [2.7, 2.7, 5.7, 5.7, 2.7]
    axes.plot(*outline, color=MUTED, lw=1, ls="--")
    label(axes, (0.65, 4.25), "× 12", weight="bold")
    for y in (2.4, 6.0):
        label(axes, (4.85, y), "n × 768", ha="left", color=MUTED)
    return figure


def draw_decoding_step(token_count: int) -> tuple[Figure, str]:
    figure, axes = sketch(15, 8.6)
    positions = range(1, 7)
    for left, title, first_row in [
        (1.0, "without a cache", 0),
        (8.6, "with a cache", token_count - 1),
    ]:
        fills = {
            (i, j): (BLUE, 0.7) if i == token_count - 1 else (ORANGE, 0.35)
            for i in range(first_row, token_count)
            for j in range(i + 1)
        }
        label(axes, (left + 3, 0.4), title, weight="bold")
        grid(axes, [[""] * 6] * 6, (left, 1.7), positions, positions, fills)
    label(axes, (7.8, 8.25), "rows: queries; columns: keys", color=MUTED)
    score_count = token_count * (token_count + 1) // 2
    return figure, (
        f"At token {token_count}, a head needs {score_count} "
        f"attention scores without a cache, and {token_count} with one."
    )


decoding_steps = Explorer(draw_decoding_step, "Token", [2, 3, 4, 5, 6], 5)


def generate_cache_size_problem(random: Random) -> Problem:
    layer_count = random.choice([6, 12, 24, 32])
    head_count = random.choice([8, 12, 16])
    token_count = random.choice([1024, 2048, 4096])
    byte_count = random.choice([2, 4])
    number_count = 2 * layer_count * head_count * token_count * 64
    answer = number_count * byte_count // 2**20
    return Problem(
        f"A decoder has {layer_count} layers, each with {head_count} "
        f"heads of dimension 64. A number takes {byte_count} bytes. How many "
        f"MiB ($2^{{20}}$ bytes) does the key-value cache of {token_count} "
        "tokens take?",
        answer,
        "Each head stores a key and a value for each token: "
        f"2 × {layer_count} × {head_count} × 64 × {token_count} = "
        f"{number_count:,} numbers. At {byte_count} bytes each, that is "
        f"{answer} MiB.",
        [
            (answer // 2, "Count both the keys and the values."),
            (answer * 3 // 2, "Queries are not cached."),
            (answer // layer_count, "Every layer has its own cache."),
        ],
    )


cache_size = Drill(generate_cache_size_problem)


def generate_position_count_problem(random: Random) -> Problem:
    prompt_length = random.randint(3, 20)
    new_count = random.randint(4, 10)
    last_length = prompt_length + new_count - 1
    answer = sum(range(prompt_length, last_length + 1))
    return Problem(
        f"A decoder generates {new_count} tokens after a prompt of "
        f"{prompt_length} tokens, without a key-value cache. How many token "
        "positions does its first block process, over all the forward passes?",
        answer,
        f"There are {new_count} passes, over {prompt_length} to {last_length} "
        "tokens: the last new token is never an input. The sum is "
        f"{new_count} × ({prompt_length} + {last_length}) / 2 = {answer}. "
        f"With a cache it would be {last_length}.",
        [
            (last_length, "That is the count with a cache."),
            (answer + new_count, "The first pass has only the prompt."),
        ],
    )


positions_processed = Drill(generate_position_count_problem)


def attend_with_cache(
    query: list[float],
    key: list[float],
    value: list[float],
    cached_keys: list[list[float]],
    cached_values: list[list[float]],
) -> list[float]:
    """Return one attention head's output for the newest token.

    `query`, `key` and `value` belong to that token. The cache has a row for
    each earlier token, and may be empty. Use scaled dot-product attention.
    """
    K = np.array([*cached_keys, key])
    V = np.array([*cached_values, value])
    scores = K @ np.array(query) / math.sqrt(len(query))
    weights = np.exp(scores - scores.max())
    return [float(entry) for entry in weights @ V / weights.sum()]


def generate_cache_cases(random: Random) -> Iterator[tuple[object, ...]]:
    yield [1], [2], [3], [], []
    yield [0, 0], [1, 2], [4, 0], [[3, 1]], [[2, 6]]
    yield [40], [40], [1], [[39]], [[5]]  # exp(1600) overflows
    for _ in range(40):
        d_k = random.randint(1, 4)
        cached_count = random.randint(1, 4)
        vector_count = 3 + 2 * cached_count
        query, key, value, *rows = [
            random.choices(range(1, 5), k=d_k) for _ in range(vector_count)
        ]
        yield query, key, value, rows[:cached_count], rows[cached_count:]


cached_attention = Exercise(
    attend_with_cache,
    generate_cache_cases,
    hint="The newest token also attends to itself, and needs no mask. "
    "Subtract the largest score before you exponentiate.",
)
