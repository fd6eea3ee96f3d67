"""The page of an ablation: its conclusion, tables and plots."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pairlens._reports.ablation_series import (
    ABSENT,
    DETAILS,
    Key,
    Result,
    Row,
    Series,
    all_series,
    detailed_cells,
    marked_difference,
    parts_of,
    seconds_cell,
    variants,
)
from pairlens._reports.pages import Grid, Page, difference, joined, number, span

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TITLES = {
    "only": ("Each family alone", "family"),
    "without": ("All but each family", "left out"),
    "member": ("Members", "member"),
    "permutation": ("Shuffled features", "shuffled"),
    "curve": ("Learning curve", "labels"),
    "select": ("Fewer features", "set"),
}
# How a conclusion names some variants of a study, and one of any. It takes the first that was run.
_PHRASES = {
    "without": ("without {}", "leaving out any one family"),
    "permutation": ("with {} shuffled", "shuffling any one part"),
    "only": ("with only {}", "using any one family alone"),
    "member": ("as {}", "the choice of members"),
    "curve": ("with {} labels", "having fewer labels"),
    "select": ("with the set {}", "having fewer features"),
}
_MOST_NAMED = 5


def _named(rows: list[Row]) -> str:
    names = [f"{row['name']} ({difference(row['delta'])})" for row in rows]
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
    return joined(names, "or")


def conclusion(series: Series) -> str:
    """What the most telling study found, in a sentence."""
    study = next((study for study in _PHRASES if series.of_study(study)), None)
    rows = [row for row in series.of_study(study or "") if row["p"] is not None]
    if study is None or not rows:
        return f"No difference in {series.metric} was tested for significance."
    some, any_one = _PHRASES[study]
    found = [row for row in rows if row["significant"]]
    if not found:
        return f"The data show no significant change in {series.metric} from {any_one}."
    directions = {
        "worse": [row for row in found if series.gain(row) < 0],
        "better": [row for row in found if series.gain(row) > 0],
    }
    clauses = [f"{way} {some.format(_named(own))}" for way, own in directions.items() if own]
    rest = "; the other differences may be chance" if len(found) < len(rows) else ""
    return f"By {series.metric}, the model is significantly {', and '.join(clauses)}{rest}."


def _opening(result: Result, series: list[Series]) -> list[str]:
    conclusions = [
        f"{own.part['name']}: {conclusion(own)}" if result["parts"] else conclusion(own)
        for own in series
        if own.rank == 0
    ]
    sentences = [" ".join(conclusions)]
    for part in parts_of(result):
        data = f"Data: {part['name']}, scored" if part["name"] else "Scored"
        scored = f"{data} on {part['n']:,} pairs of {part['scored_on']}."
        sentences.append(" ".join([f"Model: {part['model']}.", scored, *part["notes"]]))
    return sentences


def _full_grid(result: Result, series: list[Series]) -> Grid:
    headers = ["metric", "value", "95% interval"]
    rows = [[own.metric, number(own.score), span(own.interval)] for own in series]
    if not result["parts"]:
        return Grid("The full model", headers, rows)
    rows = [[own.part["name"], *row] for own, row in zip(series, rows, strict=True)]
    return Grid("The full model", ["data", *headers], rows, (0, 1))


def _detailed_grid(title: str, subject: str, series: Series, keys: list[Key]) -> Grid:
    headers = [subject, series.metric, *DETAILS]
    rows = [[key[1], *detailed_cells(series.rows[key])] for key in keys]
    if series.part["seconds"] is not None and series.rank == 0:
        headers.append("seconds")
        for row, key in zip(rows, keys, strict=True):
            row.append(seconds_cell(series.rows[key]["seconds"]))
    return Grid(title, headers, rows)


def _joined_grid(title: str, subject: str, series: list[Series], keys: list[Key]) -> Grid:
    def cells(row: Row | None) -> list[str]:
        if row is None:
            return [ABSENT, ABSENT]
        margin = "" if row["low"] is None else f" ±{difference(row['high'] - row['delta'])}"
        return [number(row["score"]), marked_difference(row) + margin.replace("+", "")]

    headers = [subject]
    for own in series:
        headers += [f"{own.part['name']} {own.metric}", "difference"]
    rows = [[name] for _, name in keys]
    for own in series:
        for row, key in zip(rows, keys, strict=True):
            row += cells(own.rows.get(key))
    return Grid(title, headers, rows)


def _tables(series: list[Series]) -> Iterator[tuple[str, str, list[Series], list[Key]]]:
    """A title, the study, the data sets and the variants, for each study and metric."""
    ranks = range(1 + max(own.rank for own in series))
    for study in variants(series):
        for rank in ranks:
            shown = [own for own in series if own.rank == rank and own.of_study(study)]
            if not shown:
                continue
            title = _TITLES[study][0]
            if len(ranks) > 1:
                title += f", by {joined(list(dict.fromkeys(own.metric for own in shown)))}"
            yield title, study, shown, variants(shown)[study]


def _notes(result: Result) -> list[str]:
    notes, parts = [], parts_of(result)
    if all(part["repeats"] for part in parts):
        counts = joined([str(part["repeats"]) for part in parts])
        notes += [
            "Differences are from the full model. A star marks a significant one: p is below 0.05 "
            "after Holm's correction for the rows of its table. A 95% interval is for its own row "
            "alone, so it can exclude zero where there is no star.",
            "Intervals cover the luck of the scored rows (paired bootstrap) and of training "
            f"(delete-half jackknife; repeats: {counts}).",
        ]
    else:
        notes.append("Intervals without a p-value cover only the luck of the scored rows.")
    if result["parts"]:
        notes.append("± is half the width of a 95% interval.")
    elif result["seconds"] is not None:
        notes.append(
            "Seconds: to extract the features that the variant uses, or those that are shuffled, "
            f"for the training pairs on one thread. All of them take {result['seconds']:.2f}."
        )
    for part in parts:
        prefix = f"{part['name']}, " if result["parts"] else ""
        sets = {row["name"]: row["features"] for row in part["rows"] if row["features"]}
        notes += [f"{prefix}{name}: {','.join(features)}" for name, features in sets.items()]
    if None in [*(part["full"] for part in parts), *(row["score"] for row in result["rows"])]:
        notes.append("A score is undefined where the labels or the predictions do not vary.")
    return [*notes, *(part["signature"] for part in parts)]


def page(result: Result) -> Page:
    """From `Ablation.to_dict()`."""
    series = all_series(result)
    grids = [_full_grid(result, series)]
    for title, study, shown, keys in _tables(series):
        if result["parts"]:
            grids.append(_joined_grid(title, _TITLES[study][1], shown, keys))
        else:
            grids.append(_detailed_grid(title, _TITLES[study][1], shown[0], keys))
    names = [part["name"] for part in parts_of(result) if part["name"]]
    title = f"Ablation on {joined(names)}" if names else "Ablation"
    return Page(title, grids, _notes(result), _opening(result, series))


def figures(result: Result) -> dict[str, "Figure"]:
    """The plots, by title."""
    from pairlens._reports import plots

    found = {}
    for title, study, shown, _ in _tables(all_series(result)):
        for series in shown:
            rows, metric, name = series.of_study(study), series.metric, title
            if result["parts"]:
                metric, name = f"{series.part['name']} {metric}", f"{title}: {series.part['name']}"
            if series.score is None:
                continue
            if study == "curve":
                found[name] = plots.learning_curve(rows, series.score, metric)
            elif study == "select":
                found[name] = plots.score_against_cost(rows, series.score, metric)
            else:
                names = [row["name"] for row in rows]
                found[name] = plots.differences(names, rows, f"change in {metric}")
    return found
