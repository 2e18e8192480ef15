// Ranks pages by name matches, lexical matches and embedding similarity.
import MiniSearch from "../../vendor/minisearch/dist/es/index.js";
import SearchableMap from "../../vendor/minisearch/dist/es/SearchableMap.js";
import { parseCodeQuery } from "./code-query.js";
import {
  getExcerptCandidates,
  highlightExcerpt,
  selectExcerpt,
} from "./excerpt.js";
import { LiteralIndex } from "./literal-index.js";
import { NameIndex } from "./name-index.js";
import { computeScore } from "./scoring.js";
import {
  analyzeSection,
  findExactTarget,
  makeBigrams,
  selectSection,
  selectSectionByCoverage,
} from "./section-ranking.js";
import { findSimilarKeys } from "./spelling.js";
import { stem, tokenize, tokenizeWithSubwords } from "./tokenizer.js";

const FIELD_BOOSTS = {
  title: 1.5,
  aliases: 1.3,
  questions: 2.5,
  summary: 0.8,
  prose: 1,
  code: 0.5,
};
const MIN_SIMILARITY = 0.55; // to list a page that shares no word with the query
const SCORE_EXPONENT = 0.45; // many matching terms outrank one rare term
const UNMATCHED_SCORE = 8;
const MIN_CORRECTION_SCORE = 0.72;
const MAX_QUERY_LENGTH = 300;
const MAX_RANKED_RESULTS = 8;

const EMPTY_SECTION = {
  anchor: "",
  title: "",
  is_quiz: false,
  aliases: [],
  terms: [],
  definitions: [],
  questions: [],
  paragraphs: [],
  code: [],
};

// An exact name or question outranks any score.
const compareHits = (a, b) => b.isExact - a.isExact || b.score - a.score;

export class SearchEngine {
  // `pageTexts` and `this.embeddings` load later, and may fail to load.
  constructor({ pages, stopWords, weights }, pageTexts) {
    this.weights = weights; // fitted by tools/search/fit_weights.py
    this.pages = pages.map((page, id) => ({
      ...page,
      extraWords: pageTexts?.[id].extraWords ?? "",
      sections: page.sections.map((names, index) => ({
        ...EMPTY_SECTION,
        ...names,
        ...pageTexts?.[id].sections[index],
      })),
    }));
    const stopWordSet = new Set(stopWords);
    this.isStopWord = (word) => stopWordSet.has(word);
    this.nameIndex = new NameIndex(this.pages, this.isStopWord);
    this.literalIndex = new LiteralIndex(this.pages, this.isStopWord);
    const wordCounts = new Map();
    this.index = new MiniSearch({
      fields: Object.keys(FIELD_BOOSTS),
      tokenize: tokenizeWithSubwords,
      processTerm: (word) => {
        wordCounts.set(word, (wordCounts.get(word) ?? 0) + 1);
        return this.isStopWord(word) ? null : stem(word);
      },
      searchOptions: {
        boost: FIELD_BOOSTS,
        tokenize: (term) => [term],
        processTerm: (term) => term,
      },
    });
    this.pages.forEach(({ title, description, sections }, id) => {
      this.index.add({
        id,
        title,
        aliases: sections.flatMap(({ aliases, terms }) => [aliases, terms]),
        questions: sections.flatMap((section) =>
          section.is_quiz ? section.title : section.questions,
        ),
        summary: [
          description,
          sections.flatMap((section) => [
            section.definitions,
            section.is_quiz ? "" : section.title,
          ]),
        ],
        prose: sections.flatMap(({ paragraphs }) => paragraphs),
        code: sections.flatMap(({ code }) => code),
      });
    });
    this.vocabulary = SearchableMap.from(wordCounts);
    this.stems = new Set([...wordCounts.keys()].map(stem));
  }

  // Fills the page's caches, so that a keystroke does not have to.
  precomputePage(page) {
    this.literalIndex.analyzePage(page);
    for (const section of page.sections) {
      analyzeSection(section, this.isStopWord);
      getExcerptCandidates(section);
    }
  }

  isKnownWord(word) {
    return this.vocabulary.has(word) || this.embeddings?.vocabulary.has(word);
  }

  correctSpelling(word, prefix) {
    if (this.isKnownWord(word) || this.stems.has(stem(word))) return word;
    if (word.length > 3 && this.literalIndex.hasWord(word)) return word;
    let best = { word, score: MIN_CORRECTION_SCORE };
    for (const [key, similarity] of findSimilarKeys(this.vocabulary, word, {
      fuzzy: true,
      prefix,
    })) {
      const score = similarity + 0.03 * Math.log(this.vocabulary.get(key));
      if (score > best.score) best = { word: key, score };
    }
    return best.word;
  }

  // Page scores are relative to the sum of each term's best score.
  matchTerms(words) {
    const stems = new Set(words.map(stem));
    const pageFeatures = this.pages.map(() => ({
      lexicalScore: 0,
      matchedFraction: 0,
    }));
    const termWeights = new Map();
    for (const term of stems) {
      const hits = this.index.search(term);
      for (const { id, score } of hits) {
        pageFeatures[id].lexicalScore += score ** SCORE_EXPONENT;
        pageFeatures[id].matchedFraction += 1 / stems.size;
      }
      termWeights.set(
        term,
        (hits[0]?.score ?? UNMATCHED_SCORE) ** SCORE_EXPONENT,
      );
    }
    const total = [...termWeights.values()].reduce(
      (sum, weight) => sum + weight,
      0,
    );
    for (const [term, weight] of termWeights)
      termWeights.set(term, weight / total);
    for (const features of pageFeatures) features.lexicalScore /= total || 1;
    return { pageFeatures, termWeights };
  }

  parseQuery(input) {
    const { text, identifiers, libraries } = parseCodeQuery(input, (word) =>
      this.vocabulary.has(word),
    );
    const words = tokenizeWithSubwords(text)
      .filter((word) => !this.isStopWord(word))
      .map((word, index, { length }) =>
        this.correctSpelling(word, word.length > 3 || index === length - 1),
      );
    return {
      ...this.matchTerms(words),
      identifiers,
      libraries,
      words,
      key: tokenize(input).join(""),
      ...this.literalIndex.matchQuery(input),
      bigrams: makeBigrams(words.map(stem)),
      isStopWord: this.isStopWord,
      scoreSections: (subset, id) =>
        this.embeddings?.scoreSections(this.embeddings.embedWords(subset), id),
      nameMatches: this.nameIndex.findMatches(tokenize(text), (word) =>
        this.isKnownWord(word),
      ),
      vector: this.embeddings?.embedWords(words),
    };
  }

  scorePage(query, id) {
    const nameMatches = query.nameMatches.filter(({ page }) => page === id);
    const { similarity = 0, maxSimilarity = 0 } =
      this.embeddings?.scorePage(query.vector, id) ?? {};
    const exactTarget =
      query.questionTarget?.id === id
        ? query.questionTarget
        : findExactTarget(this.pages[id], query, nameMatches);
    const features = {
      ...query.pageFeatures[id],
      nameScore: nameMatches[0]?.score ?? 0,
      similarity,
      isNonConcept: !this.pages[id].concept,
    };
    return {
      id,
      nameMatches,
      exactTarget,
      isExact: exactTarget?.isExactName ?? false,
      hasAllWords: query.literalIds.has(id),
      maxSimilarity,
      features,
      score: computeScore(features, this.weights.page),
    };
  }

  isListed(query, { isExact, hasAllWords, maxSimilarity, features }) {
    if (query.phrases.length) return hasAllWords;
    return (
      isExact ||
      hasAllWords ||
      features.lexicalScore > 0 ||
      features.nameScore > 0 ||
      maxSimilarity > MIN_SIMILARITY
    );
  }

  // Only the best pages are reranked by their sections, which costs more.
  rankPages(query, rankedCount = MAX_RANKED_RESULTS) {
    const hits = this.pages
      .map((_, id) => this.scorePage(query, id))
      .filter((hit) => this.isListed(query, hit))
      .sort(compareHits);
    const topHits = hits.slice(0, rankedCount);
    for (const hit of topHits) {
      const page = this.pages[hit.id];
      const section = selectSection(page, query, hit, this.weights.section);
      hit.score += computeScore(section.features, this.weights.rerank);
      hit.sectionFeatures = section.features;
      hit.sectionIndex =
        this.literalIndex.findPhraseSection(page, query.phrases) ??
        section.sectionIndex;
    }
    // A page that has every word of the query is never left out.
    const otherHits = hits.slice(rankedCount).filter((hit) => hit.hasAllWords);
    for (const hit of otherHits)
      hit.sectionIndex = selectSectionByCoverage(this.pages[hit.id], query);
    return [...topHits.sort(compareHits), ...otherHits];
  }

  createResult(hit, termWeights, hasExcerpt) {
    const { url, title, chapter, description, sections } = this.pages[hit.id];
    const { sectionIndex, definition } = hit.exactTarget ?? hit;
    const section = sections[sectionIndex];
    const anchor = definition ? `def-${definition}` : section.anchor;
    const isWholePage = hit.exactTarget && !anchor;
    const excerpt = hasExcerpt
      ? (!isWholePage && selectExcerpt(section, termWeights)) || description
      : "";
    return {
      url: url + (anchor && `#${anchor}`),
      title,
      context: [chapter, definition || section.title]
        .filter(Boolean)
        .join(" › "),
      excerpt: highlightExcerpt(excerpt, termWeights),
    };
  }

  search(input) {
    const query = this.parseQuery(input.trim().slice(0, MAX_QUERY_LENGTH));
    const results = this.rankPages(query).map((hit, rank) =>
      this.createResult(hit, query.termWeights, rank < MAX_RANKED_RESULTS),
    );
    return { stems: [...query.termWeights.keys()], results };
  }
}
