// Shows the prerendered frame that a figure's sliders select.
import { tryFetchWidgetData } from "../lib/page.js";

// Frames are in row-major order: the last slider varies fastest.
const getFrameIndex = (sliders) =>
  sliders.reduce(
    (index, { max, value }) => index * (Number(max) + 1) + Number(value),
    0,
  );

export const explorerActions = {
  async slide(slider) {
    const figure = slider.closest("[data-explorer]");
    const note = figure.querySelector("[role=status]");
    const sliders = [...figure.querySelectorAll("[data-action=slide]")];
    const frames = await tryFetchWidgetData(figure, note);
    if (!frames) {
      // The figure still shows its initial frame.
      for (const each of sliders) each.value = each.defaultValue;
      return;
    }
    const frame = frames[getFrameIndex(sliders)];
    note.textContent = frame.note;
    figure.querySelector(".panels").outerHTML = frame.picture;
    for (const [index, text] of frame.values.entries()) {
      figure.querySelectorAll("[data-value]")[index].textContent = text;
      sliders[index].setAttribute("aria-valuetext", text);
    }
  },
};
