"""The few variables that each variable's parents are drawn from, chosen anew as more is known of the network."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.order_mcmc.candidates import Additions, fill_candidates
from fdrcore.search.links import store_sets
from fdrcore.search.methods.consensus.scores import Scores
from fdrcore.search.problem import Problem

SHORTLIST = 256  # a parent is sought among this many variables: those that depend most on the child
USUAL_CANDIDATES = 10
SPARE, FRESH = 5, 2  # the places that are open to a newcomer: as a rule, and at the least


class Beliefs(NamedTuple):
    """What is known so far. Each list has an entry for each variable."""

    neighbours: list[dict[int, float]]  # with the probability of the link
    parent_sets: list[list[tuple[int, ...]]]  # one from each chain


def shortlists(problem: Problem, marginals: NDArray[np.float64]) -> NDArray[np.int64]:
    if problem.data.knowledge:
        marginals = np.where(problem.known.allowed_arcs.T, marginals, np.inf)
    best = np.argsort(marginals, axis=1, kind="stable")[:, :SHORTLIST]
    return np.where(np.take_along_axis(marginals, best, axis=1) < np.inf, best, -1)


class ParentChooser:
    """Remembers what each shortlisted variable adds to each context, since most contexts come up again."""

    def __init__(self, scores: Scores, shortlisted: NDArray[np.int64]) -> None:
        problem = self.problem = scores.problem
        self.scores, self.shortlisted, self.width = scores, shortlisted, scores.families.candidates.shape[1]
        self.required: list[list[int]] = [[] for _ in range(problem.size)]
        for cause, effect in problem.known.required_arcs.T.tolist():
            if not {cause, effect} & problem.set_aside.keys():
                self.required[effect].append(cause)
        self._rows: dict[tuple[int, tuple[int, ...]], int] = {}
        self._log_p = np.empty((0, shortlisted.shape[1]), np.float32)

    def choose(self, beliefs: Beliefs) -> NDArray[np.int64]:
        """Required parents, the likeliest neighbours, and then whatever adds most to a context.

        Each candidate doubles a variable's sets, so only a crowded one fills all of its places.
        """
        problem, width = self.problem, self.width
        rows = np.full((problem.size, len(beliefs.parent_sets[0]) + 2), -1)  # room for all of `_contexts`
        candidates = np.full((problem.size, width), -1)
        allowed = problem.known.allowed_arcs if problem.data.knowledge else None
        for child, (neighbours, parent_sets) in enumerate(zip(*beliefs, strict=True)):
            ranked = sorted(neighbours, key=neighbours.__getitem__, reverse=True)
            ranked = [
                other for other in ranked if neighbours[other] > 0.05 and (allowed is None or allowed[other, child])
            ]
            staying = list(dict.fromkeys(self.required[child] + ranked[: max(width - FRESH, 0)]))[:width]
            candidates[child, : len(staying)] = staying
            contexts = _contexts(tuple(other for other in ranked if neighbours[other] >= 0.5)[:width], parent_sets)
            own = [self._rows.setdefault((child, context), len(self._rows)) for context in contexts]
            rows[child, : len(own)] = own
        quotas = np.maximum(np.count_nonzero(candidates >= 0, axis=1) + SPARE, USUAL_CANDIDATES)
        self._try_new_contexts()
        fill_candidates(candidates, self.shortlisted, rows, self._log_p)
        return np.where(np.arange(width) < quotas[:, None], candidates, -1)

    def _try_new_contexts(self) -> None:
        new = list(self._rows)[len(self._log_p) :]
        additions = Additions(
            np.array([child for child, _ in new], np.int64),
            np.full((len(new), self.width + 1), -1),
            self.shortlisted,
            np.empty((len(new), self.shortlisted.shape[1]), np.float32),
        )
        store_sets(additions.contexts, (context for _, context in new))
        self.scores.try_additions(additions)
        self._log_p = np.concatenate([self._log_p, additions.log_p])


def _contexts(neighbours: tuple[int, ...], parent_sets: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """Sets that a parent could be added to: each chain's parents, the likely neighbours, and nothing."""
    return list(dict.fromkeys(tuple(sorted(members)) for members in (*parent_sets, neighbours, ())))
