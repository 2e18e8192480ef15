// Serves the cache that widgets/offline.js fills. A page is network-first,
// with a timeout. An asset is cache-first if its hash is the one listed in the
// manifest of the build that its page came from.
const root = registration.scope;
const getCacheName = (build) => `${root} build ${build}`;
const MANIFEST = "offline.json"; // saved last, so it marks a cache as complete
const PAGE_TIMEOUT_MS = 2000;
// Long enough that a redirect or a reload does not wait for a second timeout.
const RETRY_DELAY_MS = 1000;

// These outlive the worker's variables. A build is identified by its cache
// name, whether or not that cache exists.
const CLIENT_CACHE = `${root} shown`; // the build of each page and Web Worker
const MANIFEST_CACHE = `${root} manifests`; // the manifest of each such build
const LATEST_CLIENT = "shown"; // stands in for a client that has no entry
const MAX_ENTRY_COUNT = { [CLIENT_CACHE]: 100, [MANIFEST_CACHE]: 10 };

let retryTime = 0;

const getEntryUrl = (key) => root + encodeURIComponent(key);
const getSitePath = (url) =>
  decodeURIComponent(url.split(/[?#]/)[0].slice(root.length));

async function readEntry(cacheName, key) {
  return (await caches.match(getEntryUrl(key), { cacheName }))?.text();
}

async function writeEntry(cacheName, key, text) {
  try {
    const cache = await caches.open(cacheName);
    await cache.put(getEntryUrl(key), new Response(text));
    const evicted = (await cache.keys()).slice(0, -MAX_ENTRY_COUNT[cacheName]);
    await Promise.all(evicted.map((request) => cache.delete(request)));
  } catch (error) {
    console.warn(error); // a full disk must not stop pages from loading
  }
}

async function findCompleteCache() {
  for (const cacheName of (await caches.keys()).reverse()) {
    const isSiteCache = cacheName.startsWith(getCacheName(""));
    if (isSiteCache && (await readSavedResponse(cacheName, MANIFEST)))
      return cacheName;
  }
}

const readSavedResponse = (cacheName, path) =>
  caches.match(root + path, { cacheName });

const readManifest = async (build) =>
  (await readEntry(MANIFEST_CACHE, build)) ??
  (await readEntry(build, MANIFEST));

const filesByBuild = new Map();

// Returns a Map from each decoded path to its manifest entry.
async function readFiles(build) {
  if (!filesByBuild.has(build)) {
    const text = await readManifest(build);
    if (!text) return new Map();
    const { files } = JSON.parse(text);
    const entries = files.map((file) => [decodeURIComponent(file.path), file]);
    filesByBuild.set(build, new Map(entries));
  }
  return filesByBuild.get(build);
}

// A page whose `build` is null has no manifest, and so gets no saved assets.
async function recordPageBuild(event, build) {
  const clientId = event.resultingClientId || event.clientId;
  await Promise.all(
    [LATEST_CLIENT, clientId]
      .filter(Boolean)
      .map((key) => writeEntry(CLIENT_CACHE, key, build ?? "unknown")),
  );
}

// Returns the server's build, with its manifest stored, or null if the server
// publishes none. Rejects if something other than the site answers.
async function fetchLiveBuild(signal) {
  const options = { cache: "no-store", signal };
  const response = await fetch("build.txt", options);
  if ([401, 404].includes(response.status)) return null;
  const buildId = await response.text();
  if (!response.ok || !/^[\w-]+$/.test(buildId))
    throw new Error(`build.txt: no build id (status ${response.status})`);
  const build = getCacheName(buildId);
  if (await readEntry(MANIFEST_CACHE, build)) return build;
  const text =
    (await readEntry(build, MANIFEST)) ??
    (await (await fetch(MANIFEST, options)).text());
  // During a deploy, the two files can disagree.
  if (JSON.parse(text).build === buildId)
    await writeEntry(MANIFEST_CACHE, build, text);
  return build;
}

// Resolves only when the whole body has arrived, because a body can stall too.
async function fetchLivePage(request, signal) {
  const [response, build] = await Promise.all([
    fetch(request, { cache: "no-cache", signal }),
    fetchLiveBuild(signal),
  ]);
  const isUsable =
    response.ok ||
    response.type === "opaqueredirect" ||
    response.status === 401 || // the reader must be able to log in
    (build && [404, 410].includes(response.status));
  if (!isUsable) throw new Error(`${request.url}: ${response.status}`);
  await response.clone().arrayBuffer();
  return { response, build };
}

function runWithTimeout(task) {
  const controller = new AbortController();
  const { promise: timeout, reject } = Promise.withResolvers();
  const timer = setTimeout(() => {
    reject(new DOMException("The server is too slow", "TimeoutError"));
    controller.abort(); // frees the connections
  }, PAGE_TIMEOUT_MS);
  return Promise.race([task(controller.signal), timeout]).finally(() =>
    clearTimeout(timer),
  );
}

async function findSavedPage(savedBuild, url) {
  const files = await readFiles(savedBuild);
  const path = getSitePath(url);
  if (files.has(`${path}/index.html`)) {
    const target = new URL(url);
    target.pathname += "/";
    return Response.redirect(target);
  }
  const file = files.get(path) ?? files.get(`${path}index.html`);
  return file && readSavedResponse(savedBuild, file.path);
}

// With no saved page to fall back on, a slow server is worth waiting for.
async function fetchUnsavedPage(event, savedBuild) {
  const liveBuild = runWithTimeout(fetchLiveBuild).catch(() => null);
  try {
    const response = await fetch(event.request, { cache: "no-cache" });
    // A download does not replace the page that links to it.
    if (response.headers.get("Content-Type")?.includes("html"))
      await recordPageBuild(event, await liveBuild);
    return response;
  } catch {
    await recordPageBuild(event, savedBuild);
    const page = await readSavedResponse(savedBuild, "404.html");
    return page ?? Response.error();
  }
}

async function fetchPage(event, savedBuild) {
  const savedPage = await findSavedPage(savedBuild, event.request.url);
  if (!savedPage) return fetchUnsavedPage(event, savedBuild);
  if (Date.now() >= retryTime) {
    try {
      const { response, build } = await runWithTimeout((signal) =>
        fetchLivePage(event.request, signal),
      );
      await recordPageBuild(event, build);
      return response;
    } catch (error) {
      if (error.name === "TimeoutError")
        retryTime = Date.now() + RETRY_DELAY_MS;
    }
  }
  await recordPageBuild(event, savedBuild);
  return savedPage;
}

async function hasHash(body, hash) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
  const digits = Array.from(digest, (byte) =>
    byte.toString(16).padStart(2, "0"),
  );
  return digits.join("").startsWith(hash);
}

async function findSavedAsset(savedBuild, pageBuild, url) {
  const expected = (await readFiles(pageBuild)).get(getSitePath(url));
  if (!expected) return;
  if (pageBuild === savedBuild)
    return readSavedResponse(savedBuild, expected.path);
  // By hash and not by path: a change to one script moves all of them.
  const savedFiles = [...(await readFiles(savedBuild)).values()];
  const file = savedFiles.find(({ hash }) => hash === expected.hash);
  const response = file && (await readSavedResponse(savedBuild, file.path));
  if (!response) return;
  // Release 0.2.0 saved files without verifying them.
  const body = await response.arrayBuffer();
  if (await hasHash(body, expected.hash)) return new Response(body, response);
}

async function fetchAsset(event, savedBuild) {
  const { request, clientId, resultingClientId } = event;
  const pageBuild =
    (await readEntry(CLIENT_CACHE, clientId)) ??
    (await readEntry(CLIENT_CACHE, LATEST_CLIENT)) ??
    savedBuild;
  // A Web Worker belongs to the build of the page that starts it.
  if (resultingClientId)
    await writeEntry(CLIENT_CACHE, resultingClientId, pageBuild);
  const saved = await findSavedAsset(savedBuild, pageBuild, request.url);
  if (saved) return saved;
  // Any edit changes the search index, but the saved one is self-contained.
  const path = getSitePath(request.url);
  const fallback =
    path.startsWith("assets/search/") &&
    (await readSavedResponse(savedBuild, path));
  if (!fallback) return fetch(request, { cache: "no-cache" });
  const response = await runWithTimeout((signal) =>
    fetch(request, { cache: "no-cache", signal }),
  ).catch(() => null);
  return response?.ok ? response : fallback;
}

async function handleRequest(event) {
  const { request } = event;
  const savedBuild = await findCompleteCache();
  if (!savedBuild) return fetch(request);
  const isPage =
    request.mode === "navigate" ||
    /(\/|\.html)$/.test(new URL(request.url).pathname);
  return (isPage ? fetchPage : fetchAsset)(event, savedBuild);
}

addEventListener("install", (event) => {
  skipWaiting();
  // The pages that this worker takes over need their build's manifest.
  event.waitUntil(runWithTimeout(fetchLiveBuild).catch(console.warn));
});
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  // Saving uses no-store, and must reach the server.
  if (!request.url.startsWith(root) || request.cache === "no-store") return;
  if (request.method !== "GET") return;
  // Unreadable storage or a malformed URL must not break the live site.
  event.respondWith(handleRequest(event).catch(() => fetch(request)));
});
