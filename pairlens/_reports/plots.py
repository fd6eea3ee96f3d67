"""Plots, as Matplotlib figures that need no display and change no global setting."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pairlens._reports.pages import visible

_BLUE, _GREY = "#2460a7", "#8a93a3"


def _blank(height: float = 3.6) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(5.6, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _plain(text: object) -> str:
    """Short, and never read as mathematics."""
    shown = visible(text)
    return (shown if len(shown) <= 36 else shown[:33] + "...").replace("$", r"\$")


def differences(names: Sequence[str], rows: Sequence[Mapping[str, Any]], axis: str) -> Figure:
    """Each row's `delta` with its interval: blue if it is `significant`, and otherwise grey."""
    figure, axes = _blank(1.3 + 0.24 * len(rows))
    axes.axvline(0, color="black", linewidth=0.8)
    styles: dict[bool, dict[str, Any]] = {
        True: {"color": _BLUE, "label": "significant"},
        False: {"color": _GREY, "label": "may be chance", "markerfacecolor": "white"},
    }
    for place, row in enumerate(rows):
        style = styles[row["significant"]]
        if row["low"] is not None:
            axes.plot([row["low"], row["high"]], [place, place], color=style["color"])
        if row["delta"] is not None:
            axes.plot(row["delta"], place, "o", markersize=5, **style)
    axes.set_yticks(range(len(rows)), [_plain(name) for name in names])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=f"{_plain(axis)}, with 95% interval")
    axes.locator_params(axis="x", nbins=5)
    key = [Line2D([], [], marker="o", markersize=5, **style) for style in styles.values()]
    figure.legend(handles=key, loc="outside upper right", ncols=2, frameon=False)
    return figure


def learning_curve(rows: Sequence[Mapping[str, Any]], full: float, metric: str) -> Figure:
    """The score for each number of labels. The band is the interval of its gap to `full`."""
    figure, axes = _blank()
    sizes = [int(row["name"]) for row in rows]
    score, low, high = np.array([[r["score"], r["low"], r["high"]] for r in rows], float).T
    band = axes.fill_between(sizes, full + low, full + high, color=_BLUE, alpha=0.15, linewidth=0)
    band.set_label("95% interval of the gap")
    axes.plot(sizes, score, "o-", color=_BLUE)
    axes.axhline(full, color=_GREY, linestyle="--", label="all the labels")
    axes.set(xscale="log", xlabel="labelled pairs", ylabel=_plain(metric))
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.legend(frameon=False, loc="best")
    return figure


def score_against_cost(rows: Sequence[Mapping[str, Any]], full: float, metric: str) -> Figure:
    """Each set of features at its extraction time or, for precomputed features, at its size."""
    figure, axes = _blank()
    is_timed = rows[0]["seconds"] is not None
    for kind in dict.fromkeys(row["name"].partition(", ")[2] for row in rows):
        own = [r for r in rows if r["name"].partition(", ")[2] == kind and r["score"] is not None]
        points = [(r["seconds"] if is_timed else len(r["features"]), r["score"]) for r in own]
        axes.plot(*zip(*points, strict=True), "o-", label=kind or "any features", markersize=4)
        for row, point in zip(own, points, strict=True) if is_timed else ():
            size = str(len(row["features"]))
            axes.annotate(size, point, (3, -9), textcoords="offset points", fontsize=7)
    axes.axhline(full, color=_GREY, linestyle="--", label="all the features")
    axes.set(xlabel="seconds to extract" if is_timed else "features", ylabel=_plain(metric))
    axes.legend(frameon=False, loc="lower right")
    return figure


def predicted_against_true(labels: np.ndarray, scores: np.ndarray) -> Figure:
    """A dot for each pair; for two labels, the spread of the scores under each."""
    figure, axes = _blank()
    distinct = np.unique(labels)
    if len(distinct) == 2:
        bins = np.histogram_bin_edges(scores, 30).tolist()
        for label, colour in zip(distinct, (_GREY, _BLUE), strict=True):
            axes.hist(
                scores[labels == label], bins, color=colour, alpha=0.6, label=f" {_plain(label)}"
            )
        axes.set(xlabel="predicted", ylabel="pairs")
        axes.legend(frameon=False, title="label")
        return figure
    ends = [labels.min(), labels.max()]
    axes.plot(ends, ends, color=_GREY, linestyle="--")
    axes.plot(labels, scores, ".", color=_BLUE, alpha=float(np.clip(300 / len(labels), 0.02, 0.8)))
    axes.set(xlabel="true", ylabel="predicted")
    return figure


def confusion_matrix(confusion: Sequence[Sequence[int]], classes: Sequence[Any]) -> Figure:
    """Counts, shaded by their share of the true class."""
    figure, axes = _blank()
    counts = np.array(confusion)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
    names = [_plain(label) for label in classes]
    axes.set_xticks(range(len(names)), names, rotation=20, ha="right")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="predicted", ylabel="true")
    return figure
