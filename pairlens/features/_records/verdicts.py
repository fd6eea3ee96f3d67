"""The verdict on two records: the model's decision, unless it has no precedent for the pair."""

from collections.abc import Sequence

from pairlens._meaning.flags import Flag, Judgement, Span
from pairlens.features._extractor import Reader
from pairlens.features._pairs import Pair
from pairlens.features._records import SEPARATOR
from pairlens.features._records.agreement import agreements
from pairlens.features._records.extractor import RecordExtractor
from pairlens.features._records.precedents import Precedents


def _value(record: str, field: int) -> tuple[str, tuple[Span, ...]]:
    """One value of a record, and its place among the joined values."""
    values = record.split(SEPARATOR)
    start = sum(len(value) + len(SEPARATOR) for value in values[:field])
    return values[field], ((start, start + len(values[field])),)


def _doubt(pair: Pair, field: int, name: str) -> Flag:
    (a, a_spans), (b, b_spans) = (_value(record, field) for record in pair)
    return Flag(name, a, b, a_spans, b_spans)


def judge_records(
    reader: Reader, pairs: Sequence[Pair], accepted: Sequence[bool]
) -> list[Judgement]:
    """`accepted` says which pairs the model takes for matches.

    Each field that disagrees more than it did in the training matches is a doubt.
    """
    names, kinds = list(reader.fields), list(reader.fields.values())
    precedents = reader.precedents if isinstance(reader, RecordExtractor) else None
    precedents = precedents or Precedents.unknown(kinds)
    judgements = []
    for pair, is_accepted in zip(pairs, accepted, strict=True):
        grades = agreements(*pair, kinds)
        if not is_accepted and any(grade.disagreement for grade in grades):
            judgements.append(Judgement("different"))
            continue
        doubts = [_doubt(pair, field, names[field]) for field in precedents.exceeded(grades)]
        if doubts or not precedents.supports(grades):
            judgements.append(Judgement("unsure", doubts=tuple(doubts)))
        else:
            judgements.append(Judgement("same" if is_accepted else "different"))
    return judgements
