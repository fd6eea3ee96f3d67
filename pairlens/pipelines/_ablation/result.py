"""The result of an ablation, and the forms that it turns into."""

import os
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any

from pairlens._io import write_table, write_text
from pairlens._io.output import as_csv
from pairlens._io.paths import PathLike
from pairlens._pickling import Pickled, public
from pairlens._reports import ablation, terminal
from pairlens._reports.pages import as_frame, latex, markdown

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Row:
    """One variant. A figure that is undefined, as for constant predictions, is None."""

    study: str
    name: str
    score: float | None
    delta: float | None  # the score less the full model's
    low: float | None  # of the 95% paired-bootstrap interval of delta
    high: float | None
    seconds: float | None = None  # to extract the named features alone, for the training rows
    features: list[str] | None = None  # in the study "select"

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]


@public()
@dataclass(frozen=True, repr=False)
class Ablation(Pickled):
    """The result of `ablate`. Each `to_` method that takes a path also writes its text there.

    Attributes
    ----------
    metric : str
        The name of the metric.
    full, interval : float and (float, float), or None
        The whole model's score, and its 95% interval.
    rows : list
        One for each variant, with its `study`, `name` and `score`. Its `delta` is that score less
        the whole model's, with a 95% interval from `low` to `high`. `seconds` is the time to
        extract its features, and in the study "select", `features` names them.
    n, scored_on : int and str
        How many rows were scored, and whether they were a test set or held-out folds.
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

    def __repr__(self) -> str:
        return terminal.as_text(ablation.page(self.to_dict()))

    def _plain_attributes(self) -> dict[str, Any]:
        return super()._plain_attributes() | {"rows": [dict(vars(row)) for row in self.rows]}

    def _restore(self, attributes: dict[str, Any]) -> None:
        super()._restore(attributes | {"rows": [Row(**row) for row in attributes["rows"]]})

    def to_dict(self) -> dict[str, Any]:
        """What `pairlens ablate --json` prints."""
        return asdict(self)

    def _columns(self) -> dict[str, Any]:
        columns = {field.name: [row[field.name] for row in self.rows] for field in fields(Row)}
        chosen = [names and ",".join(names) for names in columns.pop("features")]
        return columns | ({"features": chosen} if any(chosen) else {})

    def to_frame(self) -> Any:
        """The rows as a pandas DataFrame."""
        return as_frame(self._columns())

    def to_csv(self, path: PathLike | None = None) -> str:
        return write_text(path, as_csv(self._columns()))

    def to_markdown(self, path: PathLike | None = None) -> str:
        return write_text(path, markdown(ablation.whole_grid(self.to_dict())))

    def to_latex(self, path: PathLike | None = None) -> str:
        """A `tabular` for the booktabs package."""
        return write_text(path, latex(ablation.whole_grid(self.to_dict())))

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
            with write_table(path, metadata={"signature": self.signature}) as writer:
                writer.write(self._columns())

    def figures(self) -> dict[str, "Figure"]:
        """The report's plots as Matplotlib figures, by title."""
        return ablation.figures(self.to_dict())
