"""The record of published drill problems, which saved exams refer to.

docs/manual/widgets.md has the rules that the record enforces.
"""

import json
import math
import re
from pathlib import Path
from typing import Any, NamedTuple

import lxml.html

from notesite.core.errors import SiteError, SourceError
from notesite.core.files import read_text

RECORD_FILE = ".recorded-drills.json"  # in docs/
ID_PREFIX = "seed-"  # a prompt hash, in base 36, has no hyphen
# Floating-point results differ between platforms in their last digits.
SIGNIFICANT_DIGITS = 12
RELATIVE_TOLERANCE = 1e-9
ABSOLUTE_TOLERANCE = 1e-12


class RecordedProblem(NamedTuple):
    seed: int
    prompt_hash: str  # of the prompt as it was first recorded
    answer: int | float | str  # with choices, the index of the correct one
    choices: dict[str, int]  # each recorded wording of a choice, to its index


type DrillRecords = dict[str, list[RecordedProblem]]  # by history name


def hash_prompt(prompt_html: str) -> str:
    """Return the id under which release 0.2.0 stored a problem."""
    tree: Any = lxml.html.fragment_fromstring(prompt_html, "div")
    value = 0
    for character in re.sub(r"[\s\ufeff]", "", tree.text_content()):
        value = (value * 31 + ord(character)) % 2**32
    digits = ""
    while value:
        value, digit = divmod(value, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return digits or "0"


def read_records(path: Path) -> DrillRecords:
    if not path.exists():
        return {}
    try:
        return {
            name: [RecordedProblem(*fields) for fields in problems]
            for name, problems in json.loads(read_text(path)).items()
        }
    except (AttributeError, TypeError, ValueError) as error:
        cause = f"this is not a valid record of drills ({error})"
        line = error.lineno if isinstance(error, json.JSONDecodeError) else 1
        fix = "restore it from version control"
        raise SourceError(path, line, cause, fix) from None


def write_records(path: Path, records: DrillRecords) -> None:
    """Write one line for each drill, so that branches merge."""
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    lines = [f"{encode(n)}:{encode(records[n])}" for n in sorted(records)]
    path.write_bytes(("{\n" + ",\n".join(lines) + "\n}\n").encode())


def _describe_problem(published: dict[str, Any]) -> RecordedProblem:
    control: Any = lxml.html.fromstring(published["control"])
    labels = control.xpath("//input[@type='radio']/@value")
    choices = {str(label): index for index, label in enumerate(labels)}
    answer = choices[published["value"]] if choices else published["value"]
    if isinstance(answer, float):
        answer = float(f"{answer:.{SIGNIFICANT_DIGITS}g}")
    seed = int(published["id"].removeprefix(ID_PREFIX))
    return RecordedProblem(seed, published["hash"], answer, choices)


def _find_conflict(old: RecordedProblem, new: RecordedProblem | None) -> str:
    """Describe a change that would alter a saved exam; "" if none would."""
    if new is None:
        return "the problem is no longer generated"
    if len(new.choices) != len(set(old.choices.values())) or any(
        old.choices.get(label, index) != index
        for label, index in new.choices.items()
    ):
        return (
            f"the number or order of the choices changed from "
            f"{list(old.choices)} to {list(new.choices)}"
        )
    if isinstance(old.answer, float) and isinstance(new.answer, float):
        is_equal = math.isclose(
            old.answer,
            new.answer,
            rel_tol=RELATIVE_TOLERANCE,
            abs_tol=ABSOLUTE_TOLERANCE,
        )
    else:  # an int is marked exactly and a float is not, so 2 is not 2.0
        is_equal = repr(old.answer) == repr(new.answer)
    subject = "index of the correct choice" if new.choices else "answer"
    change = f"the {subject} changed from {old.answer!r} to {new.answer!r}"
    return "" if is_equal else change


def update_records(
    records: DrillRecords, site_directory: Path, accepted: list[str]
) -> DrillRecords:
    """Return `records` with the problems and choices of a built site added.

    Raises SiteError if a recorded problem changed in more than its wording,
    unless its drill's name is in `accepted`.
    """
    catalogue = json.loads(read_text(site_directory / "assets/practice.json"))
    updated: DrillRecords = {}
    conflicts = dict.fromkeys(records, "the drill no longer exists")
    for drill in catalogue["drills"]:
        name = next((n for n in drill["names"] if n in records), None)
        published = json.loads(read_text(site_directory / drill["src"]))
        problems = {p.seed: p for p in map(_describe_problem, published)}
        if name:
            conflicts.pop(name, None)
            for old in records[name]:
                new = problems.get(old.seed)
                if conflict := _find_conflict(old, new):
                    conflicts.setdefault(name, f"seed {old.seed}: {conflict}")
                elif new:
                    choices = old.choices | new.choices
                    problems[old.seed] = old._replace(choices=choices)
        name = name or drill["names"][0]
        if name in updated:
            raise SiteError(f"Two drills are named {name}. Fix: rename one.")
        updated[name] = list(problems.values())
    if lines := [
        f"{n}: {c}" for n, c in conflicts.items() if n not in accepted
    ]:
        raise SiteError(
            "\n".join(lines) + "\nReaders' saved exams refer to these "
            "problems. Fix: keep each drill's name, its sequence of random "
            "draws, its answers and the order of its choices. For an "
            "intended change, run `worked-notes drills --accept NAME`."
        )
    return updated
