// Prints the engine's features as JSON, for fit_weights.py.
// Usage: node features.js SITE_DIRECTORY < queries.json
import { readFileSync } from "node:fs";
import { Embeddings } from "../../notesite/theme/assets/js/search/embeddings.js";
import { SearchEngine } from "../../notesite/theme/assets/js/search/engine.js";
import { computeSectionFeatures } from "../../notesite/theme/assets/js/search/section-ranking.js";

const CANDIDATE_COUNT = 12;

const readFile = (name) =>
  readFileSync(`${process.argv[2]}/assets/search/${name}`);
const manifest = JSON.parse(readFile("pages.json"));
const readDeferredFile = (name) => readFile(`${manifest.directory}/${name}`);
const engine = new SearchEngine(
  manifest,
  JSON.parse(readDeferredFile("sections.json")),
);
engine.embeddings = new Embeddings(
  JSON.parse(readDeferredFile("vocabulary.json")),
  readDeferredFile("vectors.bin"),
);

function describeQuery({ text, pages }) {
  const query = engine.parseQuery(text);
  return engine
    .rankPages(query, CANDIDATE_COUNT)
    .slice(0, CANDIDATE_COUNT)
    .map((hit) => {
      const page = engine.pages[hit.id];
      const isRelevant = pages.includes(page.url.split("/").at(-2));
      const needsSection = isRelevant && !hit.exactTarget;
      return {
        url: page.url,
        resultUrl: engine.createResult(hit, query.termWeights, false).url,
        isRelevant,
        isExact: hit.isExact,
        page: hit.features,
        rerank: hit.sectionFeatures,
        sections: (needsSection
          ? computeSectionFeatures(page, query, hit)
          : []
        ).map((features, index) => ({
          anchor: page.sections[index].anchor,
          features,
        })),
      };
    });
}

console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(describeQuery)));
