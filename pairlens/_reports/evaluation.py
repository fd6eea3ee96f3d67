"""The tables and plots of an evaluation."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pairlens._reports.pages import Grid, Page, difference, number, p_value, span

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_AT_THRESHOLD = ("threshold", "f1_at_threshold", "precision_at_threshold", "recall_at_threshold")
_AGAINST = "The first model against the second"
_STAR = "* p < 0.05 by the paired bootstrap."
_OF_ERRORS = ("line", "row", "label", "prediction", "error", "a", "b")
#: The columns that a comparison adds to a DataFrame, and where each comes from.
_COMPARED = {
    "against": "second",
    "delta": "delta",
    "delta_low": "low",
    "delta_high": "high",
    "p": "p_value",
}
_LONGEST_TEXT = 300  # characters; the JSON has the whole text


def _cell(value: Any) -> str:
    if value is None:
        return ""
    text = f"{value:.3g}" if isinstance(value, float) else str(value)
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]} [...]"


def _opening(result: Mapping[str, Any]) -> list[str]:
    """The main figure, and who wins by it."""
    metric = next(iter(result["intervals"]))
    if "precision" in result["intervals"]:
        metric = "precision"
    bounds = span(result["intervals"][metric])
    data = f" of {result['name']}" if "name" in result else ""
    said = f"{metric} {number(result[metric])}" + (f" ({bounds})" if bounds else "")
    if metric == "precision":
        said += f" and recall {number(result['recall'])}"
    sentences = [f"On {result['n']:,} pairs{data}, {result['model']} has {said}."]
    if comparison := result.get("comparison"):
        row, other = comparison["rows"][0], comparison.get("model", "the second model")
        gap = f"{row['metric']} {difference(row['delta'])}"
        if _is_significant(row):
            way = "better" if (row["delta"] > 0) != (row["metric"] == "rmse") else "worse"
            sentences.append(f"It is significantly {way} than {other} ({gap}).")
        else:
            sentences.append(f"Its difference from {other} ({gap}) may be chance.")
    return sentences


def _is_significant(row: Mapping[str, Any]) -> bool:
    return row["p_value"] is not None and row["p_value"] < 0.05


def _metric_grid(result: Mapping[str, Any]) -> Grid:
    intervals = result["intervals"]
    rows = [[name, number(result[name]), span(bounds)] for name, bounds in intervals.items()]
    rows += [[name, number(result[name]), ""] for name in _AT_THRESHOLD if name in result]
    return Grid(f"{result['n']:,} pairs", ["metric", "value", "95% interval"], rows)


def _comparison_grid(result: Mapping[str, Any]) -> Grid:
    comparison = result["comparison"]
    headers = ["metric", result["model"], comparison.get("model", "second")]
    if headers[1] == headers[2]:
        headers[1:] = ["first", "second"]
    rows = [
        [
            row["metric"],
            number(row["first"]),
            number(row["second"]),
            difference(row["delta"]) + "*" * _is_significant(row),
            span([row["low"], row["high"]], difference),
            p_value(row["p_value"]),
        ]
        for row in comparison["rows"]
    ]
    headers += ["difference", "95% interval", "p"]
    return Grid(_AGAINST, headers, rows, footnote=_STAR)


def _worst_grid(worst: Sequence[Mapping[str, Any]]) -> Grid:
    known = [key for key in _OF_ERRORS if any(error.get(key) is not None for error in worst)]
    keys = [key for key in known if key != "row" or "line" not in known]
    headers = ["row, from 0" if key == "row" else key for key in keys]
    rows = [[_cell(error[key]) for key in keys] for error in worst]
    texts = [place for place, key in enumerate(keys) if key in ("a", "b")]
    return Grid("Worst errors", headers, rows, texts)


def export_grid(result: Mapping[str, Any]) -> Grid:
    """The table for a paper: the comparison if there is one, and otherwise the metrics."""
    return _comparison_grid(result) if "comparison" in result else _metric_grid(result)


def columns(result: Mapping[str, Any]) -> dict[str, list[Any]]:
    """A row for each metric."""
    names = [*result["intervals"], *(name for name in _AT_THRESHOLD if name in result)]
    bounds = [result["intervals"].get(name) or (None, None) for name in names]
    found = {
        "metric": names,
        "value": [result[name] for name in names],
        "low": [low for low, _ in bounds],
        "high": [high for _, high in bounds],
    }
    if comparison := result.get("comparison"):
        compared = {row["metric"]: row for row in comparison["rows"]}
        for header, key in _COMPARED.items():
            found[header] = [compared.get(name, {}).get(key) for name in names]
    return found


def page(result: Mapping[str, Any]) -> Page:
    """From `Evaluation.to_dict()`."""
    names, grids = list(result["intervals"]), [_metric_grid(result)]
    notes = [*result["notes"], result["signature"]]
    if baseline := result.get("baseline"):
        said = ", ".join(f"{name} {number(baseline[name])}" for name in names if name in baseline)
        notes.insert(
            0, f"Always guessing the commonest class, {baseline['label']!r}, scores {said}."
        )
    if any(None in part["intervals"].values() for part in [result, *result.get("by", ())]):
        notes.insert(0, "An interval is left out where there are too few rows or groups for one.")
    if comparison := result.get("comparison"):
        grids.append(_comparison_grid(result))
        notes.insert(0, _STAR)
        notes.append(f"Second model: {comparison['signature']}")
    if "confusion" in result:
        figures = ("precision", "recall", "f1")
        rows = [
            [str(c["label"]), f"{c['n']:,}", *(number(c[f]) for f in figures)]
            for c in result["per_class"]
        ]
        grids.append(Grid("Each class", ["class", "n", *figures], rows))
        classes = list(map(str, result["classes"]))
        rows = [
            [label, *(f"{n:,}" for n in counts)]
            for label, counts in zip(classes, result["confusion"], strict=True)
        ]
        grids.append(Grid("Confusion matrix", ["true \\ predicted", *classes], rows))
    if parts := result.get("by"):
        rows = [
            [
                *(str(part["value"]), f"{part['n']:,}", number(part[names[0]])),
                *(span(part["intervals"][names[0]]), *(number(part[name]) for name in names[1:])),
            ]
            for part in parts
        ]
        grids.append(Grid("By value", ["value", "n", names[0], "95% interval", *names[1:]], rows))
        if any(part[name] is None for part in parts for name in names):
            notes.insert(0, "A figure is undefined where the labels or predictions do not vary.")
    if worst := result["worst"]:
        grids.append(_worst_grid(worst))
    title = f"Evaluation of {result['model']}" + (
        f" on {result['name']}" if "name" in result else ""
    )
    return Page(title, grids, notes, _opening(result))


def figures(
    result: Mapping[str, Any], labels: np.ndarray, predictions: np.ndarray
) -> dict[str, "Figure"]:
    """The plots, by title."""
    from pairlens._reports import plots

    if "confusion" in result:
        found = {"Confusion matrix": plots.confusion_matrix(result["confusion"], result["classes"])}
    else:
        found = {"Predicted against true": plots.predicted_against_true(labels, predictions)}
    if comparison := result.get("comparison"):
        names = [row["metric"] for row in comparison["rows"]]
        rows = [{**row, "significant": _is_significant(row)} for row in comparison["rows"]]
        found[_AGAINST] = plots.differences(names, rows, "first less second")
    return found
