// Web Storage, which can be disabled or full, and is shared across the origin.
import { siteRoot } from "./page.js";

export const NOT_SAVED =
  "Not saved: this browser's storage is disabled or full.";
export const FORMAT_VERSION = 1;

export class PrefixedStorage {
  #unsaved = new Map(); // failed writes, kept until the page unloads

  // `area` is a name, since reading `localStorage` can throw.
  constructor(area, prefix) {
    this.area = area;
    this.prefix = prefix;
  }

  getPersisted(key) {
    try {
      return globalThis[this.area].getItem(this.prefix + key);
    } catch {
      return null;
    }
  }

  get(key) {
    return this.#unsaved.has(key)
      ? this.#unsaved.get(key)
      : this.getPersisted(key);
  }

  setInMemory(key, text) {
    this.#unsaved.set(key, text);
  }

  // Null removes the key. Returns whether the change was persisted.
  set(key, text) {
    try {
      if (text === null) globalThis[this.area].removeItem(this.prefix + key);
      else globalThis[this.area].setItem(this.prefix + key, text);
      this.#unsaved.delete(key);
      return true;
    } catch {
      this.setInMemory(key, text);
      return false;
    }
  }

  #listPersistedKeys() {
    try {
      return Object.keys(globalThis[this.area])
        .filter((key) => key.startsWith(this.prefix))
        .map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }

  listKeys(prefix) {
    return [
      ...new Set([...this.#listPersistedKeys(), ...this.#unsaved.keys()]),
    ].filter((key) => key.startsWith(prefix) && this.get(key) !== null);
  }
}

// JSON records. An unreadable one may be a later release's, so it is never lost.
export class VersionedStore {
  constructor(storage, isValid, getBackupKey = (key) => `unread:${key}`) {
    Object.assign(this, { storage, isValid, getBackupKey });
  }

  #parse(key, text) {
    try {
      const record = JSON.parse(text);
      return record.version === FORMAT_VERSION && this.isValid(record, key)
        ? record
        : null;
    } catch {
      return null;
    }
  }

  #backUpIfUnreadable(key) {
    const text = this.storage.getPersisted(key);
    if (text === null || this.#parse(key, text)) return true;
    do key = this.getBackupKey(key);
    while ((this.storage.getPersisted(key) ?? text) !== text);
    return this.storage.set(key, text);
  }

  read(key) {
    return this.#parse(key, this.storage.get(key));
  }

  write(key, record) {
    const text = JSON.stringify({ version: FORMAT_VERSION, ...record });
    if (this.#backUpIfUnreadable(key)) return this.storage.set(key, text);
    this.storage.setInMemory(key, text);
    return false;
  }
}

const BOOK_PREFIX = `worked-notes:${siteRoot.pathname}:`;
export const bookStorage = new PrefixedStorage("localStorage", BOOK_PREFIX);
export const tabStorage = new PrefixedStorage("sessionStorage", BOOK_PREFIX);
export const originStorage = new PrefixedStorage(
  "localStorage",
  "worked-notes:",
);

const listeners = new Set();
export const addStorageListener = (listener) => listeners.add(listener);
export const notifyStorageListeners = () =>
  listeners.forEach((listener) => listener());

export function initStorage() {
  addEventListener("storage", notifyStorageListeners);
  // A page in the back/forward cache receives no events.
  addEventListener(
    "pageshow",
    (event) => event.persisted && notifyStorageListeners(),
  );
}
