import json

import pytest

from notesite.core.errors import SiteError
from notesite.examples.recorded_runs import RECORD_FILE
from tests.harness import run_worked_notes
from tests.sample import format_example


def test_heavy_example_requires_recorded_run(sample):
    sample.write_config({"heavy": ["numpy"]})
    code = "import numpy as np\n\nprint(np.int64({}))"
    page = sample.write_file(
        "docs/ch/page.md", f"# A\n\n{format_example(code.format(1))}"
    )
    expected_error = (
        "page.md:3: this example needs numpy, and has not been run"
    )
    with pytest.raises(SiteError, match=expected_error):
        sample.render_page()
    assert run_worked_notes("outputs", page).returncode == 0
    assert "data-example" in sample.render_page().html
    record = json.loads((sample.root / "docs" / RECORD_FILE).read_text())
    assert list(record) == ["docs/ch/page.md"]
    for changed_example in (
        format_example(code.format(2)),
        format_example(code.format(1), 2),
    ):
        with pytest.raises(SiteError, match=expected_error):
            sample.render_page(f"# A\n\n{changed_example}")


def test_heavy_example_is_not_recorded_without_its_library(sample):
    libraries = {"libraries": {"absent": "absent"}, "heavy": ["absent"]}
    sample.write_config(libraries)
    page = sample.write_file(
        "docs/ch/page.md", format_example("import absent")
    )
    assert "install absent" in run_worked_notes("outputs", page).stderr
    assert not (sample.root / "docs" / RECORD_FILE).exists()
