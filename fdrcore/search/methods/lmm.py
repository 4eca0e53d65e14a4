"""LMM: the prior, the early filter, and the ranking that the kernel's deletions give."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.independence import REQUIRED
from fdrcore.kernels.skeleton import lmm as kernel
from fdrcore.kernels.skeleton.tournament import new_tournament
from fdrcore.search.found import Found
from fdrcore.search.links import Links, Ranking, join, rounded
from fdrcore.search.marginals import marginal_blocks
from fdrcore.search.problem import Problem
from fdrcore.search.queries import ask
from fdrcore.search.steps.lmm_floor import least_log_local_fdr
from fdrcore.search.steps.second_look import review

EDGES_PER_VARIABLE = 2.5
CANDIDATES_PER_VARIABLE = 100
PRIOR_RANGE = (0.001, 0.2)
PRIOR_SAMPLE = 200_000


class Run(NamedTuple):
    pairs: NDArray[np.int64]  # the candidate edges
    marginals: NDArray[np.float64]
    events: NDArray[np.float64]
    sets: NDArray[np.int64]
    log_prior_odds: float


def search(problem: Problem, around: list[int] | None) -> Found:
    run = run_lmm(problem)
    links, log_scale, aware = _ranking(problem, run)
    ranked, likely = links._replace(log_p=log_scale), log_scale < math.log(0.5)
    neighbours = join([ranked.take(likely), problem.required_links()])
    outcomes = review(problem, links, neighbours, _unlikely_pairs(problem, run, ranked, likely), ceiling=math.inf)
    if problem.settings.runs("lmm_floor"):
        alone = ask(problem, [(x, y, ()) for x, y in zip(links.x.tolist(), links.y.tolist(), strict=True)])[0]
        log_scale = np.maximum(log_scale, least_log_local_fdr(links.log_p, alone, problem.size))
    found = Found.by_p_value(links, outcomes)._replace(log_scale=log_scale, aware=aware)
    return found.take(log_scale <= math.log1p(-problem.settings.gamma))


def _unlikely_pairs(problem: Problem, run: Run, ranked: Links, likely: NDArray[np.bool_]) -> Links:
    """Each variable's closest partner, then the unlikely links: a common cause that lost its links is among them."""
    ends, by_strength = run.pairs.ravel(), np.argsort(np.repeat(run.marginals, 2), kind="stable")
    closest = np.unique(by_strength[np.unique(ends[by_strength], return_index=True)[1]] // 2)
    pairs = join([ranked.take(likely), problem.new_links(*run.pairs[closest].T), ranked.take(~likely)])
    distinct = np.unique(pairs.x * problem.size + pairs.y, return_index=True)[1]
    return pairs.take(distinct[distinct >= likely.sum()])


def _ranking(problem: Problem, run: Run) -> Ranking:
    """Links in the reverse order of their deletion. A link's scale is the least 1 - gamma that would keep it."""
    deletions = run.events[run.events[:, 0] == kernel.DELETE]
    log_odds = np.minimum.accumulate(deletions[:, 2])[::-1]
    kept = log_odds <= _max_log_odds(problem.settings.gamma)
    deletions = deletions[::-1][kept]
    edges = deletions[:, 1].astype(np.int64) // 2
    links = Links(run.pairs[edges, 0], run.pairs[edges, 1], np.full(len(edges), -np.inf), run.sets[edges])
    return Ranking(problem.widened(links), -np.logaddexp(0.0, -log_odds[kept]), deletions[:, 3:5].astype(bool))


def run_lmm(problem: Problem) -> Run:
    settings = problem.settings
    pairs, marginals, log_prior_odds = candidates(problem)
    edges = _new_edges(problem, pairs, marginals)
    one_sided = marginals + log_prior_odds
    log_odds = np.where(edges.added == kernel.ABSENT, one_sided + np.logaddexp(math.log(2), one_sided), np.inf)
    empty = [new_tournament(np.full(size * len(pairs), np.inf)) for size in (1, 2, 2)]
    queues = kernel.Queues(new_tournament(log_odds), *empty)
    # In gamma mode only gamma ends the growth.
    max_size = len(pairs) if settings.gamma else int(EDGES_PER_VARIABLE * problem.size)
    plan = kernel.Plan(log_prior_odds, float(settings.omega), _max_log_odds(settings.gamma), max_size)
    # Three additions bring at most three repairs and leave at least two edges, each deleted at the end.
    events, sets = np.empty((4 * len(pairs) + 16, 5)), np.zeros((len(pairs), problem.max_k + 1), np.int64)
    scratch, progress, workers = problem.new_scratch(4), problem.progress, problem.workers
    progress.begin("Ranking links", 3 * min(max_size, 3 * problem.size))
    count = workers.call(
        lambda test, rules: kernel.rank_edges(test, rules, plan, edges, queues, events, sets, scratch, progress.done),
        as_odds=True,
        ceiling=math.inf,
    )
    progress.check()
    return Run(pairs, marginals, events[:count], sets, log_prior_odds)


def _max_log_odds(gamma: float) -> float:
    return math.log((1 - gamma) / gamma) if gamma else math.inf


def candidates(problem: Problem) -> tuple[NDArray[np.int64], NDArray[np.float64], float]:
    """The most dependent pairs, their marginal log Bayes factors, and the log prior odds of independence."""
    size = problem.size
    limit, stride = CANDIDATES_PER_VARIABLE * size, max(size * size // (2 * PRIOR_SAMPLE), 1)
    keys, values, sample = np.empty(0, np.int64), np.empty(0), []
    for block, marginals in marginal_blocks(problem, np.arange(size), as_odds=True):
        upper = (block[:, None] < np.arange(size)) & (marginals < np.inf)
        sample.append(marginals[upper][::stride])
        if problem.status.size:
            marginals[problem.status[block] == REQUIRED] = -np.inf
        found = np.flatnonzero(upper & (marginals <= (values.max() if len(values) >= limit else np.inf)))
        keys, values = np.append(keys, found + block[0] * size), np.append(values, rounded(marginals.ravel()[found]))
        if len(values) > limit:
            best = np.sort(np.argpartition(values, limit)[:limit])
            keys, values = keys[best], values[best]
    share = _dependent_share(np.concatenate(sample)) / 2
    return np.column_stack(np.divmod(keys, size)), values, math.log((1 - share) / share)


def _dependent_share(log_factors: NDArray[np.float64]) -> float:
    """Maximises the sum of log(a f1 + (1 - a) f0), which is concave in a, by bisection on its slope."""
    ratios = np.exp(log_factors)
    low, high = PRIOR_RANGE
    for _ in range(24):
        share = (low + high) / 2
        low, high = (share, high) if np.sum((1 - ratios) / (share + (1 - share) * ratios)) > 0 else (low, share)
    return share


def _new_edges(problem: Problem, pairs: NDArray[np.int64], marginals: NDArray[np.float64]) -> kernel.Edges:
    owners = pairs.ravel()
    ends = problem.new_evidence(pairs[:, ::-1].flatten())
    ends.values[:] = np.repeat(marginals, 2)
    assumed = ends.values == -np.inf
    # Each owner's assumed links come first, and it knows them from the start.
    owned = np.lexsort((~assumed, owners))
    return kernel.Edges(
        ends,
        marginals,
        added=np.where(assumed[::2], kernel.ASSUMED, kernel.ABSENT),
        aware=assumed,
        seen=np.zeros(len(owners), np.int64),
        starts=np.searchsorted(owners[owned], np.arange(problem.size + 1)),
        owned=owned,
        known=ends.others[owned],
        known_counts=np.bincount(owners[assumed], minlength=problem.size),
    )
