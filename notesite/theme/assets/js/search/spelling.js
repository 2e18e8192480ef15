// Prefix and fuzzy lookup, for incomplete and misspelled keys.

function* generateTranspositions(key) {
  for (let index = 1; index < key.length; index++) {
    yield (
      key.slice(0, index - 1) +
      key[index] +
      key[index - 1] +
      key.slice(index + 1)
    );
  }
}

// Yields [key, distance]. The library counts a transposition as two edits, so
// `levenstien` would otherwise be three from `levenshtein`.
function* findKeysWithin(map, query, maxDistance) {
  const matches = map.fuzzyGet(query, maxDistance);
  for (const [key, [, distance]] of matches) yield [key, distance];
  if (matches.size || maxDistance !== 2) return;
  for (const transposed of generateTranspositions(query))
    for (const key of map.fuzzyGet(transposed, 1).keys()) yield [key, 2];
}

// Yields [key, similarity] from a SearchableMap. An exact match has 1.
export function* findSimilarKeys(map, query, { fuzzy, prefix }) {
  if (map.has(query)) yield [query, 1];
  const completions = prefix ? [...map.atPrefix(query).keys()] : [];
  for (const key of completions) {
    yield [key, 0.6 + (0.3 * query.length) / key.length];
  }
  if (completions.length || !fuzzy || query.length < 3 || query.length > 40)
    return;
  for (const key of generateTranspositions(query))
    if (key.length > 3 && map.has(key)) yield [key, 0.9];
  const maxDistance = query.length < 7 ? 1 : query.length < 14 ? 2 : 3;
  for (const [key, distance] of findKeysWithin(map, query, maxDistance)) {
    const isWeakMatch = distance > 1 || query.length < 5;
    if (key.length < 4 || (isWeakMatch && key[0] !== query[0])) continue; // probably a different word
    yield [key, 1 - (0.05 + distance / Math.max(query.length, 4))];
  }
}
