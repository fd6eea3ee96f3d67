"""The commands that ask a person for labels."""

import os
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pairlens._cli import console
from pairlens._cli.options import AllJobs, Format, Json, Reading, Seed
from pairlens._cli.searching import Column
from pairlens._runtime.errors import InputError, naming_lines

if TYPE_CHECKING:
    from pairlens._cli.keyboard import Asker

Labels = Annotated[
    str,
    Option(
        "--labels",
        metavar="LABELS",
        help="A CSV file that gets each answer at once. Its answers are not asked for again.",
    ),
]
Ask = Annotated[
    int | None,
    Option(metavar="N", min=1, help="Only add N rows to LABELS, to be filled in elsewhere."),
]


def _hand_out(asker: "Asker", count: int) -> None:
    """Add rows without a label to the file."""
    from pairlens.pipelines._learning.answers import Answer

    ids, at_random = asker.questions(count, skip_open=True)
    if ids:
        asker.file.record(dict.fromkeys(ids, Answer.OPEN), at_random=at_random)
        console.note(
            f"Added {len(ids):,} rows to {asker.file.path}. Write yes, no or unsure as their "
            "labels, and run this again: with --ask for more rows, or without it for the result."
        )
    if len(ids) < count:
        console.note("No other pair is worth asking about.")


def _gather(asker: "Asker") -> None:
    """Ask in the terminal. Without one, go on with the answers that the file has."""
    from pairlens._cli.keyboard import interview
    from pairlens.pipelines._learning.answers import Answer

    if sys.stdin.isatty() and len(asker.given()) < asker.budget:
        try:
            interview(asker)
        except KeyboardInterrupt:
            print(file=sys.stderr)
            console.note(f"Your answers are in {asker.file.path}. The same command goes on.")
            raise
    elif not asker.file.entries:
        raise InputError(
            f"There is no terminal to ask in, and {asker.file.path} has no answers. "
            "To get rows that can be labelled in a spreadsheet, add --ask 50."
        )
    if blank := sum(entry.answer == Answer.OPEN for entry in asker.file.entries.values()):
        console.say(f"warning: {asker.file.path} has no label in {blank:,} of its rows.")


def learn(
    file: Annotated[
        str,
        Argument(metavar="FILE", help="Pairs; or a list to deduplicate, or to link with OTHER."),
    ],
    other: Annotated[str | None, Argument(metavar="[OTHER]", help="A second list.")] = None,
    *,
    labels: Labels,
    output: Annotated[
        str | None, Option("-o", "--output", metavar="MODEL", help="The model file to write.")
    ] = None,
    budget: Annotated[
        int, Option(metavar="N", min=2, help="The most answers, with those in LABELS.")
    ] = 200,
    ask: Ask = None,
    min_precision: Annotated[
        float | None,
        Option(metavar="P", help="Spend half the budget on making sure of this precision."),
    ] = None,
    fields: Annotated[
        str | None,
        Option(metavar="all|F1,F2", help="Compare records, by these fields. F1:code gives a kind."),
    ] = None,
    column: Column = None,
    seed: Seed = 0,
    jobs: AllJobs = -1,
    reading: Reading,
) -> None:
    """Train a matcher from unlabelled texts or records, by asking you about a few pairs.

    Each answer is saved at once, and the same command goes on where it stopped. Without a
    terminal, it trains on the answers that LABELS has.
    """
    from pairlens._io import check_output
    from pairlens._models.model_file import write_model
    from pairlens._reports.catalogue import learnt_sentence
    from pairlens.ensemble._thresholds import check_precision
    from pairlens.pipelines._learning.label_file import check_label_file
    from pairlens.pipelines._learning.pool import Pool
    from pairlens.pipelines._learning.session import Session
    from pairlens.pipelines._learning.unlabelled_files import read_unlabelled

    paths = [file] if other is None else [file, other]
    if not ask and output in (None, "-"):
        raise InputError("Name the model file with -o, or only add rows to the labels with --ask.")
    if output and os.path.realpath(output) == os.path.realpath(labels):
        raise InputError("-o and --labels name the same file. Give each its own.")
    check_label_file(labels, paths)
    check_output(output, [*paths, labels])
    check_precision(min_precision, 2)
    found = read_unlabelled(paths, fields, column, reading.keywords(), seed, jobs)
    with naming_lines(found.place):
        pool = Pool(found.X, found.fields, labels, seed, jobs)
    session = Session(pool, budget, min_precision, seed)
    console.note(f"There are {pool.size:,} pairs to choose from.")
    if not ask:
        _gather(session)
    if session.has_settled():
        console.note("More labels have stopped helping: the latest changed hardly a decision.")
    if ask:
        _hand_out(session, ask)
        return
    try:
        model = session.model()
    except InputError as error:
        advice = f"The answers are in {labels}, and --budget counts them too."
        raise InputError(f"{error} {advice}") from None
    write_model(model, str(output))
    print(learnt_sentence(model.threshold or 0, model.card))
    console.note(f"Wrote {output}, from {len(session.given()):,} answers.")


def audit(
    file: Annotated[str, Argument(metavar="OUTPUT", help="What dedupe or match wrote.")],
    *,
    labels: Labels,
    budget: Annotated[int, Option(metavar="N", min=1, help="The size of the sample.")] = 100,
    ask: Ask = None,
    json: Json = False,
    seed: Seed = 0,
    format: Format,
) -> None:
    """Measure the precision of merges, by asking you about a random sample of them.

    Without a terminal, it reports on the answers that LABELS has.
    """
    from pairlens.pipelines._learning.label_file import check_label_file
    from pairlens.pipelines._learning.merge_file import MergeAudit, read_merges

    check_label_file(labels, [file])
    merges = MergeAudit(read_merges(file, **asdict(format)), labels, budget, seed)
    if ask:
        _hand_out(merges, ask)
        return
    _gather(merges)
    result = merges.result()
    if json:
        console.print_json(asdict(result))
    else:
        print(result)
