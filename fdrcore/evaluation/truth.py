"""A true graph, lined up by name with the variables of a Dataset."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from os import PathLike
from typing import Any

import numpy as np

from fdrcore.data.names import Names
from fdrcore.errors import InputError
from fdrcore.kernels.citests.oracle import Oracle, separated
from fdrcore.networks.ancestry import Parents
from fdrcore.networks.catalogue import load_truth
from fdrcore.networks.network import Network
from fdrcore.networks.reference import ReferenceGraph
from fdrcore.search.skeleton import Skeleton

Pair = tuple[int, int]


def ordered(x: int, y: int) -> Pair:
    return (x, y) if x < y else (y, x)


@dataclass(frozen=True, eq=False)
class Truth:
    """Positions are those of `data.names`, followed by the true graph's variables that the data lack."""

    source: Network | ReferenceGraph
    names: tuple[Hashable, ...]
    positions: tuple[int, ...]  # of each of the source's variables
    links: frozenset[Pair]  # those that the search was asked about: all, or the target's
    pair_count: int  # of all pairs that it was asked about

    @cached_property
    def source_positions(self) -> dict[int, int]:
        return {position: own for own, position in enumerate(self.positions)}

    @cached_property
    def parents(self) -> Parents | None:
        """None unless the true graph is a DAG: only a DAG says which sets separate a pair."""
        if isinstance(self.source, ReferenceGraph) and self.source.undirected:
            return None
        place = dict(zip(self.source.names, self.positions, strict=True))
        parents: list[list[int]] = [[] for _ in self.names]
        for cause, effect in self.source.arcs:
            if place[cause] != place[effect] or cause == effect:  # the dummies of one factor share a place
                parents[place[effect]].append(place[cause])
        try:
            TopologicalSorter(dict(enumerate(parents))).prepare()
        except CycleError:
            return None
        return tuple(map(tuple, parents))

    def separates(self, x: int, y: int, given: Sequence[int]) -> bool:
        """Whether `given` d-separates the pair in the true DAG."""
        size = len(self.names)
        oracle = Oracle(*self._relatives, np.empty(size, np.int64), np.empty(2 * size, np.int64))
        return separated(oracle, int(x), int(y), np.array(given, np.int64))

    @cached_property
    def _relatives(self) -> tuple[np.ndarray, np.ndarray]:
        assert self.parents is not None
        groups = [group for parents in self.parents for group in (list(parents), [])]
        for child, parents in enumerate(self.parents):
            for parent in parents:
                groups[2 * parent + 1].append(child)
        return np.cumsum([0, *map(len, groups)]), np.array([each for group in groups for each in group], np.int64)


def as_graph(truth: Any) -> Network | ReferenceGraph:
    if isinstance(truth, Network | ReferenceGraph):
        return truth
    if isinstance(truth, str | PathLike):
        return load_truth(truth)
    if hasattr(truth, "is_directed"):  # NetworkX
        links = tuple(dict.fromkeys(truth.edges()))
        return ReferenceGraph(tuple(truth), *((links, ()) if truth.is_directed() else ((), links)))
    if isinstance(truth, list | tuple | set) and all(isinstance(arc, tuple | list) and len(arc) == 2 for arc in truth):
        return ReferenceGraph.of(map(tuple, truth))
    raise InputError(f"The truth must be a network, a graph or a list of arcs, not of type {type(truth).__name__}.")


def align(source: Network | ReferenceGraph, skeleton: Skeleton) -> Truth:
    """Match a true graph to the data of a skeleton."""
    names = list(skeleton.data.names)
    source = source.for_columns(names) if isinstance(source, ReferenceGraph) else source
    place = {name: position for position, name in enumerate(names)}
    found = {name: place[column] for name, column in Names(names).matches(source.names).items()}
    factors = {
        column: place[factor] for factor, columns in skeleton.data.dummies if factor in place for column in columns
    }
    found |= {name: factors[column] for name, column in Names(list(factors)).matches(source.names).items()}
    if len(found) < 2:
        raise InputError(
            f"The true graph names variables such as {source.names[0]!r}, but the data have columns such as "
            f"{names[0]!r}. Give the variables the same names in both."
        )
    for name in source.names:
        if name not in found:
            found[name] = len(names)
            names.append(name)
    links = {ordered(found[x], found[y]) for x, y in source.links if found[x] != found[y]}
    # The columns that describe the rows, or are adjusted for, were never candidates.
    described = skeleton.data.structure.columns if skeleton.data.structure else ()
    absent = {found[name] for name in Names(described).matches(source.names)} - set(place.values())
    links = {link for link in links if absent.isdisjoint(link)}
    pair_count = (len(names) - len(absent)) * (len(names) - len(absent) - 1) // 2
    if skeleton.settings.target is not None:
        target = names.index(skeleton.settings.target)
        links, pair_count = {link for link in links if target in link}, len(names) - len(absent) - 1
    return Truth(source, tuple(names), tuple(found[name] for name in source.names), frozenset(links), pair_count)
