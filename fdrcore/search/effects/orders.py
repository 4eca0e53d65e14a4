"""Causal orders of the variables, sampled from their posterior among the networks that use a search's links."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.basis import FULL_WIDTH, WIDTH
from fdrcore.kernels.order_mcmc.families import Families
from fdrcore.kernels.order_mcmc.orders import run_chain
from fdrcore.runtime.threads import map_threads
from fdrcore.search.methods.consensus.chains import WARM, new_chain, partners_of
from fdrcore.search.methods.consensus.scores import LinearScores, scores_for
from fdrcore.search.problem import Problem

CANDIDATES = 10
MOST_PARENTS = 8
CHAINS = 8  # they take the score's two priors in turn
COOLING_SWEEPS = 100
DRAWS = 24  # from each chain
SWEEPS_BETWEEN = 2


class Orders(NamedTuple):
    """In the kernels' numbering."""

    families: Families
    places: NDArray[np.float64]  # [chain, draw, variable]: a cause has a lower place than its effect


def strongest_neighbours(problem: Problem, links: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each variable's first neighbours that may be its parents, padded with -1."""
    neighbours: list[list[int]] = [[] for _ in range(problem.size)]
    allowed = problem.known.allowed_arcs if problem.data.knowledge else None
    for x, y in links.tolist():
        for parent, child in ((x, y), (y, x)):
            if len(neighbours[child]) < CANDIDATES and (allowed is None or allowed[parent, child]):
                neighbours[child].append(parent)
    width = max(1, *map(len, neighbours))
    return np.array([members + [-1] * (width - len(members)) for members in neighbours], np.int64)


def score_links(problem: Problem, links: NDArray[np.int64]) -> Families:
    """Without curves, so that Markov-equivalent networks score alike.

    Only a parent can curve, so curves would favour whichever direction has the worse straight fit. On real tables that
    makes labels such as sex or species the effect of the measurements that they part into clusters.
    """
    candidates = strongest_neighbours(problem, links)
    scores = scores_for(problem, candidates.shape[1], MOST_PARENTS)
    if isinstance(scores, LinearScores):
        straight = scores.model.variables.copy()
        straight[:, FULL_WIDTH] = straight[:, WIDTH]
        scores.model = scores.model._replace(variables=straight)
    return scores.update(candidates)


def sample_orders(problem: Problem, families: Families, weight: float = 1.0) -> Orders:
    """With the evidence weighed at `weight`, an inverse temperature."""
    candidates, partners = families.candidates, partners_of(families)
    streams = np.random.default_rng(problem.settings.seed).spawn(CHAINS)
    cooling = np.geomspace(min(WARM, weight), weight, COOLING_SWEEPS)
    steady, drawn = np.full(SWEEPS_BETWEEN, weight), np.empty((CHAINS, DRAWS, problem.size))

    def sample(number: int) -> None:
        chain = new_chain(candidates, partners, streams[number])
        no_arcs = np.empty((problem.size, 0))
        for draw in range(DRAWS):
            schedule = steady if draw else cooling
            run_chain(families.totals[number % 2], partners, chain, schedule, no_arcs, problem.progress.stop)
            drawn[number, draw] = chain.places

    problem.progress.begin("Ordering the variables", CHAINS)
    map_threads(sample, range(CHAINS), problem.threads, problem.progress)
    return Orders(families, drawn)
