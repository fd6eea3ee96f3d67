"""Ask the judge of meaning about pairs of texts of any length. Every job asks it through here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pairlens._meaning.answers import DIFFERENT, DOUBT, FLAG
from pairlens._meaning.findings import Finding, findings_of, judgement_of
from pairlens._meaning.flags import Judgement, Span
from pairlens._meaning.stretches import edited_passages, moved_sentence
from pairlens._text.cleaning import clean
from pairlens._text.stored import Store, StoredAnalyzer
from pairlens.features._batch import PairBatch
from pairlens.features._extractor import Reader
from pairlens.features._pairs import Pair, chunks

#: Characters, as the geometric mean of two texts' lengths. Beyond it, they are read in passages, so
#: that the time grows with their length, and not with its square.
LONG = 1000


def is_long(pair: Pair) -> bool:
    return len(pair[0]) * len(pair[1]) > LONG**2


def _whole(text: str) -> list[Span]:
    return [(len(text) - len(text.lstrip()), len(text.rstrip()))] if text.strip() else []


def _findings(batch: PairBatch, row: int) -> tuple[list[Finding], bool]:
    """Those of one row, with a and b as they were given; and whether its verdict is different."""
    if batch.is_blank[row]:
        a, b = (_whole(batch.texts[number]) for number in batch.given[row])
        return ([Finding(DOUBT, "addition", a, b)], True) if a or b else ([], False)
    place = int(batch.filled.searchsorted(row))
    found = findings_of(batch.differences, place)
    if batch.swapped[row]:
        found = [own._replace(a=own.b, b=own.a) for own in found]
    return found, batch.differences.pair_verdicts[place] == DIFFERENT


def _short_findings(
    pairs: Sequence[Pair], reader: Reader, known: PairBatch | None = None
) -> Iterator[tuple[list[Finding], bool]]:
    analyzers = {}
    if known:
        analyzers[reader.analyzer] = StoredAnalyzer([Store.of(known.texts, [known.unphrased])])
    for chunk in chunks(pairs):
        batch = Reader.batch(reader, replace(chunk, analyzers=analyzers))
        yield from (_findings(batch, row) for row in range(len(chunk.pairs)))


def _long_findings(a: str, b: str, reader: Reader) -> tuple[list[Finding], bool]:
    """Of two cleaned texts. Sentences that they share in one order are set aside."""
    found, spans, passages = list[Finding](), list[tuple[int, int]](), list[Pair]()
    for here, there in edited_passages(a, b, LONG):
        x, y = a[slice(*here)], b[slice(*there)]
        if x and y and not (x in b and y in a):
            spans.append((here[0], there[0]))
            passages.append((x, y))
        else:
            kind = "order" if x in b and y in a else "addition"
            found.append(Finding(FLAG, kind, [here] if x else [], [there] if y else []))
    different = 0  # characters
    for (i, j), passage, (own, is_different) in zip(
        spans, passages, _short_findings(passages, reader), strict=True
    ):
        different += is_different * len(passage[0] + passage[1])
        for answer, name, in_a, in_b in own:
            in_a = [(i + start, i + end) for start, end in in_a]
            found.append(Finding(answer, name, in_a, [(j + start, j + end) for start, end in in_b]))
    if not any(own.name == "order" for own in found) and (moved := moved_sentence(a, b)):
        found.append(Finding(FLAG, "order", [moved[0]], [moved[1]]))
    return found, 2 * different > len(a + b)


def judge(
    pairs: Sequence[Pair], reader: Reader | None = None, known: PairBatch | None = None
) -> list[Judgement]:
    """The verdict on each pair, with its flags, doubts and reasons.

    `known` is a batch that has analysed all these texts already.

    >>> (found,) = judge([("I can't pay $5.", "I cannot pay 5 dollars.")])
    >>> found.verdict, [reason.rule for reason in found.reasons]
    ('same', ['contraction', 'value'])
    """
    reader = reader or Reader()
    short = _short_findings([pair for pair in pairs if not is_long(pair)], reader, known)
    results = []
    for pair in pairs:
        a, b = map(clean, pair)
        found, is_different = _long_findings(a, b, reader) if is_long(pair) else next(short)
        results.append(judgement_of(found, pair, (a, b), is_different))
    return results


def judge_rows(
    batch: PairBatch, rows: Sequence[int], pairs: Sequence[Pair], reader: Reader
) -> list[Judgement]:
    """As `judge`, for the `pairs` in some rows of a batch. What its features found is reused."""
    if any(map(is_long, pairs)) or "differences" not in vars(batch):
        return judge(pairs, reader, None if reader.fields else batch)
    results = []
    for row, pair in zip(rows, pairs, strict=True):
        found, is_different = _findings(batch, row)
        cleaned = [batch.texts[number] for number in batch.given[row]]
        results.append(judgement_of(found, pair, cleaned, is_different))
    return results
