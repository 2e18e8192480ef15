import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAnswer } from "../../notesite/theme/assets/js/lib/answers.js";

// [kind, value, expected result, answers]. Null means "cannot be parsed".
const CASES = [
  [
    "real",
    0.25,
    true,
    [
      "0.25",
      ".25",
      "0,25",
      "1/4",
      "25%",
      "2.5e-1",
      " 1 / 4 ",
      "¼",
      "2.5 × 10^-1",
    ],
  ],
  ["real", -0.5, true, ["−0.5"]],
  ["real", 1 / 3, true, ["0.333"]],
  ["real", 1 / 3, false, ["0.3"]],
  ["real", 100, true, ["99.01", "100.99"]],
  ["real", 100, false, ["98.99", "101.01"]],
  ["real", 1.024, true, ["1,024"]],
  ["real", 1024.5, true, ["1,024.5"]],
  ["real", 0, null, ["", "1/0", "0x0", "1/2/3", "<b>"]],
  ["count", 1024, true, ["1,024", "1 024"]],
  ["count", 1024, false, ["1,025"]],
  [
    "text",
    "t + hat",
    true,
    ["t + hat", "t+hat", "t · hat", "T hat", "('t', 'hat')", "[t,hat]"],
  ],
  ["text", "t + hat", false, ["th + at", "that", "hat + t", "t h a t"]],
  ["text", "a (b c)", false, ["(a b) c"]],
  ["text", "12 3", false, ["1 23"]],
  ["text", ",", false, ["+"]],
  ["choice", "odd", true, ["odd"]],
  ["choice", "odd", false, ["Odd", "even"]],
];

for (const [kind, value, expected, answers] of CASES) {
  test(`the ${kind} ${value} gives ${expected} for ${JSON.stringify(answers)}`, () => {
    const tolerance = kind === "real" ? 0.01 : 0;
    for (const answer of answers) {
      const result = checkAnswer(answer, {
        kind,
        value,
        tolerance,
        mistakes: [],
      });
      assert.equal(result && result.correct, expected, answer);
    }
  });
}

test("only a known mistake has an explanation", () => {
  const problem = { kind: "count", value: 8, mistakes: [[7, "Off by one."]] };
  assert.deepEqual(checkAnswer("7", problem), {
    correct: false,
    explanation: "Off by one.",
  });
  assert.deepEqual(checkAnswer("6", problem), {
    correct: false,
    explanation: undefined,
  });
});
