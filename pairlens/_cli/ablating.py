"""The command that finds which features and members earn their place."""

import os
from pathlib import Path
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


def _names(files: list[str]) -> list[str]:
    """What to call the data sets: their files' names, with the folders if two are alike."""
    if len(set(files)) < len(files):
        raise InputError("A TRAIN file is given twice. Give each once.")
    stems = [Path(file).stem for file in files]
    return stems if len(set(stems)) == len(stems) else files


def ablate(
    file: Annotated[
        list[str],
        Argument(metavar="TRAIN...", help="Labelled pair files. Each is a data set of its own."),
    ],
    test: Annotated[
        list[str] | None,
        Option(
            metavar="FILE",
            help="Score on this file; give one for each TRAIN. Default: cross-validation.",
        ),
    ] = None,
    keep_shared: Annotated[
        bool, Option("--keep-shared", help="Also score the test pairs that are training pairs.")
    ] = False,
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
        list[str] | None,
        Option(metavar="NAMES", help="Metrics, with commas between. Default: pearson or accuracy."),
    ] = None,
    repeats: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            help="Refits that measure the luck of training. Default: 4 for few rows, down to 1.",
        ),
    ] = None,
    json: Json = False,
    report: Report = None,
    output: Annotated[
        str | None,
        Option("-o", "--output", metavar="OUT", help="Also write the rows: .md, .tex, .csv, ..."),
    ] = None,
    caption: Annotated[
        str | None, Option(metavar="TEXT", help="Make the .tex table a float with this caption.")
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
    from pairlens.pipelines._ablation.result import Ablation
    from pairlens.pipelines._labelled_files import read_labelled

    names = _names(file)
    if test and len(test) != len(file):
        raise InputError(
            f"Give --test once for each of the {len(file)} TRAIN files, in their order, or not "
            f"at all. It is given {len(test)} times."
        )
    if caption is not None and not str(output).lower().endswith(".tex"):
        raise InputError("--caption is for a LaTeX table. Add -o table.tex.")
    inputs = [*file, *(test or ()), *prior_files(learning), extraction.vectors]
    if output and report and os.path.realpath(output) == os.path.realpath(report):
        raise InputError("-o and --report name the same file. Give each its own.")
    check_output(report, inputs)
    check_output(output, inputs, table=not str(output).lower().endswith((".md", ".tex")))
    options = reading.keywords(label=label, fields=fields, readers=extraction.readers())
    options["reads_answers"] = reads_answers(features, learning)
    columns: list[str] | None = [] if features == "precomputed" else None
    # Every file is read and checked before the first study, which may take minutes.
    data_sets = []
    for place, path in enumerate(file):
        rows = read_labelled([path], features=columns, extra={"--group": group}, **options)
        held = None
        if test:
            known = getattr(rows.X, "columns", None)
            held = read_labelled([test[place]], features=known, extra={}, **options)
            held.check_like(rows, test[place], path)
        estimator = make_estimator(rows, features, fields, jobs, learning, extraction)
        data_sets.append((estimator, rows, held))
    results = {}
    for place, (estimator, rows, held) in enumerate(data_sets):
        with rows.naming_lines(held):
            results[names[place]] = ablating.ablate(
                estimator,
                rows.X,
                rows.y,
                test=(held.X, held.y) if held else None,
                cv=cv,
                groups=rows.extra.get("--group"),
                studies=study,
                scoring=scoring or None,
                repeats=repeats,
                keep_shared=keep_shared,
                name=" and ".join(Path(own[place]).name for own in (file, test) if own),
            )
    result = Ablation.join(results) if len(results) > 1 else results[names[0]]
    if report:
        result.to_html(report)
    if caption is not None:
        result.to_latex(output, caption=caption)
    elif output:
        result.write(output)
    console.print_json(result.to_dict()) if json else console.show(page(result.to_dict()))
