import threading

import pytest
from playwright.sync_api import expect

from tests.browser.reader import (
    PAGE_URL,
    copy_text,
    enter_code,
    get_button,
    go_back,
    press_button,
    run_example,
    search_urls,
    wait_for_output,
)

INFINITE_LOOP = "print('started')\nwhile True:\n    pass\n"


@pytest.fixture
def example(open_page):
    return open_page(PAGE_URL).locator("[data-example]").first


def test_run_shows_progress_and_loads_numpy_only_if_imported(example, server):
    def list_numpy_downloads():
        return [path for path, _ in server.response_log if "numpy" in path]

    expected = example.locator("[data-output]").text_content()
    progress_seen = (
        threading.Event()
    )  # holds the download until progress is seen
    server.should_fail = lambda path: (
        "wasm" in path and not progress_seen.wait(60)
    )
    press_button(example, "Run")
    expect(example.locator("[aria-busy=true]")).to_be_attached()
    expect(example.get_by_role("status")).to_contain_text("Loading Python")
    progress_seen.set()
    assert wait_for_output(example) == expected
    assert not list_numpy_downloads()
    assert (
        run_example(example, "import numpy as np\nprint(np.eye(2).sum())")
        == "2.0\n"
    )
    assert len(list_numpy_downloads()) == 1


def test_each_failure_is_explained_and_the_next_run_works(example):
    cached = "from functools import cache\n@cache\n"
    recursion = "def f(n):\n    return f(n + 1)\nf(0)"
    for code, message in [
        ("x = 1\nx / 0", 'File "your code", line 2'),
        ("x", "NameError"),  # fresh globals
        ("def f(:", "SyntaxError"),
        ("input('Name?')", "input() cannot be used here"),
        ("import sklearn", "Only the standard library, NumPy"),
        (recursion, "recursion went too deep"),
        (cached + recursion, "recursion went too deep"),
        ("x = []\nwhile True:\n    x.append(bytes(2**28))", "out of memory"),
        ("while True:\n    print('more')", "truncated at 20,000 characters"),
    ]:
        output = run_example(example, code)
        assert message in output
        assert len(output) < 21_000
        assert copy_text(example).rstrip("\n") == code
        assert run_example(example, "print('fine', end='')") == "fine"


def test_stop_terminates_an_infinite_loop(example):
    enter_code(example, INFINITE_LOOP)
    press_button(example, "Run")
    expect(example.locator("[data-run-output]")).to_have_text("started")
    press_button(example, "Stop")
    assert wait_for_output(example) == "started\nStopped."
    assert run_example(example, "print(1)") == "1\n"


@pytest.mark.parametrize("file", ["worker.js", "pyodide.mjs", "wasm", "numpy"])
def test_failed_download_can_be_retried(example, server, file):
    server.should_fail = lambda path: file in path
    assert "download failed" in run_example(example, "import numpy\nprint(1)")
    server.should_fail = lambda path: False
    assert run_example(example) == "1\n"


def test_python_and_controls_survive_navigation(example, server):
    page = example.page
    run_example(example, "import math\nmath.mark = 'the same Python'")
    page.locator("a[rel=next]").click()
    expect(page.locator("h1")).not_to_contain_text("Edit distance")
    assert (
        run_example(example, "import math\nprint(math.mark)")
        == "the same Python\n"
    )
    go_back(page)
    expect(page.locator("h1")).to_contain_text("Edit distance")
    expect(example.get_by_role("textbox")).to_contain_text("math.mark")
    press_button(example, "Reset")
    assert (
        run_example(example) == example.locator("[data-output]").text_content()
    )
    steps, drill = (
        page.locator(f"[data-{kind}]").first for kind in ("steps", "drill")
    )
    before = steps.locator("[data-position]").text_content()
    press_button(steps, "Forward")
    expect(steps.locator("[data-position]")).not_to_have_text(before)
    press_button(drill, "Check")
    expect(drill.get_by_role("status")).not_to_be_empty()
    search_urls(page, "log_sum_exp")
    page.keyboard.press("Enter")
    expect(page.locator("#def-log_sum_exp + *")).to_be_in_viewport()
    assert search_urls(page, "bogosort")[0].endswith("bogosort/")


def test_buttons_do_not_move_and_double_stop_keeps_the_code(example):
    def get_positions():
        script = "all => all.map(b => [b.offsetLeft, b.offsetTop])"
        return example.locator(".actions button").evaluate_all(script)

    enter_code(example, INFINITE_LOOP)
    before = get_positions()
    get_button(example, "Run").click()
    expect(example.locator("[data-run-output]")).to_have_text("started")
    assert get_positions() == before
    get_button(example, "Stop").dblclick()
    assert wait_for_output(example) == "started\nStopped."
    assert copy_text(example) == INFINITE_LOOP
    assert get_positions() == before


def test_error_is_scrolled_into_view_after_long_output(example):
    enter_code(example, "for n in range(200):\n    print(n)\n1 / 0")
    example.page.keyboard.press("ControlOrMeta+Enter")
    assert wait_for_output(example).startswith("0\n1\n")
    expect(example.get_by_text("ZeroDivisionError")).to_be_in_viewport(ratio=1)


def test_int32_arithmetic_shows_a_warning(example):
    warning = example.get_by_text("integers of 32 bits")
    for line, expected, warning_count in [
        ("np.prod(np.arange(1, 16))", "2004310016", 1),
        ("np.prod(np.arange(1, 16, dtype=np.int64))", "1307674368000", 0),
        ("np.prod(np.arange(1.0, 16))", "1307674368000.0", 0),
        ("((np.ones(1) > 0) * 2**30 * 4)[0]", "0", 1),
    ]:
        output = run_example(example, f"import numpy as np\nprint({line})")
        assert output == f"{expected}\n"
        expect(warning).to_have_count(warning_count)
    assert "line 3" in run_example(example, "import numpy\n\nnumpy.ones(-1)")


def test_rapidfuzz_runs_in_the_page(open_page):
    example = open_page(PAGE_URL).locator("[data-needs=rapidfuzz]").first
    assert (
        run_example(example) == example.locator("[data-output]").text_content()
    )


def test_python_runs_with_a_wrong_wasm_mime_type(example, server):
    server.content_types[".wasm"] = "text/plain"
    assert run_example(example, "print(1)") == "1\n"


def test_python_startup_error_is_reported(example):
    example.page.context.route("**/*.wasm", lambda r: r.fulfill(body="<html>"))
    assert "Python could not start in this browser" in run_example(example)


def test_editing_preloads_python(example):
    context = example.page.context
    with context.expect_event("request", lambda r: r.url.endswith(".wasm")):
        get_button(example, "Edit").click()
    assert run_example(example, "print(1)") == "1\n"


def test_save_data_disables_preloading(example):
    page = example.page
    page.evaluate(
        "void Object.defineProperty(navigator, 'connection', "
        "{ value: { saveData: true } })"
    )
    page.evaluate("""() => {
      window.started = 0;
      window.Worker = class extends Worker {
        constructor(...all) { super(...all); started++; }
      };
    }""")
    enter_code(example, "print(1)")
    assert copy_text(example) == "print(1)"
    assert page.evaluate("started") == 0
    assert run_example(example) == "1\n"
    assert page.evaluate("started") == 1
