"""A world like the user's in which the truth is known: a fitted network for each plain search behind a skeleton."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.errors import InputError
from fdrcore.networks.network import Network
from fdrcore.networks.reference import ReferenceGraph
from fdrcore.runtime.progress import Progress
from fdrcore.search.learning import run_search
from fdrcore.search.rows.inner import Inner
from fdrcore.search.rows.merging import search_inners
from fdrcore.search.rows.residuals import on_residuals
from fdrcore.search.skeleton import Part, Skeleton, from_parts, parts_of


@dataclass(frozen=True, eq=False)
class World:
    """For dependent rows, a sample has the same levels, lags and effective numbers of rows, and real past values."""

    skeleton: Skeleton
    parts: tuple[Part, ...]  # on residuals
    networks: tuple[Network, ...]

    @classmethod
    def like(cls, skeleton: Skeleton, fit: Callable[[Skeleton], Network]) -> "World":
        parts = tuple(part._replace(skeleton=on_residuals(part.skeleton)) for part in parts_of(skeleton))
        if not parts:
            raise InputError("Nothing was left to search, so there is nothing to simulate. Check the data notes.")
        return cls(skeleton, parts, tuple(fit(part.skeleton) for part in parts))

    @property
    def truth(self) -> Network | ReferenceGraph:
        """For dependent rows, the pairs that are linked at any lag or level."""
        data = self.skeleton.data
        if data.structure is None:
            return self.networks[0]
        pairs = set()
        for part, network in zip(self.parts, self.networks, strict=True):
            place = {name: variable for variable, name in enumerate(part.skeleton.data.names)}
            for arc in ([place[name] for name in arc] for arc in network.arcs):
                x, y = part.columns[arc].tolist()
                pairs |= {(min(x, y), max(x, y))} if part.scope.covers(x, y, part.lags[arc[0]]) else set()
        return ReferenceGraph(data.names, (), tuple((data.names[x], data.names[y]) for x, y in sorted(pairs)))

    def search(self, n: int, seed: Any, progress: Progress) -> Skeleton:
        """Repeats the search on a fresh sample that stands for `n` of the user's rows, on this thread alone."""
        data, settings, rng = self.skeleton.data, self.skeleton.settings, np.random.default_rng(seed)

        def run(sample: Dataset) -> Skeleton:
            return run_search(sample, settings, threads=1, progress=progress.child())

        inners = [
            _sample(part, network, n / data.n_rows, rng)
            for part, network in zip(self.parts, self.networks, strict=True)
        ]
        return run(inners[0].data) if data.structure is None else search_inners(data, inners, settings, run)

    def is_true(self, found: Skeleton) -> NDArray[np.bool_]:
        """For each link of a sample's search. It must be at the right lag and level."""
        arcs = {
            (part.level, part.scope): {frozenset(arc) for arc in network.arcs}
            for part, network in zip(self.parts, self.networks, strict=True)
        }

        def judge(part: Part) -> list[bool]:
            names, true = part.skeleton.data.names, arcs[part.level, part.scope]
            ends = (product(*part.skeleton.ends(rank)) for rank in range(len(part.skeleton)))
            return [any(frozenset((names[x], names[y])) in true for x, y in pairs) for pairs in ends]

        return np.array(from_parts(found, judge), bool)


def _sample(part: Part, network: Network, growth: float, rng: np.random.Generator) -> Inner:
    own = part.skeleton.data
    n = round(own.n_rows * growth)
    rows = np.resize(np.arange(own.n_rows), n)
    past = {own.names[variable]: own.column(variable)[rows] for variable in np.flatnonzero(part.lags).tolist()}
    nuisance = None if own.nuisance is None else own.nuisance.take(rows)
    sample = replace(network.dataset(n, rng, held=past), knowledge=own.knowledge, nuisance=nuisance)
    place = {name: variable for variable, name in enumerate(own.names)}
    variables = [place[name] for name in sample.names]
    return Inner(sample, part.columns[variables], part.lags[variables], part.level, part.rows[rows], scope=part.scope)
