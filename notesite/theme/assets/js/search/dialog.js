// The search dialog. Queries and results are inserted as text, never as HTML.
import { createElement, siteRoot } from "../lib/page.js";
import { requestHighlight } from "./highlight.js";

const find = (selector) => document.querySelector(`dialog.search ${selector}`);
const getResultLinks = () => [...find("ol").querySelectorAll("a")];
const MAX_DISPLAYED_QUERY_LENGTH = 60;
const EDITING_KEYS = [
  "Backspace",
  "Delete",
  "ArrowLeft",
  "ArrowRight",
  "Dead",
  "Process",
];
let worker = null;
let response = { state: "loading" }; // the worker's latest
let shouldOpenFirstResult = false;

function renderResult({ url, title, context, excerpt }) {
  const segments = excerpt.map(([text, matched]) =>
    matched ? createElement("mark", {}, text) : text,
  );
  const link = createElement(
    "a",
    { href: new URL(url, siteRoot) },
    createElement("b", {}, title),
    " ",
    createElement("small", {}, context),
    " ",
    createElement("span", {}, ...segments),
  );
  return createElement("li", {}, link);
}

function formatStatus({ query, state, results }) {
  const pageCount = `${results.length} page${results.length > 1 ? "s" : ""}`;
  if (state === "failed") {
    return "Part of the search index could not be downloaded. Open it again to retry, or reload the page.";
  }
  if (!query.trim()) return "";
  if (state === "loading")
    return results.length ? `Searching… ${pageCount} so far` : "Searching…";
  if (results.length) return pageCount;
  const displayedQuery = query.trim().slice(0, MAX_DISPLAYED_QUERY_LENGTH);
  return `Nothing matched “${displayedQuery}”. Try a name, or describe the problem.`;
}

const isResponseCurrent = () => response.query === find("input").value;

function renderResponse(latest) {
  response = latest;
  if (!isResponseCurrent()) return; // a newer response is coming
  const focusedIndex = getResultLinks().indexOf(document.activeElement);
  find("ol").replaceChildren(...response.results.map(renderResult));
  find("ol").setAttribute("aria-busy", response.state === "loading");
  find("[role=status]").textContent = formatStatus(response);
  if (focusedIndex >= 0)
    (getResultLinks()[focusedIndex] ?? find("input")).focus();
  if (shouldOpenFirstResult) openFirstResult();
}

function sendQuery() {
  const query = find("input").value;
  shouldOpenFirstResult = false;
  response = { state: response.state };
  find("ol").setAttribute("aria-busy", "true");
  // On a stalled connection the worker itself may not have arrived.
  if (response.state === "loading") {
    find("[role=status]").textContent = formatStatus({
      query,
      state: "loading",
      results: [],
    });
  }
  worker.postMessage(query);
}

function isTyping({ key, ctrlKey, metaKey, isComposing }) {
  if (ctrlKey || metaKey) return ["a", "v", "Backspace"].includes(key);
  return [...key].length === 1 || isComposing || EDITING_KEYS.includes(key);
}

function onKeyDown(event) {
  const input = find("input");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") {
    // A search field would spend the first Escape on clearing itself.
    event.currentTarget.close();
  } else if (step) {
    event.preventDefault();
    const focusTargets = [input, ...getResultLinks()];
    focusTargets
      .at(
        (focusTargets.indexOf(document.activeElement) + step) %
          focusTargets.length,
      )
      .focus();
  } else if (event.target.closest("a") && isTyping(event)) {
    // The key's default action applies to the newly focused element.
    event.stopPropagation();
    input.focus();
    input.setSelectionRange(input.value.length, input.value.length);
  }
}

function onClick({ target, currentTarget: dialog }) {
  const link = target.closest("a");
  if (link || target === dialog) dialog.close();
  if (link) requestHighlight(link.href, response.stems ?? []);
}

export function initSearchDialog(dialog) {
  if (!worker || response.state === "failed") {
    worker?.terminate();
    response = { state: "loading" };
    worker = new Worker(new URL("worker.js", import.meta.url), {
      type: "module",
    });
    worker.onmessage = ({ data }) => renderResponse(data);
    worker.onerror = () =>
      renderResponse({
        query: find("input").value,
        state: "failed",
        results: [],
      });
  }
  dialog.oninput = sendQuery;
  dialog.onkeydown = onKeyDown;
  dialog.onclose = () => (shouldOpenFirstResult = false);
  dialog.onclick = onClick;
  sendQuery();
}

// Enter opens the best result so far, or else the first to arrive.
export function openFirstResult() {
  const firstLink = isResponseCurrent() && getResultLinks()[0];
  const isFinal = isResponseCurrent() && response.state !== "loading";
  shouldOpenFirstResult =
    !firstLink && !isFinal && find("form").closest("dialog").open;
  if (firstLink) firstLink.click();
}
