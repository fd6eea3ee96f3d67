"""Split cleaned texts into tokens and sentences, by rule, as UD English does."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pairlens._runtime.arrays import mix, offsets_of
from pairlens._runtime.compiling import kernel, step

# \w leaves out the vowel signs and other marks of many scripts.
_LETTER = r"[^\W_]|[\u0591-\u05c7\u064b-\u0670\u0900-\u0963\u0980-\u0eff\u3099\u309a]"
_ABBREVIATIONS = (
    "mr|mrs|ms|dr|prof|st|mt|jr|sr|gen|gov|sen|rep|rev|lt|col|sgt|capt|inc|ltd|co|corp|bros|dept"
    "|vs|etc|approx|ave|blvd|jan|feb|apr|aug|sep|sept|oct|nov|dec|ph\\.d|calif|fla"
)
_LONGEST_ABBREVIATION = max(map(len, _ABBREVIATIONS.split("|")))
_PREFIXES = "e|co|re|un|non|pre|mis|anti|semi|multi|ex|de|mid"
# The first rule that fits wins. Repeats that can fail are bounded, so time stays linear.
_TOKEN = re.compile(
    rf"""(?=[^ \n]) (
      (?!cannot|gonna|wanna|gotta) [a-z]++ (?<!nt) (?=[ ,\n]|(?<=[a-z]{{2}})\.\n)   # most tokens
    | , | \.(?=[ \n])
    | (?:https?://|ftp://|www\.) [^\s<>"]* [^\s<>".,;:!?)\]']
    | [a-z0-9][\w.+-]{{0,63}}+ @ [a-z0-9-]{{1,63}} (?:\.[a-z0-9-]{{1,63}}){{1,6}}
    | (?:[a-z0-9-]{{1,63}}+\.){{1,4}} (?:com|org|net|edu|gov|io) \b (?:/[^\s<>"]*[\w/])?
    | (?:[a-z]\.){{2,8}} (?![a-z]) | (?:[a-z]\.){{1,8}} [a-z] \b         # U.S.  U.S
    | (?:{_ABBREVIATIONS}) \. (?![ ]*\n)
    | (?-i:[A-HJ-Z]) \. (?=[ ]+(?-i:[A-Z]))                              # an initial
    | (?:no|nos|art|sec|fig|vol|pp) \. (?=[ ]*\d)
    | [a-z]{{1,8}}\+\+ | [a-z]\# (?!\w)                                  # C++  C#
    | [a-z]{{1,6}}? (?=n't\b) | n't\b | (?<=[a-z0-9.]) '(?:s|re|ve|ll|d|m) \b
    | (?<=[ ]) '(?:s|re|ve|ll|d|m) (?=[ \n])                             # already split
    | (?:do|does|did|is|are|was|were|has|have|had|would|could|should|ca) (?=nt\b)
    | can (?=not\b) | (?:gon|wan) (?=na\b) | got (?=ta\b)
    | o'[a-z]+ | [a-z]{{1,3}}&[a-z]{{1,2}}\b
    | \d++ (?:st|nd|rd|th|s) \b
    | (?:(?<![^\s(\[=$])[-+])? (?:\d++|(?<![\w.])(?=\.\d)) (?:[.:/]\d++|,\d{{3}}(?!\d))*+
    | (?:(?:{_PREFIXES})-(?=[a-z]{{3}}))? (?:{_LETTER})++
    | \.{{2,}} | -{{2,}} | [!?]+ | `` | '' | \S
    )""",
    re.VERBOSE | re.IGNORECASE,
)


class Tokens(NamedTuple):
    """Tokens as spans of one array of characters."""

    characters: np.ndarray
    start: np.ndarray
    end: np.ndarray
    sentences: np.ndarray  # offsets into the tokens


class Tokenized(NamedTuple):
    """The tokens of many texts."""

    tokens: Tokens
    strings: list[str]  # each token as it was written
    offsets: np.ndarray  # each text's first token
    text_starts: np.ndarray  # each text's first character


def code_points(text: str) -> np.ndarray:
    """The characters of `text` as numbers."""
    return np.frombuffer(bytearray(text.encode("utf-32-le")), np.int32)


@step
def _is_letter(character: int) -> bool:
    return ord("a") <= character | 32 <= ord("z")  # that bit makes a capital small


@step
def _may_be_contracted(characters: np.ndarray, start: int, end: int) -> bool:
    """Whether these letters look like "isnt", "cannot", "gonna" or "gotta", which are split."""
    size = end - start
    if size >= 2 and characters[end - 2] | 32 == ord("n") and characters[end - 1] | 32 == ord("t"):
        return True
    if size < 5:
        return False
    second, third = characters[start + 1] | 32, characters[start + 2] | 32
    is_doubled = third == characters[start + 3] | 32 and (third == ord("n") or third == ord("t"))
    return is_doubled and (second == ord("a") or second == ord("o"))


@step
def _is_plain_mark(characters: np.ndarray, start: int, end: int) -> bool:
    """Whether the one character after the word from `start` to `end` is a token by itself."""
    mark = characters[end]
    if mark == ord("."):  # it may end an abbreviation, but none is so long or stands last
        is_last = characters[end + 1] == ord("\n")
        return end - start > (1 if is_last else _LONGEST_ABBREVIATION)
    return mark in (ord(","), ord("?"), ord("!"), ord(";"), ord(":"), ord(")"), ord('"'))


@kernel
def _plain_tokens(characters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The spans of the plain tokens; and of the other runs without spaces, which need `_TOKEN`.

    Most runs are a word or a whole number, perhaps with one mark. `_TOKEN` is slower at those.
    """
    plain = np.empty((len(characters), 2), np.int64)
    others = np.empty((len(characters), 2), np.int64)
    n_plain = n_others = end = 0
    while end < len(characters):
        start = end
        while _is_letter(characters[end]):
            end += 1
        if end == start:
            while ord("0") <= characters[end] <= ord("9"):
                end += 1
        word_end = end
        while characters[end] != ord(" ") and characters[end] != ord("\n"):
            end += 1
        is_word = word_end > start and not _may_be_contracted(characters, start, word_end)
        has_mark = end == word_end + 1 and _is_plain_mark(characters, start, word_end)
        if is_word and (end == word_end or has_mark):
            plain[n_plain, 0], plain[n_plain, 1] = start, word_end
            n_plain += 1
            if has_mark:
                plain[n_plain, 0], plain[n_plain, 1] = word_end, end
                n_plain += 1
        elif end > start:
            others[n_others, 0], others[n_others, 1] = start, end
            n_others += 1
        end += 1
    return plain[:n_plain], others[:n_others]


@step
def _merge_spans(plain: np.ndarray, ruled: np.ndarray, tokens: Tokens) -> None:
    """Fill the tokens' `start` and `end` from two lists of spans, each of which is in order."""
    taken = 0  # from `ruled`
    for token in range(len(tokens.start)):
        place = token - taken
        if place == len(plain) or (taken < len(ruled) and ruled[taken, 0] < plain[place, 0]):
            tokens.start[token], tokens.end[token] = ruled[taken, 0], ruled[taken, 1]
            taken += 1
        else:
            tokens.start[token], tokens.end[token] = plain[place, 0], plain[place, 1]


@step
def _find_sentences(tokens: Tokens, offsets: np.ndarray) -> int:
    """Fill the tokens' `sentences`, and return their number. `offsets` are those of the texts.

    A sentence starts with a text, or after a space that follows . ! or ? and any closing quotes.
    """
    count = 0
    for text in range(len(offsets) - 1):
        has_ended = False
        for i in range(offsets[text], offsets[text + 1]):
            first = tokens.characters[tokens.start[i]]
            follows_end = has_ended and tokens.start[i] > tokens.end[i - 1]
            if follows_end or i == offsets[text]:
                tokens.sentences[count] = i
                count += 1
            is_stop = first == ord(".") and tokens.end[i] - tokens.start[i] == 1
            ends = is_stop or first == ord("!") or first == ord("?")
            closes = first == ord('"') or first == ord("'") or first == ord(")")
            has_ended = (ends or (has_ended and closes)) and not follows_end
    tokens.sentences[count] = offsets[-1]
    return count


def split_texts(texts: Sequence[str]) -> tuple[Tokens, np.ndarray, np.ndarray, str]:
    """The tokens; each text's first token and first character; and the texts as one string."""
    joined = "\n".join([*texts, ""])  # cleaned texts hold no line break, so one can end each
    characters = code_points(joined)
    plain, others = _plain_tokens(characters)
    spans: list[int] = []
    for start, end in others.tolist():
        while start < end:  # a rule may look beyond the run, but no token has a space in it
            spans += (span := _TOKEN.search(joined, start).span())  # type: ignore[union-attr]
            start = span[1]
    ruled = np.array(spans, np.int64).reshape(-1, 2)
    size = len(plain) + len(ruled)
    starts, ends = np.empty(size, np.int64), np.empty(size, np.int64)
    tokens = Tokens(characters, starts, ends, np.empty(size + 1, np.int64))
    _merge_spans(plain, ruled, tokens)
    text_starts = offsets_of([len(text) + 1 for text in texts])
    offsets = starts.searchsorted(text_starts)
    sentences = tokens.sentences[: _find_sentences(tokens, offsets) + 1]
    return Tokens(characters, starts, ends, sentences), offsets, text_starts, joined


@step
def _are_spelt_alike(tokens: Tokens, one: int, other: int) -> bool:
    size = tokens.end[one] - tokens.start[one]
    if size != tokens.end[other] - tokens.start[other]:
        return False
    for i in range(size):
        if tokens.characters[tokens.start[one] + i] != tokens.characters[tokens.start[other] + i]:
            return False
    return True


@step
def _number_spellings(
    tokens: Tokens, table: np.ndarray, spelling: np.ndarray, firsts: np.ndarray
) -> int:
    """`table` is a hash table of 2ⁿ slots, each with a spelling's number + 1, or 0."""
    count = 0
    for token in range(len(spelling)):
        key = tokens.end[token] - tokens.start[token]
        for i in range(tokens.start[token], tokens.end[token]):
            key = mix(key, tokens.characters[i])
        slot = key & (len(table) - 1)
        while table[slot] and not _are_spelt_alike(tokens, token, firsts[table[slot] - 1]):
            slot = (slot + 1) & (len(table) - 1)
        if not table[slot]:
            firsts[count], count = token, count + 1
            table[slot] = count
        spelling[token] = table[slot] - 1
    return count


def distinct_spellings(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Each token's number among the distinct ones; and the first token of each of those."""
    size = len(tokens.start)
    spelling, firsts = np.empty(size, np.int64), np.empty(size, np.int64)
    table = np.zeros(1 << (size + size // 4).bit_length(), np.int32)
    return spelling, firsts[: _number_spellings(tokens, table, spelling, firsts)]


def tokenize(texts: Sequence[str]) -> Tokenized:
    """Tokenize cleaned texts.

    >>> tokenize(["I can't pay $1,200.50."]).strings
    ['I', 'ca', "n't", 'pay', '$', '1,200.50', '.']
    """
    tokens, offsets, text_starts, joined = split_texts(texts)
    spans = zip(tokens.start.tolist(), tokens.end.tolist(), strict=True)
    return Tokenized(tokens, [joined[start:end] for start, end in spans], offsets, text_starts)
