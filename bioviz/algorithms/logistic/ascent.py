"""Full-batch gradient ascent on the summed log likelihood."""

import math
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from bioviz.algorithms.logistic.likelihood import Sample, as_sample, cost_of, log_likelihood
from bioviz.algorithms.logistic.result import LogisticFit, Step
from bioviz.core import checks, progress
from bioviz.core.checks import Floats
from bioviz.core.compiled import kernel

MOST_ITERATIONS = 1_000_000
MOST_FALLS = 100  # steps that go downhill before the ascent is given up
ROUNDING = 1e-9


def gradient_ascent(signed: Floats, rate: float, penalties: Floats, start: Step) -> Iterator[Step]:
    """Climb L(w) − ½ Σ λ w² from the start's weights. It ends only if they run away."""
    before, gradient, weights = start.before, start.gradient, start.weights
    for number in count(start.number):
        likelihood, misses = log_likelihood(signed, weights)
        yield Step(number, before, gradient, weights, likelihood, likelihood - cost_of(weights, penalties))
        gradient = misses @ signed - penalties * weights  # ∂/∂w = Σ (y − p) x − λ w
        before, weights = weights, weights + rate * gradient
        if _has_run_away(weights):
            return


@kernel
def _has_run_away(weights: Floats) -> bool:
    return bool((np.abs(weights) > checks.LARGEST).any())


def safe_rate(x: Floats, penalty: float) -> float:
    """1 / (the greatest curvature that the objective can have). With it, no step goes downhill."""
    gram = x.T @ x if len(x) >= x.shape[1] else x @ x.T
    curvature = np.linalg.eigvalsh(gram)[-1] / 4 + penalty  # since p (1 − p) ≤ 1/4
    return float(1 / max(curvature, 1 / checks.LARGEST))


def logistic_regression(
    features: Any,
    labels: Any,
    *,
    rate: float | None = None,
    tolerance: float = 1e-8,
    iterations: int = 100_000,
    penalty: float = 0.0,
    test: tuple[Any, Any] | None = None,
) -> LogisticFit:
    """Fit P(y = 1) = σ(w·x), until a step changes the objective by less than `tolerance`.

    No intercept is added: give a column of ones for it. `penalty` is the λ of an L2 penalty, which spares
    the intercept. `test` is a pair of features and labels, which are scored but never fitted.
    """
    return climb(*samples(features, labels, test), rate, tolerance, iterations, penalty)


def samples(features: Any, labels: Any, test: tuple[Any, Any] | None = None) -> tuple[Sample, Sample | None]:
    train = as_sample(features, labels)
    return train, None if test is None else as_sample(*test, train.columns)


class Trail(NamedTuple):
    """An ascent as far as it went. A fit with another tolerance or limit joins it, and starts no new one."""

    steps: tuple[Step, ...]
    likelihoods: Floats
    objectives: Floats
    falls: tuple[int, ...]

    @classmethod
    def at_zero(cls, train: Sample) -> "Trail":
        zeros, likelihood = np.zeros(train.x.shape[1]), len(train.y) * math.log(0.5)
        start = Step(0, zeros, zeros, zeros, likelihood, likelihood)
        return cls((start,), np.array([likelihood]), np.array([likelihood]), ())

    def last_step_within(self, tolerance: float, iterations: int) -> Step:
        """The last kept step that an ascent with these stopping rules reaches."""
        flat = np.flatnonzero(np.abs(np.diff(self.objectives)) < tolerance) + 1
        end = flat.min(initial=iterations)
        return next(step for step in reversed(self.steps) if step.number <= end)


def climb(
    train: Sample, test: Sample | None, rate: float | None, tolerance: float, iterations: int, penalty: float
) -> LogisticFit:
    penalty = checks.real(penalty, "penalty", 0, 1e12)
    rate = safe_rate(train.x, penalty) if rate is None else checks.real(rate, "rate", 1 / checks.LARGEST)
    tolerance = checks.real(tolerance, "tolerance", 0)
    iterations = checks.whole(iterations, "iterations", 0, MOST_ITERATIONS)
    known = train.trails.get((rate, penalty)) or Trail.at_zero(train)
    start = known.last_step_within(tolerance, iterations)
    likelihoods: list[float] = known.likelihoods[: start.number].tolist()
    objectives: list[float] = known.objectives[: start.number].tolist()
    kept = [step for step in known.steps if step.number < start.number]
    falls = [number for number in known.falls if number < start.number]
    spacing = 1.04 if train.x.shape[1] <= 10_000 else 1.6  # late steps differ little, so fewer are kept

    def result(rule: str) -> LogisticFit:
        steps = tuple(kept if kept[-1] is step else [*kept, step])
        trail = Trail(steps, np.array(likelihoods), np.array(objectives), tuple(falls))
        if step.number > known.steps[-1].number:
            train.trails.clear()
            train.trails[rate, penalty] = trail
        return LogisticFit(train, test, rate, tolerance, penalty, *trail, rule)

    for step in gradient_ascent(train.signed, rate, train.penalties(penalty), start):
        change = step.objective - objectives[-1] if objectives else np.inf
        likelihoods.append(step.log_likelihood)
        objectives.append(step.objective)
        if change < -ROUNDING * (1 + abs(step.objective)):
            falls.append(step.number)
        zigzags = falls and step.number - falls[-1] < 2  # thinning would hide the swings
        if not kept or zigzags or step.number >= kept[-1].number * spacing:
            kept.append(step)
        if abs(change) < tolerance:
            return result("tolerance")
        if len(falls) == MOST_FALLS:
            return result("falls")
        if step.number == iterations:
            return result("iterations")
        progress.report("Climbing the likelihood", step.number, iterations, lambda: result("iterations"))
    return result("overflow")
