// Tokenizes text, normalizing case, accents and British spellings.
import { stemmer } from "../../vendor/stemmer/index.js";

const WORD = /[\p{L}\p{N}_]+/gu;
// These scripts have no spaces between words, so each character is a token.
const UNSPACED_CHARACTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const SUBWORD_BOUNDARY =
  /_+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

const toAmericanSpelling = (word) =>
  word
    .replace(/(?<=\w{3}[iy])s(?=(?:e|ed|es|er|ers|ing|ation|ations)$)/, "z")
    .replace(/(?<=\w{3})our(?=(?:s|ing|ed|hood)?$)/, "or")
    .replace(/(?<=\w{3}t)re(?=s?$)/, "er");

const normalizeWord = (word) =>
  toAmericanSpelling(word.toLowerCase().replaceAll("_", ""));
const extractWords = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}|['’]s\b/gu, "")
    .replace(UNSPACED_CHARACTER, " $& ")
    .match(WORD) ?? [];

// `TfidfVectorizer` is one token.
export const tokenize = (text) =>
  extractWords(text).map(normalizeWord).filter(Boolean);

// `TfidfVectorizer` is three tokens: itself and its two subwords.
export const tokenizeWithSubwords = (text) =>
  extractWords(text).flatMap((word) => {
    const subwords = word.split(SUBWORD_BOUNDARY).filter(Boolean);
    return (subwords.length > 1 ? [word, ...subwords] : subwords).map(
      normalizeWord,
    );
  });

// Returns segments that join to `text`. Those at odd indices are words.
export const splitAtWords = (text) => text.split(/([\p{L}\p{N}_]+)/u);

// The same words recur at every keystroke.
export function memoize(compute) {
  const cache = new Map();
  return (word) => cache.get(word) ?? cache.set(word, compute(word)).get(word);
}

export const stem = memoize(stemmer);

export const getStemSet = (text) =>
  new Set(tokenizeWithSubwords(text).map(stem));
