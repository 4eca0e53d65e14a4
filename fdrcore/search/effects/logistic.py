"""Logistic regression by Newton's method."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

FAINT_PRIOR = 1e-6  # only keeps the coefficient of a covariate that separates the outcome finite
SEPARATED = 10.0  # a standard error above this means that the likelihood has no maximum


class Coefficient(NamedTuple):
    estimate: float
    standard_error: float


def last_coefficient(
    design: NDArray[np.float64], outcome: NDArray[np.bool_], counts: NDArray[np.float64] | float = 1.0
) -> Coefficient:
    """The maximum-likelihood coefficient of the last row of `design`, whose first row is the constant.

    Under separation it is the posterior mode with the log-F(1, 1) prior of Greenland and Mansournia (2015).
    """
    fitted = _newton(design, outcome, counts, FAINT_PRIOR)
    return fitted if fitted.standard_error < SEPARATED else _newton(design, outcome, counts, 1.0)


def _newton(
    design: NDArray[np.float64], outcome: NDArray[np.bool_], counts: NDArray[np.float64] | float, prior: float
) -> Coefficient:
    """A log-F(m, m) prior on a coefficient is one more row, of m trials and m / 2 events, for that term alone."""
    beta, trials = np.zeros(len(design)), np.append(0.0, np.full(len(design) - 1, prior))
    for _ in range(60):
        chances, own = expit(beta @ design), expit(beta)
        gradient = design @ (counts * (outcome - chances)) + trials * (0.5 - own)
        information = (design * (counts * chances * (1 - chances))) @ design.T
        information.flat[:: len(beta) + 1] += trials * own * (1 - own) + 1e-9
        covariance = np.linalg.inv(information)
        step = covariance @ gradient
        beta += step / max(np.abs(step).max() / 4, 1.0)  # a full step from far away can overshoot
        if step @ gradient < 1e-6:
            break
    return Coefficient(float(beta[-1]), float(np.sqrt(abs(covariance[-1, -1]))))
