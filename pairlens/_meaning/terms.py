"""Read a text as *terms*: its values, its words and phrases of closed classes, and its other words.

Flags and features look at terms. Punctuation, articles, auxiliaries and politeness are none, so
"Please pay the $5" has two terms, among five pieces.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pairlens._lexicon import small_words as small
from pairlens._lexicon.closed_classes import (
    FILLER,
    MODAL,
    NEGATION,
    OPEN,
    SENSES,
    VALUE,
    meaning,
)
from pairlens._lexicon.common_words import UNKNOWN, load_common_words
from pairlens._lexicon.cues import BE, ING, MUTUAL, NEGATIVE
from pairlens._lexicon.frequency import idf_weights
from pairlens._lexicon.phrases import LONGEST, UNLISTED, Trie, follow, load_phrases
from pairlens._lexicon.tables import once
from pairlens._lexicon.values import Value
from pairlens._meaning.pieces import LOWER, MIXED, PIECE, UPPER, cut_pieces, has
from pairlens._meaning.spellings import spellings_of
from pairlens._meaning.tokens import Texts, find_values, is_digit, token_records, wide
from pairlens._runtime.arrays import Ragged, offsets_of
from pairlens._runtime.compiling import kernel, step
from pairlens._text.analysis import Analysis, Tag
from pairlens._text.tokenizer import code_points

TERM = np.dtype(
    [
        ("key", np.int32),  # equal for the same lemma or the same value
        ("surface", np.int32),  # its string, if it is one token; or else -1
        ("form", np.int32),  # the string of its first token
        ("form_key", np.int32),  # the key that this string would have as a lemma
        ("group", np.int32),  # of `closed_classes`
        ("meanings", np.int32),  # of a closed class; the family of a value
        ("weight", np.int32),  # LIGHT, 0 or HEAVY
        ("tag", np.int32),
        ("lemma", np.int32),  # in WordNet, or -1
        ("phrase", np.int32),  # the collocation of WordNet that it is part of, or -1
        ("stem", np.int32),  # the key that its prefix denies, or -1
        ("value", np.int32),  # its place in `Terms.values`, or -1
        ("start", np.int32),  # characters into its text
        ("end", np.int32),
        ("piece", np.int32),  # its first, among those of its text
        ("pieces", np.int32),  # how many
        ("sentence", np.int32),
        ("idf", np.float32),
        ("size", np.float64),  # of an amount, or NaN
        ("ends", np.int64),  # of the scales in `cues`
        ("after_mark", bool),  # punctuation comes before it
        ("after_be", bool),
        ("after_article", bool),
        ("is_owner", bool),  # "'s" follows it
        ("is_name", bool),
        ("is_initialism", bool),
        ("is_negative", bool),  # such as "ban", which can say what another text says with "not"
        ("is_mutual", bool),  # such as "marry", whose arguments can change places
        ("ends_in_ing", bool),
    ],
    align=True,
)
_VALUE_IDF = 8.0  # at least that of a rather rare word
_TWO_WORDS, _OPENINGS = np.uint64(2**32 - 1), np.uint64(400_009)  # bits of a key; and a prime
_NO_SENSE = (OPEN, 0, 0)
_LEFT_OUT, _DIVIDED, _TIMES, _RANGE, _MINUS = (
    SENSES[word][:] for word in ("the", "÷", "×", "to", "minus")
)
_MUST, _SHOULD, _WILL, _MAY = (meaning(MODAL, name) for name in ("must", "should", "will", "may"))


class Terms(NamedTuple):
    """The terms of many texts, and the pieces that they were read from."""

    offsets: np.ndarray  # text i has the rows offsets[i]:offsets[i + 1]
    rows: np.ndarray  # of the type TERM
    values: list[Value]
    pieces: Ragged  # of the type PIECE
    characters: np.ndarray  # of all the texts


@step
def _closed_phrase(trie: Trie, pieces: np.ndarray, i: int) -> tuple[int, int]:
    """The node and the length of the longest phrase of a closed class that starts at piece `i`."""
    node = longest = wide(pieces[i]["word"])
    size = 1
    for k in range(1, LONGEST):
        node = follow(trie, node, pieces[i + k]["word"])
        if node == UNLISTED:
            break
        if trie.senses[node, 0] != OPEN:
            longest, size = node, k + 1
    return longest, size


@step
def _in_context(
    characters: np.ndarray, pieces: np.ndarray, i: int, sense: tuple[int, int, int]
) -> tuple[int, int, int]:
    """The sense of one word or sign that has several."""
    before, piece, after = pieces[i - 1], pieces[i], pieces[i + 1]
    if piece["end"] - piece["start"] == 1 and not has(piece, small.STOP_WORD):
        sign, is_between = characters[piece["place"]], False
        if not (has(before, small.EDGE) or has(after, small.EDGE)):
            last_before = characters[piece["place"] - piece["gap"] - 1]
            is_between = is_digit(last_before) and is_digit(characters[after["place"]])
        if sign == ord("*") and not (is_between or min(piece["gap"], after["gap"]) > 0):
            return _LEFT_OUT
        if is_between and sign == ord("/"):
            return _DIVIDED
        if is_between and sign == ord("x"):
            return _TIMES
        if is_between and sign == ord("-"):
            return _MINUS if after["gap"] else _RANGE
    if sense[0] == MODAL and piece["tag"] == Tag.NOUN:  # "a can", "his will"
        return _NO_SENSE
    is_answer = piece["starts_sentence"] and has(after, small.COMMA | small.STOP | small.EDGE)
    if is_answer and has(piece, small.DENYING) and has(piece, small.QUANTIFYING):  # "No, ..."
        return _NO_SENSE
    if has(piece, small.TO) and piece["tag"] == Tag.PART:
        return _LEFT_OUT
    follows_noun = before["tag"] == Tag.NOUN or before["tag"] == Tag.PROPN
    if has(piece, small.RELATIVE) and piece["tag"] == Tag.PRON and not piece["starts_sentence"]:
        return _LEFT_OUT if follows_noun or before["tag"] == Tag.PUNCT else sense
    return sense


@step
def _fill_term(texts: Texts, pieces: np.ndarray, i: int, size: int, term: np.void) -> None:
    """What follows from the term's own pieces and their two neighbours."""
    piece, last, after = pieces[i], pieces[i + size - 1], pieces[i + size]
    token = texts.tokens[piece["token"]]
    form, lemma = texts.spellings[token["form"]], texts.spellings[token["lemma"]]
    term["piece"], term["pieces"] = i, size
    term["start"], term["end"] = piece["start"], last["end"]
    term["key"], term["form_key"], term["stem"] = piece["key"], piece["form_key"], piece["stem"]
    term["form"], term["tag"], term["value"] = token["form"], piece["tag"], piece["value"]
    term["surface"] = token["form"] if size == 1 and piece["tokens"] == 1 else -1
    term["size"] = piece["size"] if piece["value"] >= 0 else np.nan
    term["lemma"] = texts.types[token["lemma"]]["wordnet"]
    if term["lemma"] < 0:
        term["lemma"] = texts.types[token["form"]]["wordnet"]
    term["ends"] = form["ends"] | lemma["ends"]
    term["after_article"] = has(pieces[i - 1], small.INDEFINITE)
    term["is_owner"] = has(after, small.POSSESSIVE) and after["tag"] == Tag.PART
    has_capital = piece["casing"] != LOWER
    term["is_name"] = piece["tag"] == Tag.PROPN or (has_capital and not token["sentence_start"])
    term["is_initialism"] = piece["casing"] == UPPER or piece["casing"] == MIXED
    term["is_negative"] = (form["cues"] | lemma["cues"]) & NEGATIVE != 0
    term["is_mutual"] = lemma["cues"] & MUTUAL != 0
    term["ends_in_ing"] = form["cues"] & ING != 0


class _Collocations(NamedTuple):
    """WordNet's phrases. A key has the row of each word among the common ones, in 16 bits."""

    keys: np.ndarray  # sorted
    lemmas: np.ndarray
    openings: np.ndarray  # by a hash of two words: False if no phrase starts with them


@once
def _load_collocations() -> _Collocations:
    common, openings = load_common_words(), np.zeros(_OPENINGS, bool)
    openings[(common.phrase_keys & _TWO_WORDS) % _OPENINGS] = True
    return _Collocations(common.phrase_keys, common.phrase_lemmas, openings)


@kernel
def _collocations(texts: Texts, common_rows: np.ndarray, known: _Collocations) -> np.ndarray:
    """For each token, the longest of WordNet's phrases that it is in, such as "go_up"; or -1."""
    found = np.full(len(texts.tokens), -1, np.int32)
    for text in range(len(texts.offsets) - 1):
        last = texts.offsets[text + 1]
        for first in range(texts.offsets[text], last - 1):
            for by_lemma in range(2):
                key = np.uint64(0)
                for k in range(first, min(first + 4, last)):
                    token = texts.tokens[k]
                    row = common_rows[token["lemma"] if by_lemma else token["form"]]
                    key |= np.uint64(row) << np.uint64(16 * (k - first))
                    opening = (key & _TWO_WORDS) % _OPENINGS
                    if row == UNKNOWN or (k > first and not known.openings[opening]):
                        break
                    place = np.searchsorted(known.keys, key) if k > first else len(known.keys)
                    if place < len(known.keys) and known.keys[place] == key:
                        found[first : k + 1] = known.lemmas[place]
    return found


@kernel
def _read_terms(
    texts: Texts,
    all_pieces: Ragged,
    trie: Trie,
    idf: np.ndarray,
    collocations: np.ndarray,
    terms: np.ndarray,
) -> np.ndarray:
    """Fill the zeroed `terms`, and return each text's offset."""
    offsets, count, sentence = np.zeros(len(all_pieces.offsets), np.int64), 0, 0
    for text in range(len(offsets) - 1):
        pieces = all_pieces.values[all_pieces.offsets[text] : all_pieces.offsets[text + 1]]
        after_mark, after_be, i = True, False, 1
        while i < len(pieces) - 1:
            piece, size = pieces[i], 1
            sense = (VALUE, wide(piece["family"]), 0)
            if piece["value"] < 0:
                node, size = _closed_phrase(trie, pieces, i)
                listed = trie.senses[node]
                sense = (wide(listed[0]), wide(listed[1]), wide(listed[2]))
                if size == 1:
                    sense = _in_context(texts.characters, pieces, i, sense)
            sentence += piece["starts_sentence"]
            token = texts.tokens[piece["token"]]
            names_value = has(piece, small.NAMES_A_NUMBER) and pieces[i + 1]["value"] >= 0
            if sense[0] == OPEN and has(piece, small.MARK):
                after_mark |= not has(piece, small.HYPHEN)
            elif sense[0] == FILLER:
                after_be |= size == 1 and texts.spellings[token["lemma"]]["cues"] & BE != 0
            elif not (piece["is_marker"] or names_value):
                term, is_first = terms[count], count == offsets[text]
                _fill_term(texts, pieces, i, size, term)
                term["group"], term["meanings"], term["weight"] = sense
                term["phrase"], term["sentence"] = collocations[piece["token"]], sentence
                term["idf"] = max(idf[token["form"]], _VALUE_IDF * (sense[0] == VALUE))
                term["after_mark"], term["after_be"] = after_mark, after_be and not is_first
                if sense[0] == NEGATION and not is_first:
                    _forbid(terms[count - 1], pieces[terms[count - 1]["piece"]])
                after_mark, after_be, count = False, False, count + 1
            i += size
        offsets[text + 1] = count
    return offsets


@step
def _forbid(term: np.void, piece: np.void) -> None:
    """Before "not": "must not" is "may not". It does not deny the duty, as "need not" does."""
    is_duty = term["group"] == MODAL and term["meanings"] & (_MUST | _SHOULD) != 0
    if is_duty and has(piece, small.MODAL_VERB) and term["weight"] == 0:
        term["meanings"] = term["meanings"] & _WILL | _MAY


def terms_of(texts: Sequence[str], analysis: Analysis, types: np.ndarray) -> Terms:
    """`texts` are cleaned, and `types` are the `word_types` of the analysis's strings."""
    arrays = Texts(
        characters=code_points("\n".join([*texts, "\n"])),
        starts=offsets_of([len(text) + 1 for text in texts]),
        offsets=analysis.offsets.astype(np.int64),
        tokens=token_records(analysis),
        spellings=spellings_of(analysis.strings),
        types=np.ascontiguousarray(types),
    )
    found, values = find_values(arrays, texts, analysis.strings)
    all_pieces = np.zeros(len(arrays.tokens) + 2 * len(texts), PIECE)
    pieces = Ragged(cut_pieces(arrays, found, all_pieces), all_pieces)
    rows = np.zeros(len(arrays.tokens), TERM)
    collocations = _collocations(arrays, analysis.common_rows, _load_collocations())
    idf = idf_weights(types["frequency"])
    offsets = _read_terms(arrays, pieces, load_phrases().trie, idf, collocations, rows)
    return Terms(offsets, rows[: offsets[-1]], values, pieces, arrays.characters)
