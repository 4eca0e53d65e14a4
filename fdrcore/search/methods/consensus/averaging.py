"""Each arc's probability, averaged over networks: candidate parents and orders are improved in turn."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import Rules
from fdrcore.kernels.order_mcmc.dirichlet import Dirichlet
from fdrcore.kernels.order_mcmc.families import Families, Prior, score_families
from fdrcore.kernels.order_mcmc.orders import Chain, Partners, run_chain
from fdrcore.runtime.threads import map_threads
from fdrcore.search.links import Links
from fdrcore.search.methods.consensus.parents import Beliefs, choose_parents
from fdrcore.search.problem import Problem

CHAINS = 8  # they take the two priors in turn
LAST_SWEEPS = 200
HOT_ROWS = 30  # a chain starts as if the data had only this many rows
WARM = 0.2  # the inverse temperature at which near-rivals of a link still get a share
SLACK = 5.0
LEAST_COST = 1.0  # of a parent, as log prior odds, so that a network of few variables is sparse too
CONCENTRATIONS = np.array([np.geomspace(0.08, 50, 5), np.geomspace(0.2, 500, 5)])  # the flat prior's, the nested one's
SIGNAL_TO_NOISE = (0.1, 1.0)  # Zellner's g for each row, in the two priors of a linear model


class Effort(NamedTuple):
    candidates: int
    parents: int
    early_rounds: int
    early_sweeps: int


# The score of complete numbers is cheap: its cost grows with neither rows nor levels.
FOR_TABLES = Effort(candidates=10, parents=7, early_rounds=3, early_sweeps=60)
FOR_NUMBERS = Effort(candidates=15, parents=12, early_rounds=4, early_sweeps=100)


class Average(NamedTuple):
    """For each variable and candidate, the probability that the candidate is its parent."""

    candidates: NDArray[np.int64]  # padded with -1
    warm: NDArray[np.float64]  # for each chain, with the evidence weighed at WARM
    cold: NDArray[np.float64]  # for each chain, at full weight


def average_networks(problem: Problem, shortlisted: NDArray[np.int64], start: Links) -> Average:
    """The first candidates are the neighbours in `start`, and later ones come from each variable's shortlist."""
    effort = FOR_TABLES if len(problem.data.codes) or problem.data.incomplete.any() else FOR_NUMBERS
    size, width = problem.size, min(effort.candidates, problem.size - 1)
    random = np.random.default_rng(problem.settings.seed)
    beliefs = Beliefs(_neighbours(size, start.x, start.y, np.full(len(start.x), 0.5)), [[] for _ in range(size)])
    families = Families(np.full((size, width), -2), np.empty((2, size, 1 << width)))
    for sweeps in [effort.early_sweeps] * effort.early_rounds + [LAST_SWEEPS]:
        candidates = choose_parents(problem, shortlisted, beliefs, width)
        changed = np.flatnonzero((candidates != families.candidates).any(axis=1))
        families = families._replace(candidates=candidates)
        _score(problem, families, changed, min(effort.parents, width))
        average = _sample(problem, families, random, sweeps)
        beliefs = _beliefs(average)
    return average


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


def _score(problem: Problem, families: Families, children: NDArray[np.int64], most_parents: int) -> None:
    rows, width, counts = problem.data.n_rows, families.candidates.shape[1], np.arange(most_parents)
    # Each number k of parents is as likely as any other, so each set has the prior 1 / C(size - 1, k).
    costs = np.maximum(np.log((problem.size - 1 - counts) / (counts + 1)), LEAST_COST)
    narrow, wide = (0.5 * math.log1p(ratio * rows) for ratio in SIGNAL_TO_NOISE)
    prior = Prior(costs, (narrow, wide), SLACK)

    def work(test: Test, rules: Rules) -> None:
        dirichlet = None
        if problem.test.tables_only:
            scratch = np.empty((3, 3, 2 * rows + 512)), np.zeros(CONCENTRATIONS.shape[1]), np.empty((2, 256))
            dirichlet = Dirichlet(problem.test.new_counter(), CONCENTRATIONS, *scratch)
        else:
            test = problem.test.new_linear_test()  # one model for every family, so that scores can be compared
        best, given = np.empty(1 << width), np.empty(width, np.int64)
        score_families(test, rules, prior, dirichlet, families, children, best, given, problem.progress.done)

    problem.workers.run("Scoring sets of parents", len(children), work, rows_needed=np.empty((2, 0)))


def _partners(candidates: NDArray[np.int64]) -> Partners:
    size = len(candidates)
    children, slots = np.nonzero(candidates >= 0)
    parents = candidates[children, slots]
    keys, rows = np.unique(np.concatenate([children * size + parents, parents * size + children]), return_inverse=True)
    own, theirs = np.zeros((2, len(keys)), np.int64)
    own[rows[: len(slots)]] = theirs[rows[len(slots) :]] = 1 << slots
    return Partners(np.searchsorted(keys, np.arange(size + 1) * size), keys % size, own, theirs)


def _sample(problem: Problem, families: Families, random: np.random.Generator, sweeps: int) -> Average:
    partners, candidates = _partners(families.candidates), families.candidates
    schedules = _cooling(min(HOT_ROWS / problem.data.n_rows, WARM), WARM, sweeps), _cooling(WARM, 1.0, sweeps // 2)
    arcs, streams = np.zeros((len(schedules), CHAINS, *candidates.shape)), random.spawn(CHAINS)

    def sample(number: int) -> None:
        places, state = streams[number].random(problem.size), streams[number].integers(1 << 63, size=1, dtype=np.uint64)
        masks = ((candidates >= 0) & (places[candidates] < places[:, None])) @ (1 << np.arange(candidates.shape[1]))
        chain = Chain(places, masks, np.arange(len(partners.others)), np.empty(problem.size + 1), state)
        for schedule, out in zip(schedules, arcs[:, number], strict=True):
            run_chain(families.totals[number % 2], partners, chain, schedule, out, problem.progress.stop)

    problem.progress.begin("Averaging over networks", CHAINS)
    map_threads(sample, range(CHAINS), problem.threads, problem.progress)
    return Average(candidates, *arcs)


def _cooling(first: float, last: float, sweeps: int) -> NDArray[np.float64]:
    """Inverse temperatures. The last quarter, which is sampled, stays at `last`."""
    return np.concatenate([np.geomspace(first, last, sweeps), np.full(sweeps // 3, last)])
