"""Pair each term with its equal in the other text, or else with the term in its place."""

import numpy as np

from pairlens._lexicon.closed_classes import HEAVY, LIGHT, NEGATION, OPEN, PREPOSITION, VALUE
from pairlens._lexicon.measures import Marks, mark, measure, unmark
from pairlens._lexicon.vectors import word_cosine
from pairlens._lexicon.wordnet import ADJECTIVE, VERB, WordNet, common_senses, has_link, steps_up
from pairlens._runtime.assignment import match_greedily
from pairlens._runtime.compiling import kernel, step
from pairlens._text.analysis import Tag

#: One row a slot, beside the terms. Pair p has its texts in the sides 2p and 2p + 1.
LINK = np.dtype(
    [
        ("mate", np.int32),  # the slot of its equal, or -1
        ("rival", np.int32),  # without a mate: the slot that stands in its place, or -1
        ("stretch", np.int32),  # between two anchors, numbered alike on both sides
        ("excuse", np.int32),  # the site whose reason explains it, or -1
        ("cosine", np.float32),  # with its rival; or else the best with a term near its place
        ("synonymy", np.float32),  # 1 if the two share their commonest sense, less for rarer ones
        ("path", np.float32),  # two of the WordNet measures
        ("lin", np.float32),
        ("steps_up", np.int32),  # in WordNet, from it to its more general rival; or 0
        ("is_anchor", bool),  # it and its mate are in the longest common subsequence
        ("in_place", bool),  # it and its rival have a neighbour in common, or lie in one stretch
        ("is_opposite", bool),
        ("shares_root", bool),
    ],
    align=True,
)
_EVEN_BITS = 0x1555555555555555
_REACH = 40  # terms from its expected place, beyond which no rival is looked for
_SENSES = 6  # of a word in one part of speech


@step
def _are_equal(x: np.void, y: np.void) -> bool:
    if x["group"] == VALUE and y["group"] == VALUE:
        return x["key"] == y["key"]
    if x["surface"] == y["surface"] >= 0:
        return True
    if x["group"] != y["group"]:
        return False
    return x["key"] == y["key"] if x["group"] == OPEN else x["meanings"] & y["meanings"] != 0


@step
def _worth(x: np.void) -> int:
    return 1 if x["weight"] == LIGHT else 2 if OPEN < x["group"] < VALUE else 3


@step
def _anchor(terms: np.ndarray, links: np.ndarray, a: int, b: int, best: np.ndarray) -> None:
    """Link the longest common subsequence of the terms from `a` and from `b`, by their worth."""
    n, m = best.shape[0] - 1, best.shape[1] - 1
    for i in range(n - 1, -1, -1):
        for j in range(m - 1, -1, -1):
            best[i, j] = max(best[i + 1, j], best[i, j + 1])
            if _are_equal(terms[a + i], terms[b + j]):
                best[i, j] = max(best[i, j], best[i + 1, j + 1] + _worth(terms[a + i]))
    i, j = n - n, m - m  # a literal 0 would compile twice
    while i < n and j < m:
        x = terms[a + i]
        if _are_equal(x, terms[b + j]) and best[i, j] == best[i + 1, j + 1] + _worth(x):
            links[a + i]["mate"], links[b + j]["mate"] = b + j, a + i
            i, j = i + 1, j + 1
        elif best[i + 1, j] >= best[i, j + 1]:
            i += 1
        else:
            j += 1


@step
def _shared_neighbours(links: np.ndarray, i: int, j: int, a: int, b: int, end: int) -> int:
    """On how many sides `i` and `j` have linked neighbours. The ends of the texts do not count."""
    left = i > a and j > b and links[i - 1]["mate"] == j - 1
    return int(left) + int(i + 1 < b and j + 1 < end and links[i + 1]["mate"] == j + 1)


@step
def _link_moved(terms: np.ndarray, links: np.ndarray, a: int, b: int, end: int) -> None:
    """Link equal terms that lie outside the common subsequence."""
    for i in range(a, b):
        best, most = -1, -1
        for j in range(b, end if links[i]["mate"] < 0 else b):
            if links[j]["mate"] < 0 and _are_equal(terms[i], terms[j]):
                shared = _shared_neighbours(links, i, j, a, b, end)
                shared += i + 1 < b and j + 1 < end and _are_equal(terms[i + 1], terms[j + 1])
                # A small word or a pronoun that stands elsewhere, alone, is another occurrence.
                if shared > most and (shared or terms[i]["weight"] != LIGHT):
                    best, most = j, shared
        if best >= 0:
            links[i]["mate"], links[best]["mate"] = best, i


@kernel
def link_equals(terms: np.ndarray, offsets: np.ndarray, links: np.ndarray) -> None:
    """Fill `mate`, `is_anchor` and `stretch`."""
    stretch = 0
    for side in range(0, len(offsets) - 1, 2):
        a, b, end = offsets[side], offsets[side + 1], offsets[side + 2]
        head = tail = 0  # an equal start and end need no table
        while head < min(b - a, end - b) and _are_equal(terms[a + head], terms[b + head]):
            links[a + head]["mate"], links[b + head]["mate"] = b + head, a + head
            head += 1
        while head + tail < min(b - a, end - b) and _are_equal(
            terms[b - tail - 1], terms[end - tail - 1]
        ):
            tail += 1
            links[b - tail]["mate"], links[end - tail]["mate"] = end - tail, b - tail
        table = np.zeros((b - a - head - tail + 1, end - b - head - tail + 1), np.int16)
        _anchor(terms, links, a + head, b + head, table)
        for i in range(a, b):
            j = links[i]["mate"]
            if j >= 0 and terms[i]["weight"] != LIGHT and terms[j]["weight"] != LIGHT:
                links[i]["is_anchor"] = links[j]["is_anchor"] = True
        first_stretch = stretch
        for i in range(a, end):
            if i == b:
                stretch = first_stretch
            links[i]["stretch"] = stretch
            stretch += links[i]["is_anchor"]
        stretch += 1
        _link_moved(terms, links, a, b, end)


@step
def _synonymy(wordnet: WordNet, x: int, y: int) -> float:
    """Of two lemmas, in any one part of speech. Adjectives that are only similar get a third."""
    best, offsets, senses = 0.0, wordnet.senses.offsets, wordnet.senses.values
    for part in range(4 if min(x, y) >= 0 else 0):
        first_x, first_y = offsets[4 * x + part], offsets[4 * y + part]
        for i in range(first_x, min(offsets[4 * x + part + 1], first_x + _SENSES)):
            for j in range(first_y, min(offsets[4 * y + part + 1], first_y + _SENSES)):
                rarity = 1 + (i - first_x + j - first_y) / 2 + (wordnet.counts[i] == 0) / 4
                if senses[i] == senses[j]:
                    best = max(best, 1 / rarity)
                elif part >= 1 and has_link(wordnet.similar, senses[i], senses[j]):
                    best = max(best, 1 / rarity / 3)
    return best


@step
def _term_synonymy(wordnet: WordNet, x: np.void, y: np.void) -> float:
    """Also through the phrases that they are part of: "rise" and "go up"."""
    best = 0.0
    for k in range(4):
        own, other = x["phrase"] if k & 1 else x["lemma"], y["phrase"] if k & 2 else y["lemma"]
        best = max(best, _synonymy(wordnet, own, other) if own != other else 0.0)
    return best


@step
def _cluster_head(wordnet: WordNet, sense: int, part: int) -> int:
    """Only the head of a cluster of adjectives has antonyms: "huge" has them through "large"."""
    first, last = wordnet.similar.offsets[sense], wordnet.similar.offsets[sense + 1]
    has_none = wordnet.opposites.offsets[sense] == wordnet.opposites.offsets[sense + 1]
    return (
        wordnet.similar.values[first]
        if part == ADJECTIVE and has_none and last == first + 1
        else sense
    )


@step
def _are_opposites(wordnet: WordNet, x: np.void, y: np.void) -> bool:
    if ((x["ends"] & _EVEN_BITS) << 1 | (x["ends"] >> 1) & _EVEN_BITS) & y["ends"]:
        return True
    if (
        x["stem"] == y["key"]
        or x["stem"] == y["form_key"]
        or y["stem"] == x["key"]
        or y["stem"] == x["form_key"]
    ):
        return True
    is_open = x["group"] == OPEN or y["group"] == OPEN
    if not is_open or min(x["lemma"], y["lemma"]) < 0:
        return False
    if has_link(wordnet.antonyms, x["lemma"], y["lemma"]):
        return True
    if x["tag"] != y["tag"] or (x["tag"] != Tag.ADJ and x["tag"] != Tag.VERB):
        return False
    part = ADJECTIVE if x["tag"] == Tag.ADJ else VERB
    first_x, last_x = common_senses(wordnet, 4 * x["lemma"] + part)
    first_y, last_y = common_senses(wordnet, 4 * y["lemma"] + part)
    found = False
    for i in range(first_x, min(last_x, first_x + 2)):
        own = _cluster_head(wordnet, wordnet.senses.values[i], part)
        for j in range(first_y, min(last_y, first_y + 2)):
            found |= has_link(
                wordnet.opposites, own, _cluster_head(wordnet, wordnet.senses.values[j], part)
            )
    return found


@step
def _fitness(wordnet: WordNet, x: np.void, y: np.void, cosine: float, place: float) -> float:
    """How well one term stands in for another. `place` is how alike their places are, up to 0.6."""
    if x["group"] == NEGATION or y["group"] == NEGATION:
        return 0.0
    if x["group"] == VALUE and y["group"] == VALUE:
        return place + (0.8 if x["meanings"] == y["meanings"] else 0.3) + cosine / 10
    is_closed_x, is_closed_y = OPEN < x["group"] < VALUE, OPEN < y["group"] < VALUE
    if is_closed_x and is_closed_y:  # most prepositions can stand in for each other
        clash = (
            x["group"] != PREPOSITION
            or x["weight"] == y["weight"] == HEAVY
            or _are_opposites(wordnet, x, y)
        )
        is_heavy = x["weight"] == y["weight"] == HEAVY
        return 0.3 + 0.1 * is_heavy + 2 * place if x["group"] == y["group"] and clash else 0.0
    if x["weight"] == LIGHT or y["weight"] == LIGHT:
        return 0.0
    if _are_opposites(wordnet, x, y):
        cosine = max(cosine, 0.6)
    elif cosine > 0.1 or place > 0 or max(x["phrase"], y["phrase"]) >= 0:
        synonymy = _term_synonymy(wordnet, x, y)
        cosine = max(cosine, 0.45 + synonymy / 3 if synonymy else 0.0)
    return cosine + place + 0.08 * (x["tag"] == y["tag"]) - 0.2 * (is_closed_x or is_closed_y)


@step
def _relate(wordnet: WordNet, marks: Marks, x: np.void, y: np.void, link: np.void) -> None:
    """What WordNet knows of a term and its rival, as seen from the first."""
    link["synonymy"], link["is_opposite"] = (
        _term_synonymy(wordnet, x, y),
        _are_opposites(wordnet, x, y),
    )
    if min(x["lemma"], y["lemma"]) < 0:
        return
    link["shares_root"] = has_link(wordnet.derived, x["lemma"], y["lemma"])
    part = int(x["tag"] == Tag.VERB or y["tag"] == Tag.VERB)
    link["steps_up"] = steps_up(wordnet, 4 * x["lemma"] + part, 4 * y["lemma"] + part)
    first, last = common_senses(wordnet, 4 * y["lemma"] + part)
    mark(wordnet, wordnet.senses.values[first:last], marks)
    start, end = common_senses(wordnet, 4 * x["lemma"] + part)
    link["path"], _, _, _, link["lin"] = measure(
        wordnet, wordnet.senses.values[start:end], part, marks
    )
    unmark(wordnet, wordnet.senses.values[first:last], marks)


@kernel
def link_rivals(
    terms: np.ndarray,
    offsets: np.ndarray,
    links: np.ndarray,
    directions: np.ndarray,
    wordnet: WordNet,
    marks: Marks,
) -> None:
    """Fill the rest of `links`, for the terms that have no mate."""
    left = np.empty(len(terms), np.int64)
    for side in range(0, len(offsets) - 1, 2):
        a, b, end = offsets[side], offsets[side + 1], offsets[side + 2]
        n = size = 0
        for i in range(a, end):
            left[size] = i
            size += links[i]["mate"] < 0
            n = size if i < b else n
        fitness = np.zeros((n, size - n), np.float32)
        for row in range(n):
            i = left[row]
            for column in range(size - n):
                j = left[n + column]
                apart = abs(links[i]["stretch"] - links[j]["stretch"])
                if max(links[i]["excuse"], links[j]["excuse"]) >= 0:  # a reason has paired them
                    if links[i]["excuse"] == links[j]["excuse"]:
                        fitness[row, column] = 2 + word_cosine(
                            directions, terms[i]["form"], terms[j]["form"]
                        )
                elif apart == 0 or apart + abs(row - column) <= _REACH:
                    cosine = word_cosine(directions, terms[i]["form"], terms[j]["form"])
                    links[i]["cosine"] = max(links[i]["cosine"], cosine)
                    links[j]["cosine"] = max(links[j]["cosine"], cosine)
                    shared = _shared_neighbours(links, i, j, a, b, end)
                    place = max(0.36 * (apart == 0), 0.2 * (shared > 0)) + 0.12 * shared
                    fitness[row, column] = _fitness(wordnet, terms[i], terms[j], cosine, place)
        for row, column in enumerate(match_greedily(fitness, 0.35)):
            if column >= 0:
                i, j = left[row], left[n + column]
                shared = _shared_neighbours(links, i, j, a, b, end)
                cosine = word_cosine(directions, terms[i]["form"], terms[j]["form"])
                for own, other in ((i, j), (j, i)):
                    links[own]["rival"], links[own]["cosine"], links[own]["in_place"] = (
                        other,
                        cosine,
                        shared > 0,
                    )
                    _relate(wordnet, marks, terms[own], terms[other], links[own])
                    if links[own]["excuse"] >= 0:
                        links[own]["synonymy"], links[own]["is_opposite"] = 1, False
                        links[own]["steps_up"] = 0
