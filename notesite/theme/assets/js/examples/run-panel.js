// Shows the output of one run.
import { createElement } from "../lib/page.js";

export class RunPanel {
  constructor() {
    this.label = createElement(
      "p",
      { className: "label", role: "status" },
      "Running…",
    );
    this.progressBar = createElement("progress", {
      ariaLabel: "Loading Python",
    });
    this.stdout = createElement("span", { className: "printed", tabIndex: 0 });
    this.output = createElement("code", { ariaBusy: "true" }, this.stdout);
    this.output.dataset.runOutput = "";
    const text = createElement("pre", {}, this.output);
    this.root = createElement(
      "div",
      { className: "output run" },
      this.label,
      text,
    );
  }

  appendOutput(text) {
    this.stdout.append(text);
  }

  showProgress(text) {
    this.label.textContent = text || "Running…";
    if (text) this.label.after(this.progressBar);
    else this.progressBar.remove();
  }

  showResult(label, { ok, message, caution }) {
    this.progressBar.remove();
    if (message) {
      if (/[^\n]$/.test(this.stdout.textContent)) this.appendOutput("\n");
      this.output.append(
        createElement("span", { className: "ending" }, message),
      );
    }
    if (caution)
      this.label.after(createElement("p", { className: "caution" }, caution));
    this.root.dataset.result = ok ? "passed" : "failed";
    this.label.textContent = label;
    this.output.ariaBusy = "false";
  }

  // Keyboard only: after a click, scrolling would move the button.
  scrollToResult() {
    const target = this.root.querySelector(".ending") ?? this.label;
    target.scrollIntoView({ block: "nearest" });
  }

  markOutdated() {
    if (!this.root.dataset.result) return;
    this.root.dataset.result = "outdated";
    this.label.textContent = "Edited since this run";
  }
}
