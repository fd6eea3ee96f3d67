"""Every listed word and phrase in one trie, which compiled loops can walk.

The lists are the closed classes, which say when two small words conflict, and `equivalents.txt`,
which says when two phrases surely mean the same.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pairlens._lexicon.closed_classes import CLITICS, SENSES
from pairlens._lexicon.inflections import FORMS, noun_forms, verb_forms
from pairlens._lexicon.tables import once
from pairlens._runtime.arrays import Ragged, ragged
from pairlens._runtime.compiling import step

#: The headings of `equivalents.txt`.
LISTED_RULES = (
    *("contraction", "spelling", "markup", "abbreviation", "symbol", "courtesy", "aside"),
    *("small word", "synonym", "contract wording"),
)
#: Where a class holds, as bits. The signs that stand for them are explained in the file.
AT_START, AT_END, NOT_NEGATED, IN_CONTRACT, IN_REQUEST, OPTIONAL = (1 << bit for bit in range(6))
BEFORE_QUESTION, BEFORE_VALUE, BEFORE_DATE, BEFORE_LIST, AFTER_VALUE = (
    1 << bit for bit in range(6, 11)
)
_SIGNS = {"^": AT_START, "$": AT_END, "!": NOT_NEGATED, "§": IN_CONTRACT}
_SIGNS |= {"?": BEFORE_QUESTION, "=": AFTER_VALUE, "@": IN_REQUEST}
_SIGNS |= {">": BEFORE_VALUE, "<": BEFORE_DATE, "&": BEFORE_LIST}
LONGEST = 7  # words
UNLISTED = 0  # the number of a word, and the node of a phrase, that no list has

Phrase = tuple[str, ...]


class Trie(NamedTuple):
    """A *node* is a listed phrase, or the start of one. A word's number is also its node."""

    next_words: Ragged  # node -> the words that can follow
    next_nodes: np.ndarray  # beside next_words.values
    senses: np.ndarray  # node -> the `Sense` of a closed class; its group is 0 if it has none
    classes: Ragged  # node -> its classes of equivalents
    class_rules: np.ndarray  # class -> its place in LISTED_RULES
    class_limits: np.ndarray  # class -> where it holds


class Phrases(NamedTuple):
    """The trie, with the strings that lead into it."""

    trie: Trie
    nodes: dict[Phrase, int]
    words: dict[str, int]  # also has the clitics, so that "n't" is "not"


@step
def follow(trie: Trie, node: int, word: int) -> int:
    """The node of a phrase with one more word, or UNLISTED."""
    for k in range(trie.next_words.offsets[node], trie.next_words.offsets[node + 1]):
        if trie.next_words.values[k] == word:
            return trie.next_nodes[k]
    return UNLISTED


def _spelt_out(member: str) -> Iterator[tuple[Phrase, int]]:
    """Each phrase that a member of a line stands for, with the number of its inflected form."""
    parts = re.split(r"\[(.*?)\]", member)  # every second one is a choice
    for chosen in product(*(part.split("|") for part in parts)):
        words = "".join(chosen).split()
        forms = {
            word: verb_forms(word[:-1]) if word[-1] == "*" else noun_forms(word[:-1])
            for word in words
            if word[-1] in "*+" and word[0].isalpha()
        }
        for form in range(min(map(len, forms.values()), default=1)):
            for phrase in product(*(forms[w][form] if w in forms else [w] for w in words)):
                yield tuple(CLITICS.get(word, word) for word in phrase), form


def _read_equivalents() -> tuple[dict[Phrase, list[int]], list[int], list[int]]:
    """The classes of each phrase; and the rule and the limits of each class."""
    classes, rules, limits, rule = defaultdict(list), list[int](), list[int](), 0
    for line in Path(__file__).with_name("equivalents.txt").read_text("utf-8").splitlines():
        if line[1:-1] in LISTED_RULES:
            rule = LISTED_RULES.index(line[1:-1])
        elif line and not line.startswith("#"):
            signs, members = re.findall(r"((?:[$^!§?=@><&]+ )*)(.*)", line)[0]
            limit = sum(_SIGNS.get(sign, 0) for sign in signs)
            if members.startswith("-, "):
                limit, members = limit | OPTIONAL, members[3:]
            for member in members.split(", "):
                for phrase, form in _spelt_out(member):
                    classes[phrase].append(len(rules) + form)
            rules += [rule] * FORMS
            limits += [limit] * FORMS
    return classes, rules, limits


@once
def load_phrases() -> Phrases:
    classes, rules, limits = _read_equivalents()
    senses = {tuple(phrase.split()): sense for phrase, sense in SENSES.items()}
    listed = [*senses, *classes]
    nodes: dict[Phrase, int] = {(): UNLISTED}
    for word in (word for phrase in listed for word in phrase):
        nodes.setdefault((word,), len(nodes))
    words = {phrase[0]: node for phrase, node in nodes.items() if phrase}
    children: dict[int, list[Phrase]] = defaultdict(list)
    for start in [phrase[:size] for phrase in listed for size in range(2, len(phrase) + 1)]:
        if start not in nodes:
            nodes[start] = len(nodes)
            children[nodes[start[:-1]]].append(start)
    longer = [children.get(node, ()) for node in nodes.values()]
    trie = Trie(
        next_words=ragged([[words[child[-1]] for child in own] for own in longer]),
        next_nodes=np.array([nodes[child] for own in longer for child in own], np.int32),
        senses=np.array([senses.get(phrase, (0, 0, 0)) for phrase in nodes], np.int32),
        classes=ragged([classes.get(phrase, ()) for phrase in nodes]),
        class_rules=np.array(rules, np.int32),
        class_limits=np.array(limits, np.int32),
    )
    # The tokenizer leaves the full stop on an abbreviation that it knows.
    dotted = {f"{word}.": node for word, node in words.items() if len(word) > 1 and word != "no"}
    return Phrases(trie, nodes, dotted | words | {c: words[full] for c, full in CLITICS.items()})
