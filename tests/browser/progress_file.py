"""Loads a progress file on the Practice page of a Tab."""

import json

PRACTICE_URL = "review/practice/"
LOAD_STATUS = "[data-practice=backup] [role=status]"


def load_progress(tab, records=(), exercises=()):
    """Return the text of the status message."""
    content = {
        "format": "worked-notes-progress",
        "version": 1,
        "book": "Worked Notes",
        "records": records,
        "exercises": exercises,
    }
    tab.wait_until("!!document.querySelector('input[type=file]')")
    tab.evaluate(f"""await (async () => {{
      const input = document.querySelector("input[type=file]");
      const transfer = new DataTransfer();
      transfer.items.add(new File([{json.dumps(content)!r}], "progress.json"));
      input.files = transfer.files;
      const loaded = new Promise((resolve) =>
        addEventListener("progressloaded", () => resolve(true)));
      input.dispatchEvent(new Event("change"));
      return loaded;
    }})()""")
    return tab.read_text(LOAD_STATUS)
