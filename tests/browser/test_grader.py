"""The grader's verdicts and messages, in each browser."""

import json
import textwrap

import pytest

from tests.sample import Sample

SNIPPETS = """
    def check_count(n):
        if n < 0:
            raise ValueError(f"n must be non-negative, got {n}")


    def sum_integers(n):
        check_count(n)
        return n * (n + 1) // 2


    def merge_items(a, b, text):
        if len(a) + len(b) != len(text):
            return False
        T = [0] * len(text)
        T[0] = 1
        return True
"""
WIDGETS = '''
    from notesite.kit import Exercise, Show, Steps
    from snippets.ch.page import merge_items, sum_integers


    def sum_up_to(count: int) -> int:
        """Return 1 + 2 + ... + count."""
        return sum_integers(count)


    def center_vector(vector: list[float]) -> list[float]:
        """Subtract the mean."""
        return [x - sum(vector) / len(vector) for x in vector]


    def generate_counts(random):
        return [(0,), (3,), (900,)]


    def generate_vectors(random):
        return [([1, 2],)]


    summing = Exercise(sum_up_to, generate_counts)
    centering = Exercise(center_vector, generate_vectors)
    merging = Steps(
        merge_items, {"a": "x", "b": "y", "text": "xy"}, [Show("T")]
    )
'''
PAGE = """
    # Page

    ![Sum](page.py#summing)

    ![Center](page.py#centering)

    ![Merge](page.py#merging)
"""
CACHED_FUNCTION = "import functools\n@functools.{}\ndef sum_up_to(n):\n    "


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    sample = Sample(tmp_path_factory.mktemp("grader"), pool=None)
    sample.write_file("snippets/ch/page.py", SNIPPETS)
    sample.write_file("docs/ch/page.py", WIDGETS)
    sample.write_file("docs/ch/page.md", PAGE)
    result = sample.build_site()
    assert result.returncode == 0, result.stderr
    return sample.site_directory


@pytest.fixture
def tab(open_tab, site_directory):
    tab = open_tab(site_directory)
    tab.open_url("ch/page/")
    return tab


def grade_code(tab, code, name="sum_up_to"):
    """Return the text of the run panel: verdict, warning and message.

    The code arrives as if from another tab, so Python keeps running.
    """
    exercise = f"[data-exercise={name}]"
    code = textwrap.dedent(code).strip()
    key = f"worked-notes:exercise:{name}"
    record = json.dumps({"version": 1, "code": code})
    tab.evaluate("localStorage.clear()")
    tab.evaluate(f"localStorage.setItem({key!r}, {record!r})")
    tab.evaluate("dispatchEvent(new StorageEvent('storage'))")
    tab.wait_for_text(f"{exercise} .cm-content", code.replace("\n", ""))
    tab.click(f"{exercise} [data-action=run]")
    selector = (
        f"{exercise} .run:is([data-result=passed], [data-result=failed])"
    )
    return tab.wait_until(f"document.querySelector({selector!r})?.textContent")


def test_cached_recursion_has_the_usual_limit_and_a_crash_names_the_input(tab):
    for decorator in ("cache", "lru_cache(maxsize=64)"):
        header = CACHED_FUNCTION.format(decorator)
        text = grade_code(tab, header + "return n and n + sum_up_to(n - 1)")
        assert text.startswith("Correct"), text
    for expression in ("sum_up_to(n - 1)", "min(sum_up_to(k) for k in [n])"):
        text = grade_code(tab, f"{header}return {expression}")
        assert text.startswith("Not yet"), text
        assert (
            "sum_up_to(0)\nYours:    raised RecursionError at line 4" in text
        )
    text = grade_code(
        tab, "import os\ndef sum_up_to(n):\n    return n and os.abort()"
    )
    assert text.startswith("Not yet"), text
    assert text.endswith("It was working on:\n  sum_up_to(3)")


def test_numpy_receives_floats_and_warns_only_of_an_overflow(tab):
    code = """
        import numpy as np
        def center_vector(vector):
            x = np.array(vector)
            x -= x.mean()
            return x
    """
    assert grade_code(tab, code, "center_vector").startswith("Correct")
    for expression, verdict, has_warning in [
        ("np.arange(n + 1).sum()", "Correct", False),
        ("np.arange(n + 1)[n + 1]", "Not yet", False),
        ("(np.arange(n + 1) * 10**5).sum() // 10**5", "Not yet", True),
    ]:
        header = "import numpy as np\ndef sum_up_to(n):\n    "
        text = grade_code(tab, f"{header}return {expression}")
        assert text.startswith(verdict), text
        assert ("32 bits" in text) == has_warning, text


def test_a_solution_class_passes_and_reveals_the_algorithm(tab):
    code = """
        class Solution:
            def sum_up_to(self, n):
                return sum(range(n + 1))
    """
    assert grade_code(tab, code).startswith("Correct")
    tab.wait_for_text("[data-solution] code", "def sum_up_to")
    assert tab.evaluate(
        "document.querySelector('[data-solution] code').textContent.trim()"
    ) == (
        "def sum_up_to(count: int) -> int:\n"
        '    """Return 1 + 2 + ... + count."""\n'
        "    return count * (count + 1) // 2"
    )


def test_a_step_through_explains_an_early_return(tab):
    tab.click("[data-steps] summary")
    tab.replace_text("[data-steps] [name=a]", "xyz")
    tab.click("[data-steps] form button")
    tab.wait_for_text(
        "[data-steps] .verdict",
        "because len(a) + len(b) != len(text) "
        "(len(a) = 3, len(b) = 1, len(text) = 2)",
    )
