"""Find what an answer settles on, apart from what it merely mentions.

An answer may name the reference while it refuses, while it thinks aloud, or in an option that it
rejects. Those clauses are set aside. If one clause then gives the conclusion, only that one counts.
"""

import re
from typing import NamedTuple

from pairlens.features._answers.clauses import (
    affirmed,
    clauses_of,
    content_words,
    offered,
    restated_share,
)
from pairlens.features._answers.refusals import without_refusals

SHORT = 8  # words of a reference, up to which one clause can give all of it
_BRIEF = 45  # words of an answer; people accept a longer one that gives the reference anywhere
_NUMBERED = re.compile(r"\b1\. .* 2\. ")
_REJECTION = re.compile(
    r"(?i)(?:\b(?:is|are|was|be|seems|looks)|'s) (?:\w+ly |also |both |all )?"
    r"(?:wrong|incorrect|an? (?:mistake|error|trap|distractor|myth)|out\b(?! \w)|ruled out"
    r"|eliminated|excluded|not (?:it\b(?! \w)|right|correct|the (?:\w+ )?(?:answer|one)))"
    r"|\b(?:isn't|wasn't|can't be|cannot be)"
    r" (?:it\b(?! \w)|right|correct|the (?:\w+ )?(?:answer|one))"
    r"|\b(?:rule[ds]?|ruling|cross(?:ed|ing)?) (?:\w+ ){0,2}out\b"
    r"|\b(?:eliminating|excluding|discarding|rejecting)\b"
    r"|\b(?:I|we)(?:'d|'ll)? (?:\w+ ){0,2}(?:eliminate|exclude|reject|discard|dismiss|doubt)"
)
_SET_ASIDE = re.compile(
    r"(?i)(?:\brather than|\binstead of|(?<!none )\bother than|\b\w+thing (?:but|except)|\bunlike"
    r"|\bas opposed to|\bnot to be confused with)(?:[^,]|,\d)*"
    # "Among A, B and C, the longest is C"
    r"|^(?:among|between|out of|of) (?:[^,]+, )*[^,]*\b(?:and|or) [^,]+, "
)
# What these introduce is dropped only if the answer goes on to give something else.
_PASSING_THOUGHT = re.compile(
    r"(?i)\b(?:at first\b(?! base)|(?:initially|originally|first|earlier),? (?:I|we)\b"
    r"|my (?:first|initial|earlier|previous) \w+|I (?:first|initially|originally|almost|nearly) \w+"
    r"|I (?:\w+ ){0,2}(?:thought|considered|guessed|assumed|wondered)"
    r"|(?:was going|was about|tempted|used) to (?:say|pick|answer|think|choose)"
    r"|tempting|at a glance"
    r"|(?:many|some|most|people|others|you|one)(?: people| students)?(?: often| might| may| would"
    r"| could| wrongly| mistakenly){0,2} (?:think|say|believe|assume|guess|expect|pick|suggest"
    r"|claim|argue)\b"
    r"|(?:common|popular) (?:\w+ )?(?:mistake|misconception|error|guess)"
    r"|often (?:mistaken|confused|thought)|(?:might|may|could) (?:seem|look|appear)"
    r"|(?:seems|looks|sounds) (?:plausible|likely|possible|reasonable|right)"
    r"|is (?:a possibility|possible|plausible|a candidate)|(?:comes|came|springs) to mind"
    r"|let(?:'s| us| me) (?:consider|try)"
    r"|(?:candidates|options|choices|possibilities) (?:are|incl))"
)
_RETRACTION = re.compile(
    r"(?i)(?:but |oh,? |hmm,? |actually,? )?(?:no[,.!:;]|no wait|wait\b|sorry, I mean|I mean\b|oops"
    r"|scratch that|correction\b|I take that back"
    r"|(?:that|this|which)(?:'s| is| was| would be) (?:wrong|incorrect|not right|a mi))"
)
_CONCLUSION = re.compile(
    r"(?i)\b(?:answer(?: to \w+ question)?|(?:correct|right|best|my|final) (?:option|choice|one"
    r"|result|guess|pick))(?: ?[:=]| (?:is|would be|must be|should be|has to be|was)\b)"
    r"|^(?:final|result|conclusion|verdict|solution) ?:"
    r"|\b(?:is|be) (?:the|my) (?:\w+ )?(?:answer|option|choice)\b(?! to)|\bis (?:correct|right)\b"
    r"|\b(?:I|we|and)(?:'ll|'d|'m| will| would| am)? (?:choose|chose|pick(?:ed)?|selected"
    r"|(?:go|going|went) (?:with|for)|settled? on|conclude|stick with|opt(?:ed)? for)\b"
    r"|\bon (?:reflection|second thoughts?)\b|\bin conclusion\b|\bchanged? my (?:mind|answer)\b"
    r"|^(?:but )?(?:out )?(?:of|among) (?:these|those|them|the two|the three)\b"
)
_INFERENCE = re.compile(
    r"(?i)(?:so|therefore|thus|hence|actually|in fact|however|but|in the end|ultimately|finally)\b"
    r"|I(?:'d| would)? (?:think|believe|say)\b"
)
TURN = re.compile(r"(?i)\b(?:but|however|yet|actually|really|instead|still|now|in fact|so)\b")
_NAMING = re.compile(r"(?i)\b(?:it|that)(?:'s| is| was| must be| has to be| would be| leaves) ")
_OWN_VIEW = re.compile(r"\bI\b|(?i:\b(?:answer|result)\b)")
_CANDIDATE = re.compile(r"(?<=[ :(])[A-Z\d](?<! I)|^(?!The |I |My |It |So|That |This |On )[A-Z\d]")
_LIST = re.compile(r"(?:[^ ,]+ ){0,2}[^ ,]+, (?:[^ ,]+ ){0,2}[^ ,]+,? (?:and|or) ")


class Settled(NamedTuple):
    """The clauses that an answer stands by."""

    clauses: tuple[str, ...]
    is_concluded: bool  # the answer marked them as its conclusion
    refuses: bool  # it said somewhere that it does not know

    @property
    def text(self) -> str:
        return " ".join(self.clauses)


def _standing(clauses: list[str], topic: str) -> list[str]:
    """Without rejections and retracted clauses.

    A pattern that occurs in `topic`, the reference and the question, expresses no stance.
    """
    kept: list[str] = []
    for clause in clauses:
        if kept and _RETRACTION.match(clause) and not _RETRACTION.match(topic):
            is_bare = not content_words(_RETRACTION.sub("", clause, 1)) - {"wait"}
            if is_bare or content_words(kept[-1]):
                kept.pop()
        if _REJECTION.search(clause) and not _REJECTION.search(topic):
            parts = re.split(r",(?! [^ ,]+(?:,| or | and )|\d| which )", clause)
            clause = ",".join(part for part in parts if not _REJECTION.search(part))
        if not _SET_ASIDE.search(topic):
            clause = _SET_ASIDE.sub("", clause)
        if clause.strip(" .,;"):
            kept.append(clause)
    return kept


def _without_passing_thoughts(clauses: list[str], question: str) -> list[str]:
    others = [clause for clause in clauses if not _PASSING_THOUGHT.search(clause)]
    if len(others) == len(clauses) or _PASSING_THOUGHT.search(question):
        return clauses
    rest = " ".join(others)
    if content_words(rest) - content_words(question) or re.search(r" A\b", rest):
        return others
    return clauses


def _conclusion(clauses: list[str], question: str, wants_name: bool) -> list[str]:
    """The last clause that the answer marks as its conclusion, or no clause."""
    asked = content_words(question)
    for place in reversed(range(len(clauses))):
        clause = clauses[place]
        if found := _CONCLUSION.search(clause):
            if clause[found.end() :].strip(" .:;") == "" and found[0].endswith((":", "is")):
                clause = " ".join(clauses[place : place + 2])
            if "=" in clause[found.end() :] and re.search(r"\d", " ".join(clauses[place + 1 :])):
                continue  # "Answer:" only opens the working
            rest = clause.replace(found[0], " ")
        elif place and place == len(clauses) - 1 and _INFERENCE.match(clause):
            if restated_share(clause, asked) < 0.7 or not offered(clause, asked):
                continue
            rest = _INFERENCE.sub(" ", clause, 1)
        else:
            continue
        # "The answer is simple." and "The answer is not B." conclude nothing.
        rest = affirmed(rest, question)
        if _CANDIDATE.search(rest) or (not wants_name and content_words(rest)):
            return [clause]
    return []


def _without_lists(clauses: list[str], question: str) -> list[str]:
    """Without a list from which another clause picks one item as what was asked for."""
    asked = content_words(question)
    lists = [clause for clause in clauses if "," in clause and _LIST.search(clause)]
    picks = [content_words(offered(own, asked)) for own in clauses if own not in lists]
    return [
        clause
        for clause in clauses
        if clause not in lists or not any(own and own <= content_words(clause) for own in picks)
    ]


def settled(answer: str, reference: str, question: str) -> Settled:
    """For texts that are `tidied`.

    >>> settled("I first thought of Venus. On reflection, it is Mercury.", "Venus", "").text
    'On reflection, it is Mercury.'
    >>> settled("I don't know whether it is Canberra.", "Canberra", "").text
    ''
    """
    if reference.lower().strip(".") == answer.lower().strip("."):
        return Settled((answer,), is_concluded=False, refuses=False)
    clauses, refuses = without_refusals(clauses_of(answer), reference, question)
    clauses = _standing(clauses, f"{reference} {question}")
    if len(clauses) > 1 and not _PASSING_THOUGHT.search(reference):
        clauses = _without_passing_thoughts(clauses, question)
    if len(clauses) > 1 and len(reference.split()) <= SHORT:
        wants_name = not reference.islower() and not answer.islower()
        if conclusion := _conclusion(clauses, question, wants_name):
            return Settled(tuple(conclusion), is_concluded=True, refuses=refuses)
        if "," not in reference and len(answer.split()) <= _BRIEF:
            clauses = _without_lists(clauses, question)
    return Settled(tuple(clauses), is_concluded=False, refuses=refuses)


def _is_rival(phrase: str, reference: str) -> bool:
    """Whether what a clause offers is of the reference's kind: a number, a name or other words."""
    has_digit = [any(map(str.isdigit, text)) for text in (phrase, reference)]
    if not phrase or any(has_digit):
        return all(has_digit)
    return not reference[0].isupper() or all(word[0].isupper() for word in phrase.split())


def is_displaced(answer: Settled, reference: str, question: str) -> bool:
    """Whether an answer mentions a short reference, but gives something else in its place.

    >>> text = "The pancreas makes enzymes, while the liver makes insulin."
    >>> is_displaced(settled(text, "pancreas", ""), "pancreas", "Which organ makes insulin?")
    True
    """
    asked = content_words(question)
    wanted = content_words(reference) - asked
    is_essay = len(answer.text.split()) > _BRIEF or _NUMBERED.search(answer.text)
    if len(answer.clauses) < 2 or is_essay or len(reference.split()) > SHORT:
        return False
    clauses = [affirmed(clause, question) for clause in answer.clauses]
    mentions = [place for place, own in enumerate(clauses) if content_words(own) & wanted]
    if not mentions:
        return False
    restated = max(restated_share(clauses[place], asked) for place in mentions)
    sizes = [len(offered(clauses[place], asked).split()) for place in mentions]
    is_offered = restated >= 0.5 or any(0 < size <= len(wanted) + 1 for size in sizes)
    for place, clause in enumerate(clauses):
        if place in mentions or not _is_rival(phrase := offered(clause, asked), reference):
            continue
        is_turn = place > mentions[-1] and TURN.search(clause)
        # After "The pancreas", "It is a gland" only describes it.
        is_named = _NAMING.search(clause) and (is_turn or not phrase.islower())
        is_given = is_named or _OWN_VIEW.search(clause) or clause.strip(" .!") == phrase
        if is_given and (is_turn or not is_offered):
            return True
        share = restated_share(clause, asked)
        if (is_turn and share >= max(restated, 0.01)) or (
            share >= restated + 0.25 and not is_offered
        ):
            return True
    return False
