"""The ranking weights, which tools/search/fit_weights.py writes.

They have their own directory so that new ones invalidate no cached embedding.
"""

import json
from pathlib import Path

from notesite.core.files import read_text

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


def read_weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(read_text(WEIGHTS_FILE)))
