"""Pencil-and-paper problems, with fresh numbers on request."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

from notesite.book.blocks import Block, RenderedBlock
from notesite.templates import render_template
from notesite.widgets.base import Widget, WidgetContext
from notesite.widgets.drill_records import (
    ID_PREFIX,
    RecordedProblem,
    hash_prompt,
)

VARIANT_COUNT = 24
RELATIVE_TOLERANCE = 0.01
Answer = int | float | str


class Problem(NamedTuple):
    """`prompt`, `working` and each mistake's explanation are Markdown.

    An int must be typed exactly and a float to within 1%. A str is compared
    symbol by symbol without case, where spaces, commas, `+` or `·` separate
    the symbols. With `choices`, which are plain text, the reader picks it.
    """

    prompt: str
    answer: Answer
    working: str
    mistakes: Sequence[tuple[Answer, str]] = ()
    choices: Sequence[str] = ()  # where the answer is one of a few


def _describe_answer(answer: Answer) -> dict[str, Any]:
    if isinstance(answer, str):
        return {"kind": "text", "value": answer, "hint": "Type the answer."}
    if isinstance(answer, Integral):
        hint = "A whole number, exactly."
        return {"kind": "count", "value": int(answer), "hint": hint}
    return {
        "kind": "real",
        "value": float(answer),
        "tolerance": RELATIVE_TOLERANCE,
        "hint": f"A decimal, fraction or percentage, within "
        f"{RELATIVE_TOLERANCE:.0%}: three significant figures are enough.",
    }


def _describe_question(problem: Problem) -> dict[str, Any]:
    """Describe the expected answer, and render the control that takes it."""
    answer, choices = problem.answer, problem.choices
    if not choices:
        expected = _describe_answer(answer)
    elif answer in choices and len(set(choices)) == len(choices) > 1:
        hint = "Choose an answer."
        expected = {"kind": "choice", "value": answer, "hint": hint}
    else:
        raise ValueError(
            f"the choices {choices!r} must be two or more different strings, "
            f"among them the answer {answer!r}"
        )
    control = render_template(
        "answer_control.html", choices=choices, hint=expected["hint"]
    )
    return expected | {"control": control}


def _is_distinguishable(mistake: Answer, answer: Answer) -> bool:
    if isinstance(answer, float) and not isinstance(mistake, str):
        return math.isfinite(mistake) and not math.isclose(
            mistake, answer, rel_tol=2 * RELATIVE_TOLERANCE, abs_tol=1e-9
        )
    return mistake != answer


def _render_problem(
    context: WidgetContext,
    seed: int,
    problem: Problem,
    recorded: RecordedProblem | None,
) -> dict[str, Any]:
    prompt = context.convert_markdown(problem.prompt)
    variant = _describe_question(problem) | {
        "id": f"{ID_PREFIX}{seed}",
        "hash": recorded.prompt_hash if recorded else hash_prompt(prompt),
        "prompt": prompt,
        "working": context.convert_markdown(problem.working),
        "mistakes": [
            [
                _describe_answer(mistake)["value"],
                context.convert_markdown(explanation),
            ]
            for mistake, explanation in problem.mistakes
            if _is_distinguishable(mistake, problem.answer)
        ],
    }
    # A saved exam holds the text of a choice, as it was worded then.
    if renamed_choices := [
        [label, problem.choices[index]]
        for label, index in (recorded.choices.items() if recorded else ())
        if label not in problem.choices and index < len(problem.choices)
    ]:
        variant["renamedChoices"] = renamed_choices
    return variant


@dataclass
class Drill(Widget):
    """`make` draws one problem; it may return None to draw again."""

    make: Callable[[Random], Problem | None]

    def generate_problems(
        self, recorded_seeds: Iterable[int] = ()
    ) -> dict[int, Problem]:
        """Map seeds to problems. A problem's seed is its identity.

        `recorded_seeds` are not deduplicated, because rewording can change
        which seeds have equal prompts.
        """
        problems = {
            seed: problem
            for seed in recorded_seeds
            if (problem := self.make(Random(seed)))
        }
        prompts = {problem.prompt for problem in problems.values()}
        for seed in range(100 * VARIANT_COUNT):
            if len(problems) >= VARIANT_COUNT:
                break
            problem = self.make(Random(seed))
            if problem and problem.prompt not in prompts:
                problems[seed] = problem
                prompts.add(problem.prompt)
        if len(problems) < VARIANT_COUNT:
            count = len(problems)
            raise ValueError(f"only {count} of {VARIANT_COUNT} prompts differ")
        return problems

    def problems(self) -> list[Problem]:
        return list(self.generate_problems().values())

    def render(self, context: WidgetContext) -> RenderedBlock:
        recorded = {each.seed: each for each in context.recorded_problems}
        problems = self.generate_problems(recorded)
        variants = [
            _render_problem(context, seed, problem, recorded.get(seed))
            for seed, problem in problems.items()
        ]
        answer = variants[0]["value"]
        return context.render_block(
            Block("drill"),
            variants,
            variant=variants[0],
            choices=next(iter(problems.values())).choices,
            answer=f"{answer:.4g}" if isinstance(answer, float) else answer,
        )
