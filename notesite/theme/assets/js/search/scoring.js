// Each ranking decision is a linear model over named features.

export function computeScore(features, weights) {
  let total = 0;
  for (const name in weights) total += weights[name] * features[name];
  return total;
}

// `termWeights` maps the query's stems to weights that sum to 1. `matchTerm`
// returns how well a text matches a stem, from 0 to 1.
export function computeCoverage(termWeights, matchTerm) {
  let total = 0;
  for (const [term, weight] of termWeights) total += weight * matchTerm(term);
  return total;
}

export function maxBy(items, getScore) {
  const scores = items.map(getScore);
  return items[scores.indexOf(Math.max(...scores))];
}
