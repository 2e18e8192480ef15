"""`make mutation` runs a snippet's tests outside the usual configuration."""

import re
import subprocess
import sys

from tests.harness import ROOT


def test_mutants_are_killed_in_a_module_that_has_heavy_tests():
    module = "snippets/neural/pretraining_and_fine_tuning.py"
    result = subprocess.run(
        [sys.executable, "-m", "tools.mutation", "--sample=0.1", module],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    assert re.search(r"(?m)^[1-9]\d* killed", result.stdout), result.stderr
