"""The commands that train a model, or word vectors."""

from collections import Counter
from typing import Annotated, Any

from typer import Argument, Option

from pairlens._cli import console
from pairlens._cli.estimators import classifies, make_estimator, prior_files, reads_answers
from pairlens._cli.options import (
    Encoding,
    Extraction,
    Features,
    Fields,
    Group,
    Jobs,
    Label,
    Labelled,
    Learning,
    Markup,
    Neural,
    Question,
    Seed,
)
from pairlens._reports.catalogue import threshold_sentence
from pairlens._runtime.errors import InputError


def _network(
    y: Any, neural: Neural, jobs: int | None, learning: Learning, extraction: Extraction
) -> Any:
    from pairlens.baselines import NeuralClassifier, NeuralRegressor
    from pairlens.pipelines._saving import load

    kind = NeuralClassifier if classifies(y, learning) else NeuralRegressor
    return kind(
        str(neural.baseline),
        size=neural.size,
        encoder=neural.encoder and load(neural.encoder, vectors=extraction.vectors),
        max_epochs=neural.epochs,
        n_jobs=jobs,
        random_state=learning.seed,
        **extraction.keywords(),
    )


def _threshold(given: str | None) -> float | str | None:
    try:
        return given if given in (None, "f1") else float(str(given))
    except ValueError:
        raise InputError(f"--threshold must be a probability or f1, not {given!r}.") from None


def _note_rare_class(y: Any) -> None:
    counts = Counter(y.tolist())
    label, count = counts.most_common()[-1]
    if count / len(y) < min(0.2, 0.8 / len(counts)):  # of ten equal classes, none is rare
        remedies = "--threshold f1 or " * (len(counts) == 2) + "--class-weight balanced"
        console.note(
            f"Only {count / len(y):.0%} of the rows are {label!r}, so the model will seldom "
            f"predict that class. To find more of them, add {remedies}."
        )


def _warn_of_conflicts(rows: Any, symmetric: bool) -> None:
    # Among three classes, as in entailment, swapping the texts may rightly change the label.
    has_two = len(set(rows.y.tolist())) == 2
    conflicts = rows.conflicts(either_order=symmetric or has_two)
    if conflicts:
        first, second = (rows.places[row] for row in conflicts[0])
        labels = "both labels" if has_two else "different labels"
        count = "1 pair occurs" if len(conflicts) == 1 else f"{len(conflicts):,} pairs occur"
        console.say(
            f"warning: {count} with {labels}, as in {first} and {second}. All the rows are "
            "used. Correct the labels that are wrong."
        )


def train(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Labelled pair files.")],
    output: Annotated[
        str, Option("-o", "--output", metavar="MODEL", help="The model file to write.")
    ],
    features: Features = "full",
    fields: Fields = None,
    group: Group = None,
    threshold: Annotated[
        str | None,
        Option(
            metavar="T|f1",
            help="For two classes: predict the last from this probability up; f1 chooses it.",
        ),
    ] = None,
    class_weight: Annotated[
        str | None, Option(metavar="balanced", help="Give all classes the same total weight.")
    ] = None,
    min_precision: Annotated[
        float | None,
        Option(
            metavar="P",
            help="For two classes: choose the threshold with the best recall at this precision.",
        ),
    ] = None,
    jobs: Jobs = None,
    label: Label = None,
    question: Question = None,
    *,
    learning: Learning,
    neural: Neural,
    extraction: Extraction,
    reading: Labelled,
) -> None:
    """Train a model on labelled pairs.

    With --features precomputed, the files are what `pairlens extract` wrote. With --features
    grading, or a column `references`, they are answers as `pairlens grade` reads them.
    """
    from pairlens._io import check_output
    from pairlens._models.cosines import names_cosine
    from pairlens.pipelines._feature_tables import KEY
    from pairlens.pipelines._labelled_files import read_labelled
    from pairlens.pipelines._saving import save

    if output == "-":
        raise InputError("A model goes to a file. Name one with -o.")
    check_output(output, [*files, *prior_files(learning), neural.encoder, extraction.vectors])
    given = {"threshold": _threshold(threshold), "min_precision": min_precision}
    cut_off = {name: value for name, value in given.items() if value is not None}
    if len(cut_off) > 1:
        raise InputError("--min-precision chooses a threshold. Leave out one of the two options.")
    cut_off |= {"class_weight": class_weight} if class_weight else {}
    is_plain = learning == Learning(task=learning.task, seed=learning.seed)
    if neural.baseline and not (is_plain and features == "full" and not (cut_off or fields)):
        raise InputError(
            "A --baseline has no features or members. Leave out --features, --fields, --recipe, "
            "--members, --combine, --prior, --class-weight, --threshold and --min-precision."
        )
    if not neural.baseline and neural != Neural():
        raise InputError("--size, --epochs and --encoder go with --baseline.")
    if names_cosine(learning.prior):
        raise InputError("A model file cannot hold a cosine as its prior. Use a trained model.")
    columns: list[str] | None = [] if features == "precomputed" else None
    options = reading.keywords(label=label, fields=fields, readers=extraction.readers())
    options |= {"question": question, "reads_answers": reads_answers(features, learning)}
    rows = read_labelled(files, features=columns, extra={"--group": group}, **options)
    if neural.baseline:
        model = _network(rows.y, neural, jobs, learning, extraction)
    else:
        model = make_estimator(rows, features, fields, jobs, learning, extraction)
    if cut_off and not hasattr(model, "threshold"):
        raise InputError(
            "--class-weight needs classes, and a threshold or --min-precision needs two classes, "
            "but these labels are scores."
        )
    model.set_params(**cut_off)
    if classifies(rows.y, learning):
        _warn_of_conflicts(rows, extraction.symmetric)
    with rows.naming_lines():
        model.fit(rows.X, rows.y, groups=rows.extra.get("--group"))
    if rows.extraction:
        model._fitted.card[KEY] = rows.extraction._asdict()
    save(model, output)
    if min_precision is not None or threshold == "f1":
        print(threshold_sentence(model._fitted.card["out_of_fold"]))
    if hasattr(model, "class_weight") and not cut_off:
        _note_rare_class(rows.y)
    console.note(f"Wrote {output}: a {type(model).__name__} trained on {len(rows.y):,} pairs.")


def vectors(
    corpus: Annotated[
        list[str], Argument(metavar="CORPUS...", help="Files or folders of plain text.")
    ],
    output: Annotated[
        str, Option("-o", "--output", metavar="FILE", help="The vector file to write.")
    ],
    phrases: Annotated[
        bool, Option("--phrases", help="Treat terms such as 'force majeure' as one word.")
    ] = False,
    dimensions: Annotated[int, Option(metavar="N", help="The size of a vector.")] = 300,
    epochs: Annotated[int, Option(metavar="N", help="Passes over the corpus.")] = 3,
    min_count: Annotated[int, Option(metavar="N", help="How often a word must occur.")] = 5,
    encoding: Encoding = None,
    markup: Markup = None,
    jobs: Jobs = None,
    seed: Seed = 0,
) -> None:
    """Train word vectors and word weights on your own texts."""
    from pairlens.pipelines._vectors.training import train_vectors

    if output == "-":
        raise InputError("Vectors go to a file. Name one with -o.")
    given: dict[str, Any] = {"dimensions": dimensions, "epochs": epochs, "min_count": min_count}
    given |= {"encoding": encoding, "markup": markup}
    count = train_vectors(corpus, output, phrases=phrases, n_jobs=jobs, random_state=seed, **given)
    console.note(f"Wrote {output}: vectors of {count:,} words.")
