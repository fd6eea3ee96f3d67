"""The inflected forms of a verb or a noun."""

import re
from collections import defaultdict

from pairlens._lexicon.tables import once
from pairlens._lexicon.wordnet import VERB, load_dictionary

#: "walk", "walks", "walking" and "walked". A plural counts as WITH_S, and a participle as PAST.
PLAIN, WITH_S, WITH_ING, PAST = range(4)
FORMS = 4
_SAME_IN_THE_PAST = {"put", "set", "let", "cut", "hit", "quit", "shut", "hurt", "read", "split"}
_SAME_IN_THE_PAST |= {"beat", "come", "become", "run", "spread", "cost", "broadcast", "forecast"}


@once
def _irregular_verbs() -> dict[str, list[str]]:
    """The forms of each verb that no rule gives, such as "began" and "stopped"."""
    forms = defaultdict(list)
    for (form, part), lemmas in load_dictionary().irregular.items():
        for lemma in lemmas if part == VERB else ():
            forms[lemma].append(form)
    return dict(forms)


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh", "go", "do")) else "s")


def noun_forms(noun: str) -> list[list[str]]:
    """The singular and the regular plural."""
    return [[noun], [_with_s(noun)]]


def verb_forms(verb: str) -> list[list[str]]:
    """The spellings of each of the four forms.

    >>> verb_forms("begin")
    [['begin'], ['begins'], ['beginning'], ['began', 'begun']]
    """
    irregular = _irregular_verbs().get(verb, [])
    stem = verb if verb.endswith("ee") else verb.removesuffix("e")
    with_ing = [form for form in irregular if form.endswith("ing")]
    past = [form for form in irregular if not form.endswith(("ing", "s"))]
    if verb in _SAME_IN_THE_PAST:  # or in the participle
        past.append(verb)
    elif not past or verb.endswith(("l", "ow", "rn")):  # "canceled", "showed" and "learned" too
        past.append(verb.removesuffix("e") + "ed")
    if not with_ing or verb.endswith("l"):
        with_ing.append(stem + "ing")
    return [[verb], [_with_s(verb)], with_ing, past]
