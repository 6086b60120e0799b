"""Naive Bayes for Gaussian and categorical features."""

from bioviz.algorithms.naive_bayes.categorical import Categories
from bioviz.algorithms.naive_bayes.gaussian import Gaussians
from bioviz.algorithms.naive_bayes.model import NaiveBayes, Reasoning, naive_bayes

__all__ = ["Categories", "Gaussians", "NaiveBayes", "Reasoning", "naive_bayes"]
