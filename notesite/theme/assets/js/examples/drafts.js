// The reader's code. docs/manual/progress.md has the format.
import {
  bookStorage,
  FORMAT_VERSION,
  notifyStorageListeners,
  originStorage,
  tabStorage,
  VersionedStore,
} from "../lib/storage.js";

const PREFIX = "exercise:";
const REPLACED_PREFIX = "replaced:";
const isValid = ({ code }) => code === null || typeof code === "string";
const isVersionList = ({ codes }) =>
  codes.every((code) => typeof code === "string");
const store = new VersionedStore(
  bookStorage,
  isValid,
  (key) => `${key}:unread`,
);
const fallbackStore = new VersionedStore(originStorage, isValid); // read-only

const readExercise = (name) =>
  store.read(PREFIX + name) ?? fallbackStore.read(PREFIX + name);

export function listSavedExercises() {
  const keys = new Set([
    ...bookStorage.listKeys(PREFIX),
    ...originStorage.listKeys(PREFIX),
  ]);
  return [...keys]
    .filter((key) => !key.endsWith(":unread"))
    .map((key) => key.slice(PREFIX.length))
    .flatMap((name) => {
      const { code = null, edited } = readExercise(name) ?? {};
      return code === null ? [] : { name, code, edited: Number(edited) || 0 };
    });
}

// The code that Reset, Undo or an import replaced, in the order Undo restores it.
function createVersionList(storage, name) {
  const key = REPLACED_PREFIX + name;
  const versionStore = new VersionedStore(storage, isVersionList);
  const listExcept = (code) =>
    (versionStore.read(key)?.codes ?? []).filter((other) => other !== code);
  const write = (codes) => versionStore.write(key, { codes });
  return {
    listExcept,
    prepend: (code) => write([code, ...listExcept(code)]),
    append: (code) => write([...listExcept(code), code]),
    remove: (code) => write(listExcept(code)),
  };
}

// Retries a failed write of the replaced versions. Returns whether they are persisted.
function flushVersions(name) {
  const key = REPLACED_PREFIX + name;
  const text = bookStorage.get(key);
  if (text === bookStorage.getPersisted(key)) return true;
  return new VersionedStore(bookStorage, isVersionList).write(
    key,
    JSON.parse(text),
  );
}

// The stored code is not overwritten until its backup is persisted.
function writeExercise(name, record) {
  if (flushVersions(name)) return store.write(PREFIX + name, record);
  const text = JSON.stringify({ version: FORMAT_VERSION, ...record });
  bookStorage.setInMemory(PREFIX + name, text);
  return false;
}

// Stores imported code, and keeps the code that it replaces.
export function saveExercise({ name, code, edited }) {
  const { load, versions } = createExerciseDraft(name);
  const previousCode = load();
  if (previousCode !== null && previousCode !== code)
    versions.prepend(previousCode);
  const isSaved = writeExercise(name, { code, edited });
  notifyStorageListeners();
  return isSaved;
}

// In a draft, null means "not edited".
export const createExerciseDraft = (name) => ({
  load: () => readExercise(name)?.code ?? null,
  save: (code) => writeExercise(name, { code, edited: Date.now() }),
  versions: createVersionList(bookStorage, name),
});

export const createTabDraft = (key) => ({
  load: () => tabStorage.get(key),
  save: (code) => tabStorage.set(key, code),
  versions: createVersionList(tabStorage, key),
});
