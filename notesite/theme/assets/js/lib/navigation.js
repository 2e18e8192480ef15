// Client-side navigation, because a page load would terminate the Python worker.
import { download, siteRoot } from "./page.js";

let currentPath = location.pathname;

// Third-party scripts and a different build need a full load.
function canSwapPage(page) {
  const getBuildId = (root) => root.querySelector("meta[name=build]")?.content;
  const thirdPartyScript = "script:not([data-own], [type$=json])";
  return (
    getBuildId(page) === getBuildId(document) &&
    !page.querySelector(thirdPartyScript) &&
    !document.querySelector(thirdPartyScript)
  );
}

async function swapPage(url, signal) {
  const text = await download(url)
    .then((response) => response.text())
    .catch(() => ""); // the reload shows the error
  if (signal.aborted) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!canSwapPage(page)) return location.reload();
  document.title = page.title;
  document.body.replaceChildren(...page.body.childNodes);
  currentPath = url.pathname;
  dispatchEvent(new Event("pageswapped"));
}

function onNavigate(event) {
  const url = new URL(event.destination.url);
  const isPage =
    url.href.startsWith(siteRoot) && /(\/|\.html)$/.test(url.pathname);
  const isReload = event.navigationType === "reload";
  if (
    event.canIntercept &&
    isPage &&
    !isReload &&
    url.pathname !== currentPath
  ) {
    event.intercept({ handler: () => swapPage(url, event.signal) });
  }
}

export function initNavigation() {
  if (!canSwapPage(document)) return;
  // A relative URL would be resolved against each new page.
  const icon = document.querySelector("link[rel=icon]");
  icon?.setAttribute("href", icon.href);
  globalThis.navigation?.addEventListener("navigate", onNavigate);
}
