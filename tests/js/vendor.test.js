import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { test } from "node:test";
import manifest from "../../package.json" with { type: "json" };

for (const name of ["minisearch", "stemmer", "ts-fsrs"]) {
  test(`package.json pins the published version of ${name}`, () => {
    const [path] = globSync(
      `${import.meta.dirname}/../../notesite/**/vendor.toml`,
    );
    const [, published] = readFileSync(path, "utf8").match(
      `npm = "${name}@(.+)"`,
    );
    assert.equal(manifest.devDependencies[name], published);
  });
}
