"""Graders for the unlabelled problems of dp-interviews.md."""

from collections.abc import Iterator
from random import Random

from notesite.kit import Exercise
from snippets.dp.edit_distance import edit_distance
from snippets.dp.knapsack import (
    coin_change,
    count_sequences,
    knapsack_table,
    target_sum,
)
from snippets.dp.longest_common_subsequence import lcs_table
from snippets.dp.longest_increasing_subsequence import (
    best_subarray_sum,
    lis_table,
)
from snippets.dp.one_dimensional_dp import house_robber_total
from snippets.dp.string_dp import regex_match, word_break


def sample_integers(
    random: Random, low: int, high: int, max_length: int = 8
) -> list[int]:
    return random.choices(
        range(low, high + 1), k=random.randint(1, max_length)
    )


def sample_string(random: Random, letters: str, max_length: int = 7) -> str:
    return "".join(random.choices(letters, k=random.randint(0, max_length)))


def best_fees(fees: list[int]) -> int:
    """Return the most that she can earn. fees[i] is the offer for night i."""
    return house_robber_total(fees)


def generate_fee_cases(random: Random) -> Iterator[tuple[list[int]]]:
    yield from [([],), ([2, 1, 1, 2],), ([2, 3, 2],)]
    for _ in range(150):
        yield (sample_integers(random, 0, 9),)


book_the_shows = Exercise(
    best_fees,
    generate_fee_cases,
    hint="Ask what she does on the last night, and which nights are then "
    "still open.",
)


def signs_can_reach(numbers: list[int], target: int) -> bool:
    """Can a sign before each number make them total the target?"""
    return target_sum(numbers, target) > 0


def generate_target_sum_cases(
    random: Random,
) -> Iterator[tuple[list[int], int]]:
    yield from [([], 0), ([1], -1), ([1], -3), ([2], 1)]
    for _ in range(150):
        yield sample_integers(random, 1, 9, 6), random.randint(-12, 12)


place_the_signs = Exercise(
    signs_can_reach,
    generate_target_sum_cases,
    hint="Choosing the signs is choosing a group. What must that group add "
    "up to?",
)


def least_sawing(length: int, marks: list[int]) -> int:
    """Return the least total cost. Marks are distances from the left end.

    They are in increasing order, and none is at an end.
    """
    p = [0, *marks, length]
    C = [[0] * len(p) for _ in p]
    for span in range(2, len(p)):
        for i in range(len(p) - span):
            j = i + span
            sides = min(C[i][k] + C[k][j] for k in range(i + 1, j))
            C[i][j] = p[j] - p[i] + sides
    return C[0][-1]


def generate_plank_cases(random: Random) -> Iterator[tuple[int, list[int]]]:
    yield from [(5, []), (5, [2])]
    for _ in range(100):
        length = random.randint(7, 20)
        marks = random.sample(range(1, length), random.randint(2, 5))
        yield length, sorted(marks)


saw_the_plank = Exercise(
    least_sawing,
    generate_plank_cases,
    hint="After one cut, neither piece affects the other. What describes a "
    "piece?",
)


def scoreboard_histories(scores: list[int], total: int) -> int:
    """Count the histories that end on total. Each step is one of scores."""
    return count_sequences(scores, total)


def generate_score_cases(random: Random) -> Iterator[tuple[list[int], int]]:
    yield from [([2], 0), ([2], 3), ([2, 3, 7], 30)]
    for _ in range(100):
        yield random.sample(range(1, 8), 3), random.randint(1, 20)


count_the_histories = Exercise(
    scoreboard_histories,
    generate_score_cases,
    hint="Sort the histories by their last score.",
)


def shortest_tour(first: str, second: str) -> int:
    """Count the stops on the shortest tour. Each letter is one sight."""
    return len(first) + len(second) - lcs_table(first, second)[-1][-1]


def generate_tour_cases(random: Random) -> Iterator[tuple[str, str]]:
    yield from [("", ""), ("ab", "ba")]
    for _ in range(150):
        a, b = (random.sample("abcdefg", random.randint(1, 6)) for _ in "ab")
        yield "".join(a), "".join(b)


plan_the_tour = Exercise(
    shortest_tour,
    generate_tour_cases,
    hint="Start from one list after the other. When can a single stop serve "
    "both?",
)


def best_load(kilos: list[int], prices: list[int], capacity: int) -> int:
    """Return the best load's worth, given each stock and price per kilo."""
    worth = 0
    for price, stock in sorted(zip(prices, kilos), reverse=True):
        taken = min(stock, capacity)
        worth += taken * price
        capacity -= taken
    return worth


def generate_spice_cases(
    random: Random,
) -> Iterator[tuple[list[int], list[int], int]]:
    yield from [([], [], 5), ([9], [2], 5)]
    for _ in range(100):
        kilos = sample_integers(random, 1, 300, 5)
        yield kilos, random.choices(range(1, 30), k=len(kilos)), 500


load_the_van = Exercise(
    best_load,
    generate_spice_cases,
    hint="Could swapping one kilo for another ever improve your load?",
)


def is_readable(message: str, words: list[str]) -> bool:
    """Can the message be cut into these words? A word may be used again."""
    return word_break(message, words)


def generate_word_break_cases(
    random: Random,
) -> Iterator[tuple[str, list[str]]]:
    yield from [("", ["a"]), ("carpets", ["car", "carpet", "pets"])]
    pool = ["a", "aa", "ab", "ba", "bb", "aab", "bab"]
    for _ in range(150):
        yield sample_string(random, "ab", 9), random.sample(pool, 3)


read_the_message = Exercise(
    is_readable,
    generate_word_break_cases,
    hint="If the whole message can be read, what can you say about all that "
    "comes before its last word?",
)


def fewest_boxes(sizes: list[int], screws: int) -> int | None:
    """Count the fewest boxes for exactly this many screws, or return None."""
    return coin_change(sizes, screws)


def generate_box_cases(random: Random) -> Iterator[tuple[list[int], int]]:
    yield from [([6, 9, 20], screws) for screws in (0, 24, 43, 44)]
    for _ in range(100):
        yield random.sample(range(2, 12), 3), random.randint(1, 30)


order_the_screws = Exercise(
    fewest_boxes,
    generate_box_cases,
    hint="Take away the last box. Make sure that an impossible order can "
    "never look cheap.",
)


def fewest_slips(score: str, played: str) -> int:
    """Count the missed, extra and wrong notes. Each letter is one note."""
    return edit_distance(score, played)


def generate_recital_cases(random: Random) -> Iterator[tuple[str, str]]:
    yield from [("", ""), ("CEG", "EG"), ("CE", "EC")]
    for _ in range(150):
        yield sample_string(random, "CEG"), sample_string(random, "CEG")


mark_the_recital = Exercise(
    fewest_slips,
    generate_recital_cases,
    hint="Look at the last note of each list. There are three things that "
    "can have happened.",
)


def most_marks(minutes: list[int], marks: list[int], time: int) -> int:
    """Return the most marks that can be earned in the time."""
    return int(knapsack_table(minutes, marks, time)[-1][-1])


def generate_exam_cases(
    random: Random,
) -> Iterator[tuple[list[int], list[int], int]]:
    yield from [([], [], 5), ([3], [5], 6), ([2, 3, 4], [5, 8, 9], 6)]
    for _ in range(150):
        minutes = sample_integers(random, 1, 9, 6)
        marks = random.choices(range(1, 10), k=len(minutes))
        yield minutes, marks, random.randint(1, 20)


sit_the_exam = Exercise(
    most_marks,
    generate_exam_cases,
    hint="After you decide on one question, what do the others need to know?",
)


def tallest_stack(trays: list[tuple[int, int]]) -> int:
    """Count the most trays in one stack. Each is (width, depth)."""
    # Deepest first among equal widths, so that only one of them is chosen.
    ordered = sorted(trays, key=lambda tray: (tray[0], -tray[1]))
    return max(lis_table([depth for _, depth in ordered]), default=0)


def generate_tray_cases(
    random: Random,
) -> Iterator[tuple[list[tuple[int, int]]]]:
    yield from [([],), ([(1, 1), (1, 2)],), ([(2, 2), (1, 1)],)]
    for _ in range(150):
        yield (
            [(w, random.randint(1, 7)) for w in sample_integers(random, 1, 7)],
        )


stack_the_trays = Exercise(
    tallest_stack,
    generate_tray_cases,
    hint="Sort on one side, and think about what is left to do with the "
    "other. Take care with ties.",
)


def best_season(profits: list[int]) -> int:
    """Return the best season's total. There is at least one day."""
    return int(best_subarray_sum(profits))


def generate_profit_cases(random: Random) -> Iterator[tuple[list[int]]]:
    yield from [([-3, -1],), ([4, -1, 3],)]
    for _ in range(150):
        yield (sample_integers(random, -9, 9),)


pick_the_season = Exercise(
    best_season,
    generate_profit_cases,
    hint="If you know the best season that closes on one day, what is the "
    "best that closes on the next?",
)


def best_earnings(north: list[int], south: list[int], fare: int) -> int:
    """Return the most that he can keep, given each town's weekly pay."""
    in_north = in_south = 0
    for north_pay, south_pay in zip(north, south):
        in_north, in_south = (
            north_pay + max(in_north, in_south - fare),
            south_pay + max(in_south, in_north - fare),
        )
    return max(in_north, in_south)


def generate_wage_cases(
    random: Random,
) -> Iterator[tuple[list[int], list[int], int]]:
    yield from [([], [], 1), ([5, 0, 5], [0, 3, 0], 2)]
    for _ in range(150):
        north = sample_integers(random, 0, 9)
        south = random.choices(range(10), k=len(north))
        yield north, south, random.randint(0, 6)


follow_the_work = Exercise(
    best_earnings,
    generate_wage_cases,
    hint="What does next week need to know about this one?",
)


def most_flags(slope: list[list[int]]) -> int:
    """Return the most flags on one run. Row i has i + 1 positions.

    From position j she reaches position j or j + 1 of the next row.
    """
    best = slope[-1]
    for row in reversed(slope[:-1]):
        best = [
            flags + max(best[j], best[j + 1]) for j, flags in enumerate(row)
        ]
    return best[0]


def generate_triangle_cases(
    random: Random,
) -> Iterator[tuple[list[list[int]]]]:
    for rows in [1, 2, 3, 4, 6] * 20:
        yield ([random.choices(range(10), k=i + 1) for i in range(rows)],)


ski_the_slope = Exercise(
    most_flags,
    generate_triangle_cases,
    hint="From which positions can you arrive at this one?",
)


def name_matches(name: str, pattern: str) -> bool:
    """Does the name match? Both hold only letters, besides ? and *."""
    return regex_match(name, pattern.replace("?", ".").replace("*", ".*"))


def generate_wildcard_cases(random: Random) -> Iterator[tuple[str, str]]:
    yield from [("", ""), ("", "**"), ("", "?"), ("abab", "*ab")]
    for _ in range(200):
        yield sample_string(random, "ab", 6), sample_string(random, "ab?**", 5)


match_the_name = Exercise(
    name_matches,
    generate_wildcard_cases,
    hint="A star either matches nothing more, or takes one letter and is "
    "still there.",
)
