"""The list of features, and a model's card."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from pairlens._reports.pages import Grid, Page


def features_page(features: Sequence[Mapping[str, Any]]) -> Page:
    """A table for each family."""
    grids = [
        Grid(
            family,
            ["feature", "range", "meaning"],
            [[f["name"], f"{f['low']:g} to {f['high']:g}", f["meaning"]] for f in members],
            (0, 1, 2),
        )
        for family, members in groupby(features, lambda feature: feature["family"])
    ]
    return Page("Features", grids, [f"{len(features)} features."])


def _lines(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{key}: {item}" for key, item in value.items()]
    if isinstance(value, list):
        sentences = any(" " in str(item) for item in value)
        return list(map(str, value)) if sentences else [", ".join(map(str, value))]
    return [str(value)]


def card_page(name: str, card: Mapping[str, Any]) -> Page:
    """One row for each fact."""
    rows = [
        ["" if place else key.replace("_", " "), line]
        for key, value in card.items()
        if value is not None and key != "feature_names"
        for place, line in enumerate(_lines(value))
    ]
    return Page(name, [Grid(name, ["", ""], rows, (0, 1))])


def threshold_sentence(figures: Mapping[str, Any]) -> str:
    """From the "out_of_fold" of a model's card."""
    f1 = f"F1 {figures['f1']:.3f}, " if "f1" in figures else ""
    bound = ""
    if "least_precision" in figures:
        bound = f" Allowing for luck, precision is at least {figures['least_precision']:.3f}."
    return (
        f"Threshold {figures['threshold']:.3f} for {figures['class']!r}. Out of fold, it "
        f"gives {f1}precision {figures['precision']:.3f} and recall {figures['recall']:.3f}; "
        f"at 0.5, recall is {figures['recall_at_0.5']:.3f}.{bound}"
    )


def learnt_sentence(threshold: float, card: Mapping[str, Any]) -> str:
    """About a model from `learn`."""
    if "random_sample" not in card:
        return f"Threshold {threshold:.3f}. Its precision is not measured: `audit` does that."
    sample = card["random_sample"]
    return (
        f"Threshold {threshold:.3f}. Of {sample['pairs']:,} random pairs above it, "
        f"{sample['matches']:,} match. Allowing for luck, precision is at least "
        f"{sample['least_precision']:.3f}. Recall is roughly {sample['estimated_recall']:.0%}."
    )
