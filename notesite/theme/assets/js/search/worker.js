// Worker entry point. Answers the latest query again as each index file loads.
import { download } from "../lib/page.js";
import { SearchEngine } from "./engine.js";
import { Embeddings } from "./embeddings.js";

const fetchFile = (name, options) =>
  download(new URL(`../../search/${name}`, import.meta.url), options);
const fetchJson = async (name, options) =>
  (await fetchFile(name, options)).json();

let engine;
let query = "";
let state = "loading";

function postResults() {
  if (!engine && state === "loading") return;
  postMessage({ query, state, ...(engine?.search(query) ?? { results: [] }) });
}

self.onmessage = ({ data }) => {
  query = data;
  postResults();
};

async function precomputePages() {
  for (const page of engine.pages) {
    await new Promise((resolve) => setTimeout(resolve)); // yield to pending queries
    engine.precomputePage(page);
  }
}

async function loadIndex() {
  const manifest = await fetchJson("pages.json", { cache: "no-cache" });
  engine = new SearchEngine(manifest);
  postResults();
  const sections = await fetchJson(`${manifest.directory}/sections.json`);
  const vectors = Promise.all([
    fetchJson(`${manifest.directory}/vocabulary.json`),
    fetchFile(`${manifest.directory}/vectors.bin`).then((response) =>
      response.arrayBuffer(),
    ),
  ]);
  engine = new SearchEngine(manifest, sections);
  postResults();
  precomputePages();
  engine.embeddings = new Embeddings(...(await vectors));
}

loadIndex()
  .then(
    () => (state = "ready"),
    () => (state = "failed"),
  )
  .then(postResults);
