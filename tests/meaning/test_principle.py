"""Edit sentences in every mechanical way: no edit escapes the judge, and the jobs agree on it."""

import csv
import random

import pytest

import pairlens
from pairlens._meaning.reasons import RULES
from pairlens.features._extractor import Reader
from pairlens.features._judging import judge
from pairlens.features._pairs import Chunk

WORDS = """the a not only to by of and or that up will was had more very my 5 two May - + % yellow
carry station quickly"""


def replace(words, i, draw):
    words[i] = draw.choice(WORDS.split())


def drop(words, i, draw):
    del words[i]


def add(words, i, draw):
    words.insert(i + draw.randint(0, 1), draw.choice(WORDS.split()))


def move(words, i, draw):
    word = words.pop(i)
    words.insert(draw.randint(0, len(words)), word)


def inflect(words, i, draw):
    words[i] = words[i].removesuffix("s") + draw.choice(["s", "ed", "ing", "er", "'s", ""])


def mark(words, i, draw):
    shape = draw.choice(["{},", "{}?", "{}.", "({})", '"{}"', "-{}", "{})", "{}"])
    words[i] = shape.format(words[i].strip(".,"))


def capital(words, i, draw):
    words[i] = draw.choice([str.upper, str.lower, str.title, str.swapcase])(words[i])


EDITS = (replace, drop, add, move, inflect, mark, capital)


def edited(sentences, each, seed=0):
    draw, pairs = random.Random(seed), []
    for edit in EDITS:
        for text in draw.choices(sentences, k=each):
            words = text.split()
            edit(words, draw.randrange(len(words)), draw)
            pairs.append((" ".join(text.split()), " ".join(words)))
    return [(a, b) for a, b in pairs if a != b]


@pytest.fixture(scope="module")
def written(examples):
    with (examples / "changed_meanings.tsv").open(encoding="utf-8") as file:
        return [row["text"] for row in csv.DictReader(file, delimiter="\t")]


@pytest.fixture(scope="module", params=["examples", "wikipedia"])
def sentences(request, written):
    if request.param == "examples":
        return written
    pairs = pairlens.read_pairs(request.getfixturevalue("data_folder") / "paws" / "dev.tsv").X
    return [a for a, _ in pairs[:500] if a.isascii()]


def test_all_that_lies_outside_the_sites_is_equal(sentences):
    sides = Reader().batch(Chunk(0, edited(sentences, 200))).differences.sides
    outside = []
    for side, text in enumerate(sides.texts):
        pieces = sides.pieces.values[slice(*sides.pieces.offsets[side : side + 2])]
        cut = [text[start:end] for start, end in pieces[["start", "end"]].tolist()]
        assert "".join(cut).replace(" ", "") == text.replace(" ", "")
        outside.append([own for own, site in zip(cut, pieces["site"], strict=True) if site < 0])
    assert outside[0::2] == outside[1::2]


def test_same_always_comes_with_named_reasons_and_nothing_else(sentences):
    pairs = edited(sentences, 200)
    found = judge(pairs)
    assert {own.verdict for own in found} == {"same", "unsure", "different"}
    for (a, b), own in zip(pairs, found, strict=True):
        assert (own.verdict == "same") == (not own.flags and not own.doubts), (a, b)
        assert own.reasons or own.verdict != "same", (a, b)
        for reason in own.reasons:
            assert reason.rule in RULES
            assert all(a[start:end] in reason.a for start, end in reason.a_spans)
            assert all(b[start:end] in reason.b for start, end in reason.b_spans)


def test_the_order_of_the_texts_changes_no_verdict(written):
    pairs = edited(written, 40)
    turned = judge([(b, a) for a, b in pairs])
    assert [own.verdict for own in judge(pairs)] == [own.verdict for own in turned]


def test_the_jobs_agree(written):
    plain = [text for text in written if text.replace(" ", "").strip(".?").isalpha()]
    for a, b in edited(plain, 6):
        result = pairlens.compare(a, b)
        is_same = result.verdict == "same"
        assert (not pairlens.dedupe([a, b], threshold=0).keep[1]) == is_same, (a, b)
        assert (pairlens.Index([a]).find(b, threshold=0) is not None) == is_same, (a, b)
        if '"' not in b:  # in a document, quotation marks are formatting
            statuses = {paragraph.status for paragraph in pairlens.diff(a, b).paragraphs}
            assert statuses.isdisjoint({"changed", "added", "removed"}) == is_same, (a, b)
        (graded,) = pairlens.grade([b], [a]).flags  # a right answer may say more, or less
        assert [
            flag for flag in result.flags if flag in graded or flag.kind != "addition"
        ] == graded
