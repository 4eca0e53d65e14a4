"""Each arc's probability, averaged over networks: candidate parents and orders are improved in turn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.search.links import Links
from fdrcore.search.methods.consensus.chains import Average, sample_arcs
from fdrcore.search.methods.consensus.parents import Beliefs, ParentChooser
from fdrcore.search.methods.consensus.scores import scores_for
from fdrcore.search.problem import Problem

EARLY_CHAINS, EARLY_SWEEPS = 4, 30
CHAINS, LAST_SWEEPS = 8, 100
MOST_ROUNDS = 6
SETTLED = 0.03  # a round in which no more than this share of the links is new is the last


class Effort(NamedTuple):
    candidates: int
    parents: int


# The cheaper a score, the more candidates it can afford.
FOR_TABLES = Effort(candidates=10, parents=7)
FOR_CURVES = Effort(candidates=12, parents=10)
FOR_LINES = Effort(candidates=15, parents=12)


def effort_for(problem: Problem) -> Effort:
    return FOR_TABLES if problem.test.scored_by_tables else FOR_CURVES if problem.test.is_flexible else FOR_LINES


def average_networks(problem: Problem, shortlisted: NDArray[np.int64], start: Links) -> Average:
    """The first candidates are the neighbours in `start`, and later ones come from each variable's shortlist.

    Short chains improve the candidates until these bring few new links. A dense network takes the most rounds.
    """
    effort = effort_for(problem)
    size, width = problem.size, min(effort.candidates, problem.size - 1)
    random, scores = np.random.default_rng(problem.settings.seed), scores_for(problem, width, effort.parents)
    if width == size - 1:
        return sample_arcs(problem, scores.update(shortlisted[:, :width].copy()), random, CHAINS, LAST_SWEEPS)
    chooser, start = ParentChooser(scores, shortlisted), start.take(np.argsort(start.log_p, kind="stable"))
    beliefs = Beliefs(_neighbours(size, start.x, start.y, np.full(len(start.x), 0.5)), [[] for _ in range(size)])
    for _ in range(MOST_ROUNDS):
        families, earlier = scores.update(chooser.choose(beliefs)), beliefs
        beliefs = _beliefs(sample_arcs(problem, families, random, EARLY_CHAINS, EARLY_SWEEPS))
        if _new_share(beliefs, earlier) <= SETTLED:
            break
    return sample_arcs(problem, scores.update(chooser.choose(beliefs)), random, CHAINS, LAST_SWEEPS)


def _new_share(beliefs: Beliefs, earlier: Beliefs) -> float:
    """Of the expected links, those that had no probability before."""
    pairs = list(zip(beliefs.neighbours, earlier.neighbours, strict=True))
    new = sum(now[other] for now, before in pairs for other in now.keys() - before.keys())
    return new / max(sum(sum(now.values()) for now, _ in pairs), 1.0)


def _beliefs(average: Average) -> Beliefs:
    candidates, mean = average.candidates, (average.warm + average.cold).mean(axis=0) / 2
    children, slots = np.nonzero(mean > 0.005)
    chosen = np.where(average.cold > 0.5, candidates, -1).swapaxes(0, 1).tolist()
    return Beliefs(
        _neighbours(len(candidates), children, candidates[children, slots], mean[children, slots]),
        [[tuple(parent for parent in chain if parent >= 0) for chain in chains] for chains in chosen],
    )


def _neighbours(
    size: int, first: NDArray[np.int64], second: NDArray[np.int64], probabilities: NDArray[np.float64]
) -> list[dict[int, float]]:
    neighbours: list[dict[int, float]] = [{} for _ in range(size)]
    for x, y, probability in zip(first.tolist(), second.tolist(), probabilities.tolist(), strict=True):
        neighbours[x][y] = neighbours[y][x] = neighbours[x].get(y, 0.0) + probability
    return neighbours
