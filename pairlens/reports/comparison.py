"""Show why a pair got its score."""

from collections.abc import Mapping
from typing import Any

from pairlens.reports.pages import Grid, Page


def page(result: Mapping[str, Any]) -> Page:
    """From `Comparison.to_dict()`."""
    title = f"Score {result['score']:.2f}" if "score" in result else f"Label {result['label']}"
    rows = [[k["a"], k["b"], k["reason"], f"{k['strength']:.2f}"] for k in result["alignment"]]
    return Page(title, [Grid(title, ["a", "b", "reason", "strength"], rows, (0, 1, 2))])
