"""An ablation's figures, arranged by data set and metric, and in the order that reports show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pairlens._reports.pages import difference, number, p_value, span

Result = Mapping[str, Any]  # as `Ablation.to_dict()` gives it
Row = Mapping[str, Any]
Key = tuple[str, str]  # a variant's study and name

DETAILS = ("difference", "95% interval", "p")
ABSENT = "–"


@dataclass(frozen=True)
class Series:
    """The figures of one data set by one metric."""

    part: Result  # that data set's own result
    rank: int  # 0 for its first metric
    metric: str
    score: float | None  # the full model's
    interval: Sequence[float] | None
    is_error: bool  # whether lower is better
    rows: Mapping[Key, Row]

    def gain(self, row: Row) -> float:
        """How much better than the full model the variant is."""
        return (row["delta"] or 0.0) * (-1 if self.is_error else 1)

    def of_study(self, study: str) -> list[Row]:
        """The most useful part first. Sizes and sets of features stay in their own order."""
        rows = [row for row in self.rows.values() if row["study"] == study]
        if study in ("curve", "select"):
            return rows
        sign = 1 if study in ("without", "permutation") else -1
        return sorted(rows, key=lambda row: (row["delta"] is None, sign * self.gain(row)))


def parts_of(result: Result) -> list[Result]:
    """Each data set's own result."""
    return list(result["parts"].values()) or [result]


def all_series(result: Result) -> list[Series]:
    return [
        Series(
            part,
            rank,
            rows={(r["study"], r["name"]): r for r in part["rows"] if r["metric"] == own["metric"]},
            **own,
        )
        for part in parts_of(result)
        for rank, own in enumerate(part["full_scores"])
    ]


def variants(series: Sequence[Series]) -> dict[str, list[Key]]:
    """Each study's variants, in the order that the first of the series gives them."""
    found: dict[str, dict[Key, None]] = {}
    for own in series:
        for study in dict.fromkeys(study for study, _ in own.rows):
            keys = ((study, row["name"]) for row in own.of_study(study))
            found.setdefault(study, {}).update(dict.fromkeys(keys))
    ordered = {study: list(keys) for study, keys in found.items()}
    ordered.get("curve", []).sort(key=lambda key: int(key[1]))
    return ordered


def marked_difference(row: Row) -> str:
    """With a star if it is significant."""
    return difference(row["delta"]) + "*" * row["significant"]


def detailed_cells(row: Row) -> list[str]:
    """The score, and the `DETAILS`."""
    interval = span([row["low"], row["high"]], difference)
    return [number(row["score"]), marked_difference(row), interval, p_value(row["p"])]


def seconds_cell(seconds: float | None) -> str:
    return ABSENT if seconds is None else f"{seconds:.2f}"
