"""Annealed chains over the orders of the variables."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.order_mcmc.families import Families
from fdrcore.kernels.order_mcmc.orders import Chain, Partners, mark_influential, run_chain
from fdrcore.runtime.threads import map_threads
from fdrcore.search.problem import Problem

LEAST_INFLUENCE = 0.4  # on a log score, for a candidate to steer the chains
WARM = 0.2  # the inverse temperature at which near alternatives to a link still get a share


class Average(NamedTuple):
    """For each chain, variable and candidate, the probability that the candidate is a parent."""

    candidates: NDArray[np.int64]  # padded with -1
    warm: NDArray[np.float64]  # with the evidence weighed at WARM
    cold: NDArray[np.float64]  # at full weight


def partners_of(families: Families) -> Partners:
    candidates, size = families.candidates, len(families.candidates)
    influential = np.zeros(candidates.shape, bool)
    mark_influential(families.totals, candidates, LEAST_INFLUENCE, influential)
    children, slots = np.nonzero(influential)
    parents = candidates[children, slots]
    keys, rows = np.unique(np.concatenate([children * size + parents, parents * size + children]), return_inverse=True)
    own, theirs = np.zeros((2, len(keys)), np.int64)
    own[rows[: len(slots)]] = theirs[rows[len(slots) :]] = 1 << slots
    return Partners(np.searchsorted(keys, np.arange(size + 1) * size), keys % size, own, theirs)


def new_chain(candidates: NDArray[np.int64], partners: Partners, random: np.random.Generator) -> Chain:
    """At a random order."""
    places, state = random.random(len(candidates)), random.integers(1 << 63, size=1, dtype=np.uint64)
    owners = np.repeat(np.arange(len(candidates)), np.diff(partners.starts))
    masks = np.bincount(owners, partners.own_bits * (places[partners.others] < places[owners]), len(candidates))
    return Chain(candidates, places, masks.astype(np.int64), np.arange(len(owners)), np.empty(len(places) + 1), state)


def sample_arcs(problem: Problem, families: Families, random: np.random.Generator, chains: int, sweeps: int) -> Average:
    """The chains take the score's two priors in turn."""
    partners, candidates = partners_of(families), families.candidates
    schedules = _cooling(WARM, sweeps), _cooling(1.0, sweeps // 2)
    arcs, streams = np.zeros((len(schedules), chains, *candidates.shape)), random.spawn(chains)

    def sample(number: int) -> None:
        chain = new_chain(candidates, partners, streams[number])
        for schedule, out in zip(schedules, arcs[:, number], strict=True):
            run_chain(families.totals[number % 2], partners, chain, schedule, out, problem.progress.stop)

    problem.progress.begin("Averaging over networks", chains)
    map_threads(sample, range(chains), problem.threads, problem.progress)
    return Average(candidates, *arcs)


def _cooling(last: float, sweeps: int) -> NDArray[np.float64]:
    """Inverse temperatures from WARM. The last quarter, which is sampled, stays at `last`."""
    return np.concatenate([np.geomspace(WARM, last, sweeps), np.full(sweeps // 3, last)])
