"""Find the result of an answer that is a number or a formula, apart from its working."""

import re
from collections.abc import Callable
from itertools import islice

from pairlens.features._answers import formulas
from pairlens.features._answers.amounts import (
    Amount,
    amounts_in,
    date_of,
    is_rounded,
    is_same_amount,
)
from pairlens.features._answers.clauses import affirmed, is_reason
from pairlens.features._answers.formulas import Formula
from pairlens.features._answers.settling import Settled

ASKS_WHEN = re.compile(r"(?i)^\W*when\b|\b(?:what|which) (?:year|month|da(?:y|te))\b")
_MOST_AMOUNTS = 50  # of an answer; one with more has settled on none
_MOST_WORDS = 12  # of an answer that is nothing but its amount
_WORKING = re.compile(
    r"(?i)=|\d ?[+*×÷] ?\d|\d [-x/] \d|(?:^|[.,] )(?:so|then|therefore|thus|hence|actually)\b"
    r"|\b(?:plus|minus|times|divid\w+|multipl\w+|subtract\w*|add(?:s|ed|ing)?|half of|take away"
    r"|take off|leav(?:es|ing)|gives|makes|doubl\w+|halv\w+) (?:\w+ ){0,2}\W?(?:\d|two|three|four"
    r"|five|six|seven|eight|nine|ten)"
)
_ASIDE = re.compile(
    r"(?i)\W*(?:(?:to |let's |let me |we can )?(?:double.)?check|verif|note\b|indeed)"
)
_GIVES = re.compile(
    r"(?i)[=≈]|\b(?:is|are|equals?|gives|giving|makes|making|leaves|leaving|get|yields|comes to)\b"
)
_BOUND = re.compile(
    r"(?i)\b(?:than|least|most|over|under|above|below|between|up to|from|before|after)\b|[<>≤≥]"
)
_CIRCUMSTANCE = re.compile(r"(?<=\w) (?:\([^()]*\)|(?:after|out of|once|when|if) [^,]*)")
_COORDINATES = re.compile(r"\bx ?= ?(-?[\d./]+)(?:,| and|, and) y ?= ?(-?[\d./]*\d)")
_IN_WORDS = {
    r"(?:the )?square root of ": "sqrt ",
    r" squared\b": "^2",
    r" cubed\b": "^3",
    r" times ": " * ",
    r" plus ": " + ",
    r"\b(?:minus|negative) ": "- ",
    r" (?:over|divided by) ": " / ",
}
_NEEDS_COMPUTING = re.compile(r"[\\^√π⁰¹²³⁴-⁹]|sqrt")


def _result(
    answer: Settled, question: str, has_result: Callable[[str], object]
) -> tuple[str, bool]:
    """The words that hold the result, and whether they were singled out from a working."""
    clauses = [affirmed(clause, question) for clause in answer.clauses]
    # A question that gives several amounts asks for a calculation.
    given = [own for own in islice(amounts_in(question), _MOST_AMOUNTS) if not date_of(own.value)]
    is_sum = len(given) > 1 and not ASKS_WHEN.search(question)
    is_working = _WORKING.search(answer.text) or (is_sum and len(clauses) > 1)
    if not answer.is_concluded and not is_working:
        return " ".join(clauses), False
    clauses = [clause for clause in clauses[-_MOST_AMOUNTS:] if has_result(clause)]
    stated = [own for own in clauses if not is_reason(own) and not _ASIDE.match(own)] or clauses
    if not stated:
        return "", True
    # An answer that opens with nothing but its result goes on to explain it.
    if len(stated[0].split()) <= 2 and not _WORKING.search(stated[0]) and len(stated) > 1:
        is_numbering = re.fullmatch(r"(?i)(?:step )?1[.:)]", stated[0])
        if not is_numbering and not any(re.match(r"(?i)so|then|but", own) for own in stated[1:]):
            return stated[0], True
    return stated[-1], True


def _as_decimals(text: str, question: str) -> str:
    r"""With the value of each formula such as "\frac{1}{2}" in its place."""
    if not _NEEDS_COMPUTING.search(text):
        return text
    for stretch in list(formulas.stretches(text))[-_MOST_AMOUNTS:]:
        last = re.split(r"[=≈]", stretch)[-1].strip()
        unit = re.search(r" [a-zA-Z]{1,2}$", last)
        last = last[: unit.start()] if unit else last
        if _NEEDS_COMPUTING.search(last) and last not in question:
            found = formulas.read_formulas(last)
            if len(found) == 1 and found[0].constant is not None:
                text = text.replace(last, f"({found[0].constant:.15g}".replace("e+", "e"))
    return text


def rule_on_amount(wanted: Amount, answer: Settled, question: str) -> tuple[int, str]:
    """1 if the answer's result is the amount, -1 if it is another, or else 0; and that result."""
    answer = answer._replace(clauses=tuple(_as_decimals(own, question) for own in answer.clauses))
    text, is_result = _result(answer, question, lambda clause: next(amounts_in(clause), None))
    if is_result and not re.search(r"\bor\b", text):
        shorter = _CIRCUMSTANCE.sub("", text)  # "19 (24 - 5)", "19 after selling 5"
        text = shorter if next(amounts_in(shorter), None) else text
        sides = [side for side in _GIVES.split(text) if next(amounts_in(side), None)]
        # In "19 is 24 minus 5", the result comes first.
        text = next((own for own in sides[::-1] if not _WORKING.search(own.strip())), text)
    given = list(islice(amounts_in(text), _MOST_AMOUNTS))
    if len(given) > 1:
        asked = {own.value.key for own in islice(amounts_in(question), _MOST_AMOUNTS)}
        given = [own for own in given if own.value.key not in asked] or given
    agrees = [is_same_amount(wanted, own) for own in given]
    shown = text if is_result else answer.text
    # In long prose, people accept a figure that is close, or one of another year.
    if given and not any(agrees) and (is_result or len(text.split()) <= _MOST_WORDS):
        return -1, shown
    is_echo = wanted.is_in(question) and not is_result and len(text.split()) > 4
    is_other_thing = any(wanted.noun and own.noun not in ("", wanted.noun) for own in given)
    if given and all(agrees) and not (is_echo or is_other_thing or _BOUND.search(text)):
        return 1, shown
    return 0, shown


def _is_same(wanted: Formula, given: Formula) -> bool:
    if formulas.are_equal(wanted, given):
        return True
    x, y = wanted.constant, given.constant
    if x is None or y is None:
        return False
    ours, theirs = (own.written.rpartition("=")[2] for own in (wanted, given))
    decimals = [own if re.fullmatch(r"-?\d*\.\d+", own) else "" for own in (ours, theirs)]
    return any(decimals) and is_rounded(x, decimals[0], y, decimals[1])


def rule_on_formulas(wanted: list[Formula], answer: Settled, question: str) -> int:
    """1 if the answer's result is just these formulas, -1 if it is others, or else 0."""
    # "Expand (x + 1)(x - 1)" is not answered by "(x + 1)(x - 1)", though the two are equal.
    echoes = {own.written for own in formulas.formulas_in(question)} - {x.written for x in wanted}

    def stated(text: str) -> list[Formula]:
        for words, sign in _IN_WORDS.items():
            text = re.sub(words, sign, text)
        found = formulas.formulas_in(text)
        named = [own for own in found if len(own.written) > 1 or not own.written.isalpha()]
        return [own for own in named or found if own.written not in echoes]

    text, is_result = _result(answer, question, stated)
    given = stated(text)
    if len(wanted) == 1 and wanted[0].shape == "()" and (point := _COORDINATES.search(text)):
        given = formulas.formulas_in(f"({point[1]}, {point[2]})")
    if len(wanted) == 1 and not re.search(r"\bor\b|±|\\pm", text):
        kindred = [own for own in given if own.shape == wanted[0].shape]
        if wanted[0].constant is None:
            kindred = [own for own in kindred if own.constant is None]
        given = kindred or given
        given = given[-1:] if is_result and "," not in text else given
    elif is_result and len(given) < len(wanted):
        given = stated(answer.text)[-len(wanted) :]
    if not given:
        return -1 if formulas.formulas_in(answer.text) else 0
    has_all = all(any(_is_same(x, y) for y in given) for x in wanted)
    has_only = all(any(_is_same(x, y) for x in wanted) for y in given)
    return 1 if has_all and has_only else -1
