"""Fits search's ranking weights: `python -m tools.search.fit_weights`.

Each ranking is a conditional logistic regression: a softmax over a query's
candidates. The training data is tests/search/tuning.tsv, on the index with
front matter and on the index without. Backward elimination then removes each
feature that does not lower the cross-validated loss.
"""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from notesite.search.ranking import WEIGHTS_FILE
from tests.harness import ROOT
from tests.search.scoring import get_slug, load_queries
from tools.search.indexes import render_pages, write_index

FOLD_COUNT = 5
L2_PENALTY = 0.02
MIN_LOSS_INCREASE = 0.002  # nats per query, for a feature to be kept
# The other features of a section are relative to its own page.
COMPARABLE_SECTION_FEATURES = {
    "sectionCoverage",
    "sectionSimilarity",
    "bigramOverlap",
}


class Choice(NamedTuple):
    fold: int  # both indexes put a query in the same fold
    candidates: list[dict[str, float]]
    is_correct: list[bool]


def compute_features(directory, rows):
    """Run the browser's engine under Node.js, and list each row's hits."""
    queries = [
        {"text": row["query"], "pages": row["pages"].split(",")}
        for row in rows
    ]
    command = ["node", "--import", "./tests/js/resolve-vendor.js"]
    output = subprocess.check_output(
        [*command, "tools/search/features.js", directory],
        input=json.dumps(queries).encode(),
        cwd=ROOT,
    )
    return json.loads(output)


def map_anchors_to_headings():
    """Map each page's URL and section anchor to the `##` heading above it."""
    headings = {}
    for page in render_pages()[0]:
        for anchor in page.index.anchors:
            offset = page.html.find(f' id="{anchor}"')
            heading = page.index.find_heading(offset, max_level=2)
            headings[page.url, anchor] = heading.anchor if heading else ""
    return headings


def make_page_choice(fold, hits):
    if any(hit["isExact"] for hit in hits):
        return None  # the weights do not decide this query
    candidates = [
        {
            f"{group}.{name}": value
            for group in ("page", "rerank")
            for name, value in hit[group].items()
            if group == "page" or name in COMPARABLE_SECTION_FEATURES
        }
        for hit in hits
    ]
    return Choice(fold, candidates, [hit["isRelevant"] for hit in hits])


def make_section_choice(fold, hit, labels, headings):
    slug = get_slug(hit["url"])
    candidates = [
        {f"section.{name}": value for name, value in each["features"].items()}
        for each in hit["sections"]
    ]
    is_correct = [
        f"{slug}#{headings.get((hit['url'], each['anchor']), '')}" in labels
        for each in hit["sections"]
    ]
    return Choice(fold, candidates, is_correct)


class Dataset:
    """Choices as arrays, padded to the largest number of candidates."""

    def __init__(self, choices):
        choices = [c for c in choices if c and any(c.is_correct)]
        self.names = list(choices[0].candidates[0])
        shape = len(choices), max(len(c.candidates) for c in choices)
        self.features = np.zeros((*shape, len(self.names)))
        self.exists = np.zeros(shape, bool)
        self.is_correct = np.zeros(shape, bool)
        self.folds = np.array([choice.fold for choice in choices])
        for index, (_, candidates, is_correct) in enumerate(choices):
            count = len(candidates)
            self.features[index, :count] = [
                [each[name] for name in self.names] for each in candidates
            ]
            self.exists[index, :count] = True
            self.is_correct[index, :count] = is_correct

    def make_loss(self, rows, columns):
        """Return a function from weights to the total loss and gradient."""
        features = self.features[rows][..., columns]
        exists, is_correct = self.exists[rows], self.is_correct[rows]

        def compute_loss(weights):
            scores = features @ weights
            odds = np.exp(scores - scores.max(axis=1, keepdims=True)) * exists
            probabilities = odds / odds.sum(axis=1, keepdims=True)
            correct = probabilities * is_correct
            likelihood = correct.sum(axis=1, keepdims=True)
            errors = probabilities - correct / likelihood
            gradient = np.tensordot(errors, features, 2)
            return -np.log(likelihood).sum(), gradient

        return compute_loss

    def fit_weights(self, rows, columns):
        compute_loss = self.make_loss(rows, columns)

        def compute_objective(weights):
            loss, gradient = compute_loss(weights)
            penalty = L2_PENALTY * weights @ weights
            return loss + penalty, gradient + 2 * L2_PENALTY * weights

        start = np.zeros(len(columns))
        return minimize(compute_objective, start, jac=True, tol=1e-3).x

    def cross_validate(self, columns):
        """Return the mean loss of a query that is held out of the fit."""
        total = 0
        for fold in range(FOLD_COUNT):
            weights = self.fit_weights(self.folds != fold, columns)
            total += self.make_loss(self.folds == fold, columns)(weights)[0]
        return total / len(self.folds)


def select_and_fit(dataset):
    columns = list(range(len(dataset.names)))
    loss = dataset.cross_validate(columns)
    while len(columns) > 1:
        new_loss, column = min(
            (
                dataset.cross_validate([c for c in columns if c != column]),
                column,
            )
            for column in columns
        )
        if new_loss - loss >= MIN_LOSS_INCREASE:
            break
        print(f"Removed {dataset.names[column]}: {new_loss - loss:+.4f}")
        columns.remove(column)
        loss = new_loss
    print(f"Cross-validated loss {loss:.3f}, on {len(dataset.folds)} choices")
    weights = dataset.fit_weights(dataset.folds >= 0, columns)
    return {dataset.names[c]: round(w, 2) for c, w in zip(columns, weights)}


def main():
    rows = load_queries("tuning")
    headings = map_anchors_to_headings()
    page_choices, section_choices = [], []
    for has_front_matter in (True, False):
        with tempfile.TemporaryDirectory() as directory:
            write_index(Path(directory), has_front_matter)
            results = compute_features(directory, rows)
        for index, (row, hits) in enumerate(zip(rows, results, strict=True)):
            fold, labels = (
                index % FOLD_COUNT,
                (row["sections"] or "").split(","),
            )
            page_choices.append(make_page_choice(fold, hits))
            section_choices += [
                make_section_choice(fold, hit, labels, headings)
                for hit in hits
            ]
    groups = {"page": {}, "rerank": {}, "section": {}}
    for choices in (page_choices, section_choices):
        for key, weight in select_and_fit(Dataset(choices)).items():
            group, name = key.split(".")
            groups[group][name] = weight
    WEIGHTS_FILE.write_bytes(json.dumps(groups, indent=2).encode() + b"\n")


if __name__ == "__main__":
    main()
