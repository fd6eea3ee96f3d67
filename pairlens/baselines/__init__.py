"""The methods that pairlens is compared with, each a scikit-learn estimator."""

from pairlens.baselines._neural.estimators import NeuralClassifier, NeuralRegressor
from pairlens.baselines._scorers import SIF, MeanVector, TfIdf, Word2Sent
from pairlens.baselines._svm_predictor import SVMScorePredictor

__all__ = [
    "SIF",
    "MeanVector",
    "NeuralClassifier",
    "NeuralRegressor",
    "SVMScorePredictor",
    "TfIdf",
    "Word2Sent",
]
