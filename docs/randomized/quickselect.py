"""Figures and practice for quickselect.md."""

from collections.abc import Iterable, Iterator
from random import Random
from statistics import fmean

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    PURPLE,
    Drill,
    Exercise,
    Figure,
    Problem,
    box,
    label,
    plot,
    sketch,
)
from snippets.randomized.quickselect import quickselect
from snippets.randomized.quicksort import expected_comparisons


def record_partitions(
    items: Iterable[int], k: int, seed: int
) -> dict[int, list[int]]:
    """Run quickselect, and return each pivot with the items it partitions."""
    splits: dict[int, list[int]] = {}

    class RecordingInt(int):
        def __lt__(self, other: int) -> bool:
            splits.setdefault(int(other), []).append(int(self))
            return int(self) < int(other)

    quickselect(map(RecordingInt, items), k, seed)
    return splits


def draw_iterations() -> Figure:
    items = [7, 2, 9, 4, 1, 8, 5]
    runs = (record_partitions(items, 4, seed) for seed in range(1000))
    splits = next(run for run in runs if list(run) == [4, 8, 7])
    answer = sorted(items)[4]
    figure, axes = sketch(11.6, 5.2)
    for row, (pivot, remaining) in enumerate(splits.items()):
        y, start = 1.05 + 1.75 * row, sorted(items).index(min(remaining))
        label(axes, (0.2, y), f"k = {4 - start}", ha="left", fontsize=13)
        partitioned = sorted(
            remaining, key=lambda x: (x > pivot) - (x < pivot)
        )
        for index, x in enumerate(partitioned, start):
            kept = pivot != answer and (x < pivot) == (answer < pivot)
            color = BLUE if kept else MUTED
            if x == pivot:
                color = GREEN if x == answer else ORANGE
                label(axes, (index + 2.4, y - 0.75), "pivot", c=color)
            box(axes, (index + 2.4, y), x, color, fontsize=14)
        move = "keep larger" if answer > pivot else "keep smaller"
        text, color = ("found", GREEN) if pivot == answer else (move, BLUE)
        label(axes, (9.1, y), text, ha="left", c=color)
    return figure


def draw_comparisons_per_item() -> Figure:
    figure, axes = plot(height=2.9)
    sizes = [10, 30, 100, 300, 1000]
    sorting = [expected_comparisons(n) / n for n in sizes]
    selecting = [
        fmean(
            sum(map(len, record_partitions(range(n), n // 2, seed).values()))
            / n
            for seed in range(100)
        )
        for n in sizes
    ]
    axes.plot(sizes, sorting, c=PURPLE)
    axes.plot(sizes, selecting, "o-", c=BLUE)
    axes.axhline(4, c=MUTED, ls="--", lw=1.2)
    label(axes, (130, 8.8), "quicksort", c=PURPLE)
    label(axes, (500, 4.7), "upper bound", c=MUTED)
    label(axes, (300, 2.2), "quickselect", c=BLUE)
    axes.set(
        xscale="log", xlabel="items", ylabel="comparisons ÷ n", ylim=(0, 12)
    )
    axes.set_xticks(sizes, list(map(str, sizes)))
    axes.minorticks_off()
    return figure


def generate_rank_problem(random: Random) -> Problem | None:
    items, k = random.sample(range(1, 30), 9), random.randrange(3, 9)
    splits = list(record_partitions(items, k, random.randrange(1000)).items())
    if len(splits) < 3 or len(splits[2][1]) < 2:
        return None
    ranks = [k - sorted(items).index(min(part)) for _, part in splits]
    if ranks[2] == k:
        return None
    return Problem(
        f"Quickselect seeks rank {k} of `{items}`, counting from 0 at the "
        f"smallest. Its first two pivots are {splits[0][0]} and "
        f"{splits[1][0]}. Each iteration keeps only the items below its "
        "pivot, or only those above. Which rank, from 0, does it then seek "
        "among the remaining items?",
        ranks[2],
        "\n".join(
            f"- Pivot {splits[i][0]} leaves `{splits[i + 1][1]}`. Of the "
            f"items discarded, {ranks[i] - ranks[i + 1]} had a lower rank, "
            f"so the rank is {ranks[i + 1]}."
            for i in range(2)
        ),
        [
            (k, "The rank drops whenever the larger side is kept."),
            (ranks[2] + 1, "The pivot is discarded too."),
        ],
    )


follow_it = Drill(generate_rank_problem)


def kth_largest(numbers: list[int], k: int) -> int:
    """Return the k-th largest number, where k = 1 is the maximum.

    Duplicates count separately. Aim for expected O(n) time, without sorting.
    """
    return int(quickselect(numbers, len(numbers) - k))


def generate_selection_cases(
    random: Random,
) -> Iterator[tuple[list[int], int]]:
    yield from [([5], 1), ([2, 2, 1], 2), ([7] * 1500, 700)]
    for _ in range(100):
        numbers = random.choices(range(-5, 10), k=random.randint(2, 12))
        yield numbers, random.randint(1, len(numbers))


write_it = Exercise(
    kth_largest,
    generate_selection_cases,
    hint="Split into larger, equal and smaller. The lengths of the first two "
    "say which part holds the answer, and what `k` becomes there.",
)
