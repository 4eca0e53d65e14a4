"""What speaks for or against each link that averaging or MMPC has found. Consensus weighs these clues."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.independence import REQUIRED
from fdrcore.search.links import Links, store_sets
from fdrcore.search.marginals import marginal_blocks
from fdrcore.search.methods.consensus.averaging import average_networks
from fdrcore.search.methods.consensus.chains import Average
from fdrcore.search.methods.consensus.parents import shortlists
from fdrcore.search.problem import Problem
from fdrcore.search.queries import Query, ask

LEAST_POSTERIOR = 0.02
SURE = 1e-3  # a posterior nearer than this to 0 or 1 says no more
RIVALS = 3
GAPPY = 0.97  # a test that has a smaller share of the rows has gaps


class Clues(NamedTuple):
    """One value for each link. The evidence of a p-value is log(1 - log p)."""

    posterior: NDArray[np.float64]  # as log odds
    warm_posterior: NDArray[np.float64]
    detour: NDArray[np.float64]  # the log ratio of the best two-step path's weaker step to the link itself
    past_parents: NDArray[np.float64]  # the least evidence given the child's other parents, with or without a rival
    past_rivals: NDArray[np.float64]  # the least evidence given one rival or none
    by_mmpc: NDArray[np.float64]  # its evidence, or 0 if it rejected the link
    crowding: NDArray[np.float64]  # log(1 + the expected other links of the end that has fewer)
    rows: NDArray[np.float64]  # log(n / 1000), for n from 100 to 10,000


class Suspects(NamedTuple):
    links: Links  # each with the test that gave it the largest p-value
    outcomes: NDArray[np.float64]
    clues: Clues
    gappy: NDArray[np.bool_]


def gather_clues(problem: Problem, by_mmpc: Links) -> Suspects:
    size, rows = problem.size, problem.data.n_rows
    marginals = np.concatenate([block.copy() for _, block in marginal_blocks(problem, np.arange(size), ceiling=0.0)])
    shortlisted = shortlists(problem, marginals)
    average = average_networks(problem, shortlisted, by_mmpc)
    arcs, warm_arcs = _as_matrix(average, average.cold), _as_matrix(average, average.warm)
    checked = np.zeros((size, size), np.float32)
    checked[by_mmpc.x, by_mmpc.y] = by_mmpc.log_p
    suspected = np.triu((arcs + arcs.T > LEAST_POSTERIOR) | (checked < 0))
    x, y = np.nonzero(suspected & (problem.status != REQUIRED) if problem.status.size else suspected)
    children = np.where(arcs[x, y] >= arcs[y, x], x, y)
    rivals, detours = _rivals(marginals, shortlisted[children], x, y)

    queries = _queries(average, arcs, children, x + y - children, rivals)
    log_p, outcomes = ask(problem, queries, thorough=True)
    log_p, outcomes = log_p.reshape(len(x), 2, RIVALS + 1), outcomes.reshape(len(x), 2 * (RIVALS + 1), 7)
    links, deciding = problem.new_links(x, y), log_p.reshape(outcomes.shape[:2]).argmax(axis=1)
    links.log_p[:] = log_p.max(axis=(1, 2))
    store_sets(links.sets, (queries[query][2] for query in deciding + np.arange(len(x)) * outcomes.shape[1]))
    # Where a reliability rule skipped every test, there is no evidence.
    past_parents, past_rivals = np.log1p(-np.nan_to_num(log_p.max(axis=2), neginf=0.0)).T
    degrees = arcs.sum(axis=0, dtype=float) + arcs.sum(axis=1, dtype=float)
    posterior = arcs[x, y] + arcs[y, x]
    clues = Clues(
        _log_odds(posterior),
        _log_odds(warm_arcs[x, y] + warm_arcs[y, x]),
        detours,
        past_parents,
        past_rivals,
        np.log1p(-checked[x, y].astype(float)),
        np.log1p(np.minimum(degrees[x], degrees[y]) - posterior),
        np.full(len(x), np.log(np.clip(rows, 100, 10_000) / 1000)),
    )
    gappy = outcomes[:, :, 3].min(axis=1) < GAPPY * rows
    return Suspects(links, outcomes[np.arange(len(x)), deciding], clues, gappy)


def _as_matrix(average: Average, chains: NDArray[np.float64]) -> NDArray[np.float32]:
    """[child, parent], averaged over the chains."""
    children, slots = np.nonzero(average.candidates >= 0)
    matrix = np.zeros((len(average.candidates),) * 2, np.float32)
    matrix[children, average.candidates[children, slots]] = chains.mean(axis=0)[children, slots]
    return matrix


def _log_odds(probabilities: NDArray[np.float32]) -> NDArray[np.float64]:
    clipped = np.clip(probabilities.astype(float), SURE, 1 - SURE)
    return np.log(clipped / (1 - clipped))


def _rivals(
    marginals: NDArray[np.float64], others: NDArray[np.int64], x: NDArray[np.int64], y: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The variables that depend most on both ends, padded with -1, and the detour through the first.

    By the data-processing inequality, each step of a path that explains a link is stronger than the link.
    """
    others = np.pad(others, ((0, 0), (0, RIVALS)), constant_values=-1)
    weaker = np.maximum(marginals[x[:, None], others], marginals[y[:, None], others])
    weaker = np.where(others < 0, 0.0, np.minimum(weaker, 0.0))
    best = np.argsort(weaker, axis=1, kind="stable")[:, :RIVALS]
    rivals = np.where(np.take_along_axis(weaker, best, axis=1) < 0, np.take_along_axis(others, best, axis=1), -1)
    return rivals, np.clip(np.log1p(-weaker.min(axis=1)) - np.log1p(-marginals[x, y]), -1.5, 1.5)


def _queries(
    average: Average,
    arcs: NDArray[np.float32],
    children: NDArray[np.int64],
    parents: NDArray[np.int64],
    rivals: NDArray[np.int64],
) -> list[Query]:
    """For each link: given the child's other parents and then given nothing, each alone and with each rival."""
    candidates = average.candidates[children]
    others = np.where((arcs[children[:, None], candidates] > 0.5) & (candidates != parents[:, None]), candidates, -1)
    return [
        (child, parent, sorted({*given, rival} - {-1}))
        for child, parent, family, own in zip(*(a.tolist() for a in (children, parents, others, rivals)), strict=True)
        for given in (family, ())
        for rival in (-1, *own)
    ]
