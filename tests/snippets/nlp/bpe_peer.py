"""Hugging Face's tokenizers, set up to do the job of BytePairTokenizer."""

from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from snippets.nlp.byte_pair_encoding import BPE_CHUNK

# GPT-2's alphabet maps these bytes to U+0100 onwards, others to themselves.
UNPRINTABLE_BYTES = [*range(33), *range(127, 161), 173]
GPT2_ALPHABET = {byte: 256 + i for i, byte in enumerate(UNPRINTABLE_BYTES)}


def build_peer_specification(tokenizer):
    """Copy the ids and merges of `tokenizer` to an uncompiled Tokenizer."""
    token_ids = {
        token.decode("latin-1").translate(GPT2_ALPHABET): token_id
        for token_id, token in enumerate(tokenizer.vocabulary)
    }
    merges = [
        (left.translate(GPT2_ALPHABET), right.translate(GPT2_ALPHABET))
        for left, right in tokenizer.merges
    ]
    specification = Tokenizer(models.BPE(token_ids, merges, byte_level=True))
    specification.pre_tokenizer = pre_tokenizers.Split(
        Regex(BPE_CHUNK.pattern)
    )
    return specification
