"""Compile WordNet 3.0 and the word frequencies into the shipped tables.

Needs NLTK's `wordnet` corpus: set NLTK_DATA, or run `python -m nltk.downloader wordnet`.
Also records NLTK's own similarities for a sample of senses, which the tests compare with.
"""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import wordfreq
from nltk.corpus import wordnet as wn
from nltk.corpus.reader.wordnet import Synset, information_content

from pairlens._lexicon.measures import MOST_INFORMATION
from pairlens._lexicon.tables import pack_strings, table_path
from pairlens._lexicon.wordnet import PARTS_OF_SPEECH
from pairlens._runtime.arrays import ragged

REFERENCE = Path(__file__).parents[2] / "tests" / "lexicon" / "nltk_measures.npz"
RAREST_CENTIBELS = 720  # keeps about 120,000 words


def distances_up(sense: Synset) -> dict[Synset, int]:
    """The sense and all above it, nearest first, with the fewest steps to each."""
    distances = {sense: 0}
    queue = [sense]
    for below in queue:
        for above in sorted(below.hypernyms() + below.instance_hypernyms()):
            if above not in distances:
                distances[above] = distances[below] + 1
                queue.append(above)
    return distances


def sense_counts(senses: Sequence[Synset]) -> dict[str, dict[int, float]]:
    """Counts in NLTK's information-content format, from WordNet's own tagged corpus.

    Each sense counts once more than it was tagged, and adds to all above it. Key 0 is the total.
    """
    counts: dict[str, dict[int, float]] = {"n": defaultdict(float), "v": defaultdict(float)}
    for sense in senses:
        if sense.pos() in counts:
            seen = 1 + sum(lemma.count() for lemma in sense.lemmas())
            for offset in [0, *(above.offset() for above in distances_up(sense))]:
                counts[sense.pos()][offset] += seen
    return counts


def rows(name: str, values: Sequence[Sequence[int]]) -> dict[str, np.ndarray]:
    """The arrays of one ragged field. Lengths compress far better than offsets."""
    offsets, flat = ragged(values)
    return {name: flat, f"{name}_lengths": np.diff(offsets).astype(np.int16)}


def lemma_arrays(senses: Sequence[Synset], number: dict[Synset, int]) -> dict[str, np.ndarray]:
    """The arrays that are indexed by lemma or by entry."""
    names = sorted(set(wn.all_lemma_names()))
    index = {name: i for i, name in enumerate(names)}
    entries = [wn.lemmas(name, part) for name in names for part in PARTS_OF_SPEECH]
    antonyms: list[set[int]] = [set() for _ in names]
    derived: list[set[int]] = [set() for _ in names]
    for lemma in (lemma for sense in senses for lemma in sense.lemmas()):
        same_root = lemma.derivationally_related_forms() + lemma.pertainyms()
        for links, others in ((antonyms, lemma.antonyms()), (derived, same_root)):
            for other in others:
                i, j = index[lemma.name().lower()], index[other.name().lower()]
                links[i].add(j)
                links[j].add(i)
    irregular = [
        " ".join([str(i), form, *bases])
        for i, part in enumerate(PARTS_OF_SPEECH)
        for form, bases in sorted(wn._exception_map[part].items())
    ]
    return {
        "lemmas": pack_strings(names),
        "irregular": pack_strings(irregular),
        "counts": np.array([lemma.count() for entry in entries for lemma in entry], np.int16),
        **rows("senses", [[number[lemma.synset()] for lemma in entry] for entry in entries]),
        **rows("antonyms", [sorted(links) for links in antonyms]),
        **rows("derived", [sorted(links) for links in derived]),
    }


def sense_arrays(
    senses: Sequence[Synset], number: dict[Synset, int], counts: dict[str, Any]
) -> dict[str, np.ndarray]:
    """The arrays that are indexed by sense. One more sense is the root of all verbs."""
    root = len(senses)
    ancestors = []
    for sense in senses:
        above = {number[ancestor]: steps for ancestor, steps in distances_up(sense).items()}
        if sense.pos() == "v":
            above[root] = max(above.values()) + 1
        ancestors.append(above)
    information = [
        information_content(sense, counts) if sense.pos() in counts else MOST_INFORMATION
        for sense in senses
    ]
    similar = [{number[s] for s in sense.similar_tos() + sense.verb_groups()} for sense in senses]
    opposites = [
        {number[other.synset()] for lemma in sense.lemmas() for other in lemma.antonyms()}
        for sense in senses
    ]
    return {
        **rows("ancestors", [*map(list, ancestors), []]),
        "distances": np.array([steps for row in ancestors for steps in row.values()], np.int8),
        "information": np.array([*information, 0.0], np.float32),
        **rows("similar", [*map(sorted, similar), []]),
        **rows("opposites", [*map(sorted, opposites), []]),
    }


def nltk_reference(
    senses: Sequence[Synset], number: dict[Synset, int], counts: dict[str, Any]
) -> dict[str, np.ndarray]:
    """NLTK's five measures for 3,000 pairs: half drawn at random, half near each other."""
    draw = random.Random(0)
    pairs, values = [], []
    for part, name in enumerate("nv"):
        pool = [sense for sense in senses if sense.pos() == name]
        for i in range(1500):
            a, b = draw.choice(pool), draw.choice(pool)
            if i % 2:
                b = draw.choice(list(distances_up(a))[:3])
                b = draw.choice([b, *sorted(b.hyponyms())])
            pairs.append((number[a], number[b], part))
            by_content = (a.res_similarity, a.jcn_similarity, a.lin_similarity)
            found = [a.path_similarity(b), a.lch_similarity(b), *(f(b, counts) for f in by_content)]
            values.append([math.nan if v is None or v > 1e100 else v for v in found])
    return {"pairs": np.array(pairs, np.int32), "values": np.array(values, np.float32)}


def frequency_arrays() -> dict[str, np.ndarray]:
    """English words by frequency; a word at n centibels has the share 10 ** (-n / 100)."""
    bands = wordfreq.get_frequency_list("en", "large")[:RAREST_CENTIBELS]
    words = [(word, band) for band, row in enumerate(bands) for word in row if word.isascii()]
    return {
        "words": pack_strings(word for word, _ in words),
        "centibels": np.array([band for _, band in words], np.int16),
    }


def main() -> None:
    if wn.get_version() != "3.0":
        raise SystemExit(f"NLTK found WordNet {wn.get_version()}, but the tables are of 3.0.")
    senses = [sense for part in PARTS_OF_SPEECH for sense in wn.all_synsets(part)]
    number = {sense: i for i, sense in enumerate(senses)}
    counts = sense_counts(senses)
    arrays = lemma_arrays(senses, number) | sense_arrays(senses, number, counts)
    np.savez_compressed(table_path("wordnet"), **arrays)
    np.savez_compressed(REFERENCE, **nltk_reference(senses, number, counts))
    np.savez_compressed(table_path("frequency"), **frequency_arrays())


if __name__ == "__main__":
    main()
