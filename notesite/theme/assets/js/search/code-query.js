// Parses the parts of a query that are written as code.
import { tokenize } from "./tokenizer.js";

// A pattern for each library's aliases, and its import name.
const LIBRARIES = [
  [/\bnp(?=\.)|\bnumpy\b/gi, "numpy"],
  [/\bpd(?=\.)|\bpandas\b/gi, "pandas"],
  [/\bscikit[- ]?learn\b|\bsklearn\b/gi, "sklearn"],
  [/(?<!\.)\b(?:nn|F)(?=\.\w)|\b(?:py)?torch\b/gi, "torch"],
  [/\bscipy\b/gi, "scipy"],
  [/\bnltk\b/gi, "nltk"],
];
const DOTTED_PATH = /[A-Za-z_]\w+(?:\.[A-Za-z_]\w*)+/g;
const IDENTIFIER_BY_CASE = /\w*(?:[A-Za-z]_\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2})\w*/g;
const IDENTIFIER_BY_CONTEXT =
  /\w+(?=\(|`| function\b)|(?<=\b(?:def|class) )\w+/g;

// `identifiers` are the functions and classes that a query names, and
// `libraries` the packages that it attributes them to.
export function parseCodeQuery(query, isInVocabulary) {
  const [identifiers, libraries] = [[], []];
  let text = query;
  for (const [pattern, name] of LIBRARIES) {
    if (text.match(pattern)) libraries.push(name);
    text = text.replace(pattern, name);
  }
  // The middle of `sklearn.model_selection.KFold` would match a page on
  // model selection, and the end of `KMeans.fit` would match any page.
  text = text.replace(DOTTED_PATH, (path) => {
    const parts = path.split(".");
    const index = parts.findLastIndex((part) => /^[A-Z]\w/.test(part));
    const name = parts.at(index);
    if (!tokenize(name).every(isInVocabulary)) return parts.join(" ");
    identifiers.push(name);
    if (index === 0 || parts[0] === "snippets") return name;
    libraries.push(parts[0]);
    return `${parts[0]} ${name}`;
  });
  identifiers.push(
    ...(text.match(IDENTIFIER_BY_CASE) ?? []),
    ...(text.match(IDENTIFIER_BY_CONTEXT) ?? []),
  );
  return { text, identifiers, libraries };
}
