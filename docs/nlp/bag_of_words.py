"""Figures and practice for bag-of-words.md."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    PURPLE,
    RED,
    Drill,
    Exercise,
    Figure,
    Problem,
    arrow,
    box,
    grid,
    label,
    sketch,
)
from snippets.nlp.bag_of_words import (
    BagOfWords,
    build_vocabulary,
    extract_ngrams,
)

TEXTS = ["dog bites man", "man bites dog", "dog eats dog food"]
DOCUMENTS = [text.split() for text in TEXTS]
COLORS = [RED, BLUE, GREEN, PURPLE, ORANGE]


def draw_document_term_matrix() -> Figure:
    vectorizer = BagOfWords()
    counts = vectorizer.fit_transform(DOCUMENTS)
    figure, axes = sketch(10.4, 3.9)
    for row, tokens in enumerate(DOCUMENTS):
        y = row + 1.3
        for index, word in enumerate(tokens):
            color = COLORS[vectorizer.vocabulary[word]]
            box(axes, (1.1 * index + 0.6, y), word, color, (1, 0.66))
        arrow(axes, (1.1 * len(tokens) + 0.15, y), (5.2, y), MUTED)
    fills = {(i, j): COLORS[j] for i, j in zip(*counts.nonzero())}
    cells = counts.toarray().astype(int).tolist()
    grid(axes, cells, (5.3, 0.8), fills=fills, fontsize=14)
    for word, column in vectorizer.vocabulary.items():
        label(axes, (column + 5.8, 0.4), word, color=COLORS[column])
    return figure


def draw_csr_format() -> Figure:
    counts = BagOfWords().fit_transform(DOCUMENTS)
    colors = [BLUE, ORANGE, GREEN]
    figure, axes = sketch(12.4, 8.6)
    cells = [[int(n) or "" for n in row] for row in counts.toarray()]
    fills = {(i, j): colors[i] for i, j in zip(*counts.nonzero())}
    height, width = counts.shape
    grid(axes, cells, (4.2, 0.8), range(height), range(width), fills, size=14)
    arrow(axes, (6.7, 4.0), (6.7, 4.8), MUTED)
    rows = counts.nonzero()[0]
    grid(
        axes,
        [counts.data.astype(int).tolist(), counts.indices.tolist()],
        (2.2, 5),
        rows=["data", "indices"],
        size=14,
        fills={(k, i): colors[r] for i, r in enumerate(rows) for k in (0, 1)},
    )
    label(axes, (2, 7.9), "indptr", ha="right", color=MUTED)
    for start, color in zip(counts.indptr, [*colors, MUTED]):
        box(axes, (2.7 + start, 7.9), start, color, (0.9, 0.9), fontsize=14)
        arrow(axes, (2.7 + start, 7.45), (2.7 + start, 7), color)
    return figure


def generate_feature_count_problem(random: Random) -> Problem | None:
    words = ["good", "not", "bad", "very"]
    documents = [random.choices(words, k=random.randint(3, 4)) for _ in "abc"]
    features = build_vocabulary(extract_ngrams(d, 2) for d in documents)
    bigrams = [feature for feature in features if " " in feature]
    unigram_count = len(features) - len(bigrams)
    bigram_occurrences = sum(len(tokens) - 1 for tokens in documents)
    if len(bigrams) == bigram_occurrences:
        return None
    return Problem(
        "\n".join(f"- `{' '.join(tokens)}`" for tokens in documents)
        + "\n\nThese documents are vectorized as unigram and bigram counts, "
        "with no BOS or EOS tokens. How many columns does the document-term "
        "matrix have?",
        len(features),
        f"There are {unigram_count} distinct unigrams, and {len(bigrams)} "
        f"distinct bigrams: {', '.join(f'`{b}`' for b in bigrams)}.",
        [
            (len(bigrams), "The unigrams have columns too."),
            (
                unigram_count + bigram_occurrences,
                "A repeated bigram has only one column.",
            ),
            (
                unigram_count + unigram_count**2,
                "Only bigrams that occur get a column.",
            ),
        ],
    )


count_columns = Drill(generate_feature_count_problem)


def bag_of_ngrams(tokens: list[str], longest: int) -> dict[str, int]:
    """Count every n-gram of 1 to `longest` tokens.

    Join each n-gram's tokens with single spaces. Add no BOS or EOS tokens.
    """
    return dict(Counter(extract_ngrams(tokens, longest)))


def generate_ngram_cases(random: Random) -> Iterator[tuple[list[str], int]]:
    yield from [([], 1), (["a"], 1), (["a"], 3), (["a", "a", "a"], 2)]
    for _ in range(100):
        yield (
            random.choices("abc", k=random.randint(1, 7)),
            random.randint(1, 3),
        )


write_it = Exercise(
    bag_of_ngrams,
    generate_ngram_cases,
    hint="Loop over the lengths, then over the start indices. Where does the "
    "last n-gram start? A slice past the end of a list raises no error.",
)
