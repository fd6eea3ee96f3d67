"""Reasons that lie in the letters: case, typing slips, joined words and initials.

Each rule looks at piece `i` of the text `a` and piece `j` of the text `b`.
"""

import numpy as np

from pairlens._lexicon import small_words as small
from pairlens._lexicon.values import LITERAL
from pairlens._meaning.pieces import (
    CAPITALISED,
    CASE_IS_UNIFORM,
    IS_CONTRACT,
    LOWER,
    MIXED,
    UPPER,
    has,
    is_name,
    starts_clause,
)
from pairlens._meaning.tokens import is_capital, is_digit
from pairlens._runtime.compiling import step
from pairlens._text.analysis import Tag

_MOST_OF_A_SLIP = 2e-6  # the frequency of a misspelling; "teh" has about half of that
_LEAST_OF_A_WORD = 1e-6  # the frequency from which a word counts as one though WordNet lacks it
_UNSEEN = 5e-8  # below this frequency, the table hardly has a word
_MOST_JOINED = 6  # pieces


@step
def _letter(characters: np.ndarray, place: int) -> int:
    """In lower case."""
    return characters[place] + 32 * is_capital(characters[place])


@step
def _are_exchanged(characters: np.ndarray, here: int, there: int) -> bool:
    """Whether two places have the same two letters, in the other order."""
    is_first = _letter(characters, here) == _letter(characters, there + 1)
    return is_first and _letter(characters, here + 1) == _letter(characters, there)


@step
def differs_in_case(a: np.ndarray, i: int, b: np.ndarray, j: int) -> bool:
    """For pieces with the same tokens: whether the capitals are those of prose.

    "Turkey" is not "turkey", nor "TB" "Tb", unless one text is all in one case. In a contract, a
    capital marks a defined term.
    """
    x, y = a[i], b[j]
    if x["value"] >= 0 and y["value"] >= 0:
        return x["exact"] == y["exact"] >= 0
    if x["family"] == LITERAL or y["family"] == LITERAL:
        return False
    if (x["style"] | y["style"]) & CASE_IS_UNIFORM:
        return True
    if max(x["casing"], y["casing"]) == CAPITALISED:
        capital_starts = starts_clause(a, i) if x["casing"] == CAPITALISED else starts_clause(b, j)
        if capital_starts or (has(x, small.STOP_WORD) and max(x["value"], y["value"]) < 0):
            return True
    if max(x["value"], y["value"]) >= 0:
        return False
    if min(x["casing"], y["casing"]) != LOWER:  # "Odile" and "ODILE", but not "Us" and "US"
        is_short = has(x, small.STOP_WORD) or x["end"] - x["start"] < 3  # nor "Co" and "CO"
        return not is_short and (x["frequency"] > 3e-7 or x["casing"] != MIXED)
    if not x["is_known"]:
        return x["frequency"] > 3e-7 or max(x["casing"], y["casing"]) != MIXED
    if has(x, small.OTHER_WITH_CAPITAL) or (x["style"] | y["style"]) & IS_CONTRACT:
        return False
    # A short word in capitals may be an acronym.
    is_stressed = max(x["casing"], y["casing"]) == UPPER and (
        x["end"] - x["start"] > 4 or has(x, small.STOP_WORD)
    )
    return is_stressed or max(x["casing"], y["casing"]) == CAPITALISED


@step
def is_typing_slip(characters: np.ndarray, x: np.void, y: np.void) -> bool:
    """Whether `x` is hardly a word, and is one wrong, missing, extra or exchanged letter from `y`.

    A long word may have two. Names are left out: "Adrian" and "Adriana" are two people.
    """
    size_x, size_y = x["end"] - x["start"], y["end"] - y["start"]
    if abs(size_x - size_y) > 2 or size_y < 3 or x["frequency"] > _MOST_OF_A_SLIP:
        return False
    is_word = y["is_known"] or y["frequency"] > _LEAST_OF_A_WORD
    is_rarer = x["frequency"] < _UNSEEN or 20 * x["frequency"] < y["frequency"]
    if x["is_known"]:  # a "wether" is a sheep, but its writer almost surely meant "whether"
        is_rarer = 300 * max(x["frequency"], _UNSEEN) < y["frequency"] and x["key"] != y["key"]
        is_rarer &= size_x > 4 and x["frequency"] < _MOST_OF_A_SLIP / 4
    if not (is_word and is_rarer and has(x, small.LETTERS) and has(y, small.LETTERS)):
        return False
    if is_name(x) or is_name(y) or (y["casing"] != LOWER and y["tag"] == Tag.PROPN):
        return False
    at_x, at_y, head, tail = x["place"], y["place"], 0, 0
    shorter = min(size_x, size_y)
    while head < shorter and _letter(characters, at_x + head) == _letter(characters, at_y + head):
        head += 1
    while head + tail < shorter and _letter(characters, at_x + size_x - tail - 1) == _letter(
        characters, at_y + size_y - tail - 1
    ):
        tail += 1
    left = max(size_x, size_y) - head - tail
    if left == 2 and size_x == size_y and _are_exchanged(characters, at_x + head, at_y + head):
        return True
    if left > 1:  # not at either end, where "hyper" and "hypo", or "ful" and "less", differ
        is_inside = head + tail >= 6 and head >= 3 and tail >= 3 and left == 2
        is_unseen = not x["is_known"] and x["frequency"] < _UNSEEN
        return is_inside and is_unseen and y["frequency"] > 10 * _LEAST_OF_A_WORD
    adds_plural = tail == 0 and has(x, small.ENDS_IN_S) != has(y, small.ENDS_IN_S)
    # Short strings are often commands or abbreviations, and a first letter may be a prefix.
    is_long = size_y > 4 or x["frequency"] < 2e-7 or has(y, small.STOP_WORD)
    return left == 1 and head > 0 and is_long and not (adds_plural and not x["frequency"] < _UNSEEN)


@step
def _is_joint(character: int) -> bool:
    return character == ord(" ") or character == ord("-") or character == ord("'")


@step
def _splitting_changes(parts: np.ndarray, whole: np.void) -> bool:
    """Whether the parts may mean something else than the word: "green house", "a part", "we're"."""
    if not (whole["is_known"] and has(whole, small.LETTERS)):
        return False
    if len(parts) == 1:
        return has(whole, small.OTHER_AFTER_RE)
    are_words, has_hyphen = True, False
    for part in parts:
        is_letter = part["end"] - part["start"] == 1 and not has(part, small.STOP_WORD)
        are_words &= (part["is_known"] or has(part, small.QUOTE)) and not is_letter
        has_hyphen |= has(part, small.HYPHEN)
    is_phrasal = has(parts[-1], small.PARTICLE) and not has(parts[0], small.STOP_WORD)
    is_owner = has(parts[-1], small.POSSESSIVE) and not has(parts[0], small.STOP_WORD)
    is_compound = parts[0]["tag"] == Tag.NOUN and parts[-1]["tag"] == Tag.NOUN  # "sauce pan"
    return are_words and not (has_hyphen or is_phrasal or is_owner or is_compound)


@step
def _ends_in_apostrophe(text: np.ndarray, i: int) -> bool:
    return (
        has(text[i], small.ENDS_IN_S) and has(text[i + 1], small.QUOTE) and not text[i + 1]["gap"]
    )


@step
def joined_words(
    characters: np.ndarray, a: np.ndarray, i: int, b: np.ndarray, j: int
) -> tuple[int, int]:
    """How many pieces of each text have the same letters, but for spaces, hyphens or apostrophes.

    Those are "log in" and "login", or "whats" and "what's". It is (0, 0) if there are none.
    """
    here, there = np.int64(a[i]["place"]), np.int64(b[j]["place"])
    last_a, last_b = i, j
    while _letter(characters, here) == _letter(characters, there) and characters[here] > ord("/"):
        was_digit, here, there = is_digit(characters[here]), here + 1, there + 1
        x, y = a[last_a], b[last_b]
        ends_x = here == x["place"] + x["end"] - x["start"]
        ends_y = there == y["place"] + y["end"] - y["start"]
        if x["family"] == LITERAL or y["family"] == LITERAL:
            break
        if ends_x and ends_y:
            parts, others = a[i : last_a + 1], b[j : last_b + 1]
            is_one = len(parts) == 1 and len(others) == 1
            if is_one and (x["value"] >= 0 or y["value"] >= 0 or x["folded"] == y["folded"]):
                break
            if _ends_in_apostrophe(a, last_a) != _ends_in_apostrophe(b, last_b):
                break  # "the student's" is not "the students'"
            if len(others) == 1 and _splitting_changes(parts, y):
                break
            if len(parts) == 1 and _splitting_changes(others, x):
                break
            return len(parts), len(others)
        joints = 0
        while _is_joint(characters[here]):
            here, joints = here + 1, joints + 1
        while _is_joint(characters[there]):
            there, joints = there + 1, joints + 1
        if joints and is_digit(characters[here]) and (was_digit or characters[here - 1] == 45):
            break  # "5 5" is not "55", nor "x-2" "x2"
        while last_a + 2 < len(a) and a[last_a + 1]["place"] <= here:
            last_a += 1
        while last_b + 2 < len(b) and b[last_b + 1]["place"] <= there:
            last_b += 1
        if max(last_a - i, last_b - j) >= _MOST_JOINED:
            break
    return 0, 0


@step
def spelt_out(characters: np.ndarray, short: np.void, b: np.ndarray, j: int) -> int:
    """How many pieces from `b[j]` on have `short` as their initials, as "New York City" does."""
    size = short["end"] - short["start"]
    if short["casing"] != UPPER or not (is_name(short) and has(short, small.LETTERS)) or size > 6:
        return 0
    k, done = j, 0
    while done < size and has(b[k], small.LETTERS | small.HYPHEN):
        is_initial = _letter(characters, b[k]["place"]) == _letter(
            characters, short["place"] + done
        )
        is_word = b[k]["end"] - b[k]["start"] > 1 and (size > 2 or b[k]["casing"] == CAPITALISED)
        if is_initial and is_word:
            done += 1
        elif done == 0 or not has(b[k], small.STOP_WORD | small.HYPHEN) or has(b[k], small.DENYING):
            return 0
        k += 1
    return k - j if done == size else 0
