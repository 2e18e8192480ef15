"""Each example that has a Run button prints the same in Pyodide."""

import pytest

from notesite.vendor import BROWSER_LIBRARIES
from tests.browser.reader import define_import_module
from tests.built import WITH_EXAMPLES, extract_examples, get_page_url
from tests.harness import serve_directory

RUN_PROGRAM = define_import_module("""async (code) => {
  const { runJob } = await importModule("lib/python.js");
  let printed = "";
  const result = await runJob({ code }, { onOutput: (t) => (printed += t) });
  return printed + (result.message ?? "");
}""")


@pytest.fixture(scope="module")
def run_python(browser, site):
    with serve_directory(site) as server, browser.new_page() as page:
        page.goto(server.url)
        yield lambda program: page.evaluate(RUN_PROGRAM, program)


@pytest.mark.parametrize(
    "source", [page for page in WITH_EXAMPLES if "manual/" not in page]
)
def test_the_browser_prints_what_the_page_shows(site, run_python, source):
    examples = extract_examples(site, get_page_url(source))
    assert examples
    for program, output, needs in examples:
        if set(needs) <= BROWSER_LIBRARIES:
            assert run_python(program) == output, program
