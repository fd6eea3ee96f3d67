"""Tell whether words are mostly English."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from pairlens._lexicon.cues import STOP_WORDS
from pairlens._lexicon.frequency import load_frequencies
from pairlens._lexicon.tables import once
from pairlens._lexicon.wordnet import base_form, commonness

# Common words of French, German, Spanish, Italian, Portuguese and Dutch, without their accents.
# English lists hold many of them, as abbreviations or parts of names.
_FOREIGN = frozenset(
    """
    le la les un une des du de est et je tu il elle nous vous ne pas que qui dans sur pour avec au
    aux ce cette sont tres der das den dem ein eine einen ist und nicht ich sie es wir mit auf zu
    von im fur sind auch el los las una unos y en por para con del al esta estan muy se su lo yo mi
    di che non gli della sono una uno e o os um uma nao da dos em com het een van niet ik op zijn
    """.split()  # noqa: SIM905
)


_WORD = re.compile(r"(?<![\w'@/])(?:[^\W\d_]|[\u0900-\u0dff])+(?![\w@/])")


@lru_cache(maxsize=2**14)
def _is_english(word: str) -> bool:
    if word in _FOREIGN:
        return False
    listed = any(commonness(base_form(word, part), part) for part in range(4))
    return listed or word in STOP_WORDS or load_frequencies().get(word, 0) > 2e-6


@once
def _common_words() -> list[str]:
    return [word for word, share in load_frequencies().items() if share > 3e-6 and _is_listed(word)]


def _is_listed(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word not in _FOREIGN


@lru_cache(maxsize=2**12)
def _is_misspelt(word: str) -> bool:
    """Whether it is one slip of the keyboard from a common English word."""
    return len(word) > 2 and bool(
        extractOne(word, _common_words(), scorer=OSA.distance, score_cutoff=1)
    )


@lru_cache(maxsize=2**10)  # a text is judged against many others
def is_mostly_foreign(text: str) -> bool:
    """Of a cleaned text. Names, numbers, misspellings and one odd word prove nothing.

    >>> is_mostly_foreign("Le chat dort sur la table")
    True
    >>> is_mostly_foreign("Nguyen recieved teh pakage")
    False
    """
    english, foreign, unknown = 0, 0.0, []
    for word in _WORD.findall(text):
        if not word.isascii() and max(word) > "\u024f":  # some scripts put no spaces between words
            foreign += len(word) / 2 if len(word) > 8 else min(len(word), 2)
        elif _is_english(lower := word.lower()):
            english += 1
        elif lower in _FOREIGN:
            foreign += 1
        elif not word.istitle():
            unknown.append(lower)
    if foreign + len(unknown) < max(2, english + 0.5):
        return False
    # Beside the small words of another language, an unknown word is of that language too.
    foreign += (
        len(unknown) if foreign >= 2 else sum(not _is_misspelt(word) for word in unknown[:200])
    )
    return foreign >= 2 and foreign > english
