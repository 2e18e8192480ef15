"""Load time of the Practice page, with no history and with a year's."""

import json
import time
from collections import defaultdict
from random import Random
from statistics import median

from tests.browser.reader import get_button
from tests.harness import SUB_PATH, launch_chromium, serve_directory
from tools.benchmarks.sites import build_project_site, measure_seconds

DAY_MILLISECONDS = 86_400_000
ANSWERS_PER_DAY = 30
MEASURE_READY_TIME = """new Promise((resolve) => {
  const poll = () => document.querySelector(".tally")
    ? resolve(performance.now()) : requestAnimationFrame(poll);
  poll();
})"""


def generate_year_of_history():
    catalogue = json.loads(
        (build_project_site() / "assets/practice.json").read_text()
    )
    items = catalogue["drills"] + catalogue["questions"]
    random, now, events = Random(0), int(time.time() * 1e3), defaultdict(list)
    for days_ago in range(365, 0, -1):
        for item in random.sample(items, ANSWERS_PER_DAY):
            outcome = "right" if random.random() < 0.8 else "wrong"
            events[item["names"][0]].append(
                [now - days_ago * DAY_MILLISECONDS, outcome]
            )
    return {
        f"worked-notes:{SUB_PATH}:history:{name}": json.dumps(
            {"version": 1, "events": item_events}
        )
        for name, item_events in events.items()
    }


def generate_tables():
    rows = []
    with (
        launch_chromium() as browser,
        serve_directory(build_project_site()) as server,
    ):
        page = browser.new_page()
        page.goto(server.url + "review/practice/")
        for name, storage in (
            ("None", {}),
            ("A year", generate_year_of_history()),
        ):
            page.evaluate(
                "items => Object.assign(localStorage, items)", storage
            )
            load_times = []
            for _ in range(5):
                page.reload(wait_until="commit")
                load_times.append(page.evaluate(MEASURE_READY_TIME))
            kilobytes = sum(map(len, [*storage, *storage.values()])) / 1e3
            rows.append(
                (name, f"{kilobytes:.0f} kB", f"{median(load_times):.0f} ms")
            )
        card = page.locator("[data-practice=review] > .card")
        latency = measure_seconds(
            lambda: (get_button(page, "Start review").click(), card.wait_for())
        )
    yield ["History", "Storage size", "Practice page ready"], rows
    yield ["First review card, after a year"], [[f"{latency * 1e3:.0f} ms"]]
