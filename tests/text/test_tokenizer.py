import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairlens._text.cleaning import clean, source_spans
from pairlens._text.tokenizer import _TOKEN, distinct_spellings, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I can't, and won't.", "I ca n't , and wo n't ."),
        ("They’re “fine”", 'They \'re " fine "'),
        ("DON'T SHOUT, IT'S LATE.", "DO N'T SHOUT , IT 'S LATE ."),
        ("cannot, dont, want", "can not , do nt , want"),
        ("$1,200.50 or 4%", "$ 1,200.50 or 4 %"),
        ("-5 and 3-4", "-5 and 3 - 4"),
        ("See https://example.org/a?b=1.", "See https://example.org/a?b=1 ."),
        ("Mail me@example.org, please", "Mail me@example.org , please"),
        ("C++ or C#", "C++ or C#"),
        ("Mr. Li left the U.S. at 5 p.m.", "Mr. Li left the U.S. at 5 p.m."),
        ("a well-known e-mail", "a well - known e-mail"),
        ("the 1990s, 5km, 21st, mp3", "the 1990s , 5 km , 21st , mp3"),
        ("नमस्ते 😀😀", "नमस्ते 😀 😀"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize([clean(text)]).strings == tokens.split()


def test_sentences_end_at_stops_but_not_at_abbreviations():
    found = tokenize(['Dr. Li said "Go." We went! Did he?', "", "Yes"])
    starts = [found.strings[i] for i in found.tokens.sentences[:-1]]
    assert starts == ["Dr.", "We", "Did", "Yes"]
    assert found.offsets.tolist() == [0, 13, 13, 14]


@given(st.lists(st.text(max_size=30) | st.text("ab'n t.1,-@ ", max_size=30), max_size=4))
def test_no_character_is_lost_and_no_text_affects_another(texts):
    texts = [clean(text) for text in texts]
    together = tokenize(texts)
    for text, first, last in zip(texts, together.offsets, together.offsets[1:], strict=False):
        assert together.strings[first:last] == tokenize([text]).strings
        assert "".join(together.strings[first:last]) == text.replace(" ", "")


@given(st.text(max_size=30))
def test_composed_and_decomposed_text_clean_alike(text):
    assert clean(unicodedata.normalize("NFC", text)) == clean(unicodedata.normalize("NFD", text))


def test_spans_lead_back_to_the_text_as_it_was_given():
    text = "\u200bThe ﬁne cafe\u0301\u00a0isn’t far…"
    tokens = tokenize([clean(text)]).tokens
    found = [text[start:end] for start, end in source_spans(text, tokens.start, tokens.end)]
    assert found == ["The", "ﬁne", "cafe\u0301", "is", "n’t", "far", "…"]


PIECES = """the Cannot gonna wanna gotta isnt can't Mr. etc no art U.S e.g. A. don 's ' . , ...
    ! 5 1,000 -3 x++ www.a.com a@b.org co-op é 的 _ ` { @ [ Zoo tent ( ) $ : ; " 12 2024 http www"""


@given(
    st.lists(
        st.lists(st.sampled_from([*PIECES.split(), *" " * 25]), max_size=14).map("".join),
        max_size=4,
    )
)
@settings(max_examples=400)
def test_the_quick_path_gives_the_tokens_of_the_rules_alone(texts):
    wanted = _TOKEN.findall("\n".join([*texts, ""]))
    found = tokenize(texts)
    assert found.strings == wanted
    spelling, firsts = distinct_spellings(found.tokens)
    assert [wanted[first] for first in firsts[spelling]] == wanted
    assert len(firsts) == len(set(wanted))
