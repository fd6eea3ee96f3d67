"""Copy fitted scikit-learn and XGBoost models into our arrays."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import is_classifier

from pairlens._runtime.arrays import offsets_of
from pairlens._runtime.trees import LEAF, Trees
from pairlens.ensemble._fitted import CLASS_LINKS, SCORE_LINKS, Inputs, Member, OwnMember
from pairlens.ensemble._linear import Linear, SparseLinear
from pairlens.ensemble._settings import SAVED_CLASSES, saved_class
from pairlens.ensemble._support_vectors import TILE, SupportVectors


class _Tree(NamedTuple):
    """As the libraries hold it: `x <= threshold` goes left, and a leaf's children are -1."""

    left: np.ndarray
    right: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    values: np.ndarray
    output: int


def _breadth_first(tree: _Tree) -> np.ndarray:
    """The nodes in an order that puts each right child after its left one."""
    levels = [np.zeros(1, int)]
    while len(parents := levels[-1][tree.left[levels[-1]] >= 0]):
        levels.append(np.column_stack([tree.left[parents], tree.right[parents]]).ravel())
    return np.concatenate(levels)


def _join(trees: Iterable[_Tree], n_outputs: int) -> Trees:
    ordered = [(tree, _breadth_first(tree)) for tree in trees]
    starts = offsets_of([len(order) for _, order in ordered])
    parts = []
    for start, (tree, order) in zip(starts, ordered, strict=False):
        splits = tree.left[order] >= 0
        left = start + np.where(splits, 2 * np.cumsum(splits) - 1, np.arange(len(order)))
        threshold = np.where(splits, tree.threshold[order], LEAF)
        values = np.where(splits[:, None], 0, tree.values[order])
        parts.append((tree.feature[order] * splits, threshold, left, values))
    feature, threshold, left, values = map(np.concatenate, zip(*parts, strict=True))
    return Trees(
        roots=starts[:-1].astype(np.uint32),
        outputs=np.array([tree.output for tree, _ in ordered], np.uint32),
        feature=feature.astype(np.uint32),
        threshold=threshold.astype(np.float32),
        left=left.astype(np.uint32),
        values=np.ascontiguousarray(values, np.float32),
        intercept=np.zeros(n_outputs),
    )


def _rounded_down(thresholds: np.ndarray) -> np.ndarray:
    near = thresholds.astype(np.float32)
    return np.where(near > thresholds, np.nextafter(near, -LEAF), near)


def _sklearn_tree(estimator: Any, weight: float, output: int = 0) -> _Tree:
    tree = estimator.tree_
    threshold, values = _rounded_down(tree.threshold), tree.value[:, 0] * weight
    return _Tree(tree.children_left, tree.children_right, tree.feature, threshold, values, output)


def _xgboost_trees(model: Any) -> Iterable[_Tree]:
    booster = json.loads(model.get_booster().save_raw("json"))["learner"]["gradient_booster"]
    forest = booster.get("gbtree", booster)["model"]
    weights = booster.get("weight_drop", [1] * len(forest["trees"]))  # of dart
    for tree, output, weight in zip(forest["trees"], forest["tree_info"], weights, strict=True):
        # XGBoost goes left when x < condition, and keeps a leaf's value in the same field.
        condition = np.array(tree["split_conditions"], np.float32)
        yield _Tree(
            left=np.array(tree["left_children"]),
            right=np.array(tree["right_children"]),
            feature=np.array(tree["split_indices"]),
            threshold=np.nextafter(condition, -LEAF),
            values=condition[:, None] * weight,
            output=output,
        )


def _histogram_tree(nodes: np.ndarray, output: int) -> _Tree:
    left, right = (
        np.where(nodes["is_leaf"], -1, nodes[side].astype(int)) for side in ("left", "right")
    )
    threshold = _rounded_down(nodes["num_threshold"])
    return _Tree(left, right, nodes["feature_idx"], threshold, nodes["value"][:, None], output)


def _boosted(model: Any) -> Trees:
    origin = np.zeros((1, model.n_features_in_), np.float32)
    trees: Iterable[_Tree]
    if hasattr(model, "get_booster"):
        margin, trees = model.predict(origin, output_margin=True), _xgboost_trees(model)
    elif hasattr(model, "estimators_"):
        margin = (model.decision_function if is_classifier(model) else model.predict)(origin)
        stages = (pair for stage in model.estimators_ for pair in enumerate(stage))
        trees = (_sklearn_tree(tree, model.learning_rate, output) for output, tree in stages)
    else:  # the histogram-based trees have no public form, so `export_own` checks the copy
        stages = (pair for stage in model._predictors for pair in enumerate(stage))
        margin = model._raw_predict(origin)
        trees = (_histogram_tree(tree.nodes, output) for output, tree in stages)
    joined = _join(trees, margin.size)
    # Neither library has a stable way to ask for its starting value, so it is measured.
    return joined._replace(intercept=margin.ravel() - joined.evaluate(origin)[0])


def _tiles(columns: np.ndarray, dtype: type) -> np.ndarray:
    padded = np.pad(columns, ((0, 0), (0, -columns.shape[1] % TILE)))
    tiled = padded.reshape(len(padded), padded.shape[1] // TILE, TILE).transpose(1, 0, 2)
    return np.ascontiguousarray(tiled, dtype)


def _gamma(model: Any, table: np.ndarray | None) -> float:
    """The kernel's coefficient, by the formulas that scikit-learn documents for its two names."""
    if model.gamma == "auto":
        return 1 / model.n_features_in_
    if model.gamma == "scale":
        assert table is not None
        variance = table.var(dtype=np.float64)
        return 1 / (model.n_features_in_ * variance) if variance else 1.0
    return model.gamma


def _support_vectors(model: Any, table: np.ndarray | None) -> SupportVectors:
    gamma, coef0 = _gamma(model, table), model.coef0
    shapes = {"rbf": (gamma, 0, 0), "sigmoid": (gamma, coef0, -1), "linear": (1, 0, 1)}
    shapes["poly"] = (gamma, coef0, model.degree) if model.degree else (0, 1, 1)
    weights = model.dual_coef_
    if len(weights) > 1:  # libsvm packs the duels' weights by class
        owner = np.repeat(np.arange(len(model.n_support_)), model.n_support_)
        duels = combinations(range(len(model.n_support_)), 2)
        weights = np.array(
            [(owner == i) * weights[j - 1] + (owner == j) * weights[i] for i, j in duels]
        )
    return SupportVectors(
        vectors=_tiles(model.support_vectors_.reshape(-1, model.n_features_in_).T, np.float32),
        weights=_tiles(weights, np.float64),
        intercept=np.array(model.intercept_, np.float64),
        shape=np.array(shapes[model.kernel], float),
    )


def export(name: str, model: Any, table: np.ndarray | None = None) -> Member:
    """A member that predicts as `model` does, if its settings are like those of our recipes.

    `table` is what it was fitted on. Only an SVM with `gamma="scale"` needs that.
    """
    classifies = is_classifier(model)
    if hasattr(model, "support_vectors_"):
        return Member(name, _support_vectors(model, table), "duels" if classifies else "score")
    if hasattr(model, "coef_"):
        intercept = np.atleast_1d(model.intercept_).astype(np.float64)
        weights = np.ascontiguousarray(np.atleast_2d(model.coef_), np.float64)
        if hasattr(model, "get_booster"):  # its intercept leaves out the starting value
            origin = np.zeros((1, model.n_features_in_))
            intercept = model.predict(origin, output_margin=True).ravel().astype(np.float64)
        linear = Linear(weights, np.broadcast_to(intercept, len(weights)).copy())
        return Member(name, linear, "logits" if classifies else "score")
    if hasattr(model, "learning_rate"):
        return Member(name, _boosted(model), "logits" if classifies else "score")
    grown = getattr(model, "estimators_", [model])
    trees = [_sklearn_tree(tree, 1 / len(grown)) for tree in grown]
    forest = _join(trees, trees[0].values.shape[1])
    return Member(name, forest, "probabilities" if classifies else "score")


def export_own(name: str, model: Any, method: str, table: np.ndarray) -> Member | OwnMember:
    """As arrays, if they give what `method` and `predict` give; or else as it is.

    `table` is what it was fitted on.
    """
    own, rows = OwnMember(name, model, method), Inputs(table[:200])
    if type(model).__name__ not in SAVED_CLASSES or type(model) is not saved_class(
        type(model).__name__
    ):
        return own
    try:
        copied = export(name, model, table)
    except (AttributeError, LookupError, ValueError, TypeError):  # such as for a kernel function
        return own
    n_classes, wanted = len(getattr(model, "classes_", ())), own.respond(rows)
    for link in CLASS_LINKS if n_classes else SCORE_LINKS:
        member = replace(copied, link=link)
        with suppress(ValueError), np.errstate(over="ignore"):
            member.validate(table.shape[1], n_classes)
            found, slack = member.respond(rows), 1e-3 * max(1, np.abs(wanted).max())
            agrees = found.shape == wanted.shape and np.abs(found - wanted).max() < slack
            votes = np.abs(member.vote(rows, n_classes) - own.vote(rows, n_classes))
            if (
                agrees
                and member.gives_margins == own.gives_margins
                and np.mean(votes > slack) < 0.02
            ):
                return member
    return own


def widen(member: Member, columns: slice | None, n_dense: int, keys: np.ndarray) -> Member:
    """A linear member, fitted on some dense `columns` or on all and the `keys`, over all inputs."""
    assert isinstance(member.arrays, Linear)
    weights, intercept = member.arrays
    if columns is None:
        key_weights = np.ascontiguousarray(weights[:, n_dense:], np.float32)
        return replace(
            member, arrays=SparseLinear(weights[:, :n_dense].copy(), intercept, keys, key_weights)
        )
    wide = np.zeros((len(weights), n_dense))
    wide[:, columns] = weights
    return replace(member, arrays=Linear(wide, intercept))
