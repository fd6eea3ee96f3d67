"""The result of an ablation, and the forms that it turns into."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from pairlens._io import write_table, write_text
from pairlens._io.output import as_csv
from pairlens._io.paths import PathLike
from pairlens._pickling import Pickled, public
from pairlens._reports import ablation, ablation_exports, terminal
from pairlens._reports.exports import latex, markdown
from pairlens._reports.pages import as_frame
from pairlens._runtime.errors import InputTypeError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Row:
    """One variant. A figure that is undefined, as for constant predictions, is None."""

    study: str
    name: str
    score: float | None
    delta: float | None  # the score less the full model's
    low: float | None  # of the 95% interval of delta, for this row alone
    high: float | None
    seconds: float | None = None  # to extract the variant's features, or the shuffled ones
    features: list[str] | None = None  # in the study "select"
    metric: str = ""
    p: float | None = None  # Holm-corrected for the rows of the same study and metric
    significant: bool = False  # whether p is below 0.05
    data: str | None = None  # the data set's name, in a joined result

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]


@public()
@dataclass(frozen=True, repr=False)
class Ablation(Pickled):
    """The result of `ablate`. Each `to_` method that takes a path also writes its text there.

    Attributes
    ----------
    metric : str
        The name of the first metric.
    full, interval : float and (float, float), or None
        The whole model's score by that metric, and its 95% interval.
    full_scores : list of dict
        The same for each metric, as `metric`, `score` and `interval`.
    rows : list
        One for each variant and metric, with its `study`, `name`, `metric` and `score`. Its
        `delta` is that score less the whole model's, with a 95% interval from `low` to `high`.
        `p` is corrected for the rows of the same study and metric, and the row is `significant`
        if that is below 0.05. `seconds` is the time to extract the variant's features, and in the
        study "select", `features` names them.
    n, scored_on : int and str
        How many rows were scored, and whether they were a test set or held-out folds.
    repeats : int
        How many times each variant was fitted again, to measure the luck of training.
    shared : int
        How many of the rows given for scoring were also training rows. `notes` says more.
    model, name : str
        What the report calls the model and the data set.
    parts : dict
        In the result of `join`, each data set's own result.
    seconds : float or None
        The time to extract all the features of the training rows.
    signature : str
        The version, settings and data behind the figures, to quote beside them.
    """

    metric: str
    full: float | None
    interval: tuple[float, float] | None
    rows: list[Row]
    n: int
    scored_on: str
    signature: str
    seconds: float | None = None
    full_scores: list[dict[str, Any]] = field(default_factory=list)
    repeats: int = 0
    shared: int = 0
    model: str = "a model"
    name: str | None = None
    notes: list[str] = field(default_factory=list)
    parts: dict[str, "Ablation"] = field(default_factory=dict)

    @classmethod
    def join(cls, results: Mapping[str, "Ablation"]) -> "Ablation":
        """Set the results for several data sets side by side, each under its name.

        The joined result has all their `rows`, each with that name as `data`, and prints and
        exports with a column for each. Its other attributes are those of the first.
        """
        given = list(results.values()) if isinstance(results, Mapping) else []
        if not given or not all(isinstance(own, Ablation) and not own.parts for own in given):
            raise InputTypeError(
                "join takes results of `ablate` by name: {'STS-B': one, 'SICK': other}."
            )
        parts = {str(name): replace(own, name=str(name)) for name, own in results.items()}
        rows = [replace(row, data=name) for name, own in parts.items() for row in own.rows]
        return replace(given[0], rows=rows, name=None, parts=parts)

    def __repr__(self) -> str:
        return terminal.as_text(ablation.page(self.to_dict()))

    def _plain_attributes(self) -> dict[str, Any]:
        return super()._plain_attributes() | {"rows": [dict(vars(row)) for row in self.rows]}

    def _restore(self, attributes: dict[str, Any]) -> None:
        super()._restore(attributes | {"rows": [Row(**row) for row in attributes["rows"]]})

    def to_dict(self) -> dict[str, Any]:
        """What `pairlens ablate --json` prints."""
        return asdict(self)

    def to_frame(self) -> Any:
        """The rows as a pandas DataFrame."""
        return as_frame(ablation_exports.columns(self.to_dict()))

    def to_csv(self, path: PathLike | None = None) -> str:
        return write_text(path, as_csv(ablation_exports.columns(self.to_dict())))

    def to_markdown(self, path: PathLike | None = None) -> str:
        return write_text(path, markdown(ablation_exports.grid(self.to_dict(), features=True)))

    def to_latex(
        self, path: PathLike | None = None, *, caption: str | None = None, label: str | None = None
    ) -> str:
        """A `tabular` for the booktabs package; with a `caption` or a `label`, a `table` float."""
        grid = ablation_exports.grid(self.to_dict(), features=False)
        return write_text(path, latex(grid, caption, label))

    def to_html(self, path: PathLike | None = None) -> str:
        """One self-contained page, with the plots."""
        from pairlens._reports import web

        return web.report(ablation.page(self.to_dict()), self.figures(), path)

    def write(self, path: PathLike) -> None:
        """Write the rows as the extension says: .md, .tex, or any table format."""
        extension = os.path.splitext(path)[1].lower()
        if extension in (".md", ".tex"):
            (self.to_markdown if extension == ".md" else self.to_latex)(path)
        else:
            signatures = " ".join(own.signature for own in self.parts.values() or [self])
            with write_table(path, metadata={"signature": signatures}) as writer:
                writer.write(ablation_exports.columns(self.to_dict()))

    def figures(self) -> dict[str, "Figure"]:
        """The report's plots as Matplotlib figures, by title."""
        return ablation.figures(self.to_dict())
