// Plays the frames of a trace. notesite/runtime/frames.py renders them, and
// escapes the reader's input.
import { memoizeByElement, tryFetchWidgetData } from "../lib/page.js";
import { runJob, preloadPython } from "../lib/python.js";

const STEP_INTERVAL_MS = 800;

class TracePlayer {
  constructor(root) {
    this.root = root;
    this.slider = this.find("input[type=range]");
    this.isInitial = true;
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  async loadTrace() {
    this.find(".verdict").textContent = "";
    const defaultTrace = await tryFetchWidgetData(
      this.root,
      this.find(".verdict"),
    );
    this.trace ??= defaultTrace;
    return defaultTrace;
  }

  showFrame(requestedIndex) {
    const { frames } = this.trace;
    const index = Math.max(0, Math.min(requestedIndex, frames.length - 1));
    this.isInitial = false;
    this.slider.value = index;
    this.find("[data-cells]").innerHTML = frames[index].cells;
    this.find("[data-code]").innerHTML = frames[index].code;
    this.find(".note span").textContent = frames[index].note;
    this.find("[data-position]").textContent =
      `${index + 1} / ${frames.length}`;
    this.scrollToActiveCell();
  }

  // Scrolls the table, not the page.
  scrollToActiveCell() {
    const viewport = this.find("[data-cells]");
    const cell =
      viewport.querySelector(".write") ??
      [...viewport.querySelectorAll(".read")].at(-1);
    if (!cell) return;
    const [cellRect, viewportRect] = [cell, viewport].map((element) =>
      element.getBoundingClientRect(),
    );
    const margin = Math.min(2 * cellRect.width, viewportRect.width / 3);
    viewport.scrollLeft +=
      Math.max(0, cellRect.right + margin - viewportRect.right) -
      Math.max(0, viewportRect.left + margin - cellRect.left);
  }

  get isAtEnd() {
    return this.slider.value === this.slider.max;
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.find("[data-action=play]").textContent = "Play";
  }

  async stepBy(offset) {
    if (!(await this.loadTrace())) return;
    this.pause();
    this.showFrame(this.slider.valueAsNumber + offset);
  }

  async togglePlayback() {
    if (!(await this.loadTrace())) return;
    if (this.timer) return this.pause();
    if (this.isInitial || this.isAtEnd) this.showFrame(0);
    this.find("[data-action=play]").textContent = "Pause";
    this.timer = setInterval(() => {
      this.showFrame(this.slider.valueAsNumber + 1);
      if (this.isAtEnd || !this.root.isConnected) this.pause();
    }, STEP_INTERVAL_MS);
  }

  async traceInput(form) {
    const defaultTrace = await this.loadTrace();
    if (!defaultTrace) return;
    const status = this.find(".verdict");
    const typed = Object.fromEntries(new FormData(form));
    const onProgress = (text) => {
      status.textContent = text;
    };
    const trace = await runJob(
      { steps: defaultTrace.recipe, typed },
      { onProgress },
    );
    status.textContent = trace.message ?? "";
    if (!trace.ok) return;
    this.trace = trace;
    this.slider.max = trace.frames.length - 1;
    this.find(".stage code").dataset.longest = trace.longest.code;
    this.find(".note").dataset.longest = trace.longest.note;
    this.pause();
    this.showFrame(0);
  }
}

const getPlayer = memoizeByElement((root) => new TracePlayer(root));
const findPlayer = (control) => getPlayer(control.closest("[data-steps]"));

export const stepsActions = {
  play: (button) => findPlayer(button).togglePlayback(),
  back: (button) => findPlayer(button).stepBy(-1),
  forward: (button) => findPlayer(button).stepBy(1),
  scrub: (slider) => findPlayer(slider).stepBy(0),
  trace: (form) => findPlayer(form).traceInput(form),
};

export function scrollToActiveCells() {
  for (const root of document.querySelectorAll("[data-steps]"))
    getPlayer(root).scrollToActiveCell();
}

export function initSteps() {
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches("[data-steps] form input")) preloadPython({});
  });
}
