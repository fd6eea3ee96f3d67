"""`audit`: the precision of merges, from a random sample of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pairlens._pickling import Pickled, public
from pairlens._runtime.checks import as_count
from pairlens._runtime.errors import InputError
from pairlens.ensemble._folds import as_seed
from pairlens.ensemble._thresholds import lower_bound
from pairlens.pipelines._learning.answers import (
    BATCH,
    Answer,
    Oracle,
    ask,
    check_oracle,
    count_rows,
    keeping,
    rereadable,
    take_rows,
)
from pairlens.pipelines._search.duplicates import Duplicates
from pairlens.pipelines._search.matches import Matches

SAMPLE = 100


@public()
@dataclass(frozen=True, repr=False)
class Audit(Pickled):
    """The result of `audit`.

    Attributes
    ----------
    precision : float
        The share of right merges among those that were judged.
    low, high : float
        Its exact 95% interval (Clopper and Pearson).
    right, wrong, unsure : int
        The answers of each kind. The unsure ones are not in the precision.
    merges : int
        The number of merges that the sample was drawn from.
    errors : list, or `X`'s own kind of container
        The sampled merges that were wrong.

    Examples
    --------
    >>> audit([("a", "A")] * 9 + [("a", "B")], lambda rows: [b == "A" for _, b in rows])
    Precision 0.900, with a 95% interval of 0.555 to 0.997: 9 right of 10 judged, among 10 merges.
    """

    precision: float
    low: float
    high: float
    right: int
    wrong: int
    unsure: int
    merges: int
    errors: Any

    def __repr__(self) -> str:
        sentence = (
            f"Precision {self.precision:.3f}, with a 95% interval of {self.low:.3f} to "
            f"{self.high:.3f}: {self.right:,} right of {self.right + self.wrong:,} judged, "
            f"among {self.merges:,} merges."
        )
        if not self.unsure:
            return sentence
        worst = self.right / (self.right + self.wrong + self.unsure)
        return f"{sentence} Were the {self.unsure:,} unsure all wrong, it would be {worst:.3f}."


def summarise(answers: Sequence[Answer], merges: int, errors: Any) -> Audit:
    """From the answers for a random sample of the merges."""
    right, wrong, unsure = map(answers.count, (Answer.YES, Answer.NO, Answer.UNSURE))
    if not (judged := right + wrong):
        raise InputError("No sampled merge has the answer yes or no, so its precision is unknown.")
    low, high = float(lower_bound(right, judged)), 1 - float(lower_bound(wrong, judged))
    return Audit(right / judged, low, high, right, wrong, unsure, merges, errors)


def _merges(X: Any) -> Any:
    if isinstance(X, Duplicates):
        return [(X.texts[X.group[row]], X.texts[row]) for row in np.flatnonzero(~X.keep)]
    if isinstance(X, Matches):
        return [(match.query, match.candidate) for matches in X for match in matches]
    return rereadable(X)


def audit(X: Any, oracle: Oracle, *, n: int = SAMPLE, random_state: Any = 0) -> Audit:
    """Measure the precision of merges, by asking about a random sample of them.

    Parameters
    ----------
    X : list of pairs, array, table, Duplicates or Matches
        The merged pairs, a row for each; or what `dedupe` or `match` returned. The oracle is then
        given a list of pairs, whose records are dicts of their fields, with None for a gap.
    oracle : callable
        As for `learn`: it is given up to ten rows of `X`, and gives True, False or None for each.
    n : int, default=100
        The size of the sample. If there are no more merges than this, all are asked about.
    random_state : int, RandomState or None, default=0
        Draws the sample. With the same seed, a larger sample begins with the smaller one.

    Returns
    -------
    Audit
        It has `precision`, and `low` and `high`, the ends of its exact 95% interval.

    Raises
    ------
    PairlensError
        If there is no merge, or no answer but None. Any error, the oracle's own too, has the
        attribute `labels`: a dict of the answers so far, by their rows of `X`.

    Examples
    --------
    >>> result = audit([("a", "A")] * 500, lambda rows: [a == b.lower() for a, b in rows])
    >>> result.precision, round(result.low, 3), result.high
    (1.0, 0.964, 1.0)
    """
    check_oracle(oracle)
    size, seed, X = as_count("n", n), as_seed(random_state), _merges(X)
    if not (merges := count_rows(X)):
        raise InputError("There is no merge to audit.")
    rows = np.random.default_rng(seed).permutation(merges)[:size].tolist()
    answers: list[Answer] = []

    def so_far() -> dict[int, bool | None]:
        values = {Answer.YES: True, Answer.NO: False}
        return dict(zip(rows, map(values.get, answers), strict=False))

    with keeping(so_far):
        for first in range(0, len(rows), BATCH):
            for given in ask(oracle, X, rows[first : first + BATCH]):
                answers.extend(given)
        wrong = [row for row, answer in zip(rows, answers, strict=True) if answer == Answer.NO]
        return summarise(answers, merges, take_rows(X, wrong))
