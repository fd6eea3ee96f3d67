"""Find where an answer declines to answer. It may name the reference there, without giving it."""

import re

from pairlens.features._answers.amounts import amount_of
from pairlens.features._answers.clauses import content_words, is_reason, offered

_NOT = r"(?:n't|not|never|no\ longer|(?:unable|unwilling|refuse|decline)\ to|neither)"
_KNOW = """(?:know|say|tell|confirm|verify|determine|find|answer|recall|remember|decide|provide|give
    |reveal|disclose|share|comment|help|guarantee|have|speculate|discuss|state|establish|check|guess
    |heard?|mention|specify|indicate|contain|vouch|judge|assist|talk|respond|commit|access|see)"""
_SOURCE = """(?:passage|context|text|documents?|article|sources?|results|notes|records|data
    |information|excerpt|material)"""
# Each of these reaches to the next comma or, with "whether" or "if", to the end of its clause.
_REFUSAL = re.compile(
    rf"""(?ix)(?:
    (?:\b(?:I|we|{_SOURCE})(?:'\w+)?(?:\ \w+){{0,2}}\ ? | ^(?:sorry,\ )?(?:do|ca|could)?)
        {_NOT}(?:\ \w+){{0,3}}?\ {_KNOW}\b
    | (?:n't|\bnot)\ (?:\w+\ ){{0,2}}?(?:sure|certain|confident)\b | \b(?:unsure|uncertain)\b
    | \b(?:unclear|unknown|not\ clear|not\ known|knows|wonder\w*|silent\ on)\ (?:whether|if)\b
    | ^whether\b | \b(?:say|tell|know|determine|judge|decide|sure)\ whether\b
    | \bI\ (?:forget|pass)\b
    | \b(?:no|not\ enough|insufficient|(?:I|we)\ lack)(?:\ \w+)?
        \ (?:idea|clue|information|way\ (?:of|to)|evidence|data|knowledge|basis|comment)\b
    | \b(?:impossible|hard|difficult|not\ possible|cannot|can't)\ (?:to\ )?
        (?:say|tell|know|determine|confirm|verify)\b
    | \b(?:ask(?:ed|ing)?|check|look\ up|find\ out)\ (?:whether|if)\b
    | \byou(?:\ are|'re)?\ ask\w*\ about
    )(?:,?\ (?:whether|if)\b.* | [^,]*?\b(?:whether|if)\b.* | (?:[^,]|,\d)*)"""
)
# "Whether it is Lima" may also stand first: "That it is Lima cannot be confirmed."
_UNKNOWN_SUBJECT = re.compile(
    r"(?i)(?:n't|not) (?:be )?(?:mentioned in|confirmed|verified|determined|something I|in my)\b"
)
# In "My notes say little about Lima", the reference is only a topic.
_SPEAKER = re.compile(r"\bI\b|(?i:\b(?:my|me|sorry|unfortunately)\b)")
_TOPIC = re.compile(r"(?i)\b(?:about|regarding|concerning) (?![\d$£€])[^,:]*")
# A refusal of the whole question, unlike "I don't know the exact day" and "I am not sure".
_GIVING_UP = re.compile(
    r"(?i)\b(?:answer|know|say|tell|determine|guess|help|idea|clue|comment|respond|forget|pass)"
    r"(?: you| with)?(?: that| this| it| the| your| anything)?(?: question| answer| one)?\W*$"
)
_DESPITE = re.compile(r"(?i)(?:but|however|still|yet|though|nevertheless|that said)\b")


def without_refusals(clauses: list[str], reference: str, question: str) -> tuple[list[str], bool]:
    """The clauses that are no part of a refusal, and whether there was one.

    >>> without_refusals(["I don't know the day", "but the year was 1989."], "1989", "")
    (['but the year was 1989.'], True)
    """
    topic = f"{reference} {question}".lower()  # a song may be called "I Don't Know"
    is_amount = amount_of(reference)  # for which "about" means roughly
    kept: list[str] = []
    refuses = was_refusal = gave_up = False
    for clause in clauses:
        found = _REFUSAL.search(clause) or _UNKNOWN_SUBJECT.search(clause)
        if found and found[0].lower()[:25] not in topic:
            refuses = was_refusal = True
            if _GIVING_UP.search(found[0]):
                gave_up, kept = True, _standing_despite(kept, clause, question)
            elif kept and kept[-1].endswith("?"):
                kept.pop()
            clause = _REFUSAL.sub("", clause) if found.re is _REFUSAL else ""
        elif was_refusal and is_reason(clause):
            continue
        else:
            was_refusal = False
            gave_up &= not _DESPITE.match(clause)
        if (refuses or _SPEAKER.search(clause)) and "about" not in topic and not is_amount:
            clause = _TOPIC.sub("", clause)
        if clause.strip(" .,;") and not (gave_up and not offered(clause, content_words(question))):
            kept.append(clause)
    return kept, refuses


def _standing_despite(earlier: list[str], refusal: str, question: str) -> list[str]:
    """The clauses before a refusal of the whole question that still give an answer."""
    if _DESPITE.match(refusal):  # "You name Lima, but I cannot answer"
        earlier = earlier[:-1]
    asked = content_words(question)
    return [own for own in earlier if offered(own, asked) and not own.endswith("?")]
