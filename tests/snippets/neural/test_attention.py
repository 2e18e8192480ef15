import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from onnx import helper, reference

from snippets.neural.attention import (
    attention,
    causal_mask,
    multi_head_attention,
)

seeds = st.integers(0, 10_000)
sizes = st.integers(1, 5)
ZEROS, VALUES = [[0], [0]], [[10], [20]]


def run_onnx_operator(name, *arrays, **attributes):
    inputs = {f"input{i}": array for i, array in enumerate(arrays)}
    node = helper.make_node(name, list(inputs), ["result"], **attributes)
    return reference.ReferenceEvaluator(node).run(None, inputs)[0]


def run_onnx_heads(x, source, projections, head_count):
    w_q, w_k, w_v, w_o = projections
    concatenated = run_onnx_operator(
        "Attention",
        *(rows[None] for rows in (x @ w_q, source @ w_k, source @ w_v)),
        q_num_heads=head_count,
        kv_num_heads=head_count,
    )
    return concatenated[0] @ w_o


@pytest.mark.reference("scalar loops")
@given(seeds, sizes, sizes, sizes, sizes)
def test_every_weight_and_output(seed, query_count, key_count, d, d_v):
    random = np.random.default_rng(seed)
    q, k = (
        random.normal(size=(query_count, d)),
        random.normal(size=(key_count, d)),
    )
    v = random.normal(size=(key_count, d_v))
    mask = random.random((query_count, key_count)) < 0.6
    for argument in (q, k, v, mask):
        argument.flags.writeable = False
    result = attention(q, k, v, mask)
    for i in range(query_count):
        exponentials = [
            math.exp(sum(q[i, c] * k[j, c] for c in range(d)) / math.sqrt(d))
            * mask[i, j]
            for j in range(key_count)
        ]
        weights = [term and term / sum(exponentials) for term in exponentials]
        assert_allclose(result.weights[i], weights)
        assert_allclose(
            result.output[i], sum(w * row for w, row in zip(weights, v))
        )


@pytest.mark.reference("ONNX")
def test_batches_with_padding():
    random = np.random.default_rng(0)
    q, k, v = random.normal(size=(3, 2, 3, 5, 4))
    padding = np.arange(5) >= np.reshape([0, 2], (2, 1, 1, 1))
    mask = padding & causal_mask(5)
    assert_allclose(
        attention(q, k, v, mask).output,
        run_onnx_operator("Attention", q, k, v, mask),
    )


@pytest.mark.reference("ONNX")
@pytest.mark.parametrize("head_count", [1, 2, 3, 6])
def test_heads(head_count):
    random = np.random.default_rng(head_count)
    x, source = random.normal(size=(4, 6)), random.normal(size=(5, 6))
    projections = random.normal(size=(4, 6, 6))
    result = multi_head_attention(x, source, projections, head_count)
    assert result.weights.shape == (head_count, 4, 5)
    assert_allclose(
        result.output, run_onnx_heads(x, source, projections, head_count)
    )


def test_every_head_obeys_the_mask():
    x = np.random.default_rng(0).normal(size=(4, 6))
    result = multi_head_attention(x, x, [np.eye(6)] * 4, 3, causal_mask(4))
    assert_array_equal(result.weights > 0, [np.tri(4)] * 3)


@pytest.mark.reference("published values")
@pytest.mark.parametrize("d", [4, 64])
def test_scaled_scores_have_variance_one(d):
    q, k = np.random.default_rng(0).normal(size=(2, 5000, 2, d))
    weights = attention(q, k, k).weights[:, 0]
    # A log-ratio of weights is a difference of two uncorrelated scores.
    differences = np.log(weights[:, 0] / weights[:, 1])
    assert differences.var() == pytest.approx(2, rel=0.1)


@pytest.mark.parametrize(
    ("mask", "expected"),
    [
        (None, [15, 15]),
        (causal_mask(2), [10, 15]),
        (~causal_mask(2), [20, 0]),
        ([[True, True], [False, False]], [15, 0]),
        ([False, True], [20, 20]),
        (False, [0, 0]),
    ],
)
def test_mask_polarity_and_empty_rows(mask, expected):
    output = attention(ZEROS, ZEROS, VALUES, mask).output
    assert output.ravel().tolist() == expected


def test_huge_scores_neither_overflow_nor_override_the_mask():
    keys = [[1e100], [-1e100]]
    assert attention([[1e100]], keys, VALUES).output == 10
    assert attention([[1e100]], keys, VALUES, [False, True]).output == 20


def test_no_queries():
    assert attention(np.ones((0, 1)), ZEROS, VALUES).output.shape == (0, 1)
    assert causal_mask(0).shape == (0, 0)


def test_the_table_worked_on_the_page():
    keys = [[0, 1, 0, 0], [1, 0, 2, 0], [1, 1, 0, 0]]
    (weights,) = attention([[2, 0, 1, 0]], keys, keys).weights
    assert_allclose(11.107 * weights, [1, 7.389, 2.718], atol=5e-4)


def test_cached_keys_give_the_same_outputs_one_token_at_a_time():
    q, k, v = np.random.default_rng(0).normal(size=(3, 5, 4))
    cached = [attention(q[[t]], k[: t + 1], v[: t + 1]) for t in range(5)]
    assert_allclose(
        np.vstack([step.output for step in cached]),
        attention(q, k, v, causal_mask(5)).output,
    )


def run_heads(x=((1, 2),), source=((1, 2),), shape=(4, 2, 2), head_count=1):
    return multi_head_attention(x, source, np.ones(shape), head_count)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: attention([[0, 0]], ZEROS, VALUES), r"got \(1, 2\), "),
        (lambda: attention(ZEROS, ZEROS, [[1]]), "must have shapes"),
        (lambda: attention([0], ZEROS, VALUES), "must have shapes"),
        (lambda: attention(ZEROS, [0], VALUES), "must have shapes"),
        (lambda: attention(ZEROS, ZEROS, [1, 2]), "must have shapes"),
        (lambda: causal_mask(-1), "n must be at least 0"),
        (lambda: run_heads(head_count=0), "head_count must be at least 1"),
        (lambda: attention(ZEROS, ZEROS, [[1], [np.nan]]), "finite"),
        (lambda: attention([[np.nan]], ZEROS, VALUES), "finite"),
        (lambda: attention([[0]], ZEROS, VALUES, causal_mask(2)), "mask must"),
        (lambda: run_heads(head_count=3), "divide d_model = 2, got 3"),
        (lambda: run_heads(x=[[[1, 2]]]), "2-D"),
        (lambda: run_heads(shape=(4, 2)), "3-D"),
    ],
)
def test_invalid_arguments_are_rejected(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("mask", [[0, -np.inf], [1, 0]])
def test_a_non_boolean_mask_is_rejected(mask):
    with pytest.raises(TypeError, match="mask must be boolean"):
        attention(ZEROS, ZEROS, VALUES, mask)


@pytest.mark.release
@pytest.mark.reference("PyTorch")
def test_heads_and_the_opposite_mask():
    import torch

    random = np.random.default_rng(0)
    x, W = random.normal(size=(4, 6)), random.normal(size=(4, 6, 6))
    layer = torch.nn.MultiheadAttention(6, 3, bias=False)
    layer.in_proj_weight.data = torch.tensor(np.hstack(W[:3]).T)
    layer.out_proj.weight.data = torch.tensor(W[3].T)

    def run_torch(is_masked, **options):
        inputs = [torch.tensor(x)] * 3
        output, _ = layer(
            *inputs, attn_mask=torch.tensor(is_masked), **options
        )
        return output.detach().numpy()

    mask = causal_mask(4)
    actual = multi_head_attention(x, x, W, 3, mask).output
    assert_allclose(run_torch(~mask), actual)
    assert np.isnan(run_torch(mask)[-1]).all()
    swapped = multi_head_attention(x, x, W, 3, ~mask).output
    assert_allclose(run_torch(mask, need_weights=False), swapped)
