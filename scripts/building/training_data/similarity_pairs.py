"""The training pairs of `similarity` and `similarity-hybrid`.

Only STS-B's were scored by people. The others are model-labelled by a first model that runs MiniLM,
within the bounds that a rule or a data set's own labels put on the score.
"""

import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from scripts.building.train_intent_vectors import is_held_out
from scripts.building.training_data import made_pairs, rewriting, ruled_pairs
from scripts.building.training_data.edited_pairs import (
    Edit,
    edits_by_people,
    edits_of_one_word,
    replacing,
    sentences,
    synonyms,
)
from scripts.building.training_data.made_pairs import other_sentences, rewritten
from scripts.building.training_data.neighbours import neighbours, unit_vectors
from scripts.building.training_data.valued_pairs import valued
from scripts.corpora.datasets import (
    benchmark,
    free_stsb,
    json_pairs,
    json_rows,
    plain,
    sentences_of,
)

# On the STS scale, 4 means that only minor details differ, and 3 that something important does.
SAME, CHANGED = (4.6, 5.0), (0.0, 3.1, -0.6)


class Row(NamedTuple):
    """Its label is the first model's score plus `shift`, clipped from `low` to `high`."""

    a: str
    b: str
    low: float = 0.0
    high: float = 5.0
    shift: float = 0.0


def _rows(pairs: Iterable[tuple[str, ...]], *bounds: float) -> list[Row]:
    return [Row(pair[0], pair[1], *bounds) for pair in pairs]


def _edits(edits: Iterable[Edit]) -> list[Row]:
    return [Row(a, b, 0, 3.5, -0.8) if is_change else Row(a, b, 4.4) for a, b, is_change in edits]


def _related(draw: random.Random) -> list[Row]:
    """Texts of many kinds that have something in common, and sometimes much."""
    captions, (web, contracts) = benchmark("snli", "train").X, other_sentences()
    hypotheses: dict[str, list[str]] = {}
    for premise, hypothesis in captions:
        hypotheses.setdefault(premise, []).append(hypothesis)
    pairs = draw.sample(captions, 1000)
    pairs += draw.sample([(own[0], own[1]) for own in hypotheses.values() if own[1:]], 1200)
    questions = [row["question"] for name in ("nq", "trivia") for row in json_rows("evouna", name)]
    questions += [text for pair in json_pairs("mqr", "dev").X for text in pair[1:]]
    questions += [a for a, _ in json_pairs("disfl-qa", "train").X]
    for texts, count in (
        ([b for _, b in captions if len(b) < 45], 1200),
        ([text for pair in free_stsb().X for text in pair], 1500),
        ([text for text in contracts if len(text) < 400], 400),
        ([b for _, b in json_pairs("mnli", "train").X][::3], 1500),
        (web, 1000),
        (questions, 3500),
    ):
        pairs += neighbours(sorted(set(texts)), count, draw)
    return _rows(pairs)


def _rewrites(draw: random.Random) -> list[Row]:
    """Loose paraphrases, and premises with what follows from them or contradicts them."""
    X, y = json_pairs("mnli", "train")
    bounds = {"entailment": (0, 5, 0.3), "neutral": (0, 3.6), "contradiction": (0, 2.8)}
    short = [row for row, (a, b) in enumerate(X) if len(a) < min(200, 2.2 * len(b))]
    rows = [Row(*X[row], *bounds[y[row]]) for row in draw.sample(short, 6000)]
    rows += _rows(json_pairs("mqr", "dev").X, 3.6, 5, 0.2)
    return rows + _rows(draw.sample(json_pairs("onestop", "train").X, 700), 3, 5, 0.2)


def _requests(name: str, nearest: int, draw: random.Random) -> list[Row]:
    """Requests that the intent vectors never saw, each with some close ones that they did."""
    rows = json_rows(name, "train")
    asked, known = (
        [row for row in rows if is_held_out(row["text"]) == own] for own in (True, False)
    )
    closeness = (
        unit_vectors([r["text"] for r in asked]) @ unit_vectors([r["text"] for r in known]).T
    )
    made = []
    for query, order in zip(asked, np.argsort(-closeness, axis=1)[:, :30].tolist(), strict=True):
        others = [known[k] for k in order if known[k]["intent"] != query["intent"]][: nearest // 2]
        same = [known[k] for k in order if known[k]["intent"] == query["intent"]][:6]
        made += [Row(query["text"], row["text"], 0, 3.6, -0.5) for row in others]
        made += [
            Row(query["text"], row["text"], 0, 5, 0.4)
            for row in draw.sample(same, min(len(same), nearest // 2))
        ]
    return made


def _near_copies(draw: random.Random) -> dict[str, list[Row]]:
    by_people = edits_by_people()
    by_rule = [edit for own in edits_of_one_word().values() for edit in own]
    edited = [*by_people["iterater"], *draw.sample(by_people["wiki-nli"], 1500)]
    found = {
        "edited": _edits(edited + draw.sample(by_rule, 5000)),
        "paws": _edits(draw.sample(by_people["paws"], 3000)),
    }
    copies, ruled = [(text, text) for text in sentences()], []
    for rules, bounds in (
        ([*ruled_pairs.HARMLESS, ruled_pairs.restated], SAME),
        ([*ruled_pairs.CHANGING, *[ruled_pairs.reclassed] * 3], CHANGED),
    ):
        ruled += [
            row for rule in rules for row in _rows(rewritten(rule, copies, 250, draw), *bounds)
        ]
    for text, same_value, other_value in valued(sentences(), 700, draw):
        ruled += [Row(text, same_value, 4.9, 5), Row(text, other_value, *CHANGED)]
    ruled += [Row(a, b, score, score) for a, b, score, _ in made_pairs.for_similarity(free_stsb())]
    found["ruled"] = [row for row in ruled if row.a != row.b and row.b]
    found["plain"] = [row for row in ruled if row.a == row.b or not row.b]
    # A long shared start hides a change from a reader, but does not undo it.
    found["templates"] = []
    for row in draw.sample(found["ruled"] + found["edited"], 900):
        start = " ".join(draw.sample(sentences(), draw.randint(2, 6)))
        bounds = (4.8, 5) if row.low > 4 else (3.0, 3.7)
        found["templates"].append(Row(f"{start} {row.a}", f"{start} {row.b}", *bounds))
    return found


def _paragraphs(draw: random.Random) -> list[Row]:
    """Two to seven of STS-B's pairs joined, with their mean score."""
    X, y = free_stsb()
    rows = []
    for _ in range(1200):
        order = np.argsort(y + np.array([draw.gauss(0, 0.7) for _ in y]))
        first = draw.randrange(len(y) - 7)
        chosen = order[first : first + draw.randint(2, 7)]
        a, b = (" ".join(X[i][side] for i in chosen) for side in (0, 1))
        rows.append(Row(a, b, *[y[chosen].mean()] * 2))
    return rows


def _word_order(draw: random.Random) -> list[Row]:
    """Long sentences in which words change places, and real rewrites that only move them."""
    split = [(a, b) for a, b in json_pairs("wikisplit", "validation").X if len(a) < 200]
    copies = [(a, a) for a, _ in split]
    rows = _rows(draw.sample(split, 500), 4.2, 5)
    rows += _rows(rewritten(rewriting.reordered, copies, 300, draw), *SAME)
    reworded = [(a, b) for a, b, _ in rewritten(rewriting.synonyms, copies, 1500, draw)]
    for pairs in (copies, reworded, split):
        rows += _rows(rewritten(rewriting.swapped_words, pairs, 500, draw), 0, 3.4, -0.6)
    return rows


def _short(draw: random.Random) -> list[Row]:
    """In a short sentence, one harmless edit is a large share of the words."""
    short = [(text, text) for text in sentences() if len(text.split()) <= 7]
    rows = []
    for rule in (rewriting.passive, ruled_pairs.aside, ruled_pairs.restated, rewriting.reordered):
        rows += _rows(rewritten(rule, short, 300, draw), *SAME)
    opposed = [(a, b) for a, b, _ in rewritten(rewriting.antonym, short, 1500, draw)]
    rows += _rows(rewritten(rewriting.negated, opposed, 300, draw), 3.8)  # "not open" and "closed"
    return rows + _rows(rewritten(replacing(synonyms), short, 800, draw), 4.4)


def _fragments(draw: random.Random) -> list[Row]:
    """Phrases that are no sentences, as titles, labels and definitions are."""
    texts = [b for _, b in json_pairs("mnli", "train").X[::5]]
    texts += [a for a, _ in json_pairs("wikisplit", "validation").X]
    phrases = set()
    for text in map(made_pairs.analysed, texts):
        for head, relation in enumerate(text.relations):
            if relation in ("obj", "obl", "nsubj", "nmod", "xcomp", "advcl", "conj"):
                phrases.add(text.text[slice(*rewriting.phrase(text, head))].strip(" ,.").lower())
    fitting = sorted(phrase for phrase in phrases if 2 <= len(phrase.split()) <= 10)
    return _rows(neighbours(fitting, 6000, draw))


def training_rows() -> dict[str, list[Row]]:
    """By part. None holds a sentence of STS-B's development or test split, but its own pairs."""
    draw, held_out = random.Random(0), sentences_of("stsb", "dev", "test")
    parts = {"related": _related(draw), "rewrites": _rewrites(draw), **_near_copies(draw)}
    parts["paragraphs"] = _paragraphs(random.Random(0))
    parts["word order"] = _word_order(random.Random(0))
    parts["short"] = _short(random.Random(0))
    parts["fragments"] = _fragments(random.Random(0))
    parts["requests"] = _requests("banking77", 6, draw) + _requests("clinc150", 2, draw)
    parts = {
        name: [r for r in rows if not {plain(r.a), plain(r.b)} & held_out]
        for name, rows in parts.items()
    }
    return {"stsb": [Row(a, b, y, y) for (a, b), y in zip(*free_stsb(), strict=True)]} | parts
