// Buffers input while the editor downloads. Focusing during the tap also
// opens a phone's keyboard.
import { createElement } from "../lib/page.js";

export function createInputBuffer(parent) {
  const inputs = [];
  const field = createElement("textarea", {
    className: "early-keys",
    ariaHidden: "true",
    tabIndex: -1,
    autocapitalize: "off",
  });
  field.addEventListener("keydown", (event) => {
    inputs.push(event);
    if (event.key === "Enter" || event.key === "Tab") event.preventDefault();
  });
  field.addEventListener("input", () => {
    inputs.push(field.value);
    field.value = "";
  });
  parent.append(field);
  field.focus({ preventScroll: true });
  return { field, inputs };
}
