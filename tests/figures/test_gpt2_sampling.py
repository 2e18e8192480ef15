"""Checks the claims of decoding.md against GPT-2's recorded distributions."""

import json
from pathlib import Path

import numpy as np
import pytest

RECORD_PATH = (
    Path(__file__).parents[2]
    / "docs/.recorded/nlp/decoding.compute_gpt2_distributions.json"
)
PEAKED_PROMPT = "The United States of"
INTERMEDIATE_PROMPT = "I'd like a cup of"
FLAT_PROMPT = "I went to the"


@pytest.fixture(scope="module")
def record():
    return json.loads(RECORD_PATH.read_bytes())["result"]


def get_distribution(result, temperature=1, k=None, p=1):
    [distribution] = [
        candidate
        for candidate in result["distributions"]
        if candidate["settings"] == [temperature, k, p]
    ]
    return distribution


def test_no_token_is_removed_when_the_filters_are_off(record):
    for result in record.values():
        assert result["vocabulary_size"] == 50_257
        for temperature in (0.25, 1, 2):
            distribution = get_distribution(result, temperature)
            assert distribution["support_size"] == 50_257


def test_the_bars_sum_to_one_and_only_removed_tokens_are_zero(record):
    for result in record.values():
        assert len(result["top_tokens"]) == 8
        for distribution in result["distributions"]:
            bars = distribution["probabilities"]
            assert sum(bars) == pytest.approx(1, abs=1e-4)
            assert np.count_nonzero(bars) == min(
                distribution["support_size"], 9
            )


@pytest.mark.parametrize(
    ("prompt", "temperature", "k", "expected_count"),
    [
        (PEAKED_PROMPT, 1, None, 1),
        (INTERMEDIATE_PROMPT, 1, None, 107),
        (FLAT_PROMPT, 1, None, 4797),
        (INTERMEDIATE_PROMPT, 0.5, None, 2),
        (INTERMEDIATE_PROMPT, 1, 50, 7),
    ],
)
def test_the_nucleus_size(record, prompt, temperature, k, expected_count):
    distribution = get_distribution(record[prompt], temperature, k, p=0.9)
    assert distribution["support_size"] == expected_count


def test_a_high_temperature_moves_probability_to_the_tail(record):
    result = record[PEAKED_PROMPT]
    original = get_distribution(result)["probabilities"]
    flattened = get_distribution(result, temperature=2)["probabilities"]
    assert result["top_tokens"][0] == " America"
    assert f"{original[0]:.0%}" == "97%"
    assert f"{flattened[0]:.0%}" == "6%"
    assert f"{flattened[-1]:.0%}" == "92%"


@pytest.mark.release
@pytest.mark.heavy
def test_the_filters_match_the_logits_processors_of_transformers(record):
    import torch
    import transformers

    from snippets.neural.checkpoints import GPT2, download_checkpoint

    directory = download_checkpoint(GPT2)
    tokenizer = transformers.AutoTokenizer.from_pretrained(directory)
    model = transformers.GPT2LMHeadModel.from_pretrained(
        directory, attn_implementation="eager"
    )

    def assert_scores_match(scores, distribution):
        q = scores[0].double().softmax(dim=0).numpy()
        bars = [*q[top_ids], np.delete(q, top_ids).sum()]
        np.testing.assert_allclose(
            distribution["probabilities"], bars, rtol=2e-3
        )
        # Rounding can move the boundary of a large nucleus by one token.
        assert distribution["support_size"] == pytest.approx(
            np.count_nonzero(q), rel=1e-3
        )

    for prompt, result in record.items():
        token_ids = torch.tensor([tokenizer.encode(prompt)])
        top_ids = [tokenizer.encode(text)[0] for text in result["top_tokens"]]
        # `generate` chooses the order of the processors itself.
        output = model.generate(
            token_ids,
            do_sample=True,
            temperature=1.5,
            top_k=10,
            top_p=0.9,
            max_new_tokens=1,
            output_logits=True,
            output_scores=True,
            return_dict_in_generate=True,
        )
        assert_scores_match(
            output.scores[0], get_distribution(result, 1.5, 10, 0.9)
        )
        for distribution in result["distributions"]:
            temperature, k, p = distribution["settings"]
            processors = transformers.LogitsProcessorList(
                [transformers.TemperatureLogitsWarper(float(temperature))]
            )
            if k is not None:
                processors.append(transformers.TopKLogitsWarper(k))
            if p < 1:
                processors.append(transformers.TopPLogitsWarper(p))
            scores = processors(token_ids, output.logits[0].double())
            assert_scores_match(scores, distribution)
