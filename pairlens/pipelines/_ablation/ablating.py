"""Find which features and members earn their place, and whether a difference is real."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pairlens._models.signature import digest, name_features, signature
from pairlens._runtime.errors import InputTypeError, TextTooLongError
from pairlens._runtime.progress import stage
from pairlens.ensemble._fitting import Examples
from pairlens.features._costs import Costs
from pairlens.pipelines._ablation import leaks
from pairlens.pipelines._ablation.arguments import as_families, as_studies, as_test_set
from pairlens.pipelines._ablation.inference import compare
from pairlens.pipelines._ablation.result import Ablation, Row
from pairlens.pipelines._ablation.running import fit_variants
from pairlens.pipelines._ablation.scoring import Scoring, make_scorings
from pairlens.pipelines._ablation.splits import as_folds, as_repeats
from pairlens.pipelines._ablation.studies import STUDIES, Design, curve_sizes, takes_shortcut
from pairlens.pipelines._ablation.subject import Subject


def ablate(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    test: tuple[Any, Any] | None = None,
    cv: Any = 5,
    groups: Any = None,
    families: Mapping[str, Sequence[str | int]] | None = None,
    studies: str | Sequence[str] | None = None,
    scoring: Any = None,
    repeats: int | None = None,
    keep_shared: bool = False,
    name: str | None = None,
    n_jobs: int | None = None,
) -> Ablation:
    """Refit a model with parts of it left out, and compare each variant with the whole.

    The features are extracted once. The estimator itself is not changed. The intervals and
    p-values cover the luck of the scored rows, of the training rows and of the seed.

    Parameters
    ----------
    estimator : estimator
        One of pairlens's estimators, or any scikit-learn estimator or pipeline.
    X : list of pairs, array, or pandas or Polars table
        The training pairs, or a table of precomputed features.
    y : array-like of shape (n_rows,)
        Their labels.
    test : (X, y), optional
        Score on these rows, less the pairs that are also in `X`. By default, score the pooled
        predictions of a cross-validation.
    cv : int or scikit-learn splitter, default=5
        The folds of that cross-validation. A repeated splitter averages over its repetitions.
    groups : array-like of shape (n_rows,), optional
        A group stays together in the folds, and is resampled whole for the intervals.
    families : dict, optional
        Each family's name and its columns, as features, built-in families or column numbers.
        The study "permutation" then shuffles each family as a whole.
    studies : str or list of str, optional
        Any of "only" (each family alone), "without" (each family left out), "member",
        "permutation", "curve" (the learning curve) and "select" (the fewest features that keep
        the score), or "all". By default, the first three.
    scoring : str, scikit-learn scorer, or a list or dict of them, optional
        Metrics of `evaluate`. By default, "pearson" for scores and "accuracy" for classes.
    repeats : int, optional
        How many times each variant is fitted again, on a random half of the training rows and
        with a new seed, to measure the luck of training. By default from 4 for a small data set
        down to 1 for a large one. It changes the intervals and p-values, and not the scores.
    keep_shared : bool, default=False
        Score the test pairs that are also training pairs, as published results on a split do.
        Without `test`, let the copies of a pair fall into different folds.
    name : str, optional
        What the report calls the data set.
    n_jobs : int, optional
        How many fits run at once. By default, the estimator's `n_jobs`.

    Returns
    -------
    Ablation

    Examples
    --------
    >>> import numpy as np, pairlens
    >>> X = np.random.default_rng(0).normal(size=(80, 2))
    >>> model = pairlens.SimilarityRegressor("precomputed", members=["svm"])
    >>> families = {"signal": [0], "noise": [1]}
    >>> result = ablate(model, X, X[:, 0], families=families, studies="without")
    >>> [(row.name, row.significant) for row in result.rows]
    [('signal', True), ('noise', False)]
    """
    if not isinstance(name, str | None):
        raise InputTypeError(f"name must be a text, not {name!r:.40}.")
    X = list(X) if isinstance(X, Iterator) else X
    subject = Subject.of(estimator, X)
    chosen = as_studies(studies, subject)
    rows, names = subject.training_rows(X)
    labels, n_train = subject.labels(y, len(rows), groups), len(rows)
    threshold = getattr(subject.learner, "threshold", None) if subject.plan else None
    scorings = make_scorings(scoring, labels.classes, threshold)
    columns = as_families(families, names, subject)
    pairs, costs = subject.pairs(X, rows), Costs()

    if test is None:
        repeats = as_repeats(repeats, n_train, None)
        if pairs is None:
            originals = leaks.table_originals(rows, labels.target, n_train)
        else:
            originals = leaks.pair_originals(pairs)
        examples = subject.examples(subject.inputs(rows, costs), labels)
        folds = as_folds(cv, examples, subject, np.arange(n_train) if keep_shared else originals)
        n_shared, notes = leaks.shared_across_folds(folds, originals)
        splits = [(train, examples.take(held)) for train, held in folds]
        # A repeated splitter holds a row out several times, and those predictions are one unit.
        held_out = np.concatenate([held for _, held in folds])
        units = held_out if examples.groups is None else examples.groups[held_out]
        n_scored, scored_on = len(set(held_out.tolist())), f"{len(folds)} held-out folds"
    else:
        test_X, test_rows, target = as_test_set(test, subject, names, labels.classes)
        repeats = as_repeats(repeats, n_train, len(target))
        if pairs is None:
            table, targets = np.vstack([rows, test_rows]), np.r_[labels.target, target]
            originals = leaks.table_originals(table, targets, n_train)
        else:
            originals = leaks.pair_originals([*pairs, *(subject.pairs(test_X, test_rows) or ())])
        is_shared = originals[n_train:] < n_train
        units, notes = leaks.unshared_rows(is_shared, bool(keep_shared))
        examples = subject.examples(subject.inputs(rows, costs), labels)
        scored = _test_examples(subject, test_rows, target, n_train).take(units)
        splits = [(np.arange(n_train), scored)]
        n_shared, n_scored, scored_on = int(is_shared.sum()), len(units), "a test set"

    fewest = min(len(train) for train, _ in splits)
    design = Design(
        subject,
        labels.classes,
        chosen,
        families=columns,
        shuffled=columns if families else {own: [place] for place, own in enumerate(names)},
        names=names,
        sizes=curve_sizes(fewest, 0 if labels.classes is None else len(labels.classes)),
        reads_probabilities=any(own.reads_probabilities for own in scorings),
        takes_shortcut=takes_shortcut(fewest),
    )
    outputs, *repeated = fit_variants(
        design, examples, splits, repeats, subject.n_jobs if n_jobs is None else n_jobs
    )

    target = np.concatenate([held.target for _, held in splits])
    units = np.unique(units, return_inverse=True)[1]
    selections = design.selections(examples)
    full_scores: list[dict[str, Any]] = []
    variants = []
    for own in scorings:
        with stage("Resampling", None):
            score, bounds, found = compare(outputs, repeated, target, units, own, subject.seed)
        full_scores.append(
            {"metric": own.name, "score": score, "interval": bounds, "is_error": own.is_error}
        )
        found.sort(key=lambda row: _place(row, own))
        variants += [_with_features(row, design, selections, costs) for row in found]
    tables = [held.inputs.table for _, held in splits]
    return Ablation(
        metric=scorings[0].name,
        full=full_scores[0]["score"],
        interval=full_scores[0]["interval"],
        rows=variants,
        n=n_scored,
        scored_on=scored_on,
        signature=signature(
            features=name_features(subject.extractor, names),
            recipe=subject.recipe(),
            seed=subject.seed,
            repeats=repeats,
            data=digest(examples.inputs.table, examples.target, np.vstack(tables), target),
        ),
        seconds=round(costs.of(subject.extractor), 4) if subject.extractor else None,
        full_scores=full_scores,
        repeats=repeats,
        shared=n_shared,
        model=subject.name(len(names)),
        name=name,
        notes=notes,
    )


def _test_examples(subject: Subject, rows: Any, target: np.ndarray, n_train: int) -> Examples:
    try:
        return Examples(subject.inputs(rows), target)
    except TextTooLongError as error:  # the test rows count on from the training rows
        raise TextTooLongError(n_train + error.row, f"in the test set, {error.problem}") from None


def _with_features(row: Row, design: Design, selections: dict[str, list[int]], costs: Costs) -> Row:
    """The row with the time that its features take, and for `select` with their names."""
    columns: Iterable[int] = range(len(design.names))
    if row.study == "only":
        columns = design.families[row.name]
    elif row.study == "without":
        columns = design.all_but(row.name)
    elif row.study == "permutation":
        columns = design.shuffled[row.name]
    elif row.study == "select":
        columns = selections[row.name]
        row = replace(row, features=[design.names[column] for column in columns])
    if (extractor := design.subject.extractor) is None:
        return row
    return replace(row, seconds=round(costs.of(extractor.only(columns)), 4))


def _place(row: Row, scoring: Scoring) -> tuple[int, float]:
    """Studies in their order; permuted features by the harm done; the ways of joining last."""
    within = float(row.study == "member" and row.name in ("stacking", "voting"))
    if row.study == "permutation":
        within = (row.delta or 0.0) * (-1 if scoring.is_error else 1)
    return STUDIES.index(row.study), within
