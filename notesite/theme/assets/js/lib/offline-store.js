// Downloads, verifies and removes the cache that service-worker.js reads.
import { download, siteRoot } from "./page.js";

const MANIFEST = "offline.json"; // saved last, so it marks a cache as complete
const CONCURRENCY = 6; // a browser's connection limit for one host
const IDLE_TIMEOUT_MS = 20_000;
export const PROBE_TIMEOUT_MS = 2000;
const getCacheName = (build) => `${siteRoot} build ${build}`;
const resolveUrl = (path) => new URL(path, siteRoot);
const readResponse = (cacheName, path) =>
  caches.match(resolveUrl(path), { cacheName });

// Its message is written for the reader.
export class SaveError extends Error {}

export const getTotalSize = ({ files }) =>
  files.reduce((sum, { size }) => sum + size, 0);

const listCaches = async (prefix) =>
  (await caches.keys()).filter((name) => name.startsWith(prefix));

// Returns the manifest of the newest complete cache, if there is one, and
// whether a save was started and not finished.
export async function readSavedState() {
  let manifest;
  let isInterrupted = false;
  for (const cacheName of await listCaches(getCacheName(""))) {
    const response = await readResponse(cacheName, MANIFEST);
    if (response) manifest = await response.json();
    else isInterrupted = true;
  }
  return { manifest, isInterrupted };
}

// The timeout restarts with each chunk, so a slow download is not a stalled one.
async function downloadFile(path, signal) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  let timer = setTimeout(abort, IDLE_TIMEOUT_MS);
  try {
    const response = await download(resolveUrl(path), {
      cache: "no-store",
      signal: AbortSignal.any([controller.signal, signal].filter(Boolean)),
    });
    const reader = response.body.getReader();
    const chunks = [];
    for (let chunk; (chunk = (await reader.read()).value);) {
      chunks.push(chunk);
      clearTimeout(timer);
      timer = setTimeout(abort, IDLE_TIMEOUT_MS);
    }
    // A new Response, since a redirected one cannot answer a navigation.
    return new Response(await new Blob(chunks).arrayBuffer(), response);
  } catch (error) {
    const cause = error.status
      ? `the server answered ${error.status}. Try again later.`
      : "check the connection and try again.";
    throw new SaveError(`Could not download ${decodeURI(path)}: ${cause}`);
  } finally {
    clearTimeout(timer);
  }
}

const createMismatchError = (path) =>
  new SaveError(
    `${decodeURI(path)} is not the file that was published. If this network ` +
      "has a login page, log in and try again. Otherwise the host may be " +
      "rewriting files, which the site's owner must turn off.",
  );

export async function fetchManifest(signal) {
  const response = await downloadFile(MANIFEST, signal);
  const manifest = await response.json().catch(() => null);
  if (!manifest?.files) throw createMismatchError(MANIFEST);
  return manifest;
}

async function hasHash(response, hash) {
  const body = await response?.clone().arrayBuffer();
  if (!body) return false;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
  const digits = Array.from(digest, (byte) =>
    byte.toString(16).padStart(2, "0"),
  );
  return digits.join("").startsWith(hash);
}

// Reuses what earlier saves stored, but verifies it as it does a download.
async function saveFiles(manifest, onFileSaved) {
  const cacheName = getCacheName(manifest.build);
  const cache = await caches.open(cacheName);
  const cacheNames = await listCaches(getCacheName(""));
  const { manifest: previous } = await readSavedState();
  const previousPaths = new Map(
    previous?.files.map(({ path, hash }) => [hash, path]),
  );

  async function getVerifiedResponse({ path, hash }) {
    for (const name of cacheNames) {
      const saved =
        (await readResponse(name, path)) ??
        (await readResponse(name, previousPaths.get(hash) ?? path));
      if (await hasHash(saved, hash))
        return new Response(await saved.arrayBuffer(), saved);
    }
    const response = await downloadFile(path);
    if (await hasHash(response, hash)) return response;
    throw createMismatchError(path);
  }

  const queue = [...manifest.files];
  async function drainQueue() {
    for (let file; (file = queue.pop()); onFileSaved(file.size)) {
      if (await hasHash(await readResponse(cacheName, file.path), file.hash))
        continue;
      await cache.put(resolveUrl(file.path), await getVerifiedResponse(file));
    }
  }
  const results = await Promise.allSettled(
    Array.from({ length: CONCURRENCY }, drainQueue),
  );
  const failure = results.find(({ reason }) => reason);
  if (failure) throw failure.reason;
}

async function deleteCaches(prefix, exceptName) {
  for (const name of await listCaches(prefix))
    if (name !== exceptName) await caches.delete(name);
}

// Serializes saving and removal across tabs.
// WebKit would let a page in the back/forward cache keep the lock.
function runWithLock(action) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const holdLock = () =>
    new Promise((release) => {
      addEventListener("pagehide", release, { once: true });
      action().then(resolve, reject).then(release);
    });
  navigator.locks.request(`${siteRoot}`, holdLock).catch(reject);
  return promise;
}

async function saveBuild(manifest, onProgress) {
  const totalBytes = getTotalSize(manifest);
  let savedBytes = 0;
  await saveFiles(manifest, (size) =>
    onProgress((savedBytes += size), totalBytes),
  );
  await navigator.serviceWorker.register(resolveUrl("service-worker.js"));
  await navigator.serviceWorker.ready;
  const cacheName = getCacheName(manifest.build);
  const cache = await caches.open(cacheName);
  await cache.put(resolveUrl(MANIFEST), Response.json(manifest));
  await deleteCaches(getCacheName(""), cacheName);
  navigator.storage?.persist?.();
}

// Returns the manifest of the build that was saved.
export const saveSite = (onProgress) =>
  runWithLock(async () => {
    const manifest = await fetchManifest();
    try {
      await saveBuild(manifest, onProgress);
      return manifest;
    } catch (error) {
      // A deploy also causes 404s and hash mismatches.
      const probeSignal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
      const live = await fetchManifest(probeSignal).catch(() => manifest);
      if (live.build === manifest.build) throw error;
      throw new SaveError("The site changed during the download. Try again.");
    }
  });

export const removeSavedSite = () =>
  runWithLock(async () => {
    const registration =
      await navigator.serviceWorker.getRegistration(siteRoot);
    if (registration?.scope === siteRoot.href) await registration.unregister();
    await deleteCaches(`${siteRoot} `);
  });
