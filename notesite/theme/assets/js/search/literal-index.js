// Finds the pages that contain a query's words and its quoted phrases, and
// the question that a query repeats.
import { getStemSet, stem, tokenize } from "./tokenizer.js";

const QUOTED = /["“„]([^"“”]+)["”“]/g;

// A phrase matches within one text, and only at word boundaries.
const joinWords = (words) => ` ${words.join(" ")} `;
const joinTexts = (texts) =>
  texts.map((text) => joinWords(tokenize(text))).join("|");

export class LiteralIndex {
  constructor(pages, isStopWord) {
    this.pages = pages;
    this.isStopWord = isStopWord;
    this.questionTargets = new Map();
    pages.forEach(({ sections }, id) => {
      sections.forEach(({ title, is_quiz, questions }, sectionIndex) => {
        // A heading over questions is not itself a question.
        const isQuestion = is_quiz && sections[sectionIndex].paragraphs.length;
        for (const text of isQuestion ? [title, ...questions] : questions) {
          const target = { id, sectionIndex, isExactName: true };
          const key = tokenize(text).join("");
          if (key && (text === title || !this.questionTargets.has(key)))
            this.questionTargets.set(key, target);
        }
      });
    });
  }

  // Memoized.
  analyzePage(page) {
    if (page.literalAnalysis) return page.literalAnalysis;
    const sectionTexts = page.sections.map(
      ({ title, paragraphs, code }, index) => [
        index ? title : page.title,
        ...paragraphs,
        ...code,
      ],
    );
    return (page.literalAnalysis = {
      stems: getStemSet(
        [sectionTexts.flat(), page.extraWords].flat().join(" "),
      ),
      sectionTexts,
    });
  }

  // Memoized, and computed only once a query has a phrase.
  getPhraseTexts(page) {
    const analysis = this.analyzePage(page);
    return (analysis.phraseTexts ??= [
      ...analysis.sectionTexts,
      page.extraWords.split(" "),
    ].map(joinTexts));
  }

  hasWord(word) {
    return this.pages.some((page) =>
      this.analyzePage(page).stems.has(stem(word)),
    );
  }

  findPhraseSection(page, [phrase]) {
    if (!phrase) return undefined;
    const index = this.getPhraseTexts(page).findIndex((text) =>
      text.includes(phrase),
    );
    return index < page.sections.length ? index : 0;
  }

  matchQuery(input) {
    const words = tokenize(input);
    const contentWords = words.filter((word) => !this.isStopWord(word));
    const stems = (contentWords.length ? contentWords : words).map(stem);
    const phrases = [...input.matchAll(QUOTED)]
      .map(([, text]) => tokenize(text))
      .filter((phrase) => phrase.length)
      .map(joinWords);
    const questionTarget = this.questionTargets.get(words.join(""));
    const isMatch = (page) =>
      stems.every((term) => this.analyzePage(page).stems.has(term)) &&
      phrases.every((phrase) =>
        this.getPhraseTexts(page).some((text) => text.includes(phrase)),
      );
    const ids = [...this.pages.keys()].filter(
      (id) => stems.length && isMatch(this.pages[id]),
    );
    return { literalIds: new Set(ids), phrases, questionTarget };
  }
}
