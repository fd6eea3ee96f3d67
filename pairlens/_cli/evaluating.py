"""The command that measures a model against labels."""

from typing import Annotated

from typer import Option

from pairlens._cli import console
from pairlens._cli.options import (
    File,
    Group,
    Jobs,
    Json,
    Label,
    Labelled,
    Question,
    Report,
    Seed,
    Threshold,
    Vectors,
)
from pairlens._runtime.errors import InputError


def evaluate(
    file: File,
    model: Annotated[
        list[str] | None,
        Option(
            metavar="M",
            help="Default: similarity, or answer for answers. Give it twice to compare two models.",
        ),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="COL", help="Also report for each value of this column.")
    ] = None,
    group: Group = None,
    positive: Annotated[
        str | None, Option(metavar="LABEL", help="Which of two labels means yes.")
    ] = None,
    threshold: Threshold = None,
    json: Json = False,
    report: Report = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    vectors: Vectors = None,
    label: Label = None,
    question: Question = None,
    *,
    reading: Labelled,
) -> None:
    """Measure a model on labelled pairs."""
    from pairlens._io import check_output
    from pairlens._models.loading import as_models
    from pairlens._reports.evaluation import page
    from pairlens.pipelines._evaluation import evaluating
    from pairlens.pipelines._labelled_files import precomputed_columns, read_labelled, suited_to

    names = model or ["similarity"]
    if len(names) > 2:
        raise InputError("Give --model once, or twice to compare two models.")
    predictors = as_models(names, vectors)
    check_output(report, [file, *names, *(path for p in predictors for path in p.vector_files())])
    first, *others = predictors = [suited_to(p, file, reading.keywords()) for p in predictors]
    rows = read_labelled(
        [file],
        features=precomputed_columns(predictors),
        fields=list(dict.fromkeys(name for p in predictors for name in p.fields)) or None,
        extra={"--by": by, "--group": group},
        reads_answers=any(p.reads_answers for p in predictors),
        question=question,
        **reading.keywords(label=label, readers=[p.reader for p in predictors]),
    )
    for predictor in predictors:
        rows.check_suits(predictor, file)
    if rows.are_answers and not model:
        (first,) = as_models(["answer"], vectors)
    with rows.naming_lines():
        result = evaluating.evaluate(
            first.at_threshold(threshold),
            rows.X,
            rows.y,
            by=rows.extra.get("--by"),
            against=others[0] if others else None,
            groups=rows.extra.get("--group"),
            positive=positive,
            n_jobs=jobs,
            random_state=seed,
        )
    if report:
        result.to_html(report)
    console.print_json(result.to_dict()) if json else console.show(page(result.to_dict()))
