// Selects the section of a page that a result links to.
import { computeCoverage, computeScore, maxBy } from "./scoring.js";
import {
  getStemSet,
  stem,
  tokenize,
  tokenizeWithSubwords,
} from "./tokenizer.js";

const TYPICAL_SECTION_LENGTH = 150; // words
const PAGE_NAME_DISCOUNT = 0.15; // scales a term that names the page
const GENERIC_WORDS =
  "algorithm basics definition method model overview problem technique work";

export const makeBigrams = (stems) =>
  stems.slice(1).map((next, index) => `${stems[index]} ${next}`);

// Memoized. A label is a heading, an alias, a defined term or a question.
export function analyzeSection(section, isStopWord) {
  if (section.analysis) return section.analysis;
  const { title, aliases, terms, questions, paragraphs, code, definitions } =
    section;
  const extractStems = (text) =>
    tokenizeWithSubwords(text)
      .filter((word) => !isStopWord(word))
      .map(stem);
  const prose = extractStems(paragraphs.join(" "));
  const labels = [title, ...aliases, ...terms, ...questions].map(extractStems);
  const counts = new Map();
  for (const term of prose) counts.set(term, (counts.get(term) ?? 0) + 1);
  // Term frequency saturates with length normalization, as in BM25.
  const saturation = 0.4 + (0.8 * prose.length) / TYPICAL_SECTION_LENGTH;
  return (section.analysis = {
    labels: labels.map((label) => new Set(label)),
    titleKey: tokenize(title).join(""),
    labelStems: new Set(labels.flat()),
    scoreProse: (term) =>
      (counts.get(term) ?? 0) / ((counts.get(term) ?? 0) + saturation),
    bigrams: new Set([prose, ...labels].flatMap(makeBigrams)),
    codeStems: getStemSet([...code, ...definitions].join(" ")),
    identifiers: new Set([...code, ...aliases].join(" ").split(/\W+/)),
  });
}

const containsTerm = ({ labelStems, codeStems, scoreProse }, term) =>
  labelStems.has(term) || codeStems.has(term) || scoreProse(term) > 0;

// The stems that identify the page, and so identify no section of it.
function getPageNameStems(page, nameMatches) {
  const pageMatches = nameMatches.filter(
    ({ section, similarity }) => section === 0 && similarity > 0.8,
  );
  const spellings = pageMatches.flatMap(({ text, span }) => [text, ...span]);
  return getStemSet(
    [page.title, ...spellings, pageMatches.length ? GENERIC_WORDS : ""].join(
      " ",
    ),
  );
}

// Discounts terms that name the page or occur in many of its sections.
function reweightTerms(termWeights, pageNameStems, sections) {
  const weights = [...termWeights].map(([term, weight]) => {
    const hasTerm = ({ scoreProse, labelStems }) =>
      scoreProse(term) > 0 || labelStems.has(term);
    const sectionFrequency = sections.filter(hasTerm).length / sections.length;
    return [
      term,
      weight *
        (1.3 - sectionFrequency) *
        (pageNameStems.has(term) ? PAGE_NAME_DISCOUNT : 1),
    ];
  });
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return new Map(weights.map(([term, weight]) => [term, weight / total]));
}

export function computeSectionFeatures(page, query, { id, nameMatches }) {
  const sections = page.sections.map((section) =>
    analyzeSection(section, query.isStopWord),
  );
  const pageNameStems = getPageNameStems(page, nameMatches);
  const termWeights = reweightTerms(query.termWeights, pageNameStems, sections);
  const getCoverage = (stems) =>
    computeCoverage(termWeights, (term) => stems.has(term));
  // In `quicksort worst case`, the residual words are `worst case`.
  const residualWords = query.words.filter(
    (word) => !pageNameStems.has(stem(word)),
  );
  const similarities = query.scoreSections(query.words, id);
  const residualSimilarities = query.scoreSections(residualWords, id);
  return sections.map((section, index) => {
    const { labels, scoreProse, bigrams, identifiers } = section;
    const hasTerm = (term) => containsTerm(section, term);
    return {
      residualSimilarity: residualSimilarities?.[index] ?? 0,
      bestLabelCoverage: Math.max(...labels.map(getCoverage)) ** 2,
      proseCoverage: computeCoverage(termWeights, scoreProse),
      totalCoverage: computeCoverage(termWeights, hasTerm),
      bigramOverlap:
        query.bigrams.filter((bigram) => bigrams.has(bigram)).length /
        (query.bigrams.length + 1),
      usesLibrary: query.libraries.some((name) => identifiers.has(name)),
      isQuiz: page.sections[index].is_quiz,
      // These two use the whole query, so they are comparable across pages.
      sectionCoverage: computeCoverage(query.termWeights, hasTerm),
      sectionSimilarity: similarities?.[index] ?? 0,
    };
  });
}

// Returns the index of the section to link to, and its features.
export function selectSection(page, query, hit, weights) {
  const candidates = computeSectionFeatures(page, query, hit);
  const isHeading = ({ analysis }) =>
    query.key && analysis.titleKey === query.key;
  const headingIndex = page.sections.findIndex(isHeading);
  if (headingIndex >= 0)
    return { sectionIndex: headingIndex, features: candidates[headingIndex] };
  const features = maxBy(candidates, (each) => computeScore(each, weights));
  // The top is as good if the section has no word of the query, or if the
  // query only names the page.
  const pageNameStems = getPageNameStems(page, hit.nameMatches);
  const isPageName =
    !query.libraries.length &&
    query.words.every((word) => pageNameStems.has(stem(word)));
  const isTop = isPageName || !features.sectionCoverage;
  return { sectionIndex: isTop ? 0 : candidates.indexOf(features), features };
}

// A cheaper choice, for a page that is not among the best.
export function selectSectionByCoverage({ sections }, query) {
  const getCoverage = (section) => {
    const analysis = analyzeSection(section, query.isStopWord);
    return computeCoverage(query.termWeights, (term) =>
      containsTerm(analysis, term),
    );
  };
  return sections.indexOf(maxBy(sections, getCoverage));
}

// A query that is a name, or contains a function's name, bypasses the ranking.
export function findExactTarget(
  { sections, title, concept },
  { identifiers, libraries },
  nameMatches,
) {
  // `edit_distance` selects the function, and `edit distance` the page.
  const localNames = libraries.length
    ? []
    : identifiers.map((name) => name.toLowerCase());
  for (const [sectionIndex, { definitions }] of localNames.length
    ? sections.entries()
    : []) {
    const definition = definitions.find((name) =>
      localNames.includes(name.toLowerCase()),
    );
    if (definition) return { sectionIndex, definition, isExactName: true };
  }
  // If no alias has an anchor, an alias may refer to any section.
  const hasAnchoredAlias = sections.some(
    ({ anchor, aliases }) => anchor && aliases.length,
  );
  const match = nameMatches.find(
    ({ isCertain, kind }) =>
      isCertain && (hasAnchoredAlias || kind !== "alias"),
  );
  return (
    match && {
      sectionIndex: match.section,
      definition: match.kind === "definition" && match.text,
      // A lab's alias must not outrank the page that teaches the concept.
      isExactName:
        match.isExactName &&
        match.similarity > 0.65 &&
        (concept || match.text === title),
    }
  );
}
