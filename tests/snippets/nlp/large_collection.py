"""Run every text pipeline on 100,000 short documents; report peak memory."""

import json
import resource
import sys

import numpy as np

from snippets.nlp.cosine_similarity import rank_documents
from snippets.nlp.document_clustering import cluster_documents
from snippets.nlp.logistic_regression import LogisticRegression, TextClassifier
from snippets.nlp.naive_bayes import NaiveBayes
from snippets.nlp.tf_idf import TfIdf
from snippets.nlp.tokenization import tokenize


def main():
    rng = np.random.default_rng(0)
    topics = np.arange(100_000) % 2
    # Twenty words each: eight from the topic's fifty, twelve from anywhere.
    topic_words = (
        rng.integers(50, size=(len(topics), 8)) + 50 * topics[:, None]
    )
    shared_words = rng.integers(100, 60_000, size=(len(topics), 12))
    texts = [
        " ".join(f"Word{i}" for i in row.tolist()) + "."
        for row in np.hstack([topic_words, shared_words])
    ]
    documents = list(map(tokenize, texts))

    vectorizer = TfIdf()
    matrix = vectorizer.fit_transform(documents)
    logistic = TextClassifier(TfIdf(), LogisticRegression())
    predictions = {
        "Naive Bayes": NaiveBayes().fit(documents, topics).predict(documents),
        "logistic": logistic.fit(documents, topics).predict(documents),
        "clustering": cluster_documents(documents, 2).labels,
    }
    accuracies = {
        name: np.mean(each == topics) for name, each in predictions.items()
    }
    query = vectorizer.transform(documents[-1:]).toarray()[0]
    accuracies["search"] = (
        rank_documents(matrix, query)[0].row == len(texts) - 1
    )

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    report = {"shape": matrix.shape, "accuracies": accuracies}
    print(json.dumps(report | {"peak bytes": peak}))


if __name__ == "__main__":
    main()
