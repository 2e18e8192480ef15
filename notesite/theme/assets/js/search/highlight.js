// Highlights the query's words in the section that a result opened.
import { createElement } from "../lib/page.js";
import { tabStorage } from "../lib/storage.js";
import { splitAtWords, getStemSet } from "./tokenizer.js";

const PENDING_KEY = "found"; // main.js checks this key
const EXCLUDED_SELECTOR =
  "svg, .katex, button, textarea, [contenteditable], [role=textbox], .headerlink";

function clearHighlights() {
  for (const highlight of document.querySelectorAll("mark.found"))
    highlight.replaceWith(...highlight.childNodes);
}

// Yields the text nodes of each section, from `start` onwards.
function* iterateSections(start, article) {
  const walker = document.createTreeWalker(
    article,
    NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT,
  );
  walker.currentNode = start;
  const textNodes = [];
  for (let node; (node = walker.nextNode());) {
    if (node.tagName === "H2") yield textNodes.splice(0);
    if (node instanceof Text && !node.parentElement.closest(EXCLUDED_SELECTOR))
      textNodes.push(node);
  }
  yield textNodes;
}

// Stops after the first section that contains a match.
function highlightMatches(url, stems) {
  clearHighlights();
  const article = document.querySelector("article");
  const start =
    document.getElementById(decodeURIComponent(url.hash.slice(1))) ?? article;
  const isMatch = (segment, index) =>
    index % 2 === 1 &&
    [...getStemSet(segment)].some((stem) => stems.includes(stem));
  const renderSegment = (segment, index) =>
    isMatch(segment, index)
      ? createElement("mark", { className: "found" }, segment)
      : segment;
  for (const textNodes of iterateSections(start, article)) {
    const matchingNodes = textNodes.filter((text) =>
      splitAtWords(text.data).some(isMatch),
    );
    for (const text of matchingNodes)
      text.replaceWith(...splitAtWords(text.data).map(renderSegment));
    if (matchingNodes.length) break;
  }
  document.addEventListener("keydown", clearOnEscape);
}

function clearOnEscape({ key }) {
  if (key === "Escape") clearHighlights();
}

// Called as a result is followed. The stems go through sessionStorage, so
// that they do not appear in a copied URL.
export function requestHighlight(address, stems) {
  const url = new URL(address);
  if (url.pathname === location.pathname && url.hash)
    highlightMatches(url, stems);
  else tabStorage.set(PENDING_KEY, JSON.stringify({ address, stems }));
}

export function applyPendingHighlight() {
  const pending = JSON.parse(tabStorage.get(PENDING_KEY));
  tabStorage.set(PENDING_KEY, null);
  const url = pending && new URL(pending.address);
  if (url?.pathname === location.pathname) highlightMatches(url, pending.stems);
}
