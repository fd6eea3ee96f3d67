"""Score how alike two English texts are, or how they relate, and see why.

The names here are the public interface. Each is imported on first use, so that `import pairlens`
is quick and loads no table.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pairlens._errors import PairlensError, PairlensWarning
from pairlens._version import __version__

if TYPE_CHECKING:
    from pairlens._features.custom import AnalysedText, Feature
    from pairlens._features.transformer import PairFeatures
    from pairlens._io.pairs import Pairs, read_pairs
    from pairlens._pipelines.ablation.ablating import ablate
    from pairlens._pipelines.ablation.result import Ablation
    from pairlens._pipelines.batch.files import extract_file, predict_file
    from pairlens._pipelines.evaluation.evaluating import evaluate
    from pairlens._pipelines.evaluation.result import Evaluation
    from pairlens._pipelines.explanation.comparison import Comparison, compare
    from pairlens._pipelines.explanation.findings import Flag, Link, Word
    from pairlens._pipelines.models.loading import load, save
    from pairlens._pipelines.search.duplicates import Duplicates, dedupe
    from pairlens._pipelines.search.matching import Index, Match, Matches, match
    from pairlens._pipelines.training.estimators import PairClassifier, SimilarityRegressor
    from pairlens._pipelines.vectors.training import train_vectors

__all__ = [
    "Ablation",
    "AnalysedText",
    "Comparison",
    "Duplicates",
    "Evaluation",
    "Feature",
    "Flag",
    "Index",
    "Link",
    "Match",
    "Matches",
    "PairClassifier",
    "PairFeatures",
    "PairlensError",
    "PairlensWarning",
    "Pairs",
    "SimilarityRegressor",
    "Word",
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

_NAMES = {
    "_features.custom": ["AnalysedText", "Feature"],
    "_features.transformer": ["PairFeatures"],
    "_io.pairs": ["Pairs", "read_pairs"],
    "_pipelines.ablation.ablating": ["ablate"],
    "_pipelines.ablation.result": ["Ablation"],
    "_pipelines.batch.files": ["extract_file", "predict_file"],
    "_pipelines.evaluation.evaluating": ["evaluate"],
    "_pipelines.evaluation.result": ["Evaluation"],
    "_pipelines.explanation.comparison": ["Comparison", "compare"],
    "_pipelines.explanation.findings": ["Flag", "Link", "Word"],
    "_pipelines.models.loading": ["load", "save"],
    "_pipelines.search.duplicates": ["Duplicates", "dedupe"],
    "_pipelines.search.matching": ["Index", "Match", "Matches", "match"],
    "_pipelines.training.estimators": ["PairClassifier", "SimilarityRegressor"],
    "_pipelines.vectors.training": ["train_vectors"],
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name == "baselines":
        return import_module("pairlens.baselines")
    if name not in _MODULES:
        raise AttributeError(f"module 'pairlens' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"pairlens.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
