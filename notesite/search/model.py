"""Sentence embeddings, computed at build time only."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notesite.core.cache import cache_on_disk
from notesite.core.progress import Phase
from notesite.vendor import get_verified_file

type Vectors = NDArray[np.float32]
EMBEDDING_SIZE = 384
MAX_TOKENS = 96
TOKENS_PER_BATCH = 1024


@cache
def load_tokenizer() -> Any:
    from tokenizers import Tokenizer, Truncation

    loaded = Tokenizer.from_file(str(get_verified_file("minilm-tokenizer")))
    loaded.padding = None
    loaded.truncation = Truncation(max_length=MAX_TOKENS)
    return loaded.compile()


@cache
def _load_session() -> Any:
    # Importing it writes a device id unless this variable is already set.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime  # slow to import

    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(get_verified_file("minilm"), options)


def embed_texts(texts: Sequence[str], phase: Phase | None = None) -> Vectors:
    """Return one normalize_rows vector for each text."""
    encoded = [load_tokenizer().encode(text).ids for text in texts]
    lengths = np.array([len(ids) for ids in encoded])
    vectors = np.zeros((len(texts), EMBEDDING_SIZE), np.float32)
    for length in set(lengths.tolist()):  # equal lengths need no padding
        rows = np.flatnonzero(lengths == length)
        batch_count = -(-len(rows) * length // TOKENS_PER_BATCH)
        for batch in np.array_split(rows, batch_count):
            ids = np.array([encoded[row] for row in batch], np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            vectors[batch] = _load_session().run(None, inputs)[0].mean(axis=1)
            if phase:
                phase.advance(len(batch))
    return normalize_rows(vectors)


@cache_on_disk
def embed_cached(texts: list[str]) -> Vectors:
    return embed_texts(texts)


def normalize_rows(vectors: Vectors) -> Vectors:
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    scaled: Vectors = vectors / np.maximum(norms, 1e-9)
    return scaled
