"""The commands that score pairs or extract their features."""

from typing import Annotated

from typer import Argument, Option

from pairlens.cli import console
from pairlens.cli.options import (
    Extraction,
    Features,
    File,
    Jobs,
    Json,
    Label,
    Model,
    Output,
    Raw,
    Reading,
)


def compare(
    a: Annotated[str, Argument(metavar="A", help="The reference or premise.")],
    b: Annotated[str, Argument(metavar="B", help="The answer or hypothesis.")],
    model: Model = "similarity",
    json: Json = False,
) -> None:
    """Score two texts, and show why."""
    from pairlens.pipelines import comparison
    from pairlens.reports.comparison import page

    result = comparison.compare(a, b, model=model).to_dict()
    console.print_json(result) if json else console.show(page(result))


def extract(
    file: File,
    output: Output = None,
    features: Features = "classic",
    keep: Annotated[
        str, Option(metavar="COLS", help="Input columns to copy, with commas between.")
    ] = "",
    jobs: Jobs = None,
    raw: Raw = False,
    label: Label = None,
    *,
    extraction: Extraction,
    reading: Reading,
) -> None:
    """Write a row of features for each pair."""
    from pairlens.pipelines.batch import extract_file

    options = reading.keywords(label=label, **extraction.keywords())
    count = extract_file(
        file, output, features=features, keep=keep, n_jobs=jobs, raw=raw, **options
    )
    _written(count, output)


def predict(
    file: File,
    model: Model = "similarity",
    output: Output = None,
    keep: Annotated[
        str | None, Option(metavar="COLS", help="Copy only these input columns.")
    ] = None,
    jobs: Jobs = None,
    raw: Raw = False,
    *,
    reading: Reading,
) -> None:
    """Write each row with its prediction."""
    from pairlens.pipelines.batch import predict_file

    count = predict_file(
        file, output, model=model, keep=keep, n_jobs=jobs, raw=raw, **reading.keywords()
    )
    _written(count, output)


def _written(count: int, output: str | None) -> None:
    if output not in (None, "-"):
        console.note(f"Wrote {count:,} row{'s' * (count != 1)} to {output}.")
