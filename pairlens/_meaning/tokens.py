"""Find the tokens that belong together as one value, or as the number of a clause."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from pairlens._lexicon.small_words import DENYING, OPENING, QUOTE
from pairlens._lexicon.values import Value, marker_end, read_token
from pairlens._runtime.compiling import kernel, step
from pairlens._text.analysis import Analysis, Tag

TOKEN = np.dtype(
    [
        ("start", np.int32),  # characters into its text
        ("end", np.int32),
        ("form", np.int32),
        ("lemma", np.int32),
        ("tag", np.int32),
        ("sentence_start", bool),
    ],
    align=True,
)
#: A value, or the number of a clause, that starts at a token.
FOUND = np.dtype(
    [
        ("token", np.int32),
        ("end", np.int32),  # characters into its text
        ("value", np.int32),  # its place in the list of values; -1 for the number of a clause
        ("family", np.int32),
        ("key", np.int32),  # equal for equal values. It is below -1, unlike the key of a word
        ("exact", np.int32),  # equal for equal values that are also meant in one manner
        ("after_a", np.int32),  # `exact`, once "a" counts it: "a week" is "7 days"
        ("size", np.float64),  # of an amount, or NaN
    ],
    align=True,
)
_SPACE = ord(" ")


class Texts(NamedTuple):
    """Many texts as arrays."""

    characters: np.ndarray  # of all the texts, each ended by a line break
    starts: np.ndarray  # text -> its first character
    offsets: np.ndarray  # text -> its first token
    tokens: np.ndarray  # of the type TOKEN
    spellings: np.ndarray  # by a token's form or lemma
    types: np.ndarray  # likewise


def token_records(analysis: Analysis) -> np.ndarray:
    tokens = np.empty(len(analysis.form), TOKEN)
    for name in TOKEN.names or ():
        tokens[name] = getattr(analysis, name)
    return tokens


@step
def wide(number: int) -> int:
    """A field of 32 bits as one of 64, so that what takes it is compiled for one type only."""
    return number + 0


@step
def is_capital(character: int) -> bool:
    return ord("A") <= character <= ord("Z")


@step
def is_small_letter(character: int) -> bool:
    return ord("a") <= character <= ord("z")


@step
def is_digit(character: int) -> bool:
    return ord("0") <= character <= ord("9")


@step
def _looks_like_code(text: np.ndarray, start: int) -> bool:
    """Whether the characters up to the next space may be a literal, such as "-r" or "a/b"."""
    k, found = start, text[start] == ord("-") or text[start] == ord("+")
    while text[k] > _SPACE:
        here, following = text[k], text[k + 1]
        joins = here == ord("/") or here == ord("\\") or here == ord(".") or here == ord("_")
        found |= joins and (is_small_letter(following | 32) or is_digit(following))
        found |= is_small_letter(here) and is_capital(following)
        k += 1
    return found


@step
def _may_be_value(texts: Texts, text: np.ndarray, k: int, first: int) -> bool:
    """For token `k` of a text whose tokens begin at `first`."""
    token = texts.tokens[k]
    start, end = token["start"], token["end"]
    if end - start == 3 and text[start] | 32 == ord("o") and text[start + 2] | 32 == ord("e"):
        after_no = k > first and texts.spellings[texts.tokens[k - 1]["form"]]["cues"] & DENYING
        if after_no or token["tag"] != Tag.NUM:
            return False  # "no one" and "the red one" count nothing
    if end - start == 1 and (text[start] == ord("A") or text[start] == ord("I")):
        return not (text[end] == ord("'") or (k == first and text[end] == _SPACE))
    is_label = end - start <= 3 and is_capital(text[end - 1])
    return is_label or texts.spellings[token["form"]]["may_start_value"]


@kernel
def _candidates(texts: Texts) -> np.ndarray:
    """The tokens at which to try the reader of values.

    Each row has the token, its text, its form, its start, and a place that no value reaches. That
    place is -1 where the number of a clause may stand. A run without spaces, such as "KX-208", is
    tried from its start, and then inside.
    """
    tokens, rows = texts.tokens, np.empty((len(texts.tokens) + len(texts.starts), 5), np.int64)
    is_tried, size = np.zeros(len(tokens) + 1, np.bool_), 0
    for number in range(len(texts.starts) - 1):
        text = texts.characters[texts.starts[number] : texts.starts[number + 1]]
        first, last = texts.offsets[number], texts.offsets[number + 1]
        run = first
        for k in range(first, last):
            start = tokens[k]["start"]
            opens = k == first or start > tokens[k - 1]["end"]
            if opens and texts.spellings[tokens[k]["form"]]["cues"] & OPENING:
                is_tried[k] = is_digit(text[start + 1])  # "(202) 555-0143"
            if opens or texts.spellings[tokens[k - 1]["form"]]["cues"] & (OPENING | QUOTE):
                run = k
                is_tried[k] |= _looks_like_code(text, start)
            if _may_be_value(texts, text, k, first):
                is_tried[k] = is_tried[run] = True
        stop = first
        for k in range(first, last):
            start, end = tokens[k]["start"], tokens[k]["end"]
            is_short = end - start <= 4 and text[end] != _SPACE
            for is_marker in (True, False):
                may_mark = k == first and (is_short or is_tried[k] or is_tried[k + 1])
                if not (may_mark if is_marker else is_tried[k]):
                    continue
                stop = max(stop, k + 1)
                while stop < last and not (
                    texts.spellings[tokens[stop]["form"]]["ends_value"]
                    and text[tokens[stop]["start"] - 1] == _SPACE
                ):
                    stop += 1
                reach = tokens[stop]["start"] if stop < last else len(text) - 1
                rows[size, 0], rows[size, 1], rows[size, 2] = k, number, tokens[k]["form"]
                rows[size, 3], rows[size, 4] = start, -1 if is_marker else reach
                size += 1
    return rows[:size]


def find_values(
    texts: Texts, written: Sequence[str], strings: Sequence[str]
) -> tuple[np.ndarray, list[Value]]:
    """Records of the type FOUND, in the order of their tokens, and the values that they name."""
    rows: list[tuple[int, int, int, int, int, int, int, float]] = []
    values, done = list[Value](), (0, 0)
    keys: dict[Hashable, int] = {}
    for token, text, form, start, reach in _candidates(texts).tolist():
        if (text, start) < done:
            continue
        if reach < 0:
            if end := marker_end(written[text]):
                rows.append((token, end, -1, 0, -1, -1, -1, np.nan))
                done = text, end
            continue
        value, end = read_token(written[text], start, reach, strings[form])
        if value:
            key = keys.setdefault(value.key, len(keys))
            exact = keys.setdefault((key, value.manner, value.family), len(keys))
            manner = value.manner.replace("bare", "")
            after_a = keys.setdefault((key, manner, value.family), len(keys))
            numbers = (len(values), value.family, -2 - key, exact, after_a)
            rows.append((token, end, *numbers, value.size))
            values.append(value)
            done = text, end
    return np.array(rows, FOUND), values
