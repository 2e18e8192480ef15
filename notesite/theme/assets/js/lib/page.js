// DOM and network helpers.

export const siteRoot = new URL("../../../", import.meta.url);

export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export async function download(url, options) {
  const response = await fetch(url, options);
  if (response.ok) return response;
  const { status } = response;
  throw Object.assign(new Error(`${url}: ${status}`), { status });
}

export function describeDownloadError({ status } = {}) {
  // URLs contain a content hash, so a deploy removes the old ones.
  if (status === 404) {
    return "A download failed: the site has changed since this page was opened. Reload the page.";
  }
  if (status)
    return `A download failed: the server answered ${status}. Try again.`;
  return "A download failed. Check the connection and try again, or reload the page.";
}

export function reportImportError() {
  if (document.querySelector(".announce[role=alert]")) return;
  const style = "position: fixed; inset: auto 0 0; z-index: 3";
  const text = "A download failed. Check the connection and reload the page.";
  document.body.append(
    createElement("div", { className: "announce", role: "alert", style }, text),
  );
}

export function memoizeByElement(create) {
  const cache = new WeakMap();
  return (element) => {
    if (!cache.has(element)) cache.set(element, create(element));
    return cache.get(element);
  };
}

const requests = new WeakMap();

// Only a successful request is cached.
export function fetchWidgetData(widget) {
  if (!requests.has(widget)) {
    const url = new URL(widget.dataset.src, siteRoot);
    const data = download(url).then((response) => response.json());
    data.catch(() => requests.delete(widget));
    requests.set(widget, data);
  }
  return requests.get(widget);
}

// On failure, writes the error to `status` and returns null.
export const tryFetchWidgetData = (widget, status) =>
  fetchWidgetData(widget).catch((error) => {
    status.textContent = describeDownloadError(error);
    return null;
  });

export function dispatchGraded(widget, detail) {
  widget.dispatchEvent(new CustomEvent("graded", { bubbles: true, detail }));
}

const timers = new WeakMap();

export async function copyText(button, text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain HTTP has no clipboard API.
    const field = createElement("textarea", { value: text });
    button.after(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    button.focus();
    if (!copied) return;
  }
  button.dataset.done = "";
  clearTimeout(timers.get(button));
  timers.set(
    button,
    setTimeout(() => delete button.dataset.done, 1500),
  );
}
