// Resolves imports of assets/vendor/, which only a built site has.
import { globSync } from "node:fs";
import { registerHooks } from "node:module";

const ROOT = new URL("../../", import.meta.url);

function findVendorFile(path) {
  if (path !== "ts-fsrs/index.js") return `node_modules/${path}`;
  // The entry point that the build bundles.
  return globSync("notesite/**/ts-fsrs.js", { cwd: ROOT })[0];
}

registerHooks({
  resolve(specifier, context, nextResolve) {
    const path = specifier.match(/^(?:\.\.\/)+vendor\/(.+)/)?.[1];
    const url = path ? new URL(findVendorFile(path), ROOT).href : specifier;
    return nextResolve(url, context);
  },
});
