"""The methods that pairlens is compared with, each a scikit-learn estimator."""

from pairlens.baselines.scorers import SIF, MeanVector, TfIdf, Word2Sent
from pairlens.baselines.svm_predictor import SVMScorePredictor

__all__ = ["SIF", "MeanVector", "SVMScorePredictor", "TfIdf", "Word2Sent"]
