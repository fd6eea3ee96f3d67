"""What b claims that a does not: which kinds of word are new, and what they stand in for."""

import numpy as np

from pairlens._lexicon import operators
from pairlens._lexicon.closed_classes import OPEN, VALUE
from pairlens._runtime.compiling import kernel, step
from pairlens._text.analysis import RELATIONS, Tag
from pairlens.features._batch import Column, Family, PairBatch
from pairlens.features._words import Words

_KINDS = {
    "negation": (operators.NEGATION | operators.DENIAL, "'not' or 'refuse'"),
    "absolute": (operators.ABSOLUTE, "'only' or 'always'"),
    "hedge": (operators.HEDGE, "'some' or 'might'"),
    "cause": (operators.CAUSE, "'because'"),
    "degree": (operators.DEGREE, "'most' or 'very'"),
    "order": (operators.ORDER, "'before' or 'later'"),
    "attitude": (operators.OPINION | operators.POSSIBILITY, "'love' or 'hope'"),
}
_KIND_BITS = np.array([bits for bits, _ in _KINDS.values()])
_PARTS = {"nouns": Tag.NOUN, "names": Tag.PROPN, "verbs": Tag.VERB, "adjectives": Tag.ADJ}
_PART_TAGS = np.array(list(_PARTS.values()))
_SUBJECTS = RELATIONS.index("nsubj"), RELATIONS.index("nsubj:pass")
_HIGHEST_IDF = 20.0

_NOVELTY = (
    *(
        Column(f"new_{name}", f"Whether b has a word such as {said}, and a has none.")
        for name, (_, said) in _KINDS.items()
    ),
    *(
        Column(f"dropped_{name}", f"Whether a has a word such as {said}, and b has none.")
        for name, (_, said) in _KINDS.items()
    ),
    *(
        Column(f"new_{name}", f"n / (n + 2), for b's {name}, each by how far it is from all of a.")
        for name in _PARTS
    ),
    Column("new_rarest", "The highest rarity of a word of b, times its distance from a."),
    Column("new_run", "n / (n + 2), for the most words of b in a row that have no partner."),
    Column("new_ending", "The same for those at its end."),
    Column("new_predicate", "How far b's main word is from all of a."),
    Column("new_subject", "The same for its subject."),
    Column("premise_indefinite", "Share of 'a' and 'an' among a's words, as in a caption."),
    Column("premise_pronouns", "Share of pronouns among them, as in speech."),
    Column("premise_names", "Share of names and numbers among them, as in a report."),
)
_REPLACEMENT = (
    Column("replacements", "n / (n + 2), for b's terms that stand just where a has another."),
    Column("replacement_cosine", "The cosine of the least synonymous two of those.", low=-1),
    Column("replacement_synonymy", "How surely WordNet calls those two synonyms."),
    Column("replacement_lin", "Their Lin similarity, which is high for two of one kind."),
    Column("replacement_path", "Their path similarity."),
    Column("replacement_general", "1 if b's is more general, and -1 if more specific.", low=-1),
    Column("replacement_names", "Whether both are names or values."),
    Column("replacement_alone", "Whether b differs from a in no other content term."),
)
_N_KINDS, _N_NOVELTY, _N_REPLACEMENT = len(_KINDS), len(_NOVELTY), len(_REPLACEMENT)


@step
def _kinds_in(kinds: np.ndarray, first: int, last: int) -> int:
    found = 0
    for word in range(first, last):
        found |= kinds[word]
    return found


@step
def _new_words(
    words: Words, b: int, partners: np.ndarray, cosines: np.ndarray, row: np.ndarray
) -> None:
    """From `new_nouns` to `new_subject`. `partners` and `cosines` are those of b's words."""
    run = longest = 0
    for j in range(len(partners)):
        word = b + j
        run = run + 1 if partners[j] < 0 else 0
        longest = max(longest, run)
        if not words.content[word]:
            continue
        distance = min(max(1.0 - cosines[j], 0.0), 1.0)
        if partners[j] >= 0:
            distance /= 2
        for part in range(len(_PART_TAGS)):
            if words.tag[word] == _PART_TAGS[part]:
                row[part] += distance
        row[4] = max(row[4], distance * min(words.idf[word] / _HIGHEST_IDF, 1.0))
        if words.head[word] < 0:
            row[7] = max(row[7], distance)
        elif words.relation[word] in _SUBJECTS:
            row[8] = max(row[8], distance)
    for part in range(len(_PART_TAGS)):
        row[part] /= row[part] + 2
    row[5], row[6] = longest / (longest + 2), run / (run + 2)


@kernel
def _novelty(
    words: Words,
    kinds: np.ndarray,
    spans: np.ndarray,
    slots: np.ndarray,
    partners: np.ndarray,
    cosines: np.ndarray,
) -> np.ndarray:
    table = np.zeros((len(spans), _N_NOVELTY))
    for pair in range(len(spans)):
        a, a_end, b, b_end = spans[pair]
        row, first, last = table[pair], slots[2 * pair + 1], slots[2 * pair + 2]
        in_a, in_b = _kinds_in(kinds, a, a_end), _kinds_in(kinds, b, b_end)
        for kind in range(_N_KINDS):
            a_has, b_has = in_a & _KIND_BITS[kind] != 0, in_b & _KIND_BITS[kind] != 0
            row[kind], row[_N_KINDS + kind] = b_has and not a_has, a_has and not b_has
        _new_words(words, b, partners[first:last], cosines[first:last], row[2 * _N_KINDS :])
        articles = pronouns = names = 0
        for word in range(a, a_end):
            articles += kinds[word] & operators.INDEFINITE != 0
            pronouns += words.tag[word] == Tag.PRON
            names += words.tag[word] == Tag.PROPN or words.tag[word] == Tag.NUM
        length = a_end - a
        row[-3], row[-2], row[-1] = articles / length, pronouns / length, names / length
    return table


@step
def _is_content(term: np.void) -> bool:
    return term["group"] == OPEN or term["group"] == VALUE


@kernel
def _replacement(terms: np.ndarray, links: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """`spans` are the batch's `term_spans`."""
    table = np.zeros((len(spans), _N_REPLACEMENT))
    for pair in range(len(spans)):
        chosen, count, others = -1, 0, 0
        for slot in range(spans[pair, 2], spans[pair, 3]):
            link = links[slot]
            if link["mate"] >= 0 or not _is_content(terms[slot]):
                continue
            if link["rival"] < 0 or not link["in_place"]:
                others += 1
                continue
            count += 1
            if chosen < 0 or link["synonymy"] < links[chosen]["synonymy"]:
                chosen = slot
        if chosen < 0:
            continue
        row, link = table[pair], links[chosen]
        new, old = terms[chosen], terms[link["rival"]]
        row[0], row[1] = count / (count + 2), min(max(link["cosine"], -1.0), 1.0)
        row[2], row[3], row[4] = link["synonymy"], min(link["lin"], 1.0), link["path"]
        row[5] = int(links[link["rival"]]["steps_up"] > 0) - int(link["steps_up"] > 0)
        is_new_name = new["is_name"] or new["group"] == VALUE
        row[6] = is_new_name and (old["is_name"] or old["group"] == VALUE)
        row[7] = count == 1 and others == 0
    return table


def _compute(batch: PairBatch) -> np.ndarray:
    sides = batch.differences.sides
    novelty = _novelty(
        batch.words,
        batch.scopes.kinds,
        batch.spans,
        batch.slots.offsets,
        batch.alignment.partner,
        batch.best_cosines,
    )
    return np.hstack([novelty, _replacement(sides.terms, sides.links, batch.term_spans)])


FAMILY = Family(
    "claims",
    (*_NOVELTY, *_REPLACEMENT),
    _compute,
    needs=("trees", "cosines", "alignment", "differences"),
)
