"""scikit-learn's interface, wrapped round the solver. `svmlib.SVC` imports this on first use."""

from .classifier import SVC
from .novelty import OneClassSVM
from .regressor import SVR

__all__ = ["SVC", "SVR", "OneClassSVM"]
