"""From an estimator's settings and labelled rows to a predictor."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from pairlens.ensemble.ensemble import Ensemble
from pairlens.ensemble.fitting import Plan, fit_ensemble, make_plan
from pairlens.errors import InputError
from pairlens.features.extractor import Extractor, make_extractor
from pairlens.features.inputs import as_pairs
from pairlens.pipelines.labels import as_classes, as_groups, as_scores, as_weights
from pairlens.pipelines.predictor import Predictor, check_threshold
from pairlens.pipelines.tables import as_table, column_names, unnamed
from pairlens.version import __version__

FEWEST_PAIRS = 4


@dataclass(frozen=True)
class Examples:
    """Checked rows of features, with scores or class numbers."""

    table: np.ndarray
    target: np.ndarray
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> Self:
        """Only these rows."""
        parts = {name: part[rows] for name, part in vars(self).items() if part is not None}
        return replace(self, **parts)

    def fit(self, plan: Plan, n_jobs: int | None = None) -> Ensemble:
        return fit_ensemble(plan, self.table, self.target, self.weights, self.groups, n_jobs)


@dataclass(frozen=True)
class Trainer:
    """An estimator's settings, checked."""

    extractor: Extractor | None
    plan: Plan
    settings: Mapping[str, Any]

    @classmethod
    def of(cls, settings: Mapping[str, Any], *, classifies: bool) -> Self:
        """From the parameters of an estimator."""
        features, extractor = settings["features"], None
        if not (isinstance(features, str) and features == "precomputed"):
            extractor = make_extractor(
                features, settings["symmetric"], settings["analyzer"], settings["vectors"]
            )
        if settings["prior"] is not None:
            raise InputError("This version cannot build on a prior. Leave `prior` out.")
        seed = _seed(settings["random_state"])
        plan = make_plan(
            settings["recipe"], settings["members"], settings["combine"], classifies, seed
        )
        return cls(extractor, plan, settings)

    def prepare(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
    ) -> tuple[Examples, list[str], np.ndarray | None]:
        """The examples, the features' names and the classes. All is checked before extraction."""
        rows: Any = as_pairs(X) if self.extractor else as_table(X)
        weights = as_weights(sample_weight, len(rows))
        used = np.arange(len(rows)) if weights is None else np.flatnonzero(weights)
        classes = None
        if self.plan.classifies:
            classes, target = as_classes(y, len(rows))
            _check_classes(classes, target[used])
            check_threshold(self.settings["threshold"], len(classes))
        else:
            target = as_scores(y, len(rows))
        group_numbers = as_groups(groups, len(rows))
        if len(used) < FEWEST_PAIRS:
            raise InputError(
                f"Training needs at least {FEWEST_PAIRS} labelled pairs, but got {len(used)}. "
                "A useful model needs a hundred or more."
            )
        if weights is not None:
            weights = weights / weights[used].mean()
        if self.extractor:
            table, names = (
                self.extractor.extract(rows, self.settings["n_jobs"]),
                self.extractor.names,
            )
        else:
            table = np.asarray(rows)
            names = column_names(X) or unnamed(table.shape[1])
        return Examples(table, target, weights, group_numbers).take(used), names, classes

    def fit(self, examples: Examples, names: list[str], classes: np.ndarray | None) -> Predictor:
        """The predictor for what `prepare` returned."""
        members = [member for member in self.plan.members.values() if isinstance(member, str)]
        return Predictor(
            extractor=self.extractor,
            feature_names=names,
            ensemble=examples.fit(self.plan, self.settings["n_jobs"]),
            classes=classes,
            threshold=None if classes is None else self.settings["threshold"],
            settings={
                "recipe": self.settings["recipe"],
                "members": None if self.settings["members"] is None else members,
                "combine": self.settings["combine"],
                "random_state": self.plan.seed,
            },
            card={
                "trained_with": f"pairlens {__version__}",
                "training_pairs": len(examples.target),
            },
        )


def _seed(random_state: Any) -> int:
    try:
        random = check_random_state(random_state)
    except ValueError:
        raise InputError(
            f"The seed must be a whole number from 0 to 2**32 - 1, not {random_state!r}."
        ) from None
    return int(random_state if isinstance(random_state, Integral) else random.randint(2**31))


def _check_classes(classes: np.ndarray, target: np.ndarray) -> None:
    if len(classes) < 2:
        found = f"every label is {classes.tolist()[0]!r}" if len(classes) else "there are no labels"
        raise InputError(f"A classifier needs two or more classes, but {found}.")
    rare = classes[np.bincount(target, minlength=len(classes)) < 2].tolist()
    if rare:
        raise InputError(
            f"Each class needs at least 2 examples, but these have fewer: "
            f"{', '.join(map(repr, rare[:5]))}. Add examples, or leave those rows out."
        )
