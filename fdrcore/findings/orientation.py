"""Directions for the kept links: LMM's ranked colliders (Mahdi and Mezey 2013, Algorithm 3), then Meek's rules.

The FDR covers links. It says nothing of these directions.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from fdrcore.networks.ancestry import ancestors
from fdrcore.runtime.progress import Progress
from fdrcore.search.links import rounded
from fdrcore.search.methods.lmm import candidates
from fdrcore.search.problem import Problem
from fdrcore.search.queries import Query, ask
from fdrcore.search.settings import check_count
from fdrcore.search.skeleton import HasSkeleton, Skeleton, as_skeleton, parts_of

Triple = tuple[int, int, int]

POOL = 4  # an end conditions on subsets of its strongest other neighbours


class PartialDag:
    """A skeleton whose links gain directions, and never a cycle."""

    def __init__(self, links: list[list[int]]) -> None:
        self.neighbours: dict[int, list[int]] = defaultdict(list)  # strongest first
        self.parents: dict[int, set[int]] = defaultdict(set)
        for x, y in links:
            self.neighbours[x].append(y)
            self.neighbours[y].append(x)
        self.links = {(x, y) for x, others in self.neighbours.items() for y in others}

    def unshielded(self) -> Iterator[Triple]:
        for middle, others in sorted(self.neighbours.items()):
            yield from ((x, middle, y) for x, y in combinations(sorted(others), 2) if (x, y) not in self.links)

    def is_open(self, x: int, y: int) -> bool:
        return (x, y) in self.links and x not in self.parents[y] and y not in self.parents[x]

    def point(self, causes: tuple[int, ...], effect: int) -> bool:
        """Adds all of these arrows or, where one would oppose an arrow or a path, none."""
        free = effect not in ancestors(self.parents, causes)
        if free:
            self.parents[effect].update(causes)
        return free

    def compelled(self, x: int, y: int) -> bool:
        """Whether one of Meek's (1995) four rules demands x -> y."""
        beside = [parent for parent in self.parents[y] if self.is_open(x, parent)]
        return (
            any((parent, y) not in self.links for parent in self.parents[x])
            or any(x in self.parents[parent] for parent in self.parents[y])
            or any(pair not in self.links for pair in combinations(beside, 2))
            or any(
                self.is_open(x, start) and (start, y) not in self.links and (x, parent) in self.links
                for parent in self.parents[y]
                for start in self.parents[parent]
            )
        )

    def apply_meek_rules(self) -> None:
        """Where the rules demand both directions the colliders conflict, and the link stays undirected."""
        changed = True
        while changed:
            changed = False
            for x, y in sorted(self.links):
                if self.is_open(x, y) and self.compelled(x, y) and not self.compelled(y, x):
                    changed |= self.point((x,), y)


def orient(skeleton: Skeleton | HasSkeleton, kept: int) -> NDArray[np.int8]:
    """Direct the strongest links by LMM's published rule. It has no error rate: `directions` has one.

    Parameters
    ----------
    skeleton : Skeleton or FdrResult
        The result of `learn` or `estimate_fdr`.
    kept : int
        How many of the first links make up the graph.

    Returns
    -------
    ndarray of int8
        For each of those links: 1 for x -> y, -1 for y -> x, and 0 where the rule does not say.

    Examples
    --------
    >>> import fdrcore, numpy as np, pandas as pd
    >>> rain, hose, noise = np.random.default_rng(0).normal(size=(3, 1000))
    >>> table = pd.DataFrame({"rain": rain, "hose": hose, "wet": rain + hose + noise})
    >>> result = fdrcore.estimate_fdr(fdrcore.learn(table))
    >>> result.select(q=0.05).y.tolist(), fdrcore.orient(result, result.count(q=0.05)).tolist()
    (['wet', 'wet'], [1, 1])
    """
    whole = as_skeleton(skeleton, "orient")
    check_count("kept", kept, least=0)
    signs = np.zeros(min(kept, len(whole)), np.int8)
    for part in parts_of(whole):
        own = np.flatnonzero((part.ranks < kept) & ((part.ranks >= 0) | part.skeleton.assumed))
        shown = part.ranks[own] >= 0
        ranks, first_ends = part.ranks[own][shown], part.columns[part.skeleton.pairs[own, 0]][shown]
        signs[ranks] = _orient(part.skeleton, own)[shown] * np.where(whole.pairs[ranks, 0] == first_ends, 1, -1)
    return signs


def _orient(skeleton: Skeleton, ranks: NDArray[np.intp]) -> NDArray[np.int8]:
    problem = Problem(skeleton.data, skeleton.settings, None, Progress())
    links = problem.place[skeleton.pairs[ranks]].tolist()
    graph = PartialDag(links)
    if skeleton.data.knowledge:
        for x, y in sorted(graph.links):
            if not problem.known.allowed_arcs[y, x]:
                graph.point((x,), y)
    # A search for one variable's neighbours says nothing of the links among them, so no triple is known unshielded.
    if skeleton.settings.target is None:
        for x, middle, y in ranked_colliders(problem, graph):
            graph.point((x, y), middle)
        graph.apply_meek_rules()
    return np.array([(x in graph.parents[y]) - (y in graph.parents[x]) for x, y in links], np.int8)


def ranked_colliders(problem: Problem, graph: PartialDag) -> list[Triple]:
    """The triples whose ends are more dependent with the middle given than without it, clearest first."""
    triples = list(graph.unshielded())
    if not triples:
        return []
    queries: list[Query] = []
    starts = []
    for x, middle, y in triples:
        for forced in ((middle,), ()):
            for end, other in ((x, y), (y, x)):
                pool = [neighbour for neighbour in graph.neighbours[end] if neighbour != middle][:POOL]
                starts.append(len(queries))
                for size in range(max(min(problem.max_k, POOL + 1) - len(forced), 0) + 1):
                    queries += [(end, other, (*given, *forced)) for given in combinations(pool, size)]
    odds = np.maximum.reduceat(ask(problem, queries, as_odds=True)[0], starts) + candidates(problem)[2]
    log_joint = -np.logaddexp(0, odds).reshape(-1, 2, 2).sum(axis=2)
    # A triple whose every test with the middle was skipped has shown nothing.
    gains = rounded(np.exp(log_joint[:, 0]) - np.exp(log_joint[:, 1])) * np.isfinite(odds).reshape(-1, 4).all(axis=1)
    return [triples[place] for place in np.argsort(-gains, kind="stable") if gains[place] > 0]
