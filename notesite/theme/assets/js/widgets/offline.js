// The "Save for offline" control.
import {
  PROBE_TIMEOUT_MS,
  SaveError,
  fetchManifest,
  getTotalSize,
  readSavedState,
  removeSavedSite,
  saveSite,
} from "../lib/offline-store.js";
import { createElement } from "../lib/page.js";

// Module state, because a save outlives client-side navigation.
let view;
let activeSave; // { isResumed, savedBytes, totalBytes }
let stateVersion = 0; // lets a refresh detect that it has been superseded

const formatMegabytes = (bytes) => `${(bytes / 1e6).toFixed(0)} MB`;

function createView(root) {
  const status = createElement("p", { role: "status" });
  const progressBar = createElement("progress", {
    hidden: true,
    ariaLabel: "Saved so far",
  });
  const saveButton = createElement(
    "button",
    { className: "primary", onclick: onSaveClick },
    "Save for offline",
  );
  const removeButton = createElement(
    "button",
    { hidden: true, onclick: onRemoveClick },
    "Remove the saved copy",
  );
  const buttons = createElement(
    "p",
    { hidden: true, style: "display: flex; flex-wrap: wrap; gap: 8px" },
    saveButton,
    removeButton,
  );
  root.replaceChildren(status, progressBar, buttons);
  return { root, status, progressBar, saveButton, removeButton, buttons };
}

function renderView({ state, text, canSave, canRemove }) {
  view.root.dataset.offline = state;
  if (view.status.textContent !== text) view.status.textContent = text;
  view.saveButton.ariaDisabled = String(!canSave);
  view.removeButton.hidden = !canRemove;
  view.progressBar.hidden = state !== "saving";
  view.buttons.hidden = false;
}

function renderProgress() {
  const { isResumed, savedBytes, totalBytes } = activeSave;
  let text = isResumed ? "Resuming an interrupted save" : "Saving";
  if (totalBytes) {
    text += `: ${formatMegabytes(savedBytes)} of ${formatMegabytes(totalBytes)}`;
    view.progressBar.value = savedBytes / totalBytes;
  } else view.progressBar.removeAttribute("value");
  text += ". If you leave this page, saving resumes when you return.";
  renderView({ state: "saving", text, canSave: false, canRemove: false });
}

// `live` is the server's manifest, or null if it is not known.
function renderSavedState({ manifest, isInterrupted }, live, errorMessage) {
  const isOutdated = isInterrupted || (live && manifest?.build !== live.build);
  let state = "unsaved";
  if (manifest) state = isOutdated ? "outdated" : "saved";
  let text = "Saving needs a connection, and a site made by a full build.";
  if (errorMessage) text = errorMessage;
  else if (isInterrupted)
    text = "A save was interrupted. Connect and save again to finish it.";
  else if (state === "outdated")
    text = "Your copy is out of date. Save to update it.";
  else if (manifest) text = "Saved. The site now works with no network.";
  else if (live)
    text = `The site will take ${formatMegabytes(getTotalSize(live))}.`;
  if (manifest && (errorMessage || isInterrupted))
    text += " Your earlier copy still works.";
  const isCurrent = state === "saved" && live && !errorMessage;
  const canRemove = manifest || isInterrupted;
  renderView({ state, text, canSave: !isCurrent, canRemove });
}

function describeSaveError(error) {
  if (error instanceof SaveError) return error.message;
  if (error.name === "QuotaExceededError")
    return "There is not enough storage space. Free some and try again.";
  return `Saving failed (${error.message}). Try again.`;
}

async function startSave(isResumed) {
  stateVersion++;
  activeSave = { isResumed };
  renderProgress();
  let live = null;
  let errorMessage;
  try {
    live = await saveSite((savedBytes, totalBytes) => {
      Object.assign(activeSave, { savedBytes, totalBytes });
      renderProgress();
    });
  } catch (error) {
    errorMessage = describeSaveError(error);
  }
  const savedState = await readSavedState();
  activeSave = undefined;
  renderSavedState(savedState, live, errorMessage);
}

function onSaveClick() {
  if (view.saveButton.ariaDisabled !== "true") startSave(false);
}

async function onRemoveClick() {
  await removeSavedSite();
  await refreshView();
}

async function refreshView() {
  if (activeSave) return renderProgress();
  const version = ++stateVersion;
  async function renderIfCurrent(live) {
    const savedState = await readSavedState();
    if (version !== stateVersion) return;
    if (live && savedState.isInterrupted) startSave(true);
    else renderSavedState(savedState, live);
  }
  // A stalled server must not keep the control blank.
  const timer = setTimeout(renderIfCurrent, PROBE_TIMEOUT_MS, null);
  const live = await fetchManifest().catch(() => null);
  clearTimeout(timer);
  await renderIfCurrent(live);
}

async function canStoreSite() {
  if (!(navigator.serviceWorker && navigator.locks && crypto.subtle))
    return false;
  try {
    await caches.keys(); // rejects where the browser blocks site data
    return true;
  } catch {
    return false;
  }
}

// Downloads do not survive the back/forward cache. A reload resumes the save.
function onPageShow({ persisted }) {
  if (persisted && activeSave) location.reload();
}

export async function initOffline(root) {
  addEventListener("pageshow", onPageShow);
  view = createView(root);
  if (await canStoreSite()) return refreshView();
  view.status.textContent = isSecureContext
    ? "This browser does not allow saving here. Leave private browsing, or allow this site to store data."
    : "Saving needs HTTPS, and this page was loaded over plain HTTP.";
}
