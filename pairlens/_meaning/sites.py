"""Find the sites where two texts differ, and give each the reason that a rule has for it.

This is an edit distance over pieces. A step that a rule explains costs next to nothing, and a piece
that no rule explains costs much. So the cheapest path explains all that can be explained, and what
is left are the sites without a reason. No step skips a piece, so no difference is lost.
"""

from typing import NamedTuple

import numpy as np

from pairlens._lexicon import small_words as small
from pairlens._lexicon.phrases import UNLISTED, Trie
from pairlens._lexicon.values import AMOUNT, MOMENT
from pairlens._meaning import reasons
from pairlens._meaning.grammar_rules import (
    dropped_word,
    is_idle_relative,
    is_shortened_clause,
    replaced_word,
    same_negation,
)
from pairlens._meaning.order_rules import LONGEST_LINK, Order, exchange_reason
from pairlens._meaning.phrase_rules import MOST_USES, USE, find_uses, shared_rule
from pairlens._meaning.pieces import has, is_name, starts_clause
from pairlens._meaning.punctuation_rules import dropped_mark, replaced_mark
from pairlens._meaning.reasons import NO_REASON
from pairlens._meaning.spelling_rules import (
    differs_in_case,
    is_typing_slip,
    joined_words,
    misspelt_value,
    spelt_out,
)
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.compiling import kernel, step

SITE = np.dtype(
    [
        ("first", np.int32, 2),  # in each of the two texts: its first piece
        ("end", np.int32, 2),  # and the piece after its last
        ("reason", np.int32),  # or NO_REASON
        ("kind", np.int32),  # without a reason: its kind of change
        ("answer", np.int32),  # which `answers` gives it
    ],
    align=True,
)
#: The cheapest way to a cell: its cost, and the last step's size in each text and its reason.
_CELL = np.dtype([("cost", np.int32), ("size", np.int16, 2), ("reason", np.int16)], align=True)
_EQUAL = -2  # in place of a reason
_COST_OF_A_MARK, _COST_OF_A_WORD = 20, 40
#: No rule is tried at a cell that costs this much more than the best of its row.
_BEAM = 20 * _COST_OF_A_WORD
_MARGIN = 6  # equal pieces at either end that a rule may still take in
_MOST_CELLS = 1_000_000  # beyond this, all between the equal ends is one site
_NEAR, _FAR = 16, 120  # pieces within which a phrase may move; and a clause


class _Cell(NamedTuple):
    """A cell of the table, from which steps are offered. They are sized as (in a, in b)."""

    table: np.ndarray
    row: int
    column: int
    is_turned: bool  # the rule was asked with the texts the other way round


@step
def _offer(cell: _Cell, size: int, other_size: int, reason: int, cost: int) -> None:
    """Take a step from the cell, if that is the cheapest way to where it leads."""
    down, across = (other_size, size) if cell.is_turned else (size, other_size)
    row, column = cell.row + down, cell.column + across
    if row < cell.table.shape[0] and column < cell.table.shape[1]:
        total, target = cell.table[cell.row, cell.column]["cost"] + cost, cell.table[row, column]
        if total < target["cost"]:
            target["cost"], target["reason"] = total, reason
            target["size"][0], target["size"][1] = down, across


@step
def _explain(cell: _Cell, size: int, other_size: int, reason: int) -> None:
    if reason != NO_REASON and size + other_size > 0:
        _offer(cell, size, other_size, reason, 1)


@step
def _try_drops(
    cell: _Cell, characters: np.ndarray, a: np.ndarray, i: int, b: np.ndarray, j: int
) -> None:
    """The rules by which `b` may lack something that `a` has."""
    if has(a[i], small.MARK | small.ANGLE):
        _explain(cell, 1, 0, dropped_mark(characters, a, i, b, j))
    elif not has(a[i], small.EDGE):
        _explain(cell, 1, 0, dropped_word(a, i, b, j))
        if is_idle_relative(a, i):
            _explain(cell, 2, 0, reasons.OPTIONAL_WORD)


@step
def _try_replacements(
    cell: _Cell, characters: np.ndarray, a: np.ndarray, i: int, b: np.ndarray, j: int
) -> None:
    """The rules that are asked both ways round."""
    x, y = a[i], b[j]
    if has(x, small.MARK):
        _explain(cell, 1, 1, replaced_mark(characters, a, i, b, j))
    elif has(x, small.STOP_WORD) or x["key"] == y["key"]:
        _explain(cell, 1, 1, replaced_word(a, i, b, j))
        size, other_size = same_negation(a, i, b, j)
        _explain(cell, size, other_size, reasons.SAME_NEGATION)
        if is_shortened_clause(a, i, y):
            _explain(cell, 2, 1, reasons.PARTICIPLE)
        if has(x, small.INDEFINITE) and a[i + 1]["after_a"] == y["exact"] >= 0:
            _explain(cell, 2, 1, reasons.SAME_VALUE)
    if is_typing_slip(characters, x, y):
        _explain(cell, 1, 1, reasons.TYPING_SLIP)
    if y["tokens"] > 1 and (y["family"] == AMOUNT or y["family"] == MOMENT):
        size = misspelt_value(characters, a, i, y)
        if size > 0:
            _explain(cell, size, 1, reasons.TYPING_SLIP)
    size = spelt_out(characters, x, b, j)
    if size > 1:
        _explain(cell, 1, size, reasons.INITIALS)


@step
def _try_spellings(
    cell: _Cell, characters: np.ndarray, a: np.ndarray, i: int, b: np.ndarray, j: int
) -> None:
    """The rules for two spellings of one word or value."""
    x, y = a[i], b[j]
    if x["folded"] == y["folded"]:
        if differs_in_case(a, i, b, j):
            is_spacing = x["end"] - x["start"] != y["end"] - y["start"]
            _explain(cell, 1, 1, reasons.SPACING if is_spacing else reasons.CASE)
        return
    if x["exact"] == y["exact"] >= 0:
        _explain(cell, 1, 1, reasons.SAME_VALUE)
    elif x["word"] == y["word"] != UNLISTED:  # "n't" is listed as "not", and "dr." as "dr"
        is_clitic = has(x, small.STOP_WORD) and not (is_name(x) or is_name(y))
        if is_clitic or not has(x, small.STOP_WORD):
            _explain(cell, 1, 1, reasons.CONTRACTION if is_clitic else reasons.PUNCTUATION)
    elif x["american"] == y["american"] and has(x, small.LETTERS) and has(y, small.LETTERS):
        _explain(cell, 1, 1, reasons.SPELLING)
    size, other_size = joined_words(characters, a, i, b, j)
    _explain(cell, size, other_size, reasons.JOINED_WORDS)


@step
def _try_optional_phrases(cell: _Cell, trie: Trie, a: np.ndarray, i: int, uses: np.ndarray) -> None:
    """`uses` start at piece `i`. A phrase goes with the mark that sets it off."""
    for use in uses:
        if use["is_optional"]:
            reason = trie.class_rules[use["class"]]
            _explain(cell, use["size"], 0, reason)
            if has(a[i + use["size"]], small.PAUSE | small.STOP) and starts_clause(a, i):
                _explain(cell, use["size"] + 1, 0, reason)


@step
def _shared_run(a: np.ndarray, i: int, b: np.ndarray, j: int) -> int:
    """How many pieces are equal from here on, but for the capital that starts a sentence."""
    size = 0
    while not has(a[i + size], small.EDGE):
        x, y = a[i + size], b[j + size]
        is_first = size == 0 and x["folded"] == y["folded"] and not (is_name(x) and is_name(y))
        if x["written"] != y["written"] and not (is_first and x["exact"] == y["exact"]):
            break
        size += 1
    return size


@step
def _try_exchanges(cell: _Cell, a: np.ndarray, i: int, b: np.ndarray, j: int) -> None:
    """Look for "A x B" from `a[i]` on, and "B y A" from `b[j]` on."""
    reach = _FAR if starts_clause(a, i) and starts_clause(b, j) else _NEAR
    for later in range(j + 1, min(j + reach, len(b) - 1)):  # where A starts in b
        most_a = _shared_run(a, i, b, later)
        for second in range(i + 1, min(i + reach, len(a) - 1) if most_a else 0):  # and B in a
            most_b = _shared_run(a, second, b, j)
            for size_a in range(max(second - i - LONGEST_LINK, 1), min(most_a, second - i) + 1):
                for size_b in range(max(later - j - LONGEST_LINK, 1), min(most_b, later - j) + 1):
                    here = Order(i, i + size_a, second, second + size_b)
                    there = Order(j, j + size_b, later, later + size_a)
                    for turn in range(2):
                        one, other = (b, a) if turn else (a, b)
                        reason = exchange_reason(
                            one, there if turn else here, other, here if turn else there
                        )
                        _explain(cell, here.end - i, there.end - j, reason)


@step
def _cost(piece: np.void) -> int:
    return _COST_OF_A_MARK if has(piece, small.MARK | small.STOP_WORD) else _COST_OF_A_WORD


@step
def _fill_table(
    table: np.ndarray,
    characters: np.ndarray,
    trie: Trie,
    texts: tuple[np.ndarray, np.ndarray],
    first: int,
    uses: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Cell (row, column) stands before the pieces `first + row` of a and `first + column` of b."""
    a, b = texts
    rows, columns = table.shape
    for row in range(rows):
        least = table[row, 0]["cost"]
        for column in range(columns):
            least = min(least, table[row, column]["cost"])
        for column in range(columns):
            i, j, cell = first + row, first + column, _Cell(table, row, column, False)
            _offer(cell, 1, 0, NO_REASON, _cost(a[i]))
            _offer(cell, 0, 1, NO_REASON, _cost(b[j]))
            is_equal = a[i]["written"] == b[j]["written"]
            if is_equal:
                _offer(cell, 1, 1, _EQUAL, 0)
            if table[row, column]["cost"] > least + _BEAM:
                continue
            has_both = row + 1 < rows and column + 1 < columns
            own_uses = (uses[0, row, : counts[0, row]], uses[1, column, : counts[1, column]])
            for turn in range(2):
                turned = _Cell(table, row, column, turn == 1)
                one, other, k, m = texts[turn], texts[1 - turn], j if turn else i, i if turn else j
                _try_drops(turned, characters, one, k, other, m)
                _try_optional_phrases(turned, trie, one, k, own_uses[turn])
                if has_both and not is_equal:
                    _try_replacements(turned, characters, one, k, other, m)
            if not has_both:
                continue
            if not is_equal:
                _try_spellings(cell, characters, a, i, b, j)
            for use in own_uses[0]:
                for other_use in own_uses[1]:
                    rule = shared_rule(trie, use, other_use)
                    _explain(cell, use["size"], other_use["size"], rule)
            if table[row, column]["reason"] != NO_REASON:
                _try_exchanges(cell, a, i, b, j)


@step
def _set(site: np.void, i: int, end_a: int, j: int, end_b: int, reason: int) -> None:
    site["first"][0], site["end"][0], site["first"][1], site["end"][1] = i, end_a, j, end_b
    site["reason"] = reason


@step
def _trace(table: np.ndarray, a: np.ndarray, b: np.ndarray, first: int, sites: np.ndarray) -> int:
    """Fill `sites` from the cheapest path, the last site first, and return how many there are."""
    row, column, count = table.shape[0] - 1, table.shape[1] - 1, 0
    is_open = False  # the last site that was found has no reason, and may go on
    later = np.int16(_EQUAL)  # the reason of the step that was traced before this one
    while row + column > 0:
        cell, end_a, end_b = table[row, column], first + row, first + column
        row, column = row - cell["size"][0], column - cell["size"][1]
        i, j, reason = first + row, first + column, cell["reason"]
        earlier = table[row, column]["reason"]
        is_inside = is_open and earlier == NO_REASON and (i == end_a or j == end_b)
        # "ca" and "n't" are one word.
        is_half = reason == reasons.CONTRACTION and later == reason and a[end_a]["gap"] == 0
        later = reason
        if is_half or (is_open and (reason == NO_REASON or is_inside)):
            sites[count - 1]["first"][0], sites[count - 1]["first"][1] = i, j
            continue
        is_open = reason == NO_REASON
        if reason != _EQUAL:
            _set(sites[count], i, end_a, j, end_b, reason)
            count += 1
        elif earlier == _EQUAL and a[i]["gap"] != b[j]["gap"] and min(i, j) > 1:
            _set(sites[count], i, end_a, j, end_b, reasons.SPACING)
            count += 1
    return count


@step
def _withdraw_reasons(a: np.ndarray, b: np.ndarray, sites: np.ndarray) -> None:
    """Two reasons that hold alone may not hold together.

    A comma or a hyphen that each text lacks somewhere has moved, and may part other words now. And
    "Thanks, Ann" is not "Sorry, Ann": a courtesy is no aside where little else is said.
    """
    marks = remarks = 0  # each has a bit for each text that has one alone
    words = -2
    for piece in a:
        words += not has(piece, small.MARK)
    for settling in (False, True):
        for site in sites:
            size_a, size_b = site["end"][0] - site["first"][0], site["end"][1] - site["first"][1]
            if size_a and size_b:
                continue
            text, side = (a, 0) if size_a else (b, 1)
            first, end = site["first"][side], site["end"][side]
            is_remark = site["reason"] == reasons.COURTESY or site["reason"] == reasons.ASIDE
            is_inner = not (has(text[first - 1], small.EDGE) or has(text[end], small.BREAK))
            is_moved = is_inner and site["reason"] == reasons.PUNCTUATION
            is_moved &= has(text[first], small.COMMA | small.HYPHEN)
            if not settling:
                marks |= is_moved << side
                remarks |= is_remark << side
                for k in range(first, end if is_remark and side == 0 else first):
                    words -= not has(text[k], small.MARK)
            elif (is_moved and marks == 3) or (is_remark and words < 1 + 2 * (remarks == 3)):
                site["reason"] = NO_REASON


@step
def _is_same(x: np.void, y: np.void) -> bool:
    return x["written"] == y["written"] and x["gap"] == y["gap"]


@kernel
def find_sites(characters: np.ndarray, trie: Trie, pieces: Ragged, sites: np.ndarray) -> np.ndarray:
    """Fill `sites` and each piece's `site`, and return each pair's offset into `sites`.

    Pair p has its texts in the rows 2p and 2p + 1 of `pieces`.
    """
    offsets = np.zeros(len(pieces.offsets) // 2 + 1, np.int64)
    for pair in range(len(offsets) - 1):
        a = pieces.values[pieces.offsets[2 * pair] : pieces.offsets[2 * pair + 1]]
        b = pieces.values[pieces.offsets[2 * pair + 1] : pieces.offsets[2 * pair + 2]]
        shorter, head, tail = min(len(a), len(b)), 1, 1
        while head < shorter - 1 and _is_same(a[head], b[head]):
            head += 1
        while head + tail < shorter and _is_same(a[len(a) - tail - 1], b[len(b) - tail - 1]):
            tail += 1
        own, count = sites[offsets[pair] :], 0
        first, cut = max(head - _MARGIN, 1), max(tail - _MARGIN, 1)
        rows, columns = len(a) - cut - first + 1, len(b) - cut - first + 1
        if rows * columns > _MOST_CELLS and head + tail < max(len(a), len(b)):
            _set(own[0], head, len(a) - tail, head, len(b) - tail, NO_REASON)
            count = 1
        elif head + tail < max(len(a), len(b)):
            table = np.empty((rows, columns), _CELL)
            for row in range(rows):
                for column in range(columns):
                    table[row, column]["cost"] = 2**30
            table[0, 0]["cost"], table[0, 0]["reason"] = 0, _EQUAL
            uses = np.empty((2, max(rows, columns), MOST_USES), USE)
            counts, style = np.zeros(uses.shape[:2], np.int64), a[0]["style"] | b[0]["style"]
            for side, text in enumerate((a, b)):
                for k in range(len(text) - cut - first):
                    counts[side, k] = find_uses(trie, text, first + k, style, uses[side, k])
            _fill_table(table, characters, trie, (a, b), first, uses, counts)
            count = _trace(table, a, b, first, own)
            _withdraw_reasons(a, b, own[:count])
        for number in range(count):
            for side, text in enumerate((a, b)):
                for k in range(own[number]["first"][side], own[number]["end"][side]):
                    text[k]["site"] = offsets[pair] + number
        offsets[pair + 1] = offsets[pair] + count
    return offsets
