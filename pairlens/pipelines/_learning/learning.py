"""`learn`: a matcher from unlabelled pairs and an oracle."""

from typing import Any

from pairlens._io.paths import PathLike
from pairlens._runtime.checks import as_count
from pairlens._runtime.field_names import Fields
from pairlens._runtime.parallel import worker_count
from pairlens.ensemble._folds import as_seed
from pairlens.ensemble._thresholds import check_precision
from pairlens.pipelines._estimators import PairClassifier
from pairlens.pipelines._learning.answers import (
    BATCH,
    Oracle,
    ask,
    check_oracle,
    keeping,
    rereadable,
)
from pairlens.pipelines._learning.label_file import check_label_file
from pairlens.pipelines._learning.pool import Pool
from pairlens.pipelines._learning.session import Session
from pairlens.pipelines._saving import as_estimator


def consult(session: Session, oracle: Oracle, X: Any) -> None:
    """Ask until the budget is spent, or no pair is left that is worth asking about."""
    while (remaining := session.budget - len(session.given())) > 0:
        # A batch stops halfway through the budget, where a random sample may have to begin.
        to_halfway = remaining - (session.budget + 1) // 2
        ids, at_random = session.questions(min(BATCH, to_halfway if to_halfway > 0 else remaining))
        if not ids:
            break
        unanswered = iter(ids)
        for answers in ask(oracle, X, list(map(session.pool.row, ids))):
            given = {next(unanswered): answer for answer in answers}
            session.file.record(given, at_random=at_random)


def learn(
    X: Any,
    oracle: Oracle,
    *,
    budget: int = 200,
    fields: Fields = None,
    labels: PathLike | None = None,
    min_precision: float | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> PairClassifier:
    """Learn which pairs match, by asking about those that teach the most.

    Parameters
    ----------
    X : list of pairs, array, or table
        Unlabelled pairs of texts or of records, such as `candidates` gives. Of more than 50,000, a
        random 50,000 are used.
    oracle : callable
        It is given up to ten rows of `X`, in `X`'s own kind of container, and returns or yields
        True, False or None for each. None means unsure, and is no label. No pair is asked twice.
    budget : int, default=200
        The most answers, with those that `labels` has already.
    fields : "all", list of str, or dict, optional
        The fields of records, as for `PairClassifier`. For pairs of dicts, and for a table with
        several paired fields, the default is "all".
    labels : path, optional
        A CSV file that gets each answer at once. Its answers are used, and are not asked again.
    min_precision : float, optional
        Spend half of the budget on a random sample, and choose the lowest threshold for which the
        95% interval of the precision lies above this. By default, the threshold aims at F1.
    random_state : int, RandomState or None, default=0
        The same seed and answers give the same questions and the same model.
    n_jobs : int, optional
        Threads for the features. None is one, and -1 is one for each core.

    Returns
    -------
    PairClassifier
        It is fitted, and its classes are 0 and 1. For texts, it builds on the shipped similarity.

    Raises
    ------
    PairlensError
        If the answers are all of one kind, or cannot support `min_precision`. This error, and any
        that the oracle raises, has the attribute `labels`: a dict for each row of that CSV file.

    Examples
    --------
    >>> things = ["bill", "card", "order", "parcel", "password", "refund"]
    >>> X = [(f"Where is my {a}?", f"I cannot find my {b}.") for a in things for b in things]
    >>> def oracle(rows):
    ...     return [a.split()[-1][:-1] == b.split()[-1][:-1] for a, b in rows]
    >>> model = learn(X, oracle, budget=30)
    >>> model.predict([X[0], X[1]]).tolist()
    [1, 0]
    """
    check_oracle(oracle)
    budget, seed = as_count("budget", budget, 2), as_seed(random_state)
    check_precision(min_precision, 2)
    worker_count(n_jobs)
    if labels is not None:
        check_label_file(labels)
    X = rereadable(X)
    session = Session(Pool(X, fields, labels, seed, n_jobs), budget, min_precision, seed)
    with keeping(session.file.rows):
        consult(session, oracle, X)
        return as_estimator(session.model()).set_params(n_jobs=n_jobs)
