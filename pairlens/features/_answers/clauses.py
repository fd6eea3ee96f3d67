"""Cut an answer into clauses, and read what one clause affirms and what it offers as the answer."""

import re
from functools import lru_cache

from pairlens._lexicon.closed_classes import NEGATION, SENSES
from pairlens._lexicon.cues import STOP_WORDS
from pairlens._lexicon.wordnet import ADJECTIVE, NOUN, VERB, base_form

_MOST_OFFERED = 4  # words of the one thing that a clause offers
_OPENERS = "|".join(
    sorted(word.title() for word in STOP_WORDS | {"therefore", "answer", "option", "final"})
)
_CLAUSE_END = re.compile(
    # The end of a sentence, but not that of an initial or a title.
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Dr|St|Ms|vs|Mt|Jr)\.)(?<!\bMrs\.) (?=[^ ])"
    rf"|(?<=\b[A-Z]\.) (?=(?:{_OPENERS}|Actually|Wait|However|[A-H] is)\b(?!\.))"
    # A conjunction that opens a clause.
    r"|(?<=;) |(?<!anything)(?<!thing) (?=but\b)| (?=because\b|whereas\b|although\b)"
    r"|(?<=,) (?=(?:so|since|as|while|though|yet|however|then|therefore|thus|hence)\b)"
    # A clause that states a decision.
    r"| (?=(?:and|so) (?:then )?(?:I |we )?(?:pick|cho+se|went|go|select|settle|accept|switch))"
    r"|(?<=,) (?=I(?:'d|'ll| would| will)? (?:think|believe|say|prefer|cho+se|pick|go|went)\b)"
    r"|(?<=,) (?=(?:it|that)(?: is| was|'s) |which leaves\b)"
    r"| (?=before (?:deciding|settling|choosing|picking|going|switching|opting)\b)"
    r"|(?<=,) (?=(?:and )?(?:the |my )?(?:final |correct |real )?answer\b)"
)
_REASON = re.compile(r"(?i)(?:because|since|as)\b")
_NEGATIONS = "|".join(
    sorted(word for word, sense in SENSES.items() if sense.group == NEGATION and word.isalpha())
)
# A negation reaches over a list, "not A, B or D", but not into what follows it: "not A, it is B".
_NEGATED = re.compile(
    rf"(?i)(?:\b(?:{_NEGATIONS}|cannot|nor)\b|n't)(?! (?:a )?(?:question|other than|only))"
    r"(?!,)(?:[^,]|,\d|,(?= [^ ,]+(?:,| or | nor )| or | nor ))*"
)
_NEGATED_SUBJECT = re.compile(
    r"(?i)^(?![^,]*\b(?:it|answer|that|this|I|there)\b)[^,]*?"
    r"(?:\b(?:is|are|was|does|do|can|has) not\b|n't\b|\bcannot\b|\bha(?:s|ve) no\b)[^,]*"
)
_WORD = re.compile(r"[^\W_]+")
_WORD_OR_MARK = re.compile(r"[^\W_]+(?:[.,]\d+)*|[,:;(]")
# Words with which one gives an answer, and which are no part of it.
_FRAMING = """s t d ll m answer correct right final option choice indeed sure think thought yes
    believe say said guess reckon suppose get got obtain prefer pick go going gone went choose
    chose vote bet lean leaning towards toward favour favor now actually really instead rather
    however yet therefore thus hence probably maybe perhaps definitely clearly certainly likely
    real actual true result turn turns out fact one well hmm ok okay course called named still
    surely leaves before deciding settling choosing picking switching opting"""
_EMPTY_WORDS = STOP_WORDS | set(_FRAMING.split())


@lru_cache(maxsize=256)  # one answer is read against each of its references
def clauses_of(answer: str) -> list[str]:
    """For a text that is `tidied`."""
    return _CLAUSE_END.split(answer)


@lru_cache(maxsize=2**14)
def _base(word: str) -> str:
    return base_form(base_form(base_form(word, NOUN), VERB), ADJECTIVE)


def content_words(text: str) -> set[str]:
    """Their base forms, in lower case."""
    return {_base(word) for word in _WORD.findall(text.lower()) if word not in _EMPTY_WORDS}


def is_reason(clause: str) -> bool:
    """Whether the clause gives the grounds for another."""
    return bool(_REASON.match(clause))


def affirmed(clause: str, question: str = "") -> str:
    """The clause without what it negates, unless the question asks for what is not so.

    >>> affirmed("It is 12, not 13 or 14")
    'It is 12, '
    """
    if not _NEGATED.search(question):
        clause = _NEGATED_SUBJECT.sub("", clause)
    return _NEGATED.sub("", clause)


def restated_share(clause: str, asked: set[str]) -> float:
    """The share of the question's content words that the clause repeats."""
    return len(content_words(clause) & asked) / max(len(asked), 2)


def offered(clause: str, asked: set[str]) -> str:
    """The one phrase that a clause adds to the question's words; or "", if it says more than that.

    >>> asked = content_words("Which organ makes insulin?")
    >>> offered("I'd say the liver makes insulin", asked), offered("The liver is a gland", asked)
    ('liver', '')
    """
    phrases: list[list[str]] = [[]]
    for word in _WORD_OR_MARK.findall(clause):
        if content_words(word) - asked:
            phrases[-1].append(word)
        elif phrases[-1] and word not in ("of", "the"):  # "Alexander the Great"
            phrases.append([])
    phrases = [phrase for phrase in phrases if phrase]
    return " ".join(phrases[0]) if len(phrases) == 1 and len(phrases[0]) <= _MOST_OFFERED else ""
