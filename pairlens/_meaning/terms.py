"""Read a text as *terms*: its values, its words and phrases of closed classes, and its other words.

Punctuation, articles, auxiliaries and politeness are left out, so "Please pay the $5" has two.
"""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import count, repeat
from typing import NamedTuple

import numpy as np

from pairlens._lexicon.closed_classes import (
    CLITICS,
    FILLER,
    LONGEST,
    MODAL,
    NEGATION,
    OPEN,
    SENSES,
    VALUE,
    meaning,
)
from pairlens._lexicon.common_words import load_common_words
from pairlens._lexicon.cues import BE, ING, MUTUAL, NEGATIVE, SCALE_ENDS, negated_stem
from pairlens._lexicon.cues import cues as word_cues
from pairlens._lexicon.frequency import idf_weights
from pairlens._lexicon.tables import once
from pairlens._lexicon.values import Value, ValueReader, end_values, marker_end, may_start_values
from pairlens._runtime.arrays import offsets_of, ranges, row_numbers
from pairlens._text.analysis import Analysis, Tag
from pairlens._text.tokenizer import code_points

TERM = np.dtype(
    [
        ("key", np.int32),  # equal for the same lemma or the same value
        ("surface", np.int32),  # its string, if it is one token; or else -1
        ("form", np.int32),  # the string of its first token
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
        ("sentence", np.int32),
        ("idf", np.float32),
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
_PHRASES = list(SENSES)
_PLACES = {phrase: place for place, phrase in enumerate(_PHRASES)}
_SENSES = np.array([*SENSES.values(), (OPEN, 0, 0)], np.int32)  # so that the place -1 is open
_WORDS = {w: n for n, w in enumerate(dict.fromkeys(" ".join(_PHRASES).split()), 1)}
_NUMBERED = {tuple(map(_WORDS.get, phrase.split())): place for phrase, place in _PLACES.items()}
_GOES_ON = np.zeros((len(_WORDS) + 1,) * 2, bool)  # whether a phrase starts with two words
_GOES_ON[
    tuple(np.transpose([[_WORDS[w] for w in p.split()[:2]] for p in _PHRASES if " " in p]))
] = True
_DENYING = re.compile(r"(?:non-?|un-?(?!der|i[cfotv]|til|less)|anti-)(.{3,})")
_VALUE_IDF = 8.0  # at least that of a rather rare word
_LEADS_CODE = ("number", "version", "v", "nr")
_NOMINAL = (Tag.NOUN, Tag.PROPN)


class Terms(NamedTuple):
    """The terms of many texts."""

    offsets: np.ndarray  # text i has the rows offsets[i]:offsets[i + 1]
    rows: np.ndarray  # of the type TERM
    values: list[Value]


def _looked_up(table: Mapping[str, int], words: Iterable[str], default: int) -> np.ndarray:
    return np.fromiter(map(table.get, words, repeat(default)), np.int64)


class _Tokens:
    """The tokens of all the texts, while some of them are joined into terms."""

    def __init__(self, texts: Sequence[str], analysis: Analysis, types: np.ndarray) -> None:
        self.texts, self.analysis, self.strings = texts, analysis, analysis.strings
        self.text = row_numbers(analysis.offsets)
        plain = list(map(CLITICS.get, self.strings, self.strings))
        self.sense = _looked_up(_PLACES, plain, -1)[analysis.form]
        self.word = _looked_up(_WORDS, plain, 0)[analysis.form]
        self.may_start = may_start_values(self.strings, types["value"])[analysis.form]
        self.ends_values = end_values(self.strings, types["value"])[analysis.form]
        self.numbers = dict(zip(self.strings, count()))
        self.is_one = analysis.form == self.numbers.get("one", -1)
        self.is_first = np.diff(self.text, prepend=-1) != 0
        bounds = offsets_of([len(text) + 1 for text in texts])
        first, self.text_ends = bounds[self.text], bounds[1:] - 1
        self.start, self.end = first + analysis.start, first + analysis.end  # into all the texts
        self.characters = code_points("\n".join([*texts, "\n"]))
        self.length = np.ones(len(self.text), np.int64)  # in tokens; 0 inside an earlier one's term
        self.value = np.full(len(self.text), -1)
        self.values: list[Value] = []

    def is_capital(self, places: np.ndarray) -> np.ndarray:
        return (self.characters[places] >= ord("A")) & (self.characters[places] <= ord("Z"))

    def have_form(self, *words: str) -> np.ndarray:
        wanted = np.zeros(len(_WORDS) + 1, bool)
        wanted[[_WORDS[word] for word in words]] = True
        return wanted[self.word]

    def drop_markers(self) -> None:
        """The number of a clause or list item, which is short or comes before another number."""
        is_short = (self.end - self.start <= 4) & (self.characters[self.end] != ord(" "))
        may_mark = self.is_first & (self.may_start | np.roll(self.may_start, -1) | is_short)
        for first in np.flatnonzero(may_mark).tolist():
            if end := marker_end(self.texts[self.text[first]]):
                last = self.analysis.offsets[self.text[first] + 1]
                self.length[first : bisect_left(self.analysis.start, end, first, last)] = 0

    def _tried_as_values(self) -> np.ndarray:
        """A value is tried from the start of a run such as "KX-208", and then inside it."""
        after = self.characters[self.end]
        is_label = (self.end - self.start <= 3) & self.is_capital(self.end - 1)
        is_label &= ~(self.is_first & self.have_form("a", "i") & (after == ord(" ")))
        is_label &= ~(self.have_form("i") & (after == ord("'")))
        is_tried = self.may_start | is_label
        opens = np.isin(self.characters[self.start], [*b"([\"'#"])
        begins = self.is_first | (self.start > np.roll(self.end, 1)) | np.roll(opens, 1)
        is_tried[np.maximum.accumulate(np.where(begins, np.arange(len(begins)), 0))[is_tried]] = (
            True
        )
        follows_no = np.roll(self.have_form("no"), 1) & ~self.analysis.sentence_start
        counts_nothing = self.is_one & (follows_no | (self.analysis.tag != Tag.NUM))  # "no one"
        return np.flatnonzero(is_tried & ~counts_nothing & (self.length > 0))

    def find_values(self) -> None:
        analysis, tried, reader = self.analysis, self._tried_as_values(), ValueReader()
        is_spaced = self.characters[self.start - 1] == ord(" ")
        stops = np.sort(np.append(self.start[self.ends_values & is_spaced], self.text_ends))
        stop = stops[np.searchsorted(stops, self.start[tried], "right")]
        shift = (self.start - analysis.start)[tried]
        columns = tried, self.text[tried], analysis.form[tried], shift, analysis.start[tried]
        spans, done = [], 0
        for token, text, form, first, start, last in np.transpose(
            [*columns, stop - shift]
        ).tolist():
            if first + start >= done:
                value, end = reader.read(self.texts[text], start, last, self.strings[form])
                if value:
                    spans.append((token, done := first + end))
                    self.values.append(value)
        tokens, ends = np.array(spans, np.int64).reshape(-1, 2).T
        sizes = np.searchsorted(self.start, ends) - tokens
        self.length[ranges(tokens, sizes)] = 0
        self.length[tokens], self.value[tokens], self.sense[tokens] = sizes, range(len(sizes)), -1
        before = tokens[~self.is_first[tokens]] - 1
        self.length[before[np.isin(analysis.form[before], self._forms(*_LEADS_CODE))]] = 0

    def _forms(self, *words: str) -> list[int]:
        return [self.numbers.get(word, -1) for word in words]

    def find_phrases(self) -> None:
        """The longest phrase of a closed class, from left to right. It may hold a bare unit."""
        may_go_on = _GOES_ON[self.word[:-1], self.word[1:]] & ~self.is_first[1:]
        tokens = np.flatnonzero(may_go_on & (self.length[:-1] == 1) & (self.value[:-1] < 0))
        room = self.analysis.offsets[self.text[tokens] + 1] - tokens
        ahead = self.word[np.minimum(tokens[:, None] + np.arange(LONGEST), len(self.word) - 1)]
        ahead[np.arange(LONGEST) >= room[:, None]] = 0
        for token, words in zip(tokens.tolist(), ahead.tolist(), strict=True):
            size = [*words, 0].index(0)
            while size > 1 and (place := _NUMBERED.get(tuple(words[:size]), -1)) < 0:
                size -= 1
            own = self.length[token : token + size]
            if size > 1 and own[0] == 1 and own.sum() == size:
                own[1:], own[0], self.sense[token] = 0, size, place

    def settle_ambiguous_words(self) -> None:
        tag, alone = self.analysis.tag, (self.length == 1) & (self.value < 0)
        is_digit = (self.characters >= ord("0")) & (self.characters <= ord("9"))
        before, after = is_digit[np.roll(self.end, 1) - 1], is_digit[np.roll(self.start, -1)]
        between = (
            before
            & after
            & (np.roll(self.text, 1) == np.roll(self.text, -1))
            & (self.text == np.roll(self.text, 1))
        )
        between[[0, -1][: len(between)]] = False
        sign, spaced = self.characters[self.start], self.characters[self.end] == ord(" ")
        follows_noun = (
            np.roll(np.isin(tag, (*_NOMINAL, Tag.PUNCT)), 1) & ~self.analysis.sentence_start
        )
        is_answer = self.analysis.sentence_start & np.isin(self.characters[self.end], [*b",.!\n"])
        for chosen, place in (
            (self.have_form("can", "will", "might", "mine", "need") & (tag == Tag.NOUN), -1),
            (self.have_form("no") & is_answer, -1),
            (self.have_form("to") & (tag == Tag.PART), _PLACES["the"]),
            (self.have_form("who", "whom", "which") & follows_noun, _PLACES["the"]),
            (
                self.have_form("*")
                & ~(between | (spaced & (self.characters[self.start - 1] == ord(" ")))),
                _PLACES["the"],
            ),
            (between & (sign == ord("/")), _PLACES["÷"]),
            (between & (sign == ord("x")) & (self.end - self.start == 1), _PLACES["×"]),
            (between & (sign == ord("-")), _PLACES["to"]),  # a range
            (between & (sign == ord("-")) & spaced, _PLACES["minus"]),
        ):
            self.sense[chosen & alone] = place


@once
def _stands_in_phrase() -> np.ndarray:
    """Shape (4, common words): whether the word is the first, second, ... of some phrase."""
    found = np.zeros((4, 2**16), bool)
    for place, own in enumerate(found):
        own[load_common_words().phrase_keys >> np.uint64(16 * place) & np.uint64(0xFFFF)] = True
    found[:, 0] = False
    return found


def _collocations(analysis: Analysis, text: np.ndarray) -> np.ndarray:
    """For each token, the longest of WordNet's phrases that it is in, such as "go_up"; or -1."""
    common, found = load_common_words(), np.full(len(text), -1)
    rows = common.find(analysis.strings).astype(np.uint64)
    for column in (rows[analysis.form], rows[analysis.lemma]):
        first = np.flatnonzero(_stands_in_phrase()[0, column])
        keys = column[first]
        for size in range(2, 5):
            fits = first + size <= analysis.offsets[text[first] + 1]
            first, keys = first[fits], keys[fits]
            last = column[first + size - 1]
            goes_on = _stands_in_phrase()[size - 1, last]
            first, keys = first[goes_on], (keys | last << np.uint64(16 * size - 16))[goes_on]
            places = np.searchsorted(common.phrase_keys, keys).clip(max=len(common.phrase_keys) - 1)
            hits = np.flatnonzero(common.phrase_keys[places] == keys)
            found[(first[hits, None] + np.arange(size)).ravel()] = np.repeat(
                common.phrase_lemmas[places[hits]], size
            )
    return found


def _keys_and_stems(
    strings: list[str], numbers: dict[str, int], cues: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each string: its key, which ignores hyphens; and the string that it denies."""
    keys, stems = np.arange(len(strings)), np.full(len(strings), -1)
    for word in [word for word in strings if "-" in word or word.startswith(("no", "un"))]:
        number = numbers[word]
        if "-" in word[1:-1]:
            keys[number] = numbers.setdefault(word.replace("-", ""), number)
        if denial := _DENYING.fullmatch(word):
            stems[number] = numbers.get(denial[1], -1)
    for number in np.flatnonzero(cues & NEGATIVE).tolist():
        stems[number] = numbers.get(negated_stem(strings[number]) or "", stems[number])
    return keys, stems


def _follows(marked: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """For each kept token, whether a marked one was left out just before it."""
    return np.diff(np.cumsum(marked)[kept], prepend=0) > 0


def terms_of(texts: Sequence[str], analysis: Analysis, types: np.ndarray) -> Terms:
    """`texts` are cleaned, and `types` are the `word_types` of the analysis's strings."""
    tokens = _Tokens(texts, analysis, types)
    tokens.drop_markers()
    tokens.find_values()
    tokens.find_phrases()
    tokens.settle_ambiguous_words()
    group, meanings, weight = _SENSES[tokens.sense].T
    group = np.where(tokens.value >= 0, VALUE, group)
    is_mark = ~types["is_word"][analysis.form] & (group == OPEN) & (tokens.length > 0)
    kept = np.flatnonzero((tokens.length > 0) & (group != FILLER) & ~is_mark)
    form, lemma, tag, value = (
        analysis.form[kept],
        analysis.lemma[kept],
        analysis.tag[kept],
        tokens.value[kept],
    )
    start, last = tokens.start[kept], kept + tokens.length[kept] - 1
    cues = np.fromiter(map(word_cues, analysis.strings), np.int64)
    ends = _looked_up(SCALE_ENDS, analysis.strings, 0)
    keys, stems = _keys_and_stems(analysis.strings, tokens.numbers, cues)
    rows = np.zeros(len(kept), TERM)
    is_first = np.diff(tokens.text[kept], prepend=-1) != 0
    is_filler, lemma_cues = (group == FILLER) & (tokens.length == 1), cues[analysis.lemma]
    for name, column in {
        "key": keys[lemma],
        "surface": np.where(last == kept, form, -1),
        "form": form,
        "group": group[kept],
        "meanings": meanings[kept],
        "weight": weight[kept],
        "tag": tag,
        "lemma": np.where(
            types["wordnet"][lemma] < 0, types["wordnet"][form], types["wordnet"][lemma]
        ),
        "phrase": _collocations(analysis, tokens.text)[kept],
        "stem": np.where(stems[form] < 0, stems[lemma], stems[form]),
        "value": value,
        "start": analysis.start[kept],
        "end": analysis.end[last],
        "sentence": np.cumsum(analysis.sentence_start)[kept],
        "idf": idf_weights(types["frequency"])[form],
        "ends": ends[lemma] | ends[form],
        "after_mark": _follows(is_mark & (tokens.characters[tokens.start] != ord("-")), kept)
        | is_first,
        "after_be": _follows(is_filler & (lemma_cues & BE != 0), kept)
        & (kept > analysis.offsets[tokens.text[kept]])
        & ~is_first,
        "after_article": np.roll(tokens.have_form("a", "an"), 1)[kept]
        & ~analysis.sentence_start[kept],
        "is_owner": np.append(
            tokens.have_form("'s") & (analysis.tag == Tag.PART) & ~analysis.sentence_start, False
        )[last + 1],
        "is_name": (tag == Tag.PROPN) | (tokens.is_capital(start) & ~analysis.sentence_start[kept]),
        "is_initialism": tokens.is_capital(start)
        & tokens.is_capital(np.maximum(start + 1, tokens.end[kept] - 2)),
        "is_negative": (cues[lemma] | cues[form]) & NEGATIVE != 0,
        "is_mutual": cues[lemma] & MUTUAL != 0,
        "ends_in_ing": cues[form] & ING != 0,
    }.items():
        rows[name] = column
    _set_values(rows, tokens.values, len(analysis.strings))
    _set_prohibitions(rows, tokens.have_form("must", "shall", "should", "ought")[kept], is_first)
    return Terms(np.searchsorted(kept, analysis.offsets), rows, tokens.values)


def _set_values(rows: np.ndarray, values: list[Value], first_key: int) -> None:
    keys: dict[Hashable, int] = {}
    places = np.flatnonzero(rows["value"] >= 0)
    own = [values[number] for number in rows["value"][places].tolist()]
    rows["key"][places] = [first_key + keys.setdefault(value.key, len(keys)) for value in own]
    rows["meanings"][places] = [value.family for value in own]
    rows["idf"][places] = np.maximum(rows["idf"][places], _VALUE_IDF)


def _set_prohibitions(rows: np.ndarray, forbids: np.ndarray, is_first: np.ndarray) -> None:
    """The duty in "must not" is not denied, as it is in "need not": it is the same as "may not"."""
    places = np.flatnonzero(forbids[:-1] & (rows["group"][1:] == NEGATION) & ~is_first[1:])
    places = places[rows["group"][places] == MODAL]
    rows["meanings"][places] = rows["meanings"][places] & meaning(MODAL, "will") | meaning(
        MODAL, "may"
    )
