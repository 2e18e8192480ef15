import math
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics import pairwise

from snippets.neural.word2vec import (
    Word2Vec,
    Word2VecExamples,
    compute_embedding_gradients,
    context_windows,
    make_training_pairs,
    negative_sampling,
    noise_distribution,
    positive_pmi,
    train_word2vec_epoch,
)
from tests.snippets.differences import estimate_gradient

both_methods = pytest.mark.parametrize("cbow", [False, True])
OWLS = [["owls", "hunt"], ["owls", "sleep"]]


@pytest.mark.reference("scalar loops")
@given(
    st.lists(st.lists(st.integers(0, 3), max_size=5), max_size=4),
    st.integers(1, 3),
)
def test_windows_stay_inside_their_sentence(sentences, window):
    centers, contexts = context_windows(sentences, window)
    with_context = [s for s in sentences if len(s) > 1]
    assert centers.tolist() == [[word] for s in with_context for word in s]
    assert contexts.tolist() == [
        [
            s[j] if 0 <= j < len(s) else -1
            for j in range(i - window, i + window + 1)
            if j != i
        ]
        for s in with_context
        for i in range(len(s))
    ]


def test_noise_distribution():
    assert_allclose(noise_distribution([81, 16, 1]), [27 / 36, 8 / 36, 1 / 36])
    assert_allclose(noise_distribution([3, 1], power=1), [0.75, 0.25])


@pytest.mark.reference("finite differences")
def test_loss_gradients():
    rng = np.random.default_rng(0)
    h, u = rng.normal(size=(2, 3)), rng.normal(size=(2, 4, 3))
    labels = np.array([1, 1, 0, 0])
    _, d_h, d_u = negative_sampling(h, u, labels)

    def compute_loss():
        return negative_sampling(h, u, labels)[0]

    assert_allclose(d_h, estimate_gradient(compute_loss, h), atol=1e-8)
    assert_allclose(d_u, estimate_gradient(compute_loss, u), atol=1e-8)


def test_huge_scores():
    u = np.array([[[-800.0], [900.0]]])
    loss, d_h, _ = negative_sampling(np.ones((1, 1)), u, np.array([1, 0]))
    assert loss == d_h.item() == 1700


@pytest.mark.reference("finite differences")
@both_methods
def test_one_batch_is_a_gradient_descent_step(cbow):
    rng = np.random.default_rng(0)
    v, u = rng.normal(size=(2, 3, 5)).mT  # column-major
    text = [[0, 1, 1, 4], [2, 0]]
    inputs, targets = make_training_pairs(*context_windows(text, 2), cbow)
    negatives = rng.integers(5, size=(len(targets), 2))

    def generate_pairs():
        for sentence in text:
            for i, center in enumerate(sentence):
                context = sentence[max(i - 2, 0) : i] + sentence[i + 1 : i + 3]
                if cbow:
                    yield v[context].mean(axis=0), center
                else:
                    yield from ((v[center], word) for word in context)

    def compute_loss():
        return sum(
            math.log(1 + math.exp(-score))
            for (h, word), ids in zip(generate_pairs(), negatives, strict=True)
            for score in [u[word] @ h, *(-u[ids] @ h)]
        )

    expected = [m - 0.3 * estimate_gradient(compute_loss, m) for m in (v, u)]
    v.flags.writeable = u.flags.writeable = False
    examples = Word2VecExamples(inputs, targets, negatives)
    mean, *actual = train_word2vec_epoch(v, u, examples, 0.3, batch_size=99)
    assert mean == pytest.approx(compute_loss() / len(targets))
    assert_allclose(actual, expected, atol=1e-7)


def test_an_epoch_equals_its_batches_in_order():
    rng = np.random.default_rng(0)
    matrices = rng.normal(size=(2, 5, 3))
    ids = rng.integers(5, size=(3, 3, 1))

    def train(matrices, ids, batch_size):
        examples = Word2VecExamples(*ids)
        return train_word2vec_epoch(*matrices, examples, 0.3, batch_size)

    mean, *expected = train(matrices, ids, 2)
    first, *matrices = train(matrices, ids[:, :2], 9)
    second, *matrices = train(matrices, ids[:, 2:], 9)
    assert_allclose(matrices, expected)
    assert mean == pytest.approx((2 * first + second) / 3)
    assert train(matrices, ids[:, :0], 9)[0] == 0
    with pytest.raises(ValueError, match="batch_size .* 1, got 0"):
        train(matrices, ids, 0)


def test_training_stops_above_a_loss_of_two_for_each_score():
    examples = Word2VecExamples(*map(np.array, ([[0]], [[0]], [[1, 1]])))
    u = np.array([[-1.0], [1]])
    assert train_word2vec_epoch(np.array([[1.8]]), u, examples, 1, 1)[0] > 5.8
    with pytest.raises(ValueError, match="diverged.* got 1"):
        train_word2vec_epoch(np.array([[1.9]]), u, examples, 1, 1)


def test_padded_targets_are_rejected():
    matrix = np.ones((2, 1))
    ids = np.array([[0]])
    examples = Word2VecExamples(ids, np.array([[1, -1]]), ids)
    with pytest.raises(ValueError, match="padded, got -1"):
        compute_embedding_gradients(matrix, matrix, examples)


def test_each_center_needs_a_context():
    with pytest.raises(ValueError, match="lengths"):
        make_training_pairs(np.array([[0], [1]]), np.array([[1, 2]]), False)


@pytest.mark.parametrize("counts", [[3, -0.5], [0, 0], []])
def test_invalid_counts(counts):
    with pytest.raises(ValueError, match="counts must be non-negative"):
        noise_distribution(counts)
    with pytest.raises(ValueError, match="counts must be non-negative"):
        positive_pmi([counts])


@pytest.mark.reference("scalar loops")
def test_positive_pmi():
    counts = np.array([[8, 4, 0, 0], [8, 0, 5, 0], [1, 2, 3, 0]])
    for (w, c), actual in np.ndenumerate(positive_pmi(counts)):
        expected_count = counts[w].sum() * counts[:, c].sum() / counts.sum()
        ratio = counts[w, c] / expected_count if counts[w, c] else 1
        assert actual == pytest.approx(max(0, math.log2(ratio)))


@pytest.mark.reference("the closed-form optimum")
@both_methods
def test_scores_reach_the_log_odds_of_target_against_noise(cbow):
    pairs = np.array([[8, 2, 1], [2, 2, 1], [1, 1, 2]])
    text = [
        ["abc"[i], "abc"[j]]
        for i, j in np.ndindex(3, 3)
        for _ in range(20 * pairs[i, j])
    ]
    model = Word2Vec(6, cbow=cbow, negative_count=2).fit(
        text, epochs=8, learning_rate=0.1
    )
    counts = pairs.sum(axis=1)
    noise = counts**0.75 / (counts**0.75).sum()
    expected = np.log(pairs / counts[:, None] / (2 * noise))
    assert_allclose(model.vectors @ model.output_vectors.T, expected, atol=0.2)


@both_methods
@pytest.mark.parametrize("seed", range(2))
def test_words_with_the_same_contexts_are_nearest_neighbors(cbow, seed):
    random = Random(seed)
    text = [
        [f"{topic}{role}{random.randrange(3)}" for role in "xyz"]
        for topic in "abcd" * 60
    ]
    # Topics separate first and roles later: on so short a text, five epochs
    # can stop between the two.
    model = Word2Vec(8, cbow=cbow).fit(text, epochs=15, seed=seed)
    assert model.losses[-1] < 0.4 * model.losses[0]
    for word in model.words:
        first, second, (_, third_similarity) = model.nearest(word, 3)
        assert first[0][:2] == second[0][:2] == word[:2]
        assert second[1] > third_similarity + 0.03


@pytest.mark.reference("scikit-learn")
def test_nearest_ranks_the_other_words_by_cosine():
    model = Word2Vec().fit([list("abcdefgh")])
    cosines = dict(
        zip(model.words, pairwise.cosine_similarity(model.vectors)[2])
    )
    del cosines["c"]
    ranked = sorted(cosines, key=cosines.get, reverse=True)
    assert dict(model.nearest("c", 99)) == pytest.approx(cosines)
    assert [word for word, _ in model.nearest("c")] == ranked[:5]
    with pytest.raises(KeyError):
        model.nearest("z")
    with pytest.raises(ValueError, match="count"):
        model.nearest("c", -1)


def test_vocabulary():
    assert Word2Vec().fit(iter([[], *OWLS])).words == ["owls", "hunt", "sleep"]
    model = Word2Vec(1, 1, negative_count=1, min_count=2).fit(
        [list("abcab")], 1
    )
    assert (model.words, model.vectors.shape) == (["a", "b"], (2, 1))


def test_defaults_and_seeds():
    text = [list("abcdabcd")]
    explicit = Word2Vec(
        32,
        2,
        cbow=False,
        negative_count=5,
        min_count=1,
        subsampling_threshold=1,
    )
    vectors = explicit.fit(text, epochs=5, learning_rate=0.1, seed=0).vectors
    assert (Word2Vec().fit(text).vectors == vectors).all()
    assert (Word2Vec().fit(text, seed=1).vectors != vectors).all()


@pytest.fixture
def recorded(monkeypatch):
    """Fit without learning, and list each epoch's arguments."""
    epochs = []

    def record(v, u, *rest):
        epochs.append(rest)
        return 3.0, v, u

    monkeypatch.setitem(
        Word2Vec.fit.__globals__, "train_word2vec_epoch", record
    )
    return epochs


@pytest.mark.parametrize(("size", "batch_size"), [(4, 8), (512, 256)])
def test_examples_and_learning_rate_of_each_epoch(recorded, size, batch_size):
    text = [[str(i % size) for i in range(1024)]]
    model = Word2Vec(100, window=1, negative_count=3).fit(text, epochs=4)
    examples, learning_rates, batch_sizes = zip(*recorded)
    inputs, targets, negatives = examples[0]
    assert negatives.shape == (2046, 3)
    assert set((inputs - targets).ravel() % size) == {1, size - 1}
    assert (inputs != examples[1].inputs).any()
    assert_allclose(learning_rates, [0.1, 0.075, 0.05, 0.025])
    assert (set(batch_sizes), model.losses) == ({batch_size}, [3] * 4)
    assert model.vectors.std() == pytest.approx(0.01, rel=0.15)
    assert not model.output_vectors.any()


def test_only_frequent_words_are_subsampled(recorded):
    text = [["the"] * 6400 + ["of"] * 3500 + ["owl"] * 100]
    Word2Vec(cbow=True, subsampling_threshold=0.04).fit(text, epochs=1)
    [((_, centers, _), _, _)] = recorded
    kept = np.bincount(centers.ravel())
    assert_allclose(kept[:2], [6400 * 0.25, 3500 * 0.338], rtol=0.08)
    assert kept[2] == 100


@both_methods
def test_one_dominant_word_does_not_cause_divergence(cbow):
    model = Word2Vec(cbow=cbow).fit([["the"] * 300 + list("abcdefghij")])
    assert model.losses[-1] < 6 * math.log(2)
    assert np.abs(model.vectors).max() < 5


@pytest.mark.parametrize(
    ("options", "text", "fit_options", "message"),
    [
        ({"min_count": 5}, OWLS, {}, "two words"),
        ({}, [], {}, "two words"),
        ({"subsampling_threshold": 0}, OWLS, {}, "positive"),
        ({"subsampling_threshold": 1e-12}, OWLS, {}, "higher, got 1e-12"),
        ({"embedding_dim": 0}, OWLS, {}, "embedding_dim"),
        ({"negative_count": 0}, OWLS, {}, "negative_count"),
        ({"window": 0}, OWLS, {}, "window"),
        ({}, OWLS, {"epochs": 0}, "epochs"),
        ({}, OWLS, {"learning_rate": 0}, "learning_rate must be positive"),
        ({}, [["owls"], ["hunt"]], {}, "two words"),
        ({}, OWLS * 500, {"learning_rate": 50}, "lower, got 50"),
    ],
)
def test_invalid_values(options, text, fit_options, message):
    with pytest.raises(ValueError, match=message):
        Word2Vec(**options).fit(text, **fit_options)


@pytest.mark.parametrize("sentence", ["owls hunt", np.nan])
def test_a_sentence_must_be_a_token_list(sentence):
    with pytest.raises(TypeError, match=r"sentences\[2\] .* list of tokens"):
        Word2Vec().fit([*OWLS, sentence])


@pytest.mark.release
@pytest.mark.reference("PyTorch")
def test_loss_and_gradients_by_autograd():
    import torch

    rng = np.random.default_rng(0)
    arrays = rng.normal(size=(2, 3)), rng.normal(size=(2, 4, 3))
    h, u = (torch.tensor(array, requires_grad=True) for array in arrays)
    labels = np.array([[1.0, 0, 0, 0]] * 2)
    expected = torch.nn.functional.binary_cross_entropy_with_logits(
        (u @ h[..., None])[..., 0], torch.tensor(labels), reduction="sum"
    )
    expected.backward()
    loss, d_h, d_u = negative_sampling(*arrays, labels)
    assert loss == pytest.approx(expected.item())
    assert_allclose(d_h, h.grad.numpy())
    assert_allclose(d_u, u.grad.numpy())
