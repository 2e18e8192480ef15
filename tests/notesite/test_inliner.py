import ast
import textwrap
from pathlib import Path
from unittest.mock import Mock

import lxml.html
import pytest

from notesite.book.book import Book
from notesite.core.errors import SiteError
from notesite.examples.display import ExampleRenderer
from notesite.inliner.assembly import Inliner
from notesite.inliner.scope import find_global_names
from tests.built import run_standalone

SHAPES = '''
    """Not part of any program."""
    import math
    from dataclasses import dataclass
    from functools import cache, wraps
    from typing import Literal

    from snippets.ch.units import scaled

    # Sides of a square.
    SIDES = 4
    LOW, HIGH = 1, 9
    Length = float
    unused = 0


    def doubling(function):
        @wraps(function)
        def inner(*arguments):
            return 2 * function(*arguments)

        return inner


    class Shape:
        sides = SIDES


    @dataclass
    class Square(Shape):
        side: Length

        def perimeter(self):
            return scaled(self.side) * self.sides  # a reason


    @doubling
    @cache
    def root(x, limit=HIGH):
        return min(math.isqrt(x), limit)


    def describe(shape: "list[Square]", kind: Literal["unused"]):
        return kind


    def shadows(SIDES):
        unused = [root for root in range(SIDES)]
        return len(unused)


    def is_even(n):
        return n == 0 or is_odd(n - 1)


    def is_odd(n):
        return n != 0 and is_even(n - 1)


    def total(values):
        return sum(values)
'''
UNITS = """
    import math

    _FACTOR = 10


    def scaled(x):
        return math.floor(x * _FACTOR)
"""
GENERICS = """
    from collections.abc import Sequence
    from fractions import Fraction

    T = "a constant that shares its name with the type parameters"
    type Number = int | Fraction
    # A leaf, or a list of subtrees.
    type Tree = Leaf | list[Tree]
    type Forest = list["Tree"]
    type Pair[T] = tuple[T, T]


    class Leaf: ...


    class Stack[T](list[T]):
        element_type = T
        top: T


    def get_first[T: Number](values: Sequence[T]) -> T:
        return values[0]


    def wrap[T: "Leaf" = "Leaf"](value: T) -> Pair[T]:
        return value, value


    class Label:
        def identity[T](self, value: T) -> T:
            return value

        def get_text(self):
            return T
"""


@pytest.fixture
def inline_code(tmp_path):
    directory = tmp_path / "source/snippets/ch"
    directory.mkdir(parents=True)

    def assemble_program(code, **modules):
        for name, text in (
            {"shapes": SHAPES, "units": UNITS} | modules
        ).items():
            (directory / f"{name}.py").write_text(textwrap.dedent(text))
        inliner = Inliner(tmp_path / "source", {"numpy": "numpy"})
        return inliner.assemble_program(Path("page.md"), code, 10)

    return assemble_program


def prepend_import(names, code):
    return f"from snippets.ch.shapes import {names}\n\n{code}"


@pytest.mark.parametrize(
    "names, code, output, expected_names",
    [
        ("SIDES", "print(SIDES)", "4", "SIDES"),
        ("LOW", "print(LOW)", "1", "HIGH"),
        ("root", "print(root(400))", "18", "HIGH doubling root"),
        (
            "Square",
            "print(Square(1.5).perimeter())",
            "60",
            "_FACTOR scaled SIDES Length Shape Square",
        ),
        (
            "describe",
            "print(describe([], 'x'))",
            "x",
            "_FACTOR scaled SIDES Length Shape Square describe",
        ),
        ("shadows", "print(shadows(3))", "3", "shadows"),
        ("is_odd", "print(is_odd(7))", "True", "is_even is_odd"),
        (
            "(\n    total,\n    SIDES,\n)",
            "def own(root):\n    return total([root, SIDES])\n\nprint(own(1))",
            "5",
            "SIDES total",
        ),
    ],
)
def test_program_is_standalone_and_has_only_reachable_definitions(
    inline_code, tmp_path, names, code, output, expected_names
):
    program = inline_code(prepend_import(names, code))
    assert [
        definition.name for definition in program.definitions
    ] == expected_names.split()
    process = run_standalone(program.text, [], tmp_path)
    assert (process.stdout, process.stderr) == (f"{output}\n", "")


def test_program_has_imports_then_definitions_then_calls(inline_code):
    code = (
        "import numpy as np\nimport math\n"
        "from snippets.ch.units import scaled\n"
        "from snippets.ch.shapes import SIDES\n\n"
        "print(scaled(math.pi), np.sqrt(SIDES))\n"
    )
    program = inline_code(code)
    assert program.text == (
        "import math\n\nimport numpy as np\n\n_FACTOR = 10\n\n\n"
        "def scaled(x):\n    return math.floor(x * _FACTOR)\n\n\n"
        "# Sides of a square.\nSIDES = 4\n\n"
        "print(scaled(math.pi), np.sqrt(SIDES))\n"
    )
    assert program.distributions == ["numpy"]


def test_imports_are_merged_and_comments_preserved(inline_code):
    code = prepend_import(
        "Square, root", "from functools import reduce\nprint(reduce)"
    )
    text = inline_code(code).text
    assert "from functools import cache, reduce, wraps\n" in text
    assert text.count("import math") == 1
    assert "# a reason" in text
    assert "Literal" not in text
    assert ast.get_docstring(ast.parse(text)) is None


def test_isolated_interpreter_cannot_import_snippets(tmp_path):
    process = run_standalone("import snippets", ["numpy"], tmp_path)
    assert "No module named 'snippets'" in process.stderr
    process = run_standalone("import numpy", [], tmp_path)
    assert "No module named 'numpy'" in process.stderr


@pytest.mark.parametrize(
    "code, message",
    [
        ("import snippets.ch.shapes", "page.md:10: .* cannot be inlined"),
        ("\nfrom snippets.ch import shapes", "page.md:11: "),
        (prepend_import("root as r", ""), "page.md:10: .* cannot be inlined"),
        (prepend_import("*", ""), "page.md:10: .* cannot be inlined"),
        (prepend_import("rooot", ""), "page.md:10: .*Fix: .*import root`"),
        ("from snippets.ch.absent import x", "page.md:10: .*absent"),
        (
            prepend_import("root; x = 1", ""),
            "page.md:10: an import shares its line",
        ),
        (
            "if 1:\n    " + prepend_import("root", ""),
            "page.md:11: .*inside a block",
        ),
        ("x = 1\nimport torch", "page.md:11: unknown import `torch`"),
        (
            prepend_import("root", "HIGH = 2"),
            "page.md:9: the name `HIGH` means both",
        ),
        (
            prepend_import("root", "math = 2"),
            "page.md:9: the name `math` means both",
        ),
        (
            prepend_import("total", "sum = 2"),
            "page.md:9: the name `sum` means both",
        ),
        (
            prepend_import("root", "from numpy import wraps"),
            "`wraps` means both",
        ),
        ("print(", "page.md:10: .*Fix: correct the Python"),
    ],
)
def test_unsupported_code_is_rejected(inline_code, code, message):
    with pytest.raises(SiteError, match=message):
        inline_code(code)


@pytest.mark.parametrize(
    "name, expression, output, expected_names",
    [
        ("Number", "Number.__value__", "int | fractions.Fraction", "Number"),
        ("Tree", "len(Tree.__value__.__args__)", "2", "Tree Leaf"),
        ("Forest", "Forest", "Forest", "Tree Forest Leaf"),
        ("Pair", "Pair.__value__", "tuple[T, T]", "Pair"),
        ("Stack", "Stack.element_type", "T", "Stack"),
        ("get_first", "get_first([3])", "3", "Number get_first"),
        ("wrap", "wrap(1)", "(1, 1)", "Pair Leaf wrap"),
        ("Label", "Label().get_text()[:10]", "a constant", "T Label"),
    ],
)
def test_type_aliases_are_dependencies_and_type_parameters_are_not(
    inline_code, tmp_path, name, expression, output, expected_names
):
    code = f"from snippets.ch.generics import {name}\nprint({expression})"
    program = inline_code(code, generics=GENERICS)
    assert [
        definition.name for definition in program.definitions
    ] == expected_names.split()
    process = run_standalone(program.text, [], tmp_path)
    assert (process.stdout, process.stderr) == (f"{output}\n", "")


def test_type_alias_can_collide_and_type_parameter_cannot(inline_code):
    imports = "from snippets.ch.generics import get_first\n"
    assert (
        "T = 0.5" in inline_code(f"{imports}T = 0.5", generics=GENERICS).text
    )
    for statement in ("Number = 1", "type Number = float"):
        with pytest.raises(SiteError, match="`Number` means both"):
            inline_code(imports + statement, generics=GENERICS)


def test_type_alias_is_shown_once_then_folded(inline_code, tmp_path):
    program = inline_code(
        "from snippets.ch.generics import Tree\nprint(Tree)", generics=GENERICS
    )
    book = Mock(Book)
    book.find_module.return_value = book.find_page.return_value = None
    renderer = ExampleRenderer(book, tmp_path / "page.md")
    first, second = (
        lxml.html.fromstring(renderer.render_example(program, "Tree").html)
        for _ in range(2)
    )
    alias = "# A leaf, or a list of subtrees.\ntype Tree = Leaf | list[Tree]"
    assert (
        alias in first.get_element_by_id("def-Tree").getparent().text_content()
    )
    assert alias in second.find_class("fold")[0].text_content()
    assert second.xpath("//a/@href") == ["#def-Tree"]


def test_name_defined_in_two_modules_is_rejected(inline_code):
    code = prepend_import("Square", "from snippets.ch.other import other")
    with pytest.raises(SiteError, match="`_FACTOR` means both"):
        inline_code(code, other="_FACTOR = 2\nother = _FACTOR")


def test_top_level_statement_in_snippet_is_rejected(inline_code):
    with pytest.raises(SiteError, match=r"other.py:2: .*cannot be inlined"):
        inline_code(
            "from snippets.ch.other import x", other="x = []\nx.append(1)"
        )


@pytest.mark.parametrize(
    "comprehension",
    [
        "[math.pi for x in 'a']",
        "{math.pi for x in 'a'}",
        "{x: math.pi for x in 'a'}",
    ],
)
def test_comprehension_reads_globals_and_binds_none(comprehension):
    assert find_global_names(f"import math\n{comprehension}") == (
        {"math"},
        {"math"},
    )
