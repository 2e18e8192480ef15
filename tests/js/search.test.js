import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Embeddings } from "../../notesite/theme/assets/js/search/embeddings.js";
import { SearchEngine } from "../../notesite/theme/assets/js/search/engine.js";

const makePage = (url, title, sections) => ({
  url,
  title,
  chapter: "Algorithms",
  description: `About ${title}.`,
  concept: true,
  sections,
});
const PAGES = [
  makePage("edit-distance/", "Edit distance", [
    {
      aliases: ["Levenshtein"],
      paragraphs: ["Count insertions and deletions."],
    },
    {
      anchor: "code",
      title: "The code",
      definitions: ["edit_distance"],
      paragraphs: ["Fill a table, as in knapsack."],
    },
  ]),
  makePage("knapsack/", "Knapsack", [
    { paragraphs: ["Choose items within a capacity."] },
  ]),
  makePage("quicksort/", "Quicksort", [
    { paragraphs: ["Partition around a pivot."] },
    {
      anchor: "worst-case",
      title: "Worst case",
      paragraphs: ["Sorted input takes quadratic time."],
    },
  ]),
  makePage("regularization/", "Regularization", [
    { paragraphs: ["Penalize large weights."] },
  ]),
];
const weights = JSON.parse(
  readFileSync(
    new URL("../../notesite/search/ranking/weights.json", import.meta.url),
  ),
);
const engine = new SearchEngine(
  { pages: PAGES, stopWords: ["a", "in", "the"], weights },
  PAGES.map(({ sections, url }) => ({
    sections,
    extraWords: url === "knapsack/" ? "football" : "",
  })),
);
const findUrls = (query) => engine.search(query).results.map(({ url }) => url);

for (const [description, query, expected] of [
  ["a title", "edit distance", "edit-distance/"],
  ["an alias", "levenshtein", "edit-distance/"],
  ["a function name", "edit_distance", "edit-distance/#def-edit_distance"],
  ["a transposition and an omission", "levenstien", "edit-distance/"],
  ["a word outside any section", "football", "knapsack/"],
  ["a quoted phrase", '"quadratic time"', "quicksort/#worst-case"],
  ["a prefix", "quicks", "quicksort/"],
  ["a transposition", "knapsakc", "knapsack/"],
  ["a British spelling", "regularisation", "regularization/"],
  ["a title and a heading", "quicksort worst case", "quicksort/#worst-case"],
  ["a title that another page mentions", "knapsack", "knapsack/"],
]) {
  test(`${description} ranks its target first`, () => {
    assert.equal(findUrls(query)[0], expected);
  });
}

test("an empty or off-topic query has no results", () => {
  assert.deepEqual(findUrls(" "), []);
  assert.deepEqual(findUrls("weather tomorrow"), []);
});

test("a phrase does not match its words in another order", () => {
  assert.deepEqual(findUrls('"time quadratic"'), []);
});

test("an excerpt highlights words with a query's stem", () => {
  const [{ excerpt }] = engine.search("quicksort worst case sorting").results;
  const highlighted = excerpt.filter(([, isMatch]) => isMatch);
  assert.deepEqual(highlighted, [["Sorted", true]]);
});

test("similarity is a dot product with the dequantized passage", () => {
  // Each nibble n is (n - 7.5) * 0.1: the word is (0.15, -0.15), and the
  // passages are (0.75, -0.75) and (0.75, 0.75).
  const embeddings = new Embeddings(
    {
      words: ["pivot"],
      wordRowCount: 1,
      steps: [1000, 1000, 1000],
      rowCounts: [[1, 1]],
    },
    Uint8Array.of(0x96, 0xf0, 0xff).buffer,
  );
  const scores = embeddings.scoreSections(embeddings.embedWords(["pivots"]), 0);
  assert.deepEqual(
    scores.map((score) => score.toFixed(4)),
    [(0.75 * Math.SQRT2).toFixed(4), "0.0000"],
  );
});
