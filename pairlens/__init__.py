"""Score how alike two English texts are, or how they relate, and see why.

The names here are the public interface. Each is imported on first use, so that `import pairlens`
is quick and loads no table.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pairlens.errors import PairlensError, PairlensWarning
from pairlens.version import __version__

if TYPE_CHECKING:
    from pairlens.features.custom import Feature
    from pairlens.features.transformer import PairFeatures
    from pairlens.io import read_pairs
    from pairlens.pipelines.ablation.ablating import ablate
    from pairlens.pipelines.batch.files import extract_file, predict_file
    from pairlens.pipelines.evaluation.evaluating import evaluate
    from pairlens.pipelines.explanation.comparison import compare
    from pairlens.pipelines.models.loading import load, save
    from pairlens.pipelines.search.duplicates import dedupe
    from pairlens.pipelines.search.matching import Index, match
    from pairlens.pipelines.training.estimators import PairClassifier, SimilarityRegressor
    from pairlens.pipelines.vectors.training import train_vectors

__all__ = [
    "Feature",
    "Index",
    "PairClassifier",
    "PairFeatures",
    "PairlensError",
    "PairlensWarning",
    "SimilarityRegressor",
    "__version__",
    "ablate",
    "compare",
    "dedupe",
    "evaluate",
    "extract_file",
    "load",
    "match",
    "predict_file",
    "read_pairs",
    "save",
    "train_vectors",
]

_MODULES = {
    "Feature": "features.custom",
    "PairClassifier": "pipelines.training.estimators",
    "PairFeatures": "features.transformer",
    "SimilarityRegressor": "pipelines.training.estimators",
    "ablate": "pipelines.ablation.ablating",
    "compare": "pipelines.explanation.comparison",
    "Index": "pipelines.search.matching",
    "dedupe": "pipelines.search.duplicates",
    "match": "pipelines.search.matching",
    "evaluate": "pipelines.evaluation.evaluating",
    "extract_file": "pipelines.batch.files",
    "predict_file": "pipelines.batch.files",
    "load": "pipelines.models.loading",
    "read_pairs": "io",
    "save": "pipelines.models.loading",
    "train_vectors": "pipelines.vectors.training",
}


def __getattr__(name: str) -> Any:
    if name == "baselines":
        return import_module("pairlens.baselines")
    if name not in _MODULES:
        raise AttributeError(f"module 'pairlens' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"pairlens.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
