import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { computeDueDate } from "../../notesite/theme/assets/js/practice/schedule.js";
import releasedSchedules from "../fixtures/release-0.2.0/schedules.json" with { type: "json" };

const getTime = (day, hour = 0) => Date.UTC(2030, 0, day, hour);

beforeEach(() => {
  process.env.TZ = "UTC";
});

test("an item that was never missed or opened is not scheduled", () => {
  assert.equal(computeDueDate([]), null);
  assert.equal(computeDueDate([[getTime(7, 12), "right"]]), null);
});

for (const [outcome, dueDay] of [
  ["wrong", 8],
  ["seen", 8],
  ["added", 7],
]) {
  test(`"${outcome}" on day 7 is due on day ${dueDay}`, () => {
    assert.equal(computeDueDate([[getTime(7, 23), outcome]]), getTime(dueDay));
  });
}

test("a correct answer before the due date does not postpone it", () => {
  const events = [
    [getTime(7, 9), "wrong"],
    [getTime(7, 10), "right"],
  ];
  assert.equal(computeDueDate(events), getTime(8));
});

test("several misses on one day count as one lapse", () => {
  const reviews = [8, 20, 60].map((day) => [getTime(day, 12), "right"]);
  const misses = [9, 10, 11].map((hour) => [getTime(7, hour), "wrong"]);
  assert.equal(
    computeDueDate([...misses, ...reviews]),
    computeDueDate([misses[0], ...reviews]),
  );
});

test("in UTC, due dates equal those of release 0.2.0", () => {
  const histories = releasedSchedules.UTC;
  const actual = histories.map((events) =>
    events.map(([time, outcome], index) => [
      time,
      outcome,
      computeDueDate(events.slice(0, index + 1)),
    ]),
  );
  assert.deepEqual(actual, histories);
});

const getLocalDate = (time) => time && new Date(time).toDateString();

for (const [timeZone, histories] of Object.entries(releasedSchedules)) {
  test(`in ${timeZone}, only the local dates of the events matter`, () => {
    for (const events of histories) {
      process.env.TZ = timeZone;
      const actual = getLocalDate(computeDueDate(events));
      const dates = events.map(([time]) => getLocalDate(time));
      process.env.TZ = "UTC";
      const atNoon = events.map(([, outcome], index) => [
        Date.parse(`${dates[index]} 12:00`),
        outcome,
      ]);
      assert.equal(actual, getLocalDate(computeDueDate(atNoon)));
    }
  });
}

// In Los Angeles, 10 March 2030 has 23 hours and 3 November 2030 has 25.
for (const [missedAt, expected] of [
  ["2030-03-09T23:30", "Sun Mar 10 2030"],
  ["2030-11-03T00:30", "Mon Nov 04 2030"],
]) {
  test(`a miss at ${missedAt} is due on the next calendar day`, () => {
    process.env.TZ = "America/Los_Angeles";
    const events = [[new Date(missedAt).getTime(), "wrong"]];
    assert.equal(getLocalDate(computeDueDate(events)), expected);
  });
}
