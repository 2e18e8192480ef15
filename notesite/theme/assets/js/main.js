// The entry point. Events are delegated, so they survive a page swap.
import {
  exampleActions,
  initExamples,
  restoreDrafts,
} from "./examples/controller.js";
import { initLayout, revealTarget, toggleTheme } from "./lib/layout.js";
import { copyText, reportImportError } from "./lib/page.js";
import { initPython } from "./lib/python.js";
import { initStorage, tabStorage } from "./lib/storage.js";
import { initTracking, trackPage } from "./practice/tracking.js";
import { drillActions, initDrills } from "./widgets/drill.js";
import { explorerActions } from "./widgets/explorer.js";
import {
  initSteps,
  scrollToActiveCells,
  stepsActions,
} from "./widgets/steps.js";

function withSearch(callback) {
  const dialog = document.querySelector("dialog.search");
  import("./search/dialog.js").then(callback, () => {
    dialog.querySelector("ol").setAttribute("aria-busy", "false");
    dialog.querySelector("[role=status]").textContent =
      "Search could not be downloaded. Check the connection and reload.";
  });
}

function openSearch() {
  const dialog = document.querySelector("dialog.search");
  dialog.showModal();
  dialog.querySelector("input").select();
  dialog.querySelector("ol").setAttribute("aria-busy", "true");
  dialog.querySelector("[role=status]").textContent = "Searching…";
  withSearch((module) => module.initSearchDialog(dialog));
}

// The keys are values of data-action.
const actions = {
  ...drillActions,
  ...exampleActions,
  ...explorerActions,
  ...stepsActions,
  search: openSearch,
  "open-result": () => withSearch((module) => module.openFirstResult()),
  theme: toggleTheme,
  "close-search": (button) => button.closest("dialog").close(),
  "copy-tex": (button) =>
    copyText(button, button.parentNode.querySelector("annotation").textContent),
};

function delegateActions(type, tag) {
  document.addEventListener(type, (event) => {
    const control = event.target.closest(`${tag}[data-action]`);
    if (!control || !actions[control.dataset.action]) return;
    event.preventDefault();
    if (control.ariaDisabled !== "true")
      actions[control.dataset.action](control);
  });
}

function onKeyDown(event) {
  const isTyping = event.target.closest(
    "input:not([type=range], [type=radio]), textarea, [contenteditable]",
  );
  if (event.key === "/" && !isTyping && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    openSearch();
  }
}

function initPage() {
  restoreDrafts();
  scrollToActiveCells();
  revealTarget();
  trackPage();
  const offline = document.querySelector("[data-offline]");
  if (offline) {
    import("./widgets/offline.js").then(
      (module) => module.initOffline(offline),
      reportImportError,
    );
  }
  if (tabStorage.get("found")) {
    import("./search/highlight.js").then(
      (module) => module.applyPendingHighlight(),
      reportImportError,
    );
  }
}

initStorage();
initPython();
initLayout();
initExamples();
initDrills();
initSteps();
initTracking();
delegateActions("click", "button");
delegateActions("input", "input");
delegateActions("submit", "form");
document.addEventListener("keydown", onKeyDown);
addEventListener("pageswapped", initPage);
initPage();
