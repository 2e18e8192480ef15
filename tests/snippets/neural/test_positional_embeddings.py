import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from onnx import helper, reference

from snippets.neural.attention import attention
from snippets.neural.positional_embeddings import (
    LearnedPositions,
    rotate_by_position,
    sinusoidal_positions,
)
from snippets.neural.tensor_operations import compute_mean_square
from tests.snippets.neural.tensor_checks import (
    check_gradients,
    make_random_tensors,
)


def get_parameters(model):
    return [w.value for w in model.parameters]


@pytest.mark.reference("the paper's formula")
@given(st.integers(0, 30), st.integers(1, 12))
def test_every_entry(length, width):
    table = sinusoidal_positions(length, width)
    assert table.shape == (length, width)
    for t, column in np.ndindex(length, width):
        i, is_cosine = divmod(column, 2)
        sinusoid = math.cos if is_cosine else math.sin
        expected = sinusoid(t / 10000 ** (2 * i / width))
        assert math.isclose(table[t, column], expected, abs_tol=1e-12)


@pytest.mark.reference("published values")
def test_values_derived_from_vaswani_et_al():
    expected = [0.84147, 0.54030, 0.01000, 0.99995]
    assert_allclose(sinusoidal_positions(2, 4)[1], expected, atol=5e-6)
    p = sinusoidal_positions(58, 512)
    assert_allclose([p[3] @ p[10], p[50] @ p[57]], 187.865, atol=5e-4)
    assert 1 / math.asin(p[1, -2]) == pytest.approx(9646.6, abs=0.05)


@given(st.permutations(range(5)))
def test_only_positions_make_order_matter(order):
    x = np.random.default_rng(0).normal(size=(5, 8))
    for positions in (0, sinusoidal_positions(5, 8)):
        plain, shuffled = (
            attention(z, z, z).output
            for z in (x + positions, x[order] + positions)
        )
        is_equivariant = np.isscalar(positions) or order == sorted(order)
        assert np.allclose(plain[order], shuffled) == is_equivariant


@pytest.mark.reference("ONNX")
@pytest.mark.parametrize("width", [2, 6])
def test_rotation(width):
    x = np.random.default_rng(0).normal(size=(1, 3, 5, width))
    x.flags.writeable = False
    angles = np.outer(range(5), 1e-4 ** (np.arange(0, width, 2) / width))
    given = {"x": x, "cos": np.cos([angles]), "sin": np.sin([angles])}
    node = helper.make_node("RotaryEmbedding", given, ["y"], interleaved=1)
    (expected,) = reference.ReferenceEvaluator(node).run(None, given)
    assert_allclose(rotate_by_position(x), expected)


def test_rotated_scores_depend_only_on_the_offset():
    q, k = np.random.default_rng(0).normal(size=(2, 8))
    scores = rotate_by_position([q] * 9) @ rotate_by_position([k] * 9).T
    assert_allclose(scores[1:, 1:], scores[:-1, :-1])
    assert len(set(scores[0].round(6))) == 9


@pytest.mark.reference("finite differences")
def test_gradients():
    model = LearnedPositions(5, 3)  # the last row is not reached
    [x] = make_random_tensors((2, 4, 3))
    check_gradients(
        lambda: compute_mean_square(model.weights(x)), model.parameters
    )


def test_positions_enter_the_queries_and_keys_but_not_the_values():
    model, X = LearnedPositions(5, 3), make_random_tensors((2, 4, 3))[0].value
    table, W_Q, W_K = get_parameters(model)
    z = X + table[:4]
    assert_allclose(model.predict(X), attention(z @ W_Q, z @ W_K, X).output)


@pytest.mark.parametrize("scale", [1, 3])
def test_the_error_falls_on_normal_tokens(scale):
    X = scale * np.random.default_rng(0).normal(size=(64, 6, 16))
    y = X[:, [0, 0, 1, 2, 3, 4]]
    before = np.mean((LearnedPositions(6, 16).predict(X) - y) ** 2)
    after = np.mean((LearnedPositions(6, 16).fit(X, y).predict(X) - y) ** 2)
    assert after < 0.7 * before


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("order", [[4, 3, 2, 1, 0], [4, 0, 1, 2, 3]])
def test_learns_to_rearrange_new_sentences(seed, order):
    words = np.random.default_rng(seed).integers(8, size=(200, 5))
    X = np.eye(8)[words]
    X.flags.writeable = False
    model = LearnedPositions(5, 8, seed).fit(X[:100], X[:100, order])
    expected = words[100:, order]
    assert_array_equal(model.predict(X[100:]).argmax(axis=-1), expected)
    model.table[:] = 0
    assert (model.predict(X[100:]).argmax(axis=-1) == expected).mean() < 0.5


def test_defaults():
    X = np.eye(2)[[[0, 1], [1, 0]]]
    fitted = LearnedPositions(2, 2).fit(X, X[:, ::-1])
    explicit = LearnedPositions(2, 2, seed=0).fit(X, X[:, ::-1], 200, 0.05)
    assert_array_equal(get_parameters(fitted), get_parameters(explicit))
    untrained = LearnedPositions(2, 2).fit(X, X, steps=0)
    assert_array_equal(untrained.table, LearnedPositions(2, 2).table)


def test_a_rising_error_is_reported():
    X = make_random_tensors((20, 4, 3))[0].value
    with pytest.raises(ValueError, match="learning_rate .* got 100"):
        LearnedPositions(4, 3).fit(X, 0 * X, steps=3, learning_rate=100)


def test_initial_rows_have_about_unit_length():
    for array in get_parameters(LearnedPositions(50, 64)):
        assert (array**2).sum(axis=1).mean() == pytest.approx(1, rel=0.08)


def test_a_single_token_attends_to_itself():
    assert LearnedPositions(1, 1).predict([[[7]]]).tolist() == [[[7]]]


VALID_X = np.ones((1, 2, 3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: rotate_by_position([[1, 2, 3]]), "even"),
        (lambda _: rotate_by_position([1, 2]), "token_count"),
        (lambda _: sinusoidal_positions(-1, 2), "length"),
        (lambda _: sinusoidal_positions(2, 0), "width"),
        (lambda _: LearnedPositions(0, 2), "length"),
        (lambda _: LearnedPositions(2, 0), "d_model"),
        (lambda model: model.predict(VALID_X[0]), "3-D"),
        (lambda model: model.predict(np.ones((1, 3, 3))), "at most 2"),
        (lambda model: model.fit(VALID_X, VALID_X * np.nan), "finite"),
        (
            lambda model: model.fit(VALID_X, VALID_X[:, :1]),
            "y must have shape",
        ),
    ],
)
def test_invalid_arguments_are_rejected(call, message):
    with pytest.raises(ValueError, match=message):
        call(LearnedPositions(2, 3))


@pytest.mark.release
@pytest.mark.reference("PyTorch")
def test_the_learned_head():
    import torch

    model, X = LearnedPositions(4, 3), make_random_tensors((2, 4, 3))[0].value
    table, W_Q, W_K, x = map(torch.tensor, [*get_parameters(model), X])
    z = x + torch.nn.Embedding.from_pretrained(table)(torch.arange(4))
    attend = torch.nn.functional.scaled_dot_product_attention
    assert_allclose(model.predict(X), attend(z @ W_Q, z @ W_K, x).numpy())
