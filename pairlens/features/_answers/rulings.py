"""Grade by rule what has one right reading: a choice, a yes or a no, an amount or a formula.

Word overlap cannot tell "-7" from "7", or tie "B" to its option. Where no rule applies, the answer
is still cut down to what it settles on, and the model decides.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pairlens.features._answers import choices, yes_no
from pairlens.features._answers.amounts import amount_of, date_of
from pairlens.features._answers.formulas import formulas_of
from pairlens.features._answers.markup import tidied
from pairlens.features._answers.results import ASKS_WHEN, rule_on_amount, rule_on_formulas
from pairlens.features._answers.settling import Settled, is_displaced, settled

RIGHT, OPEN, WRONG = 1, 0, -1
_COMPUTING = re.compile(r"(?i)\bhow (?:many|much)\b|=|\d (?:[-+*x×/]|times|plus|minus) \d")
_ORDINAL = re.compile(r"(?i)\d(?:st|nd|rd|th|0s)\b|^(?:first|second|third|\w+th)\b")
_tidied = lru_cache(maxsize=256)(tidied)  # one answer is read against each of its references


class Reading(NamedTuple):
    """A row as the features see it."""

    reference: str  # an option's words, if a letter was given
    answer: str  # only what it settles on
    question: str  # without its options
    ruling: int
    refuses: bool = False
    is_displaced: bool = False


def _rule_on_choice(reference: str, answer: Settled, question: str) -> tuple[int, str] | None:
    """The ruling and the reference's words, if the reference is one of several options."""
    stem, listed = choices.options_of(question)
    options = listed or choices.options_without_question(reference)
    if not options or not (wanted := choices.named_options(reference, options, stem)):
        return None
    words = " and ".join(options[letter] for letter in sorted(wanted)) or reference
    chosen = choices.chosen_options(answer, options, stem)
    if chosen:
        return RIGHT if chosen == wanted else WRONG, words
    # Either it rejects the options that it names, or it describes one in its own words.
    is_named = choices.named_options(answer.text, options, stem)
    return WRONG if is_named else OPEN, words


def _read(reference: str, given: str, question: str) -> Reading:
    """All but the ruling on a yes or a no, which needs the judge."""
    stem = choices.options_of(question)[0]
    answer = settled(given, reference, stem)
    displaced = is_displaced(answer, reference, stem)
    reading = Reading(reference, answer.text, stem, OPEN, answer.refuses, displaced)
    if not answer.clauses:
        return reading._replace(ruling=WRONG)
    if choice := _rule_on_choice(reference, answer, question):
        return reading._replace(ruling=choice[0], reference=choice[1])
    if amount := amount_of(re.sub(r"^[a-z] ?= ?", "", reference)):
        is_computed = _COMPUTING.search(f"{question} {given}") and not ASKS_WHEN.search(question)
        if _ORDINAL.search(reference) or (date_of(amount.value) and not is_computed):
            return reading  # a date can give a year, and "the 7th century" is no quantity
        ruling, result = rule_on_amount(amount, answer, question)
        return reading._replace(ruling=ruling, answer=result)
    if wanted := formulas_of(reference):
        ruling = rule_on_formulas(wanted, answer, question)
        constant = wanted[0].constant if len(wanted) == 1 else None
        if ruling == OPEN and constant is not None and (amount := amount_of(f"{constant:.13g}")):
            ruling = rule_on_amount(amount, answer, question)[0]  # "one half", "50%"
        return reading._replace(ruling=ruling)
    return reading


def _with_yes_or_no(readings: list[Reading]) -> list[Reading]:
    """Rule where the reference or the answer is a bare yes or no."""
    verdicts: dict[tuple[int, int], int] = {}
    statements: dict[tuple[int, int], tuple[str, str]] = {}
    for row, (reference, answer, question, ruling, *_) in enumerate(readings):
        is_asked = yes_no.is_bare_verdict(reference)
        if ruling or not (is_asked or yes_no.is_bare_verdict(answer)):
            continue
        claim = yes_no.claim_of(question)
        for side, text in enumerate((reference, answer) if is_asked or claim else ()):
            verdicts[row, side] = yes_no.verdict(text)
            if not verdicts[row, side] and claim and not text.endswith("?"):
                statements[row, side] = claim, text
    verdicts |= zip(statements, yes_no.stated_verdicts(list(statements.values())), strict=True)
    for row in {row for row, _ in verdicts}:
        if wanted := verdicts[row, 0]:
            ruling = RIGHT if verdicts[row, 1] == wanted else WRONG
            readings[row] = readings[row]._replace(ruling=ruling)
    return readings


def read_rows(rows: Sequence[tuple[str, str, str]]) -> list[Reading]:
    """For rows of a reference, an answer and a question, as they were given."""
    readings = _with_yes_or_no([_read(*map(_tidied, row)) for row in rows])
    # A right result is as good as the reference itself, whatever words stand around it.
    return [
        Reading(own.reference, own.reference, own.question, RIGHT) if own.ruling == RIGHT else own
        for own in readings
    ]
