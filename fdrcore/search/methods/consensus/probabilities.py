"""Consensus: each link's probability, from averaging over networks and from tests that check it.

A posterior alone is overconfident: it trusts its model, and that its chains saw every good network. So it is one
clue among several, and their weights were fitted to how often links were real in simulated data.
"""

import numpy as np
from numpy.typing import NDArray

from fdrcore.search.found import Found
from fdrcore.search.methods import mmpc
from fdrcore.search.methods.consensus.predictors import Suspects, gather_clues
from fdrcore.search.problem import Problem

CAUTION = 1.25  # multiplies a doubt, because some networks are harder than the average

# Log odds: a constant, then a weight for each of the Clues. `python -m benchmarks.fit_consensus` prints them.
WEIGHTS = {
    "labels": (-0.92, 0.27, 0.29, -0.49, 0.34, 0.14, 0.41, -0.01, -0.12),
    "numbers": (-1.05, 0.57, 0.31, -0.32, 0.0, 0.04, 0.21, -0.18, -0.5),
    "mixed": (-2.89, 0.39, 0.0, -0.4, 0.51, 1.09, 0.36, -0.24, -0.41),
    "gaps": (-2.38, 0.04, 0.22, -0.82, 0.47, 0.81, 0.59, -0.01, -0.16),
}


def search(problem: Problem, around: list[int] | None) -> Found:
    suspects = gather_clues(problem, mmpc.search(problem, None).links)
    log_scale = log_doubts(problem, suspects)
    found = Found.by_p_value(suspects.links, suspects.outcomes)._replace(log_scale=log_scale)
    return found.take(log_scale < np.log(0.99))


def situations(problem: Problem, suspects: Suspects) -> NDArray[np.str_]:
    """Which of the WEIGHTS suit each link. The score's model is least apt for mixed or curved data, or with gaps."""
    whole = "labels" if problem.test.tables_only else "mixed" if problem.test.is_flexible else "numbers"
    return np.where(suspects.gappy, "gaps", whole)


def log_doubts(problem: Problem, suspects: Suspects) -> NDArray[np.float64]:
    """The log of each link's probability of being false."""
    weights = np.array([WEIGHTS[situation] for situation in situations(problem, suspects).tolist()])
    weights = weights.reshape(-1, 1 + len(suspects.clues))
    log_doubt = -np.logaddexp(0.0, weights[:, 0] + np.einsum("ij,ji->i", weights[:, 1:], np.array(suspects.clues)))
    doubts = np.maximum(np.exp(log_doubt), np.finfo(float).tiny)
    return np.log(np.minimum(CAUTION * doubts, 1 - (1 - doubts) / 5))
