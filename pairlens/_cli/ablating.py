"""The command that finds which features and members earn their place."""

import os
from typing import Annotated

from typer import Argument, Option

from pairlens._cli import console
from pairlens._cli.estimators import make_estimator, prior_files, reads_answers
from pairlens._cli.options import (
    AllJobs,
    Extraction,
    Features,
    Fields,
    Group,
    Json,
    Label,
    Labelled,
    Learning,
    Report,
)
from pairlens._runtime.errors import InputError


def ablate(
    file: Annotated[str, Argument(metavar="TRAIN", help="A labelled pair file.")],
    test: Annotated[
        str | None, Option(metavar="FILE", help="Score on this file. Default: cross-validation.")
    ] = None,
    features: Features = "full",
    fields: Fields = None,
    study: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="only, without, member, permutation, curve, select, all. Default: the first 3.",
        ),
    ] = None,
    cv: Annotated[int, Option(metavar="N", help="Folds of the cross-validation.")] = 5,
    group: Group = None,
    scoring: Annotated[
        str | None, Option(metavar="NAME", help="Default: pearson or accuracy.")
    ] = None,
    json: Json = False,
    report: Report = None,
    output: Annotated[
        str | None,
        Option("-o", "--output", metavar="OUT", help="Also write the rows: .md, .tex, .csv, ..."),
    ] = None,
    jobs: AllJobs = -1,
    label: Label = None,
    *,
    learning: Learning,
    extraction: Extraction,
    reading: Labelled,
) -> None:
    """Find which features and members earn their place."""
    from pairlens._io import check_output
    from pairlens._reports.ablation import page
    from pairlens.pipelines._ablation import ablating
    from pairlens.pipelines._labelled_files import read_labelled

    inputs = [file, test, *prior_files(learning), extraction.vectors]
    if output and report and os.path.realpath(output) == os.path.realpath(report):
        raise InputError("-o and --report name the same file. Give each its own.")
    check_output(report, inputs)
    check_output(output, inputs, table=not str(output).lower().endswith((".md", ".tex")))
    options = reading.keywords(label=label, fields=fields, readers=extraction.readers())
    options["reads_answers"] = reads_answers(features, learning)
    columns: list[str] | None = [] if features == "precomputed" else None
    rows = read_labelled([file], features=columns, extra={"--group": group}, **options)
    held = None
    if test:
        held = read_labelled([test], features=getattr(rows.X, "columns", None), extra={}, **options)
        held.check_like(rows, test, file)
    with rows.naming_lines(held):
        result = ablating.ablate(
            make_estimator(rows, features, fields, jobs, learning, extraction),
            rows.X,
            rows.y,
            test=(held.X, held.y) if held else None,
            cv=cv,
            groups=rows.extra.get("--group"),
            studies=study,
            scoring=scoring,
        )
    if report:
        result.to_html(report)
    if output:
        result.write(output)
    console.print_json(result.to_dict()) if json else console.show(page(result.to_dict()))
