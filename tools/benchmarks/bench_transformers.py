"""Backpropagation, attention, transformers and RLHF."""

from functools import partial

import numpy as np
import torch
from nltk.translate import bleu_score

from snippets.neural.attention import (
    attention,
    causal_mask,
    multi_head_attention,
)
from snippets.neural.backpropagation import (
    Tensor,
    backpropagate,
    softmax_loss,
    two_layer_gradients,
)
from snippets.neural.positional_embeddings import (
    LearnedPositions,
    rotate_by_position,
    sinusoidal_positions,
)
from snippets.neural.rlhf import (
    fit_reward_model,
    kl_divergence,
    optimal_policy,
    policy_gradient,
    preference_loss,
    train_policy,
)
from snippets.neural.sequence_to_sequence import EncoderDecoder, bleu
from snippets.neural.transformer import (
    Transformer,
    TransformerBlock,
    layer_norm,
)
from tools.benchmarks.harness import Comparison, ScalingCase


def generate_normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


def make_uniform_distribution(n):
    return np.full(n, 1 / n)


def generate_ids(*shape):
    return np.random.default_rng(0).integers(10, size=shape)


def generate_sentence_pair(n):
    return generate_ids(2, n).astype(str).tolist()


def build_addition_chain(length):
    y = x = Tensor(generate_normal(8))
    for _ in range(length):
        y = y + x
    return [y, [x]]


def make_block_comparison():
    block, x = (
        TransformerBlock(48, 3, np.random.default_rng(0)),
        generate_normal(16, 32, 48),
    )
    W_Q = [head.W_Q.value for head in block.heads]
    W_K = [head.W_K.value for head in block.heads]
    W_V = [head.W_V.value for head in block.heads]
    W_O = [head.W_O.value for head in block.heads]
    W_1, W_2 = block.W_1, block.W_2
    layer = torch.nn.TransformerEncoderLayer(
        48, 3, 192, dropout=0, norm_first=True, bias=False, batch_first=True
    ).double()
    matrices = np.hstack(W_Q + W_K + W_V), np.vstack(W_O), W_1.value, W_2.value
    for parameter, matrix in zip(layer.parameters(), matrices):
        parameter.data = torch.tensor(matrix.T)
    attention_mask = torch.tensor(~causal_mask(32))

    def run_baseline():
        layer.zero_grad()
        layer(torch.tensor(x), attention_mask).sum().backward()
        return layer.linear1.weight.grad.numpy().T

    return Comparison(
        "`TransformerBlock`, forward and backward, 512 tokens, d_model 48",
        lambda: backpropagate(block(Tensor(x)), [W_1])[0],
        "PyTorch",
        run_baseline,
        np.allclose,
    )


def generate_comparisons():
    torch.set_num_threads(1)
    q, k, v = generate_normal(3, 1, 4, 256, 64)
    yield Comparison(
        "`attention`, causal, 4 heads of 256 tokens",
        lambda: attention(q, k, v, causal_mask(256)).output,
        "PyTorch",
        lambda: torch.nn.functional.scaled_dot_product_attention(
            *map(torch.tensor, (q, k, v)), is_causal=True
        ).numpy(),
        np.allclose,
    )
    yield make_block_comparison()
    candidate, reference = generate_sentence_pair(1000)
    yield Comparison(
        "`bleu`, 1,000 tokens",
        lambda: bleu(candidate, [reference]),
        "NLTK",
        lambda: bleu_score.sentence_bleu([reference], candidate),
        np.isclose,
    )


def generate_scaling_cases():
    for function, make_arguments, input_size, ratio in [
        (attention, lambda n: generate_normal(3, n, 32), 50, 100),
        (causal_mask, lambda n: [n], 200, 100),
        (
            multi_head_attention,
            lambda n: [
                *generate_normal(2, n, 32),
                generate_normal(4, 32, 32),
                4,
            ],
            30,
            100,
        ),
        (
            softmax_loss,
            lambda n: [generate_normal(n, 10), generate_ids(n)],
            1000,
            10,
        ),
        (
            two_layer_gradients,
            lambda n: [
                generate_normal(n, 8),
                generate_ids(n),
                generate_normal(8, 8),
                0,
                generate_normal(8, 10),
            ],
            1000,
            10,
        ),
        (backpropagate, build_addition_chain, 300, 10),
        (
            EncoderDecoder.logits,
            lambda n: [EncoderDecoder(10, 16, True), *generate_ids(2, 8, n)],
            20,
            100,
        ),
        (
            bleu,
            lambda n: [
                generate_sentence_pair(n)[0],
                generate_sentence_pair(n)[1:],
            ],
            2000,
            10,
        ),
        (layer_norm, lambda n: [Tensor(generate_normal(n, 32))], 200, 10),
        (
            Transformer.__call__,
            lambda n: [Transformer(10, n, 32, 4, 1), generate_ids(n)],
            30,
            100,
        ),
        (sinusoidal_positions, lambda n: [n, 64], 200, 10),
        (rotate_by_position, lambda n: [generate_normal(n, 64)], 200, 10),
        (
            LearnedPositions.fit,
            lambda n: [
                LearnedPositions(n, 8),
                *generate_normal(2, 4, n, 8),
                2,
                0.001,
            ],
            20,
            100,
        ),
        (
            preference_loss,
            lambda n: [generate_normal(8), *generate_normal(2, n, 8)],
            1000,
            10,
        ),
        (fit_reward_model, lambda n: generate_normal(2, n, 8), 100, 10),
        (
            kl_divergence,
            lambda n: [
                make_uniform_distribution(n),
                make_uniform_distribution(n),
            ],
            5000,
            10,
        ),
        (
            optimal_policy,
            lambda n: [make_uniform_distribution(n), generate_normal(n), 1],
            5000,
            10,
        ),
        (
            policy_gradient,
            lambda n: [*generate_normal(2, n), 1, np.arange(n)],
            5000,
            10,
        ),
        (
            train_policy,
            lambda n: [
                make_uniform_distribution(n),
                generate_normal(n),
                1,
                20,
            ],
            1000,
            10,
        ),
    ]:

        def prepare_call(n, function=function, make_arguments=make_arguments):
            return partial(function, *make_arguments(n))

        name = function.__qualname__.removesuffix(".__call__")
        yield ScalingCase(name, prepare_call, input_size, ratio, ratio)
