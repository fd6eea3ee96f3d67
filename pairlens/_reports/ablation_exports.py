"""All the studies of an ablation in one table: for a paper, or as columns of data."""

from typing import Any

from pairlens._reports.ablation_series import (
    ABSENT,
    DETAILS,
    Key,
    Result,
    Series,
    all_series,
    detailed_cells,
    marked_difference,
    seconds_cell,
    variants,
)
from pairlens._reports.pages import Grid, number, span

_FIGURES = ("score", "delta", "low", "high", "seconds", "metric", "p", "significant")
_STAR = "* Holm-corrected p < 0.05."


def grid(result: Result, *, features: bool) -> Grid:
    """One metric on one data set gets all its details; several get a column each."""
    series = all_series(result)
    studies = variants(series)
    keys = [key for own in studies.values() for key in own]
    if len(series) == 1 and not result["parts"]:
        headers, cells = _in_detail(series[0], keys)
        footnote = f"{_STAR} Differences are from the full model."
    else:
        headers, cells = _side_by_side(series, keys, names_data=bool(result["parts"]))
        footnote = f"{_STAR} Brackets: change from the full model. ±: 95% interval."
    rows = [[*key, *own] for key, own in zip([("full", "all features"), *keys], cells, strict=True)]
    headers, text_columns = ["study", "name", *headers], [0, 1]
    if features and "select" in studies and not result["parts"]:
        text_columns.append(len(headers))
        headers.append("features")
        chosen = ["", *(",".join(series[0].rows[key]["features"] or ()) for key in keys)]
        rows = [[*row, names] for row, names in zip(rows, chosen, strict=True)]
    sections = [1 + keys.index(own[0]) for own in studies.values()]
    return Grid("Ablation", headers, rows, text_columns, footnote, sections)


def _in_detail(series: Series, keys: list[Key]) -> tuple[list[str], list[list[str]]]:
    headers = [series.metric, *DETAILS]
    rows = [[number(series.score), ABSENT, span(series.interval) or ABSENT, ABSENT]]
    rows += [detailed_cells(series.rows[key]) for key in keys]
    if series.part["seconds"] is not None:
        headers.append("seconds")
        timed = [series.part, *(series.rows[key] for key in keys)]
        rows = [[*row, seconds_cell(own["seconds"])] for row, own in zip(rows, timed, strict=True)]
    return headers, rows


def _side_by_side(
    series: list[Series], keys: list[Key], names_data: bool
) -> tuple[list[str], list[list[str]]]:
    def full_cell(own: Series) -> str:
        if own.interval is None:
            return number(own.score)
        return f"{number(own.score)} ±{number((own.interval[1] - own.interval[0]) / 2)}"

    def cell(own: Series, key: Key) -> str:
        if (row := own.rows.get(key)) is None:
            return ABSENT
        if row["delta"] is None:
            return number(row["score"])
        return f"{number(row['score'])} ({marked_difference(row)})"

    headers = [f"{own.part['name']} {own.metric}" if names_data else own.metric for own in series]
    rows = [[cell(own, key) for own in series] for key in keys]
    return headers, [list(map(full_cell, series)), *rows]


def columns(result: Result) -> dict[str, list[Any]]:
    """A row for each variant and metric. Joined data sets each have their own columns."""
    if not result["parts"]:
        rows = result["rows"]
        found = {name: [row[name] for row in rows] for name in ("study", "name", *_FIGURES)}
        return found | _features("features", rows)
    series = all_series(result)
    ranks = range(1 + max(own.rank for own in series))
    lines = [
        (rank, key)
        for rank in ranks
        for keys in variants([own for own in series if own.rank == rank]).values()
        for key in keys
    ]
    found = {"study": [key[0] for _, key in lines], "name": [key[1] for _, key in lines]}
    for data in result["parts"]:
        by_rank = {own.rank: own.rows for own in series if own.part["name"] == data}
        rows = [by_rank.get(rank, {}).get(key, {}) for rank, key in lines]
        found |= {f"{data} {name}": [row.get(name) for row in rows] for name in _FIGURES}
        found |= _features(f"{data} features", rows)
    return found


def _features(header: str, rows: list[Any]) -> dict[str, list[Any]]:
    chosen = [",".join(row["features"]) if row.get("features") else None for row in rows]
    return {header: chosen} if any(chosen) else {}
