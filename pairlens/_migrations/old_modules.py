"""Let the pickles of 0.1.0 and 0.2.0 find their classes, which they name by private modules.

Importing such a module that no longer exists gives a stand-in. It supplies each public class as it
is today, and each private one as an inert holder of attributes, which `pickles` then reads.

A module that still exists must keep the classes that `OLD_MODULES` lists for it, and a named tuple
may only gain fields with defaults. To be free of that, rename the module.
"""

import sys
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

#: The classes that an old pickle may name, by their module within `pairlens`.
OLD_MODULES = {
    # 0.1.0
    "_ensemble.answers": "Answers",
    "_ensemble.ensemble": "Ensemble Scaler",
    "_ensemble.inputs": "Inputs",
    "_ensemble.linear": "Linear",
    "_ensemble.members": "Member OwnMember",
    "_ensemble.sparse": "SparseLinear",
    "_ensemble.support_vectors": "SupportVectors",
    "_ensemble.trees": "Trees",
    "_errors": "PairlensError PairlensWarning",
    "_features.custom": "AnalysedText Feature",
    "_features.extractor": "Extractor",
    "_features.networks": "Layer Network",
    "_features.own_vectors": "OwnVectors",
    "_features.scorers": "Scorer",
    "_features.transformer": "PairFeatures",
    "_pipelines.ablation.result": "Ablation Row",
    "_pipelines.evaluation.result": "Evaluation",
    "_pipelines.explanation.findings": "Flag Link Word",
    "_pipelines.models.predictor": "Predictor",
    "_pipelines.search.collection": "Collection Sketches",
    "_pipelines.search.duplicates": "Duplicates",
    "_pipelines.search.matching": "Index Match Matches",
    "_pipelines.search.rating": "Rater",
    "_pipelines.search.shortlists": "Finder",
    "_pipelines.training.estimators": "PairClassifier SimilarityRegressor",
    "_ragged": "Ragged",
    "_text.analysis": "Analysis",
    "_text.stored": "Store",
    # Both releases
    "_io.pairs": "Pairs",
    "baselines._neural.estimators": "NeuralClassifier NeuralRegressor",
    "baselines._scorers": "MeanVector SIF TfIdf Word2Sent",
    "baselines._svm_predictor": "SVMScorePredictor",
    # 0.2.0
    "_models.cosines": "Cosine",
    "_models.foreign": "Foreign",
    "_models.networks": "Layer Network",
    "_models.predictor": "Predictor",
    "_runtime.arrays": "Ragged",
    "_runtime.field_names": "Wanted",
    "_runtime.trees": "Trees",
    "ensemble._base": "_Shelved",
    "ensemble._blending": "Blend LogisticBlend",
    "ensemble._estimators": "EnsembleClassifier EnsembleRegressor",
    "ensemble._fitted": "Ensemble Inputs Learnt Member OwnMember Scaler",
    "ensemble._linear": "Linear SparseLinear",
    "ensemble._support_vectors": "SupportVectors",
    "features._answers.rows": "Answer",
    "features._custom": "AnalysedText Feature",
    "features._extractor": "Extractor Reader",
    "features._own_vectors": "OwnVectors",
    "features._records.extractor": "Block RecordExtractor",
    "features._records.weights": "Weights",
    "features._transformer": "PairFeatures",
    "pipelines._ablation.result": "Ablation Row",
    "pipelines._diff.result": "DocumentDiff Paragraph",
    "pipelines._estimators": "PairClassifier SimilarityRegressor",
    "pipelines._evaluation.evaluating": "Evaluation",
    "pipelines._explanation.findings": "Flag Link Word",
    "pipelines._grading.grading": "Grader Grades",
    "pipelines._search.duplicates": "Duplicates",
    "pipelines._search.matches": "Match Matches",
    "pipelines._search.matching": "Index",
}
_NAMED_TUPLES = (
    *("Block", "Inputs", "Layer", "Learnt", "Linear", "Ragged", "Scaler", "Sketches"),
    *("SparseLinear", "SupportVectors", "Trees", "Wanted", "Weights"),
)


class _OldTuple(tuple[Any, ...]):
    def __new__(cls, *fields: Any) -> "_OldTuple":
        return super().__new__(cls, fields)


@cache
def _find_class(name: str) -> type:
    if not any(name in classes.split() for classes in OLD_MODULES.values()):
        raise AttributeError(name)
    for package in map(import_module, ("pairlens", "pairlens.ensemble", "pairlens.baselines")):
        if name in package.__all__:
            return getattr(package, name)
    if name in _NAMED_TUPLES:
        return type(name, (_OldTuple,), {})
    return type(name, (tuple,) if name == "Answer" else (), {})


class _OldModules:
    """An import finder and loader. It is asked only for what the usual finders do not find."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name.startswith("pairlens.") and any(
            f"pairlens.{module}.".startswith(f"{name}.") for module in OLD_MODULES
        ):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = _find_class


def install() -> None:
    """Make the old module paths importable."""
    sys.meta_path.append(_OldModules())
