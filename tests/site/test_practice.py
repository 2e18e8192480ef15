"""Every exercise and drill on the site, without a browser."""

import ast
import json
import math
from typing import Union, get_args, get_origin, get_type_hints

import lxml.html
import pytest

from notesite.core.files import read_text
from notesite.runtime.grader import Grader
from notesite.runtime.jobs import run_job
from tests.built import extract_program, find_widgets
from tests.harness import ROOT

SOLUTION_PATHS = sorted(ROOT.glob("tests/exercises/*/*.py"))


@pytest.fixture(scope="module")
def exercises(site):
    return {
        node.get("data-exercise"): (url, node, specification)
        for url, node, specification in find_widgets(site, "data-exercise")
    }


def test_every_exercise_has_solutions_under_its_chapter(exercises):
    expected = {
        (url.partition("/")[0], name)
        for name, (url, _, _) in exercises.items()
    }
    assert expected
    assert {
        (path.parent.name, path.stem) for path in SOLUTION_PATHS
    } == expected


@pytest.mark.parametrize("path", SOLUTION_PATHS, ids=lambda path: path.stem)
def test_only_the_correct_solution_passes(exercises, path):
    _, node, specification = exercises[path.stem]

    def grade_code(code):
        job = json.dumps({"code": code, "exercise": specification})
        return json.loads(run_job(job, print))

    stub = extract_program(node)
    correct, incorrect = (
        f"{read_text(path)}\n{path.stem} = {name}"
        for name in ("compute_answer", "compute_wrong_answer")
    )
    assert grade_code(correct)["ok"], grade_code(correct)
    for code in (stub, incorrect):
        assert grade_code(code)["message"].startswith(
            "The smallest input that"
        )


def matches_annotation(value, annotation):
    """Compare exact types, so that an int does not match `float`."""
    item_types = get_args(annotation)
    origin = get_origin(annotation) or annotation
    if origin is Union:
        return any(matches_annotation(value, each) for each in item_types)
    if type(value) is not origin:
        return False
    if origin is dict:
        item_type = tuple[item_types]
        return all(matches_annotation(x, item_type) for x in value.items())
    if origin is tuple and ... not in item_types:
        return len(value) == len(item_types) and all(
            map(matches_annotation, value, item_types)
        )
    return not item_types or all(
        matches_annotation(item, item_types[0]) for item in value
    )


@pytest.mark.parametrize("name", [path.stem for path in SOLUTION_PATHS])
def test_every_case_matches_the_annotations(exercises, name):
    _, _, specification = exercises[name]
    namespace = {}
    exec(specification["program"], namespace)
    hints = get_type_hints(namespace[name])
    del hints["return"]
    for case in Grader(specification).cases:
        assert matches_annotation(case.arguments, tuple[*hints.values()]), (
            case.call
        )


@pytest.mark.parametrize("name", [path.stem for path in SOLUTION_PATHS])
def test_the_shown_solution_passes_alone_and_is_no_delegation(exercises, name):
    _, _, specification = exercises[name]
    html = f"<pre>{specification['solution']}</pre>"
    code = lxml.html.fromstring(html).text_content()
    job = json.dumps({"code": code, "exercise": specification})
    result = json.loads(run_job(job, print))
    assert result["ok"], result
    assert "snippets" not in code
    function, *helpers = (
        node
        for node in ast.parse(code).body
        if isinstance(node, ast.FunctionDef)
    )
    assert function.name == name
    _docstring, *statements = function.body
    is_one_line = len(statements) == 1 and isinstance(
        statements[0], ast.Return
    )
    assert not (is_one_line and helpers), code


def test_every_drill_has_twenty_problems_with_varied_answers(site):
    drills = list(find_widgets(site, "data-drill"))
    assert drills
    for url, _, problems in drills:
        assert len({problem["prompt"] for problem in problems}) >= 20, url
        assert len({problem["value"] for problem in problems}) > 1, url
        for problem in problems:
            assert problem["kind"] != "real" or math.isfinite(problem["value"])


def test_a_table_in_a_drill_scrolls_instead_of_widening_the_page(site):
    markup = "".join(
        problem["prompt"] + problem["working"]
        for _, _, problems in find_widgets(site, "data-drill")
        for problem in problems
    )
    wrapped_count = markup.count('<div class="scroll" tabindex="0">\n<table')
    assert wrapped_count == markup.count("<table") > 0
