"""One DAG inside a skeleton, by hill climbing with a tabu list: the second phase of MMHC."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from fdrcore.fdr.surrogate.family_scores import family_scorer
from fdrcore.networks.ancestry import Parents, ancestors
from fdrcore.runtime.progress import Progress
from fdrcore.search.knowledge import allowed_arcs
from fdrcore.search.skeleton import Skeleton

Arc = tuple[int, int]  # parent, child
Move = frozenset[int]  # the arcs to switch: one to add or delete it, both of a link to reverse it

# As in Tsamardinos, Brown and Aliferis (2006).
TABU_LENGTH = 100
PATIENCE = 15

MAX_TABLE = 1 << 20  # cells of one variable's probability table


def fit_dag(skeleton: Skeleton, progress: Progress | None = None) -> Parents:
    """The parents of each variable in the best-scoring DAG found among the skeleton's links.

    It has every assumed link, and no arc that prior knowledge forbids.
    """
    data = skeleton.data
    family_score = family_scorer(data)

    def score(child: int, parents: tuple[int, ...]) -> float:
        too_large = prod(len(data.labels[variable]) or 1 for variable in (child, *parents)) > MAX_TABLE
        return -np.inf if too_large else family_score(child, parents)

    allowed = allowed_arcs(data) if data.knowledge else None

    def arcs_of(pairs: NDArray[np.int64]) -> list[Arc]:
        arcs = [arc for x, y in pairs.tolist() for arc in ((x, y), (y, x))]
        return [arc for arc in arcs if allowed is None or allowed[arc]]

    required, free = arcs_of(skeleton.pairs[skeleton.assumed]), arcs_of(skeleton.pairs[~skeleton.assumed])
    # Equivalent DAGs tie. Sorting by name keeps the winner independent of the order of the columns.
    free.sort(key=lambda arc: [str(data.names[end]) for end in arc])
    return climb(len(data.names), free, required, score, progress or Progress())


def climb(
    variables: int,
    free: Sequence[Arc],
    fixed: Sequence[Arc],
    score: Callable[[int, tuple[int, ...]], float],
    progress: Progress,
) -> Parents:
    """Start from the fixed arcs, and take the best move that leads to no recent graph, even if it scores lower."""
    graph = _Graph(variables, free, fixed, score)
    best, best_total, stalled = graph.snapshot(), 0.0, 0
    recent = deque([graph.present], maxlen=TABU_LENGTH)
    while stalled < PATIENCE:
        progress.check()
        move = next((move for move in graph.moves() if graph.present ^ move not in recent), None)
        if move is None:
            break
        graph.apply(move)
        recent.append(graph.present)
        stalled += 1
        if graph.total > best_total + 1e-6:
            best, best_total, stalled = graph.snapshot(), graph.total, 0
    return best


class _Graph:
    """A DAG that knows what switching each free arc on or off would add to its score."""

    def __init__(
        self, variables: int, free: Sequence[Arc], fixed: Sequence[Arc], score: Callable[[int, tuple[int, ...]], float]
    ) -> None:
        self.arcs, self.score = free, cache(score)
        self.parents: list[tuple[int, ...]] = [()] * variables
        self.present: frozenset[int] = frozenset()
        self.total = 0.0
        index = {arc: number for number, arc in enumerate(free)}
        self.opposite = np.array([index.get((child, parent), -1) for parent, child in free], dtype=np.int64)
        self.is_on = np.zeros(len(free) + 1, bool)  # the last stands for an opposite that is not free
        self.gains = np.zeros(len(free) + 1)
        self.incoming: list[list[int]] = [[] for _ in range(variables)]
        for number, (_, child) in enumerate(free):
            self.incoming[child].append(number)
        for parent, child in fixed:
            if not self._closes_cycle(parent, child):
                self.parents[child] = self._switched(parent, child)
        for child in range(variables):
            self._rescore(child)

    def snapshot(self) -> Parents:
        return tuple(self.parents)

    def moves(self) -> Iterator[Move]:
        """Those that leave a DAG, best first. Switching an arc on switches its opposite off."""
        reverses = self.is_on[self.opposite]
        gains = self.gains[:-1] + np.where(reverses, self.gains[self.opposite], 0.0)
        for arc in np.argsort(-gains.round(6), kind="stable").tolist():
            if np.isfinite(gains[arc]) and (self.is_on[arc] or not self._closes_cycle(*self.arcs[arc])):
                yield frozenset([arc, int(self.opposite[arc])] if reverses[arc] else [arc])

    def apply(self, move: Move) -> None:
        self.present ^= move
        for arc in move:
            parent, child = self.arcs[arc]
            self.total += self.gains[arc]
            self.is_on[arc] ^= True
            self.parents[child] = self._switched(parent, child)
            self._rescore(child)

    def _switched(self, parent: int, child: int) -> tuple[int, ...]:
        return tuple(sorted(set(self.parents[child]) ^ {parent}))

    def _rescore(self, child: int) -> None:
        for arc in self.incoming[child]:
            self.gains[arc] = self.score(child, self._switched(*self.arcs[arc])) - self.score(
                child, self.parents[child]
            )

    def _closes_cycle(self, parent: int, child: int) -> bool:
        """Whether the child is an ancestor of the parent, other than by the one arc that would be reversed."""
        return child in ancestors(self.parents, [other for other in self.parents[parent] if other != child])
