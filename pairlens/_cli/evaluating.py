"""The command that measures a model against labels."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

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
    scores: Annotated[
        list[str] | None,
        Option(
            metavar="COL",
            help="Measure this column of an outside system's scores; with --model, compare them.",
        ),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="COL", help="Also report for each value of this column.")
    ] = None,
    group: Group = None,
    positive: Annotated[
        str | None, Option(metavar="LABEL", help="Which of two labels means yes.")
    ] = None,
    threshold: Annotated[
        float | None,
        Option(metavar="T", help="Give precision and recall from this score or probability up."),
    ] = None,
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
    from pairlens.pipelines._evaluation.predictions import Outside
    from pairlens.pipelines._labelled_files import precomputed_columns, read_labelled, suited_to

    names = model or ([] if scores else ["similarity"])
    columns = dict(zip(("--scores", "the second --scores"), scores or (), strict=False))
    if len(names) + len(scores or ()) > 2:
        raise InputError("Give --model or --scores once, or twice in all to compare two.")
    predictors = as_models(names, vectors)
    check_output(report, [file, *names, *(path for p in predictors for path in p.vector_files())])
    predictors = [suited_to(p, file, reading.keywords()) for p in predictors]
    rows = read_labelled(
        [file],
        features=precomputed_columns(predictors) if predictors else None,
        fields=list(dict.fromkeys(name for p in predictors for name in p.fields)) or None,
        extra={"--by": by, "--group": group, **columns},
        reads_answers=any(p.reads_answers for p in predictors),
        question=question,
        **reading.keywords(label=label, readers=[p.reader for p in predictors]),
    )
    for predictor in predictors:
        rows.check_suits(predictor, file)
    if rows.are_answers and not (model or scores):
        predictors = as_models(["answer"], vectors)
    systems: list[Any] = [*predictors]
    systems += [Outside(rows.predictions(flag), name) for flag, name in columns.items()]
    with rows.naming_lines():
        result = evaluating.evaluate(
            systems[0],
            rows.X,
            rows.y,
            by=rows.extra.get("--by"),
            against=systems[1] if len(systems) > 1 else None,
            groups=rows.extra.get("--group"),
            positive=positive,
            threshold=threshold,
            name="standard input" if file == "-" else Path(file).name,
            n_jobs=jobs,
            random_state=seed,
        )
    worst = [error | {"line": rows.lines[error["row"]]} for error in result.worst]
    result = replace(result, worst=worst)
    if report:
        result.to_html(report)
    console.print_json(result.to_dict()) if json else console.show(page(result.to_dict()))
