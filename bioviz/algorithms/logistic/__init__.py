"""Logistic regression by gradient ascent."""

from bioviz.algorithms.logistic.ascent import logistic_regression
from bioviz.algorithms.logistic.one_vs_rest import one_vs_rest
from bioviz.algorithms.logistic.result import LogisticFit, Step

__all__ = ["LogisticFit", "Step", "logistic_regression", "one_vs_rest"]
