"""Word embeddings and recurrent networks."""

from functools import partial

import numpy as np

from snippets.neural.lstm import gru_step, lstm_layer, make_recall_task
from snippets.neural.rnn import (
    RNN,
    RecurrentModel,
    RecurrentWeights,
    clip_gradients,
)
from snippets.neural.word2vec import (
    Word2Vec,
    Word2VecExamples,
    compute_embedding_gradients,
    context_windows,
    negative_sampling,
    noise_distribution,
    positive_pmi,
)
from tools.benchmarks.harness import ScalingCase


def generate_ids(*shape):
    return np.random.default_rng(0).integers(200, size=shape)


def generate_floats(*shape):
    return np.random.default_rng(0).normal(size=shape)


def prepare_context_windows(n):
    return partial(context_windows, generate_ids(n // 20, 20).tolist(), 2)


def prepare_noise_distribution(n):
    return partial(noise_distribution, generate_ids(n) + 1)


def prepare_negative_sampling(n):
    h, u = generate_floats(n, 32), generate_floats(n, 6, 32)
    return partial(negative_sampling, h, u, np.arange(6) == 0)


def prepare_embedding_gradients(n):
    ids = (generate_ids(n, column_count) for column_count in (4, 1, 5))
    return partial(
        compute_embedding_gradients,
        *generate_floats(2, 200, 32),
        Word2VecExamples(*ids),
    )


def prepare_word2vec(n):
    text = generate_ids(n // 20, 20).astype(str).tolist()
    return partial(Word2Vec().fit, text, epochs=1)


def prepare_forward(layer, step_count):
    weights = RecurrentModel(layer, 4).weights
    return partial(layer.forward, weights, generate_floats(step_count, 8, 16))


def prepare_backward(layer, step_count):
    run_forward = prepare_forward(layer, step_count)
    trace = run_forward()
    return partial(layer.backward, run_forward.args[0], trace, trace.states)


def prepare_training(layer, step_count):
    X = generate_ids(16, step_count).tolist()
    return partial(RecurrentModel(layer, 200).fit, X, X)


def prepare_gru_step(batch_size):
    weights = RecurrentWeights(*generate_floats(2, 48, 16), np.zeros(48))
    return partial(gru_step, weights, *generate_floats(2, batch_size, 16))


def prepare_clipping(n):
    return partial(clip_gradients, [np.ones(n)], 1.0)


def generate_scaling_cases():
    for name, prepare_call, input_size in [
        ("context_windows", prepare_context_windows, 10_000),
        ("noise_distribution", prepare_noise_distribution, 10_000),
        ("negative_sampling", prepare_negative_sampling, 500),
        ("compute_embedding_gradients", prepare_embedding_gradients, 500),
        ("Word2Vec.fit", prepare_word2vec, 5000),
        ("rnn_forward", partial(prepare_forward, RNN), 100),
        ("rnn_backward", partial(prepare_backward, RNN), 100),
        ("lstm_forward", partial(prepare_forward, lstm_layer()), 100),
        ("lstm_backward", partial(prepare_backward, lstm_layer()), 100),
        ("RecurrentModel.fit, RNN", partial(prepare_training, RNN), 50),
        (
            "RecurrentModel.fit, LSTM",
            partial(prepare_training, lstm_layer()),
            50,
        ),
        ("gru_step", prepare_gru_step, 200),
        (
            "positive_pmi",
            lambda n: partial(positive_pmi, generate_ids(n, 99)),
            200,
        ),
        ("clip_gradients", prepare_clipping, 10_000),
        ("make_recall_task", lambda n: partial(make_recall_task, n, 30), 500),
    ]:
        yield ScalingCase(name, prepare_call, input_size, 10, 10)
