"""The commands that score pairs or extract their features."""

import os
from typing import Annotated

from typer import Argument, Option

from pairlens._cli import console
from pairlens._cli.options import (
    Batch,
    Extraction,
    Features,
    Fields,
    File,
    Json,
    Keep,
    Label,
    Markup,
    Model,
    Output,
    Reading,
    Report,
    Threshold,
    Vectors,
)
from pairlens._runtime.errors import InputError


def compare(
    a: Annotated[str, Argument(metavar="A", help="The reference or premise.")],
    b: Annotated[str, Argument(metavar="B", help="The answer or hypothesis.")],
    model: Model = "similarity",
    json: Json = False,
    html: Report = None,
    vectors: Vectors = None,
    markup: Markup = None,
) -> None:
    """Score two texts, and show why.

    With a model that was trained with --fields, A and B are records, each a JSON object.
    """
    from pairlens._io import check_output
    from pairlens._io.fields import parse_record
    from pairlens._io.texts import cell_text, check_markup, refuse_html
    from pairlens._models.loading import as_model
    from pairlens.pipelines._explanation import comparison

    check_markup(markup)
    if os.path.isfile(a) and os.path.isfile(b):
        raise InputError(
            f"{a} and {b} are files, but compare takes the texts themselves. To compare what they "
            "hold, use `pairlens diff`. To score their names, put a space after one."
        )
    if markup is None:
        refuse_html("A or B", [a, b])
    predictor = as_model(model, vectors)
    check_output(html, [model, *predictor.vector_files()])
    fields = list(predictor.fields)
    sides = [parse_record(x, fields, markup) if fields else cell_text(x, markup) for x in (a, b)]
    result = comparison.compare(sides[0], sides[1], model=predictor)
    if html:
        result.to_html(html)
    if json:
        console.print_json(result.to_dict())
    else:
        from pairlens._reports.explanation_terminal import drawing

        console.show(drawing(result.to_dict(), console.width()))


def extract(
    file: File,
    output: Output = None,
    features: Features = "classic",
    fields: Fields = None,
    keep: Annotated[
        str, Option(metavar="COLS", help="Input columns to copy, with commas between.")
    ] = "",
    label: Label = None,
    *,
    batch: Batch,
    extraction: Extraction,
    reading: Reading,
) -> None:
    """Write a row of features for each pair."""
    from pairlens.pipelines._batch.files import extract_file

    options = reading.keywords(label=label, fields=fields, **extraction.keywords())
    count = extract_file(file, output, features=features, keep=keep, **batch.keywords(), **options)
    _written(count, output)


def predict(
    file: File,
    model: Model = "similarity",
    output: Output = None,
    keep: Keep = None,
    threshold: Threshold = None,
    explain: Annotated[
        bool, Option("--explain", help="Add the flags and the unmatched words.")
    ] = False,
    vectors: Vectors = None,
    label: Annotated[str | None, Option(hidden=True)] = None,  # so that all take the same flags
    *,
    batch: Batch,
    reading: Reading,
) -> None:
    """Write each row with its prediction."""
    from pairlens.pipelines._batch.files import predict_file

    count = predict_file(
        file,
        output,
        model=model,
        keep=keep,
        threshold=threshold,
        explain=explain,
        vectors=vectors,
        **batch.keywords(),
        **reading.keywords(),
    )
    _written(count, output)


def _written(count: int, output: str | None) -> None:
    if output not in (None, "-"):
        console.note(f"Wrote {count:,} row{'s' * (count != 1)} to {output}.")
