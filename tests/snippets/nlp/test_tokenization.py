import unicodedata
from itertools import groupby

import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from nltk import lm, stem
from sklearn.feature_extraction.text import CountVectorizer

from snippets.nlp.tokenization import (
    normalize_text,
    replace_unknown,
    select_vocabulary,
    split_suffix,
    split_words,
    tokenize,
)

ascii_text = st.text(st.characters(max_codepoint=127)) | st.text("aB1 '.\n")
unicode_text = st.text("aEé\u0301\u0323\u0345ßΣİ한ᄒ'’ .\u200d東が")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        (" \t\n...", ""),
        ("vitamin C", "vitamin c"),
        ("नमस्ते दुनिया।", "नमस्ते दुनिया"),
        ("வணக்கம், உலகம்", "வணக்கம் உலகம்"),
        ("مَرْحَبًا، بالعالم؟", "مَرْحَبًا بالعالم"),
        ("Привет, МИР!", "привет мир"),
        ("İSTANBUL'da İstanbul istanbul", "istanbul'da istanbul istanbul"),
        ("ISI ısı", "isi ısı"),
        ("שָׁלוֹם, עולם!", "שָׁלוֹם עולם"),
        ("ሰላም፡ዓለም።", "ሰላም ዓለም"),
        ("བཀྲ་ཤིས།", "བཀྲ ཤིས"),
        ("Vie\u0302\u0323t Vie\u0323\u0302t", "vi\u1ec7t vi\u1ec7t"),
        ("안녕 세상", "안녕 세상"),
        ("東京のコーヒー。", "東 京 の コーヒー"),
        ("สวัสดีชาวโลก", "สวัสดีชาวโลก"),
        ("cafe\u0301 CAF\u00c9 cafe", "caf\u00e9 caf\u00e9 cafe"),
        ("Straße STRASSE ﬁn", "strasse strasse fin"),
        ("ΛΌΓΟΣ λόγος", "λόγοσ λόγοσ"),
        ("don't don’t ‘don‘t’", "don't don't don't"),
        ("'tis the dogs' rock'n'roll a''b", "tis the dogs rock'n'roll a b"),
        (
            "well-known snake_case one—two",
            "well known snake case one two",
        ),
        ("3.14 x² ٤٢", "3 14 x² ٤٢"),
        ("a\u00a0b\u200bc\x00d\ud800e\U0010ffff", "a b c d e"),
        ("\ufeffco\u00adop می\u200cروم", "coop میروم"),
        ("i ❤\ufe0f 👩\u200d🔬 it", "i it"),
    ],
)
def test_words(text, expected):
    assert tokenize(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wait... what?!", "wait . . . what ? !"),
        ("'Don't,' I said", "' don't , ' i said"),
        ("¿Sí? €5 👍\x00", "¿ sí ? € 5 👍"),
        ("col·legi · ״שלום״", "col·legi · ״ שלום ״"),
    ],
)
def test_punctuation(text, expected):
    assert tokenize(text, punctuation=True) == expected.split()


@given(ascii_text)
@example("".join(f"a{chr(code)}b " for code in range(128)))
def test_ascii_words_are_letters_digits_and_inner_apostrophes(text):
    def is_word_character(i):
        inner = text[i] == "'" and 0 < i < len(text) - 1
        return (text[i - 1] + text[i + 1] if inner else text[i]).isalnum()

    expected = [
        "".join(text[i] for i in run).lower()
        for is_word, run in groupby(range(len(text)), is_word_character)
        if is_word
    ]
    assert tokenize(text) == expected


@given(unicode_text | st.text())
@example("\u03b1\u0345\u0301")
def test_either_unicode_form_gives_the_same_tokens(text):
    tokens = tokenize(text)
    for form in ("NFC", "NFD"):
        assert tokenize(unicodedata.normalize(form, text)) == tokens
    assert tokenize(" ".join(tokens)) == tokens


@given(unicode_text)
def test_with_punctuation_only_spaces_are_lost(text):
    kept = "".join(tokenize(text, punctuation=True))
    assert kept == normalize_text(text).replace(" ", "")


@pytest.mark.reference("scikit-learn")
@given(st.text("abZ09é ,.-\n"))
def test_scikit_learn_differs_only_by_one_letter_words(text):
    longer = [word for word in tokenize(text) if len(word) > 1]
    assert longer == CountVectorizer().build_analyzer()(text)
    assert split_words(text) == tokenize(text)


def test_suffixes():
    words = "walking asked badly cat's cats sing bus used it's walk"
    assert [" ".join(split_suffix(word)) for word in words.split()] == [
        *("walk -ing", "ask -ed", "bad -ly", "cat -'s", "cat -s"),
        *("sing", "bus", "used", "it's", "walk"),
    ]
    assert split_suffix("") == [""]
    assert split_suffix("boxes", ["", "es", "s"]) == ["box", "-es"]


@pytest.mark.reference("NLTK")
@given(st.lists(st.sampled_from("abcde")), st.integers(1, 3))
def test_the_vocabulary_cutoff(training, min_count):
    expected = lm.Vocabulary(training, min_count, unk_label="<unk>")
    actual = replace_unknown(
        list("abcdef"), select_vocabulary(training, min_count)
    )
    assert tuple(actual) == expected.lookup(list("abcdef"))


def test_unknown_words():
    tokens = list("abbccc")
    assert select_vocabulary(tokens) == {"b", "c"}
    assert select_vocabulary(tokens, 3) == {"c"}
    assert select_vocabulary([]) == set()
    assert replace_unknown(["a", "b"], {"b"}) == ["<unk>", "b"]


def test_raw_text_is_rejected_as_a_token_list():
    with pytest.raises(TypeError, match="tokens must be a list"):
        select_vocabulary("a cat")
    with pytest.raises(TypeError, match="tokens must be a list"):
        replace_unknown("a cat", {"cat"})
    with pytest.raises(TypeError, match="vocabulary must be a list"):
        replace_unknown(["at"], "a cat")
    with pytest.raises(TypeError, match="suffixes must be a list"):
        split_suffix("walking", "ing")


def test_negative_min_count_is_rejected():
    assert select_vocabulary(["a"], 0) == {"a"}
    with pytest.raises(ValueError, match="min_count .* got -1"):
        select_vocabulary(["a"], -1)


@pytest.mark.parametrize("text", [None, float("nan"), b"tea", ["tea"]])
def test_only_a_string_is_tokenized(text):
    with pytest.raises(TypeError, match="text must be a string, got"):
        tokenize(text)


@pytest.mark.reference("NLTK")
@given(st.lists(st.sampled_from(["a", "ing", "ed", "ly", "'s", "s"])))
def test_suffixes_are_those_of_a_pattern_stemmer(parts):
    word = "".join(parts)
    root = stem.RegexpStemmer("(ing|ed|ly|'s|s)$").stem(word)
    split = [root, "-" + word[len(root) :]]
    assert split_suffix(word) == (
        split if 3 <= len(root) < len(word) else [word]
    )


@pytest.mark.reference("NLTK")
def test_regular_verbs_get_the_porter_stem():
    porter = stem.PorterStemmer()
    for verb in ["jump", "walk", "ask", "paint", "report"]:
        for word in (verb + ending for ending in ("", "s", "ed", "ing")):
            assert split_suffix(word)[0] == porter.stem(word)


@pytest.mark.reference("Unicode's character tables")
def test_apostrophes_of_all_scripts_are_word_internal():
    name_endings = (
        "APOSTROPHE",
        "PUNCTUATION GERESH",
        "GERSHAYIM",
        "GREEK KORONIS",
    )
    characters = [
        chr(code)
        for code in range(0x10000)
        if unicodedata.name(chr(code), "").endswith(name_endings)
    ]
    assert len(characters) > 10
    for character in characters:
        assert len(tokenize(f"a{character}b", punctuation=True)) == 1, ascii(
            character
        )


@pytest.mark.parametrize("punctuation", [False, True])
@pytest.mark.parametrize(
    "word", ["ג׳ירפה", "סנדוויץ׳", "צה״ל", "կ՚ուզեմ", "ինչո՞ւ", "мʼясо"]
)
def test_script_specific_punctuation_is_word_internal(word, punctuation):
    assert tokenize(word, punctuation=punctuation) == [word]


WALES = "\U0001f3f4" + "".join(chr(0xE0000 + ord(c)) for c in "gbwls\x7f")


@pytest.mark.parametrize(
    "emoji",
    ["👍🏽", "🇧🇷", "👩🏾\u200d🔬", "👨\u200d👩\u200d👧", "#\u20e3", WALES],
)
def test_an_emoji_is_one_token(emoji):
    text = f"so{emoji}{emoji} good"
    assert tokenize(text, punctuation=True) == ["so", emoji, emoji, "good"]
    assert tokenize(text) == ["so", "good"]


def test_basic_tokenizer_normalizes_and_keeps_marks():
    assert split_words("CAFE\u0301, दुनिया 42") == ["caf\u00e9", "दुनिया", "42"]


@pytest.mark.parametrize("container", [list, iter, pd.Series, dict.fromkeys])
def test_vocabulary_may_be_any_collection(container):
    vocabulary = container(["a", "b"])
    assert replace_unknown(["b", "c", "a"], vocabulary) == ["b", "<unk>", "a"]
