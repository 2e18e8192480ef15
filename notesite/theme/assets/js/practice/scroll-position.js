// Restores the Practice page's scroll position after a reload or Back.
// The browser cannot: it restores before the sections have been rendered.
import { tabStorage, VersionedStore } from "../lib/storage.js";

const POSITION_KEY = "practice-position";
const ANCHOR_SELECTOR =
  "article :is(h1, h2), [data-practice=exam] > .paper > li";
const store = new VersionedStore(tabStorage, ({ index, top }) =>
  [index, top].every(Number.isFinite),
);
let examSection; // set once the page has been rendered

const listAnchors = () => [...document.querySelectorAll(ANCHOR_SELECTOR)];
const getTop = (element) => element.getBoundingClientRect().top;

// Relative to a problem or heading, so that it survives a change of layout.
function savePosition() {
  if (!examSection?.isConnected) return;
  const tops = listAnchors().map(getTop);
  const index = Math.max(
    0,
    tops.findLastIndex((top) => top < innerHeight / 2),
  );
  const { view } = examSection.dataset;
  store.write(POSITION_KEY, { view, index, top: tops[index] });
}

export function restoreScrollPosition(section) {
  const position = store.read(POSITION_KEY);
  const anchor =
    position?.view === section.dataset.view && listAnchors()[position.index];
  if (anchor) scrollBy(0, getTop(anchor) - position.top);
  else section.scrollIntoView(); // for example, the time limit has expired
}

export function trackScrollPosition(section) {
  examSection = section;
  savePosition();
  addEventListener("scroll", savePosition);
  addEventListener("pagehide", savePosition);
}
