// Initializes the sections of the Practice page, and re-renders them on change.
import { describeDownloadError } from "../lib/page.js";
import { addStorageListener, bookStorage, NOT_SAVED } from "../lib/storage.js";
import { initBackup } from "./backup.js";
import { fetchCatalogue } from "./catalogue.js";
import { initExam } from "./exam.js";
import { initProgress } from "./progress.js";
import { initReview } from "./review.js";
import {
  restoreScrollPosition,
  trackScrollPosition,
} from "./scroll-position.js";

const getSection = (name) =>
  document.querySelector(`[data-practice="${name}"]`);
let renderers = [];
let pendingRender = null;

// One action can write many records: render once, after the last.
function scheduleRender() {
  pendingRender ??= Promise.resolve().then(() => {
    pendingRender = null;
    if (getSection("status")) renderers.forEach((render) => render());
  });
}

function showError(message) {
  if (getSection("status")) getSection("status").textContent = message;
}

function onRecordChange({ detail }) {
  if (!detail.isSaved) showError(NOT_SAVED);
  // An exam's answers affect no other section until it is submitted.
  if (detail.key.startsWith("history:")) scheduleRender();
}

// Runs again after a page swap; adding the same listener twice has no effect.
export async function initPracticePage() {
  addStorageListener(scheduleRender);
  addEventListener("progressloaded", scheduleRender);
  addEventListener("recordchange", onRecordChange);
  // More items can become due while a tab is hidden.
  document.addEventListener("visibilitychange", scheduleRender);
  // A link to a heading adds a history entry, which needs the exam's selection.
  addEventListener("hashchange", scheduleRender);
  renderers = [];
  const isRevisit = history.state !== null; // exam.js sets the state
  const sections = document.querySelectorAll("div[data-practice]");
  const examSection = getSection("exam");
  const isWritable =
    bookStorage.set("probe", "1") && bookStorage.set("probe", null);
  if (!isWritable) showError(NOT_SAVED);
  try {
    const catalogue = await fetchCatalogue({ cache: "no-cache" });
    if (!examSection.isConnected) return; // the reader has left the page
    initBackup(getSection("backup"), catalogue);
    renderers = [
      initExam(examSection, catalogue),
      initReview(getSection("review"), catalogue),
      initProgress(getSection("progress"), catalogue),
    ];
    await Promise.all(renderers.map((render) => render()));
    if (!examSection.isConnected) return;
    if (isRevisit) restoreScrollPosition(examSection);
    else document.querySelector(":target")?.scrollIntoView();
    trackScrollPosition(examSection);
  } catch (error) {
    showError(describeDownloadError(error));
  } finally {
    // Ends the loading state, which 8-practice.css shows from the first paint.
    for (const section of sections) section.ariaBusy = "false";
  }
}
