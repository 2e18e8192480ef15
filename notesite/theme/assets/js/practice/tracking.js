// Runs on every page, and imports the rest of practice/ on demand.
import { reportImportError, siteRoot } from "../lib/page.js";
import {
  addStorageListener,
  bookStorage,
  VersionedStore,
} from "../lib/storage.js";

const positionStore = new VersionedStore(
  bookStorage,
  ({ page }) => typeof page === "string",
);
const find = (selector) => document.querySelector(selector);
const withHistory = (callback) =>
  import("./history.js").then(callback, reportImportError);
const STUDY_CONTENT =
  ".question[id]:not([data-question]), [data-drill], [data-exercise], [data-cell]";
const SCROLL_DELAY_MS = 200;
let pendingImport = null;
let scrollTimer;

// Consecutive writes share one render.
function updateBadges() {
  const canResume = find("[data-carry-on]") && bookStorage.get("place");
  if (pendingImport || !(canResume || bookStorage.listKeys("history:").length))
    return;
  pendingImport = import("./badges.js")
    .finally(() => (pendingImport = null))
    .then((module) => module.renderBadges(), reportImportError);
}

// Called only on the reader's activity, so an idle tab never takes over.
function savePosition() {
  if (document.hidden || !find(STUDY_CONTENT)) return;
  const anchors = document.querySelectorAll(
    "article :is(h2, [data-exercise])[id]",
  );
  const anchor = [...anchors].findLast(
    (element) => element.getBoundingClientRect().top < innerHeight / 2,
  );
  const page = location.pathname.slice(siteRoot.pathname.length);
  positionStore.write("place", {
    page,
    section: anchor?.id ?? "",
    edited: Date.now(),
  });
}

export function trackPage() {
  if (find("[data-practice]")) {
    import("./practice-page.js").then(
      (module) => module.initPracticePage(),
      reportImportError,
    );
  }
  updateBadges();
  savePosition();
}

export function initTracking() {
  addEventListener("graded", ({ target, detail }) =>
    withHistory((module) => module.recordGrade(target, detail)),
  );
  addEventListener("click", ({ target }) => {
    const question = target.closest?.(".question[id] > summary")?.parentNode;
    if (question)
      withHistory((module) => module.recordQuestionOpened(question));
  });
  addEventListener("scroll", () => {
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(savePosition, SCROLL_DELAY_MS);
  });
  addEventListener("pointerdown", savePosition);
  addEventListener("keydown", savePosition);
  addEventListener("recordchange", updateBadges);
  addStorageListener(updateBadges);
}
