"""The result of an evaluation, and the forms that it turns into."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from pairlens._io import write_text
from pairlens._io.paths import PathLike
from pairlens._pickling import Pickled, public
from pairlens._reports import evaluation
from pairlens._reports.exports import latex, markdown
from pairlens._reports.pages import as_frame

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@public()
@dataclass(frozen=True, repr=False)
class Evaluation(Pickled):
    """The result of `evaluate`. A metric is also `result.pearson` or `result["pearson"]`.

    Attributes
    ----------
    n : int
        The number of pairs.
    metrics, intervals : dict
        Each metric's value and 95% interval. One that is undefined is None, and `notes` says why.
    notes : list of str
        What a reader of the figures should know.
    classes, confusion, per_class : list or None
        For classes: their labels; the counts, with a row for each true class and a column for each
        predicted one; and each class's precision, recall and F1.
    baseline : dict or None
        For classes, the metrics of always giving the commonest label.
    worst : list of dict
        The rows with the largest errors: each one's `row` from 0, texts, `label` and `prediction`,
        and the size of its `error`.
    by, comparison : list, dict or None
        The results of the arguments `by` and `against`.
    model, name : str
        What the report calls the model and the data set.
    signature : str
        The version, settings and data behind the figures, to quote beside them.
    labels, predictions : ndarray
        One for each pair.
    """

    n: int
    metrics: dict[str, float | None]
    intervals: dict[str, tuple[float, float] | None]
    notes: list[str]
    classes: list[Any] | None
    confusion: list[list[int]] | None
    per_class: list[dict[str, Any]] | None
    worst: list[dict[str, Any]]
    by: list[dict[str, Any]] | None
    comparison: dict[str, Any] | None
    signature: str
    labels: np.ndarray = field(compare=False)
    predictions: np.ndarray = field(compare=False)
    baseline: dict[str, Any] | None = None
    model: str = "the model"
    name: str | None = None

    def __getitem__(self, key: str) -> Any:
        return self.metrics[key] if key in self.metrics else self.to_dict()[key]

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("metrics", ()):
            raise AttributeError(f"This evaluation has no {name!r}.")
        return self.metrics[name]

    def to_dict(self) -> dict[str, Any]:
        """What `pairlens evaluate --json` prints."""
        parts = {key: value for key, value in asdict(self).items() if value is not None}
        head = {"n": self.n, **parts.pop("metrics")}
        return head | {k: v for k, v in parts.items() if not isinstance(v, np.ndarray)}

    def __repr__(self) -> str:
        from pairlens._reports import terminal

        return terminal.as_text(evaluation.page(self.to_dict()))

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each metric: `value`, `low` and `high`.

        With `against`, also the second model's value, and the difference with its interval and p.
        """
        return as_frame(evaluation.columns(self.to_dict()))

    def to_markdown(self, path: PathLike | None = None) -> str:
        """The same table in Markdown, also written to `path` if that is given."""
        return write_text(path, markdown(evaluation.export_grid(self.to_dict())))

    def to_latex(
        self, path: PathLike | None = None, *, caption: str | None = None, label: str | None = None
    ) -> str:
        """A `tabular` for the booktabs package; with a `caption` or a `label`, a `table` float."""
        return write_text(path, latex(evaluation.export_grid(self.to_dict()), caption, label))

    def figures(self) -> dict[str, "Figure"]:
        """The report's plots as Matplotlib figures, by title."""
        return evaluation.figures(self.to_dict(), self.labels, self.predictions)

    def to_html(self, path: PathLike | None = None) -> str:
        """The report as one self-contained page, also written to `path` if that is given."""
        from pairlens._reports import web

        return web.report(evaluation.page(self.to_dict()), self.figures(), path)
