// Finds a page's title, alias, term or function name in a query.
import SearchableMap from "../../vendor/minisearch/dist/es/SearchableMap.js";
import { findSimilarKeys } from "./spelling.js";
import { tokenize } from "./tokenizer.js";

const MAX_NAME_WORDS = 6;
// Where two entries have the same name, the higher weight wins.
const KIND_WEIGHTS = {
  title: 1,
  titlePart: 0.9,
  alias: 0.8,
  term: 0.78,
  definition: 0.75,
};
const FILE_NAME = /([^/]+)(?:\/|(?<!index)\.html)$/;
const PAGE_KINDS = ["title", "titlePart"];

// `Decision trees`, `decision-tree` and `decisiontree` are one name.
const makeKey = (words) => words.join("").replace(/(?<=\w{3})s$/, "");

export class NameIndex {
  constructor(pages, isStopWord) {
    this.isStopWord = isStopWord;
    this.entriesByKey = new SearchableMap();
    this.pageByAcronym = new Map();
    pages.forEach(({ title, url, sections }, page) => {
      const addName = (text, kind, section = 0) => {
        const words = tokenize(text);
        for (const key of this.makeKeys(words)) {
          this.entriesByKey
            .fetch(key, () => [])
            .push({ page, section, kind, text });
        }
        if (words.length > 2)
          this.pageByAcronym.set(words.map((word) => word[0]).join(""), page);
      };
      addName(title, "title");
      addName(decodeURI(url).match(FILE_NAME)?.[1] ?? "", "titlePart");
      for (const part of title.split(/ and |: /)) addName(part, "titlePart");
      sections.forEach(({ aliases, terms, definitions }, section) => {
        for (const alias of aliases) addName(alias, "alias", section);
        for (const term of terms) addName(term, "term", section);
        for (const name of definitions) addName(name, "definition", section);
      });
    });
  }

  // `bias variance` matches `Bias and variance`.
  makeKeys(words) {
    const keys = [words, words.filter((word) => !this.isStopWord(word))].map(
      makeKey,
    );
    return new Set(keys.filter(Boolean));
  }

  // Yields the names that `span` may match. It covers `fraction` of the query.
  *matchSpan(span, fraction, { isLast, isKnown }) {
    // Fuzzy matching of a long span is slow, and seldom finds a name.
    const minFraction = span.length > 2 ? 0.8 : 0.5;
    const options = {
      fuzzy: fraction > minFraction && (span.length > 1 || !isKnown(span[0])),
      prefix: fraction === 1 && isLast,
    };
    for (const queryKey of this.makeKeys(span)) {
      for (const [key, similarity] of findSimilarKeys(
        this.entriesByKey,
        queryKey,
        options,
      )) {
        // `ridge` is a complete word, not a prefix of `ridge_path`.
        const isCompletion =
          key !== queryKey && key.startsWith(queryKey) && isKnown(span.at(-1));
        for (const { page, section, kind, text } of this.entriesByKey.get(
          key,
        )) {
          const isPage = PAGE_KINDS.includes(kind);
          // Space-separated words are only a partial match for a function name.
          const isPartial =
            isCompletion || (kind === "definition" && span.length > 1);
          const score = KIND_WEIGHTS[kind] * (similarity * fraction) ** 2;
          const isCertain = fraction === 1 && (isPage || !isPartial);
          const isExactName = isPage
            ? !isCompletion
            : kind === "alias" && !section && key === queryKey;
          yield {
            page,
            section,
            kind,
            text,
            span,
            fraction,
            similarity,
            score,
            isCertain,
            isExactName,
          };
        }
      }
    }
  }

  // Lists the matches, best first. Only a match of the whole query is certain.
  findMatches(words, isKnown) {
    const countCharacters = (span) =>
      span.filter((word) => !this.isStopWord(word)).join("").length;
    const queryLength = countCharacters(words);
    const matches = words
      .filter((word) => this.pageByAcronym.has(word) && !isKnown(word))
      .map((word) => ({
        page: this.pageByAcronym.get(word),
        section: 0,
        score: 0.6 / words.length,
      }));
    for (let start = 0; start < words.length; start++) {
      const maxEnd = Math.min(words.length, start + MAX_NAME_WORDS);
      for (let end = start + 1; end <= maxEnd; end++) {
        const span = words.slice(start, end);
        const fraction = queryLength
          ? countCharacters(span) / queryLength
          : span.length / words.length;
        const hasOuterStopWord =
          this.isStopWord(span[0]) || this.isStopWord(span.at(-1));
        if (hasOuterStopWord && span.length < words.length) continue;
        matches.push(
          ...this.matchSpan(span, fraction, {
            isLast: end === words.length,
            isKnown,
          }),
        );
      }
    }
    return matches.sort((a, b) => b.score - a.score);
  }
}
