"""Figures and practice for string-dp.md."""

from collections.abc import Iterator
from itertools import product
from random import Random

from notesite.kit import (
    FAINT,
    GREEN,
    MUTED,
    ORANGE,
    Drill,
    Exercise,
    Figure,
    Problem,
    Show,
    Steps,
    arrow,
    box,
    grid,
    label,
    sketch,
)
from snippets.dp.string_dp import (
    distinct_subsequences,
    is_interleaving,
    longest_palindrome,
    palindrome_table,
    regex_match,
    word_break,
)

TEXT, WORDS = "carpets", ["car", "carpet", "pets"]


def draw_word_breaks() -> Figure:
    figure, axes = sketch(10, 4.4)
    for i in range(len(TEXT) + 1):
        x, reached = 0.8 + 1.2 * i, word_break(TEXT[:i], WORDS)
        box(axes, (x, 2.6), i, GREEN if reached else FAINT, (0.55, 0.55))
        label(axes, (x + 0.6, 2.6), TEXT[i : i + 1], size=17)
    for word, y, bend, text_y, color in (
        ("car", 2.25, -0.3, 1.95, GREEN),
        ("carpet", 2.25, -0.42, 0.4, ORANGE),
        ("pets", 2.95, 0.3, 4.05, GREEN),
    ):
        start = 0.8 + 1.2 * TEXT.index(word)
        end = start + 1.2 * len(word)
        arrow(axes, (start, y), (end, y), color, bend)
        label(axes, ((start + end) / 2, text_y), word, color=color, size=12)
    return figure


def draw_palindrome_table() -> Figure:
    text = "banana"
    table, n = palindrome_table(text), len(text)
    figure, axes = sketch(10, 7.3)
    for i, letter in enumerate(text):
        label(axes, (1.9, i + 1.7), letter, color=MUTED, size=13)
        label(axes, (i + 2.8, 0.85), letter, color=MUTED, size=13)
        for j in range(i, n):
            cell = text[i : j + 1] if table[i][j] else ""
            fills = {(0, 0): GREEN} if cell else {}
            grid(axes, [[cell]], (j + 2.3, i + 1.2), fills=fills, size=10)
            if cell and j - i > 1:
                arrow(axes, (j + 2.05, i + 2.45), (j + 2.55, i + 1.95), GREEN)
    label(axes, (5.3, 0.3), "last index, j", color=MUTED)
    label(axes, (1.2, 4.2), "first index, i", color=MUTED, rotation=90)
    return figure


merging = Steps(
    is_interleaving,
    {"a": "ac", "b": "ab", "text": "aabc"},
    [Show("text"), Show("T", rows="['ε', *a]", columns="['ε', *b]")],
)
matching = Steps(
    regex_match,
    {"text": "aab", "pattern": "c*a.*b"},
    [Show("M", rows="['ε', *text]", columns="['ε', *pattern]")],
)


def generate_palindrome_problem(random: Random) -> Problem:
    text = "".join(random.choices("abc", [3, 2, 1], k=6))
    table = palindrome_table(text)
    longer = [
        text[i : j + 1]
        for i, j in product(range(6), repeat=2)
        if i < j and table[i][j]
    ]
    answer = sum(map(sum, table))
    return Problem(
        f"How many substrings of `{text}` are palindromes? Single "
        "characters count, and each occurrence counts separately.",
        answer,
        "Expand around each character and each gap. Besides the 6 single "
        "characters, that finds "
        f"{', '.join(f'`{substring}`' for substring in longer) or 'nothing'}: "
        f"{answer} in all.",
        [
            (len(longer), "Each single character counts too."),
            (
                6 + sum(len(substring) % 2 for substring in longer),
                "Count even lengths too.",
            ),
            (len({*text, *longer}), "Count each occurrence."),
        ],
    )


count_mirrors = Drill(generate_palindrome_problem)


def generate_subsequence_problem(random: Random) -> Problem | None:
    text, word = ("".join(random.choices("ab", k=k)) for k in (6, 3))
    answer = distinct_subsequences(text, word)
    if answer < 2:
        return None
    rows = [
        f"| **{word[:j]}** | "
        + " | ".join(
            str(distinct_subsequences(text[:i], word[:j])) for i in range(1, 7)
        )
        + " |"
        for j in (1, 2, 3)
    ]
    return Problem(
        f"How many times does `{word}` occur as a subsequence of `{text}`?",
        answer,
        "Count each prefix of the word, for each prefix of the text. "
        "Copy the count on the left, and at a match add the count that is "
        "above that one. Above the top row, the empty prefix counts 1.\n\n"
        f"| | {' | '.join(text)} |\n{'|---' * 7}|\n" + "\n".join(rows),
        [(text.count(word), "A subsequence need not be contiguous.")],
    )


count_hidden = Drill(generate_subsequence_problem)


def count_readings(text: str, words: list[str]) -> int:
    """Count the ways to segment text into these words, which may repeat.

    The words are all different. An empty text has one segmentation.
    """
    dictionary = set(words)
    ways = [1]
    for i in range(1, len(text) + 1):
        ways.append(sum(ways[j] for j in range(i) if text[j:i] in dictionary))
    return ways[-1]


def generate_segmentation_cases(
    random: Random,
) -> Iterator[tuple[str, list[str]]]:
    yield from [("", ["a"]), ("b", ["a"]), ("aaa", ["a", "aa"]), (TEXT, WORDS)]
    pool = ["a", "b", "aa", "ab", "ba", "aba", "bab"]
    for _ in range(200):
        text = "".join(random.choices("ab", k=random.randint(1, 9)))
        yield text, random.sample(pool, 4)


restore_the_spaces = Exercise(
    count_readings,
    generate_segmentation_cases,
    hint="Keep word break's state. What replaces *any* when you want a count?",
)


def widest_mirror(text: str) -> str:
    """Return any longest palindromic substring of text."""
    return longest_palindrome(text)


def generate_palindrome_cases(random: Random) -> Iterator[tuple[str]]:
    yield from [("",), ("a",), ("aa",), ("banana",), ("abcxycba",)]
    for _ in range(200):
        yield ("".join(random.choices("abc", k=random.randint(2, 10))),)


def is_longest_palindrome(
    arguments: tuple[str], answer: str, expected: str
) -> bool:
    is_palindromic_substring = (
        answer in arguments[0] and answer == answer[::-1]
    )
    return is_palindromic_substring and len(answer) == len(expected)


find_a_mirror = Exercise(
    widest_mirror,
    generate_palindrome_cases,
    is_longest_palindrome,
    hint="Expand around every centre. Where is the centre of `noon`?",
)
