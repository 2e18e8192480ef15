// Selects a result's excerpt, and the words to highlight in it.
import { maxBy, computeCoverage } from "./scoring.js";
import { splitAtWords, memoize, getStemSet } from "./tokenizer.js";

const MAX_LENGTH = 190; // characters
const OPENING_BONUS = 0.25; // a section's opening outranks a weak match

// An excerpt may start at any sentence.
function listCandidates(paragraph) {
  const sentences = paragraph.split(/(?<=[.?!]) (?=\p{Lu})/u);
  return sentences.map((_, index) => {
    const text = sentences.slice(index).join(" ");
    const visibleText = text.slice(0, MAX_LENGTH);
    const isTableRow = visibleText.includes(" · ");
    const readability = isTableRow
      ? -0.3
      : 0.2 * Math.min(1, visibleText.length / 80);
    return { text, readability, stems: getStemSet(visibleText) };
  });
}

export const getExcerptCandidates = (section) =>
  (section.excerpts ??= section.paragraphs.flatMap(listCandidates));

export function selectExcerpt(section, termWeights) {
  const scoreCandidate = ({ stems, readability }, index) =>
    (index ? 0 : OPENING_BONUS) +
    readability +
    computeCoverage(termWeights, (term) => stems.has(term));
  return maxBy(getExcerptCandidates(section), scoreCandidate)?.text;
}

const getWordStems = memoize((word) => [...getStemSet(word)]);

// Truncates `text`, and splits it into [segment, isMatch] pairs.
export function highlightExcerpt(text, termWeights) {
  const truncated =
    text.length > MAX_LENGTH
      ? text.slice(0, MAX_LENGTH).replace(/\W*\s\S*$/, "…")
      : text;
  const isMatch = (word) =>
    getWordStems(word).some((term) => termWeights.has(term));
  return splitAtWords(truncated).map((segment, index) => [
    segment,
    index % 2 === 1 && isMatch(segment),
  ]);
}
