from ._blending import Blend as Blend
from ._blending import LogisticBlend as LogisticBlend
from ._estimators import EnsembleClassifier as EnsembleClassifier
from ._estimators import EnsembleRegressor as EnsembleRegressor
