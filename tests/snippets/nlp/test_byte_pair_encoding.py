import json
from collections import Counter
from random import Random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from snippets.nlp.byte_pair_encoding import (
    BPE_CHUNK,
    BytePairTokenizer,
    apply_merges,
    count_pairs,
    learn_merges,
    learn_merges_fast,
    merge_pair,
)
from tests.snippets.nlp.bpe_peer import build_peer_specification

both_forms = pytest.mark.parametrize(
    "learn", [learn_merges, learn_merges_fast]
)
corpora = st.dictionaries(st.text("abc", max_size=12), st.integers(1, 4))
any_text = st.text(st.characters(exclude_categories=[]))
TRAINED = BytePairTokenizer.train("the señor, the señora: 東京 🙂🙂 aaaa", 30)


def format_merges(merges):
    return " ".join(map("+".join, merges))


@pytest.mark.reference("published merges")
@both_forms
def test_jurafsky_and_martin(learn):
    corpus = {"low_": 5, "lowest_": 2, "newer_": 6, "wider_": 3, "new_": 2}
    merges = learn(corpus, 8)
    assert format_merges(merges) == "e+r er+_ n+e ne+w l+o lo+w new+er_ low+_"
    counts = []
    for step, pair in enumerate(merges):
        words = [apply_merges(word, merges[:step]) for word in corpus]
        counts.append(count_pairs(words, corpus.values())[pair])
    assert counts == [9, 9, 8, 8, 7, 7, 6, 5]


@both_forms
def test_sennrich_haddow_and_birch(learn):
    corpus = {"low_": 5, "lower_": 2, "newest_": 6, "widest_": 3}
    assert format_merges(learn(corpus, 10)) == (
        "e+s es+t est+_ l+o lo+w n+e ne+w new+est_ low+_ w+i"
    )


@both_forms
def test_training_stops_when_no_pair_is_left(learn):
    assert format_merges(learn({"xyxy": 1}, 10)) == "x+y xy+xy"
    assert format_merges(learn({"aaaaa": 1}, 10)) == "a+a aa+aa aaaa+a"
    assert learn({}, 10) == learn({"": 1, "a": 2}, 10) == []
    assert learn({"ab": 1}, 0) == []
    assert BytePairTokenizer.train("", 10).merges == []


@given(corpora, st.integers(0, 40))
def test_fast_form_makes_the_same_merges(corpus, max_merges):
    original = dict(corpus)
    assert learn_merges_fast(corpus, max_merges) == learn_merges(
        corpus, max_merges
    )
    assert corpus == original


def test_fast_form_over_hundreds_of_ties():
    random = Random(0)
    corpus = Counter("".join(random.choices("aabcd", k=7)) for _ in range(99))
    assert learn_merges_fast(corpus, 999) == learn_merges(corpus, 999)


@given(st.text("ab"), st.sampled_from(["aa", "ab", "ba"]))
def test_merging_goes_left_to_right_like_replace(word, joined):
    marked = word.replace(joined, "X")
    expected = [joined if letter == "X" else letter for letter in marked]
    assert merge_pair(word, tuple(joined)) == expected


def test_pair_counts():
    pairs = count_pairs(["aaab", ["a", "b"], ""], [2, 3, 9])
    assert pairs == {("a", "a"): 4, ("a", "b"): 5}
    with pytest.raises(ValueError, match="shorter"):
        count_pairs(["ab", "cd"], [1])


@given(any_text | st.text("the señor🙂 \n\t"))
@example("\ud83d\ude42 \x00\r\n  e\u0301" + "東" * 100)
def test_any_string_round_trips(text):
    assert TRAINED.decode(TRAINED.encode(text), "surrogatepass") == text


@given(st.text("ab c", max_size=60), st.text("abc "))
def test_encoding_applies_the_merges_in_order(training, text):
    tokenizer = BytePairTokenizer.train(training, 12)
    counts = Counter(BPE_CHUNK.findall(training))
    assert tokenizer.merges == learn_merges(counts, 12)
    tokens = [tokenizer.decode([i]) for i in tokenizer.encode(text)]
    assert tokens == [
        token
        for chunk in BPE_CHUNK.findall(text)
        for token in apply_merges(chunk, tokenizer.merges)
    ]


@pytest.mark.reference("tokenizers")
@given(st.text("the señora,:東京🙂 \n"))
def test_hugging_face_gives_the_same_ids_from_our_merges(text):
    reference = build_peer_specification(TRAINED).compile()
    ids = reference.encode(text).ids
    assert TRAINED.encode(text) == ids
    for end in range(len(ids) + 1):
        assert TRAINED.decode(ids[:end]) == reference.decode(ids[:end])


def test_ids_are_bytes_then_merges():
    assert BytePairTokenizer([]).encode("añ") == [97, 195, 177]
    tokenizer = BytePairTokenizer.train("ñañ", 2)
    assert tokenizer.vocabulary[255:] == [b"\xff", b"\xc3\xb1", b"\xc3\xb1a"]
    assert tokenizer.encode("ñ ña") == [256, 32, 257]
    assert tokenizer.decode(iter([0, 256])) == "\x00ñ"


def test_a_returned_list_can_be_changed_safely():
    tokenizer = BytePairTokenizer([("a", "b")])
    tokenizer.encode("ab").append(0)
    assert tokenizer.encode("ab ab ab") == [256, 32, 256, 32, 256]


def test_a_repeated_chunk_is_merged_only_once(monkeypatch):
    tokenizer = BytePairTokenizer([("a", "b")])
    tokenizer.encode("ab")
    monkeypatch.delitem(tokenizer.encode.__globals__, "merge_pair")
    assert tokenizer.encode("ab") == [256]


@pytest.mark.parametrize("text", [None, b"tea", ["tea", "cake"]])
def test_text_must_be_a_string(text):
    with pytest.raises(TypeError, match="text must be a string, got"):
        TRAINED.encode(text)
    with pytest.raises(TypeError, match="text must be a string, got"):
        BytePairTokenizer.train(text, 1)


def test_chunks():
    assert BPE_CHUNK.findall("Hi,  (दुनिया)\n" + "a" * 33) == [
        *("Hi", ",", " ", " (", "दुनिया", ")", "\n", "a" * 32, "a")
    ]


def test_merges_can_be_saved_as_json():
    loaded = BytePairTokenizer(json.loads(json.dumps(TRAINED.merges)))
    assert loaded.encode("the señor") == TRAINED.encode("the señor")


def test_incomplete_utf8_sequence():
    assert TRAINED.decode([195, 177]) == "ñ"
    assert TRAINED.decode([195]) == "\ufffd"
    with pytest.raises(UnicodeDecodeError):
        TRAINED.decode([195], errors="strict")
    ids = TRAINED.encode("café €")
    assert TRAINED.decode(ids[:-1]) == "café \ufffd"


@pytest.mark.parametrize("token_id", [-1, len(TRAINED.vocabulary)])
def test_out_of_range_id_is_rejected(token_id):
    with pytest.raises(ValueError, match=f"ids must be .* got {token_id}"):
        TRAINED.decode([97, token_id])


@both_forms
def test_invalid_training_input_is_rejected(learn):
    with pytest.raises(TypeError, match="word_counts must map"):
        learn("low lower", 1)
    with pytest.raises(ValueError, match="max_merges .* got -1"):
        learn({"ab": 1}, -1)
    for count in (0, -1, float("nan")):
        with pytest.raises(ValueError, match="positive"):
            learn({"ab": 1, "cd": count}, 1)
