"""The top of the likelihood by Newton's method, to measure how far gradient ascent got."""

from dataclasses import dataclass

import numpy as np

from bioviz.algorithms.logistic.likelihood import log_likelihood, objective
from bioviz.core import progress
from bioviz.core.checks import Floats

MOST_STEPS = 100
FLAT = 1e-9  # a gain too small to matter
JITTER = 1e-12  # lets columns repeat each other, as one-hot columns and the intercept do


@dataclass(frozen=True, eq=False)
class Optimum:
    """Where `finite` is false, the likelihood only approaches `log_likelihood` as the weights grow."""

    weights: Floats
    log_likelihood: float
    objective: float
    finite: bool


def find_optimum(signed: Floats, penalties: Floats) -> Optimum:
    rows, columns = signed.shape
    if columns <= rows + 1:
        return _newton(signed, penalties)
    # With more features than rows, the weights lie in the span of the rows: solve the problem there.
    shared = penalties == penalties.max()
    basis, reduced = np.linalg.qr(signed[:, shared].T)
    small = _newton(
        np.column_stack([reduced.T, signed[:, ~shared]]),
        np.append(np.full(rows, penalties.max()), penalties[~shared]),
    )
    weights = np.empty(columns)
    weights[shared], weights[~shared] = basis @ small.weights[:rows], small.weights[rows:]
    return Optimum(weights, small.log_likelihood, small.objective, small.finite)


def _newton(signed: Floats, penalties: Floats) -> Optimum:
    weights, flat_steps = np.zeros(signed.shape[1]), 0
    for number in range(MOST_STEPS):
        progress.report("Finding the optimum", number, 30)
        step, gain = _newton_step(signed, weights, penalties)
        flat_steps += gain < FLAT
        if flat_steps == 2:
            break
        weights = _uphill(signed, weights, step, penalties)
        if not penalties.any() and (signed @ weights > 0).all():  # every row is right: scaling up only helps
            return Optimum(weights, 0.0, 0.0, finite=False)
    # Near a summit the steps vanish. On an endless slope they keep their length while the gain vanishes.
    finite = np.abs(signed @ step).max() < 0.1
    top = log_likelihood(signed, weights)[0], objective(signed, weights, penalties)
    return Optimum(weights, *top, bool(finite))


def _uphill(signed: Floats, weights: Floats, step: Floats, penalties: Floats) -> Floats:
    """Take the step, halved until it does not go downhill."""
    floor = objective(signed, weights, penalties) - FLAT
    trials = (weights + step / 2**halvings for halvings in range(50))
    return next((trial for trial in trials if objective(signed, trial, penalties) >= floor), weights)


def _newton_step(signed: Floats, weights: Floats, penalties: Floats) -> tuple[Floats, float]:
    """H⁻¹ g and the gain that it promises, with H = Σ p (1 − p) x xᵀ + λ."""
    misses = log_likelihood(signed, weights)[1]
    gradient = misses @ signed - penalties * weights
    weighted = signed * np.sqrt(misses * (1 - misses))[:, None]
    hessian = weighted.T @ weighted
    diagonal = hessian.diagonal() + penalties
    np.fill_diagonal(hessian, np.maximum(diagonal * (1 + JITTER), 1e-200))
    # Not scipy's solver: it brings its own BLAS, whose threads would fight numpy's.
    step = np.linalg.solve(hessian, gradient).astype(np.float64)
    return step, float(gradient @ step / 2)
