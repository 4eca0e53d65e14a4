"""The few variables that each variable's parents are drawn from, chosen anew as more is known of the network."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.order_mcmc.candidates import Choice, choose_candidates
from fdrcore.search.links import store_sets
from fdrcore.search.problem import Problem

SHORTLIST = 256  # a parent is sought among this many variables: those that depend most on the child
CONTEXTS = 10
USUAL_CANDIDATES = 12
SPARE, FRESH = 5, 2  # the places that are open to a newcomer: as a rule, and at the least
LOOSE_ALPHA = 0.3


class Beliefs(NamedTuple):
    """What is known so far. Each list has an entry for each variable."""

    neighbours: list[dict[int, float]]  # with the probability of the link
    parent_sets: list[list[tuple[int, ...]]]  # one from each chain


def shortlists(problem: Problem, marginals: NDArray[np.float64]) -> NDArray[np.int64]:
    if problem.data.knowledge:
        marginals = np.where(problem.known.allowed_arcs.T, marginals, np.inf)
    best = np.argsort(marginals, axis=1, kind="stable")[:, :SHORTLIST]
    return np.where(np.take_along_axis(marginals, best, axis=1) < np.inf, best, -1)


def choose_parents(problem: Problem, shortlisted: NDArray[np.int64], beliefs: Beliefs, width: int) -> NDArray[np.int64]:
    """Required parents, likely parents, other neighbours, and then whatever adds most to a plausible set of parents.

    Each candidate doubles a variable's sets, so only a crowded one gets up to `width` of them.
    """
    contexts, candidates = np.full((problem.size, CONTEXTS, width + 1), -1), np.full((problem.size, width), -1)
    required: list[list[int]] = [[] for _ in range(problem.size)]
    for cause, effect in problem.known.required_arcs.T.tolist():
        if not {cause, effect} & problem.set_aside.keys():
            required[effect].append(cause)
    for child, (neighbours, parent_sets) in enumerate(zip(*beliefs, strict=True)):
        ranked = sorted(neighbours, key=lambda other: -neighbours[other])
        if problem.data.knowledge:
            ranked = [other for other in ranked if problem.known.allowed_arcs[other, child]]
        votes = Counter(parent for members in parent_sets for parent in members)
        staying = sorted(ranked, key=lambda other: -votes[other])
        staying = [other for other in staying if neighbours[other] > 0.05][: max(width - FRESH, 0)]
        staying = list(dict.fromkeys(required[child] + staying))[:width]
        candidates[child, : len(staying)] = staying
        likely = [other for other in ranked if neighbours[other] >= 0.5][: 4 if problem.test.tables_only else width]
        store_sets(contexts[child], _contexts(tuple(likely), parent_sets))
    quotas = np.maximum(np.count_nonzero(candidates >= 0, axis=1) + SPARE, USUAL_CANDIDATES)
    choice = Choice(shortlisted, contexts, candidates)
    problem.workers.run(
        "Choosing possible parents",
        problem.size,
        lambda test, rules: choose_candidates(
            test, rules, choice, np.empty((CONTEXTS, shortlisted.shape[1])), problem.progress.done
        ),
        ceiling=math.log(LOOSE_ALPHA),
    )
    return np.where(np.arange(width) < quotas[:, None], candidates, -1)


def _contexts(neighbours: tuple[int, ...], parent_sets: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """Sets that a parent could be added to: the commonest so far, and the first of them less one member."""
    commonest = [members for members, _ in Counter(parent_sets).most_common(3)]
    first = commonest[0] if commonest else neighbours
    less_one = [first[:place] + first[place + 1 :] for place in range(min(len(first), 4))]
    wanted = [*commonest, neighbours, *less_one, *((other,) for other in neighbours[:2]), ()]
    return list(dict.fromkeys(tuple(sorted(members)) for members in wanted))
