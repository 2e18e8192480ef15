// Progress badges on links, and the link that resumes reading.
import { createElement, siteRoot } from "../lib/page.js";
import { fetchCatalogue } from "./catalogue.js";
import { isSolved } from "./history.js";
import { readRecord } from "./records.js";

const resolveUrl = (url) => new URL(url, siteRoot).href;
const LEGEND = "✓ is solved, and 1/3 is one of a page’s three problems solved.";
let catalogue;

// Maps the URL of a page, a drill or an exercise to its badge text.
function computeBadges({ pages, drills, exercises }) {
  const allItems = [...drills, ...exercises];
  const solved = allItems.filter(isSolved);
  const badges = new Map(solved.map(({ url }) => [resolveUrl(url), "✓"]));
  for (const { url } of pages) {
    const [solvedCount, totalCount] = [solved, allItems].map(
      (items) => items.filter(({ page }) => page === url).length,
    );
    const badge =
      solvedCount === totalCount ? "✓" : `${solvedCount}/${totalCount}`;
    if (solvedCount) badges.set(resolveUrl(url), badge);
  }
  return badges;
}

// In a sentence a fraction reads as maths, so a page's badge needs a list item
// or a cell that holds nothing but links. A problem's badge is only a tick.
function isInList(link) {
  const item = link.closest("li, td")?.cloneNode(true);
  if (!item || link.hash) return Boolean(item);
  for (const element of item.querySelectorAll("a")) element.remove();
  return !/\p{L}/u.test(item.textContent);
}

function applyBadges(root, badges, canHaveBadge) {
  const links = [...(root?.querySelectorAll("a") ?? [])].filter(
    (link) => badges.has(link.href) && canHaveBadge(link),
  );
  for (const link of links) link.dataset.progress = badges.get(link.href);
  if (!links.length || root.querySelector(".badge-legend")) return;
  const legend = createElement("p", { className: "badge-legend" }, LEGEND);
  [...root.children].find((child) => child.contains(links[0])).before(legend);
}

function renderResumeLink(container, { pages, labs }) {
  const position = readRecord("place");
  const page = [...pages, ...labs].find(({ url }) => url === position?.page);
  if (!page) return;
  const href = Object.assign(new URL(page.url, siteRoot), {
    hash: position.section,
  });
  container.replaceChildren(
    "Continue with ",
    createElement("a", { href }, page.title),
    ", where you stopped.",
  );
}

export async function renderBadges() {
  // Badges are optional, so a failed download is ignored.
  catalogue ??= await fetchCatalogue().catch(() => null);
  if (!catalogue) return;
  const badges = computeBadges(catalogue);
  const currentUrl = location.origin + location.pathname;
  const isStudyPath = catalogue.paths.some(
    ({ url }) => resolveUrl(url) === currentUrl,
  );
  applyBadges(document.querySelector("#contents"), badges, () => true);
  if (isStudyPath)
    applyBadges(document.querySelector("article"), badges, isInList);
  const container = document.querySelector("[data-carry-on]");
  if (container) renderResumeLink(container, catalogue);
}
