"""What the estimators over numbers and those over texts share: settings, fitting and attributes."""

import pickle
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import Bunch

from pairlens._pickling import Pickled
from pairlens._runtime.errors import InputError, PairlensWarning
from pairlens._runtime.unfitted import UnfittedError
from pairlens.ensemble._description import pack_learnt, unpack_learnt
from pairlens.ensemble._fitted import (
    Inputs,
    Learnt,
    Member,
    OwnMember,
    check_threshold,
    training_card,
)
from pairlens.ensemble._fitting import (
    FEWEST_TO_STACK,
    Examples,
    fit_ensemble,
    held_out_probabilities,
)
from pairlens.ensemble._folds import as_seed
from pairlens.ensemble._labels import Labels, as_labels, class_weights
from pairlens.ensemble._privacy import anonymous
from pairlens.ensemble._recipes import MEMBERS, Plan, make_plan
from pairlens.ensemble._settings import as_literals, describe_estimator
from pairlens.ensemble._thresholds import check_precision, choose_threshold

BACKGROUND_ROWS = 24
BY_RECIPE = "recipe"  # stands for a member's setting that depends on the table's size or the seed


class _Shelved:
    """Fitted estimators of other libraries. A pickle holds them as bytes, which are read on demand.

    So a pickled model still predicts after an upgrade that breaks scikit-learn's own pickles.
    """

    def __init__(self, content: Any) -> None:
        self._content = content

    def as_bytes(self) -> bytes:
        return self._content if isinstance(self._content, bytes) else pickle.dumps(self._content)

    def get(self) -> Any:
        if isinstance(self._content, bytes):
            self._content = pickle.loads(self._content)
        return self._content


class BaseEnsemble(Pickled, BaseEstimator):
    """An ensemble's parameters and fitted state. Subclasses say where the numbers come from."""

    recipe: str
    members: Any
    combine: Any
    member_params: dict[str, Any] | None
    n_jobs: int | None
    random_state: Any

    def _plan(self, seed: int | None = None) -> Plan:
        seed = as_seed(self.random_state) if seed is None else seed
        settings = self.recipe, self.members, self.combine, is_classifier(self)
        plan = make_plan(*settings, seed, self.member_params)
        return plan if self._reads_texts() else plan.without_keys()

    def _reads_texts(self) -> bool:
        return False

    def _member_settings(self, changed: bool = True) -> dict[str, Any]:
        """Each member by its name, and each of its settings as `name__setting`."""
        found, own = {}, self._get_param_names()
        small, large = (replace(self._plan(seed), member_params={}) for seed in (0, 1))
        for name, member in ((n, m) for n, m in small.members.items() if n not in own):
            one = small.member(name, (10, 1)).get_params()
            other = large.member(name, (10**6, 2)).get_params()
            found[name] = member
            for key, value in (one if isinstance(member, str) else member.get_params()).items():
                varies = isinstance(member, str) and repr(value) != repr(other[key])
                found[f"{name}__{key}"] = BY_RECIPE if varies else value
        given = self.member_params if changed else None
        return found | {k: v for k, v in (given or {}).items() if k.partition("__")[0] in found}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters. With `deep`, also the members' settings, such as `svm__C`."""
        params = super().get_params(deep)
        with suppress(InputError):  # only `fit` may refuse a parameter
            params |= self._member_settings() if deep else {}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters; a member, as `svm=SVR()` or `svm="drop"`; or a setting, as `svm__C`."""
        own = self._get_param_names()
        nested = {key: value for key, value in params.items() if key.partition("__")[0] not in own}
        plain = {key: value for key, value in params.items() if key not in nested}
        if any("__" in key for key in plain):
            super().set_params(**plain)
        else:
            self.__dict__.update(plain)
        for key, value in sorted(nested.items(), key=lambda item: "__" in item[0]):
            usual, (name, _, setting) = self._member_settings(changed=False), key.partition("__")
            if key not in usual:
                known = [k for k in usual if k.startswith(f"{name}__")] or [
                    *own,
                    *self._plan(0).members,
                ]
                raise InputError(f"Invalid parameter {key!r}. Valid ones are {', '.join(known)}.")
            changes = {k: v for k, v in (self.member_params or {}).items() if k != key}
            if setting and repr(value) != repr(usual[key]):
                changes[key] = value
            elif not setting and value is not usual[key] and repr(value) != repr(usual[key]):
                members = (self._plan(0).members | {name: value}).items()
                self.members = [(n, member) for n, member in members if str(member) != "drop"]
                changes = {k: v for k, v in changes.items() if not k.startswith(f"{name}__")}
            self.member_params = changes or None
        return self

    def _labels(self, y: Any, n_rows: int, weights: Any, groups: Any, fewest: int) -> Labels:
        """The labels, once they and every setting that depends on them are known to be sound."""
        labels = as_labels(
            y, n_rows, weights, groups, classifies=is_classifier(self), fewest=fewest
        )
        owners = {key.partition("__")[0] for key in map(str, self.member_params or ())}
        if unknown := owners - {*self._plan(0).members, *MEMBERS}:
            raise InputError(f"member_params names {min(unknown)!r}, which is not a member.")
        if labels.classes is not None:
            settings, n_classes = self.get_params(deep=False), len(labels.classes)
            is_chosen = str(settings["threshold"]) == "f1"
            check_threshold(0.5 if is_chosen else settings["threshold"], n_classes)
            check_precision(settings["min_precision"], n_classes)
            class_weights(settings["class_weight"], labels)
        return labels

    def _examples(self, inputs: Inputs, labels: Labels) -> Examples:
        weights = class_weights(getattr(self, "class_weight", None), labels)
        return Examples(inputs, labels.target, weights, labels.groups).take(labels.used)

    def _learn(self, plan: Plan, inputs: Inputs, labels: Labels, names: list[str]) -> None:
        """Fit the ensemble and choose the threshold."""
        data, params = self._examples(inputs, labels), self.get_params(deep=False)
        if plan.combine != "vote" and not data.can_stack(plan):
            message = f"Stacking needs {FEWEST_TO_STACK} rows, and 2 of each class, "
            message += "so the members vote instead."
            warnings.warn(message, PairlensWarning, stacklevel=3)
        fit, card = fit_ensemble(plan, data, self.n_jobs), training_card(len(data.target))
        threshold, least = params.get("threshold"), params.get("min_precision")
        if labels.classes is not None and (threshold == "f1" or (threshold is None and least)):
            held_out = held_out_probabilities(plan, data, fit, self.n_jobs)
            weights = None if labels.weights is None else labels.weights[labels.used]
            threshold, card["out_of_fold"] = choose_threshold(
                labels.classes, data.target, held_out, weights, None if threshold else least
            )
        settings = self._settings(plan)
        background = anonymous(data.typical(BACKGROUND_ROWS), fit.ensemble.members)
        self._keep(
            Learnt(fit.ensemble, names, labels.classes, threshold, settings, card, background)
        )
        copied = {
            m.name for m in (*fit.ensemble.members, fit.ensemble.stacker) if isinstance(m, Member)
        }
        shelved = {name: model for name, model in fit.members.items() if name in copied}
        self._library = _Shelved(
            (shelved, fit.stacker if isinstance(fit.ensemble.stacker, Member) else None)
        )

    def _settings(self, plan: Plan) -> dict[str, Any]:
        """The parameters as a model file holds them."""
        members = [
            m if isinstance(m, str) and m == n else [n, describe_estimator(m)]
            for n, m in plan.members.items()
        ]
        literals = {name: getattr(self, name, None) for name in ("class_weight", "threshold")}
        return {
            "recipe": self.recipe,
            "members": None if self.members is None else members,
            "combine": describe_estimator(self.combine),
            "random_state": plan.seed,
            "member_params": as_literals(self.member_params or {}),
            "classifier": as_literals(
                {k: v for k, v in literals.items() if isinstance(v, str | Mapping)}
            ),
        }

    def _keep(self, learnt: Learnt) -> None:
        self._learnt = learnt
        if learnt.classes is not None:
            self.classes_, self.threshold_ = learnt.classes, learnt.threshold

    def _state(self) -> Learnt:
        """What `fit` learnt, with the threshold that is now set."""
        if not hasattr(self, "_learnt"):
            shipped = ", or use a shipped model: pairlens.load('similarity')" * self._reads_texts()
            raise UnfittedError(
                f"This {type(self).__name__} is not fitted. Call fit first{shipped}."
            )
        learnt, threshold = self._learnt, getattr(self, "threshold", None)
        if str(threshold) == "f1" and "f1" not in learnt.card.get("out_of_fold", ()):
            raise InputError("threshold='f1' is chosen by fit. Fit again, or give a number.")
        if str(threshold) == "f1" or (threshold is None and getattr(self, "min_precision", None)):
            return learnt
        return learnt._replace(threshold=check_threshold(threshold, learnt.ensemble.n_classes))

    def _library_estimators(self) -> tuple[dict[str, Any], Any]:
        self._state()
        if not hasattr(self, "_library"):
            raise AttributeError(
                "A model from a file holds its members as arrays, not as estimators. To look into "
                "them, fit it again, or store it with pickle."
            )
        return self._library.get()

    @property
    def named_estimators_(self) -> Bunch:
        """The fitted members, by name. They read scaled features."""
        copied = self._library_estimators()[0]
        members = self._learnt.ensemble.members
        return Bunch(
            **{m.name: m.estimator if isinstance(m, OwnMember) else copied[m.name] for m in members}
        )

    @property
    def final_estimator_(self) -> Any:
        """The fitted stacker; None under a vote."""
        copied, stacker = self._library_estimators()[1], self._learnt.ensemble.stacker
        return stacker.estimator if isinstance(stacker, OwnMember) else copied

    @property
    def feature_importances_(self) -> np.ndarray:
        """How far shuffling each feature among training rows moves the output. They sum to 1."""
        return self._state().ensemble.importances.copy()

    def _plain_attributes(self) -> dict[str, Any]:
        attributes = super()._plain_attributes()
        if hasattr(self, "_learnt"):
            attributes["_learnt"] = pack_learnt(self._learnt)
        if hasattr(self, "_library"):
            attributes["_library"] = self._library.as_bytes()
        return attributes

    def _restore(self, attributes: dict[str, Any]) -> None:
        if "_learnt" in attributes:
            attributes["_learnt"] = unpack_learnt(attributes["_learnt"])
        if "_library" in attributes:
            attributes["_library"] = _Shelved(attributes["_library"])
        super()._restore(attributes)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_learnt")
