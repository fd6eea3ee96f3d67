"""Reasons that lie in the letters: case, typing slips, joined words and initials.

Each rule looks at piece `i` of the text `a` and piece `j` of the text `b`.
"""

import numpy as np

from pairlens._lexicon import small_words as small
from pairlens._lexicon.inflections import WITH_S
from pairlens._lexicon.values import LITERAL, MOMENT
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
from pairlens._meaning.tokens import is_capital, is_digit, wide
from pairlens._runtime.compiling import step
from pairlens._text.analysis import Tag

Run = tuple[int, int]  # a start and an end, among the characters of all texts

_MOST_OF_A_SLIP = 2e-6  # the frequency of a misspelling; "teh" has about half of that
_LEAST_OF_A_WORD = 1e-6  # the frequency from which a word counts as one though WordNet lacks it
_UNSEEN = 5e-8  # below this frequency, the table hardly has a word
_MOST_JOINED = 6  # pieces


@step
def _letter(characters: np.ndarray, place: int) -> int:
    """In lower case."""
    return characters[place] + 32 * is_capital(characters[place])


@step
def _are_exchanged(characters: np.ndarray, x: Run, y: Run, head: int, tail: int) -> bool:
    """Whether two runs have the same two letters between their equal ends, in the other order."""
    if not x[1] - x[0] == y[1] - y[0] == head + 2 + tail:
        return False
    here, there = x[0] + head, y[0] + head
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
def _equal_ends(characters: np.ndarray, x: Run, y: Run) -> tuple[int, int]:
    """How many letters two runs share at their start, and then at their end."""
    head = tail = 0
    shorter = min(x[1] - x[0], y[1] - y[0])
    while head < shorter and _letter(characters, x[0] + head) == _letter(characters, y[0] + head):
        head += 1
    while head + tail < shorter and (
        _letter(characters, x[1] - tail - 1) == _letter(characters, y[1] - tail - 1)
    ):
        tail += 1
    return head, tail


@step
def _differ_in_doubling(characters: np.ndarray, x: Run, y: Run) -> bool:
    """As "tommorow" and "tomorrow" do."""
    here, there = x[0], y[0]
    while here < x[1] and there < y[1]:
        letter = _letter(characters, here)
        if letter != _letter(characters, there):
            return False
        while here < x[1] and _letter(characters, here) == letter:
            here += 1
        while there < y[1] and _letter(characters, there) == letter:
            there += 1
    return here == x[1] and there == y[1]


@step
def _run(piece: np.void) -> Run:
    return wide(piece["place"]), piece["place"] + piece["end"] - piece["start"]


@step
def is_typing_slip(characters: np.ndarray, x: np.void, y: np.void) -> bool:
    """Whether `x` is hardly a word, and is one wrong, missing, extra or exchanged letter from `y`.

    A long word may have two. Names are left out: "Adrian" and "Adriana" are two people.
    """
    size_x, size_y = x["end"] - x["start"], y["end"] - y["start"]
    if abs(size_x - size_y) > 2 or size_y < 3 or x["frequency"] > _MOST_OF_A_SLIP:
        return False
    are_names = is_name(x) or is_name(y) or (y["casing"] != LOWER and y["tag"] == Tag.PROPN)
    if not (has(x, small.LETTERS) and has(y, small.LETTERS)):
        return False
    if are_names and (y["family"] != MOMENT or x["is_known"]):  # but "Febuary" is no other month
        return False
    is_rarer = x["frequency"] < _UNSEEN or 20 * x["frequency"] < y["frequency"]
    if x["key"] == y["key"]:  # a form that is made by the wrong rule, such as "batterys"
        is_plural = x["inflection"] == y["inflection"] == WITH_S
        return is_plural and is_rarer and x["frequency"] < 2 * _UNSEEN
    if not (is_rarer and (y["is_known"] or y["frequency"] > _LEAST_OF_A_WORD)):
        return False
    head, tail = _equal_ends(characters, _run(x), _run(y))
    left = max(size_x, size_y) - head - tail
    is_exchange = _are_exchanged(characters, _run(x), _run(y), head, tail)
    if is_exchange or (size_y > 4 and _differ_in_doubling(characters, _run(x), _run(y))):
        return not x["is_known"] or 100 * x["frequency"] < y["frequency"]
    # A "wether" is a sheep, but its writer almost surely meant "whether".
    if x["is_known"] and not (size_x > 4 and 300 * max(x["frequency"], _UNSEEN) < y["frequency"]):
        return False
    if left > 1:  # not at either end, where "hyper" and "hypo", or "ful" and "less", differ
        is_unseen = not x["is_known"] and x["frequency"] < _UNSEEN
        is_common = y["frequency"] > 10 * _LEAST_OF_A_WORD
        return left == 2 and min(head, tail) >= 3 and is_unseen and is_common
    adds_plural = tail == 0 and has(x, small.ENDS_IN_S) != has(y, small.ENDS_IN_S)
    # Short strings are often commands or abbreviations, and a first letter may be a prefix.
    is_long = size_y > 4 or x["frequency"] < 2e-7 or has(y, small.STOP_WORD)
    return left == 1 and head > 0 and is_long and not (adds_plural and not x["frequency"] < _UNSEEN)


@step
def misspelt_value(characters: np.ndarray, a: np.ndarray, i: int, value: np.void) -> int:
    """How many pieces from `a[i]` on are this value with a slip in one word: "two huors"; or 0."""
    last, tokens = i, a[i]["tokens"]
    while tokens < value["tokens"] and not has(a[last + 1], small.EDGE):
        last += 1
        tokens += a[last]["tokens"]
    here, there = (_run(a[i])[0], _run(a[last])[1]), _run(value)
    head, tail = _equal_ends(characters, here, there)
    left = max(here[1] - here[0], there[1] - there[0]) - head - tail
    is_exchange = _are_exchanged(characters, here, there, head, tail)
    for word in a[i : last + 1 if left == 1 or is_exchange else i]:
        start, end = _run(word)
        is_rare = word["value"] < 0 and not word["is_known"] and word["frequency"] < _MOST_OF_A_SLIP
        if (
            is_rare
            and has(word, small.LETTERS)
            and start < here[0] + head <= end
            and end - start > 4
        ):
            return last + 1 - i
    return 0


@step
def _is_joint(character: int) -> bool:
    return character == ord(" ") or character == ord("-") or character == ord("'")


@step
def _splitting_changes(parts: np.ndarray, whole: np.void) -> bool:
    """Whether the parts may mean something else than the word: "green house", "a part", "we're"."""
    if not (whole["is_known"] and has(whole, small.LETTERS)):
        return False
    are_words, has_hyphen = True, False
    for part in parts:
        is_letter = part["end"] - part["start"] == 1 and not has(part, small.STOP_WORD)
        are_words &= (part["is_known"] or has(part, small.QUOTE)) and not is_letter
        has_hyphen |= has(part, small.HYPHEN)
    if has(whole, small.TURNS_IN_COMPOUNDS):
        is_split = are_words and not (has_hyphen or has(parts[-1], small.POSSESSIVE))
        return is_split or len(parts) == 1
    return (
        len(parts) > 1
        and are_words
        and has(parts[0], small.STOP_WORD | small.QUANTIFYING)
        and not has_hyphen
    )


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
    here, there = _run(a[i])[0], _run(b[j])[0]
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
