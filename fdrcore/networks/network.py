"""A Bayesian network, and samples from it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from fdrcore.data.dataset import MISSING, Dataset, Kind
from fdrcore.data.knowledge import Arc
from fdrcore.data.screening import screen
from fdrcore.errors import InputError
from fdrcore.limits import check_size
from fdrcore.networks.dependent_noise import LAYOUTS, DependentNoise, Rows
from fdrcore.networks.nodes import Column, Linear, Node


@dataclass(frozen=True, eq=False)
class Network:
    """A directed acyclic graph with the distribution of each variable given its parents."""

    names: tuple[Hashable, ...]
    parents: tuple[tuple[int, ...], ...]  # positions in names
    nodes: tuple[Node, ...]
    missing: tuple[float, ...] = ()  # the share of each variable that a sample hides, completely at random
    rows: Rows = "independent"

    def __repr__(self) -> str:
        return f"Network({len(self.names)} variables, {len(self.arcs)} arcs)"

    @cached_property
    def arcs(self) -> tuple[Arc, ...]:
        return tuple(
            (self.names[parent], name)
            for name, parents in zip(self.names, self.parents, strict=True)
            for parent in parents
        )

    @property
    def links(self) -> tuple[Arc, ...]:
        return self.arcs

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(
            "numeric" if isinstance(node, Linear) else "ordinal" if node.ordered else "categorical"
            for node in self.nodes
        )

    @cached_property
    def order(self) -> tuple[int, ...]:
        """Every variable, parents before children."""
        try:
            return tuple(TopologicalSorter(dict(enumerate(self.parents))).static_order())
        except CycleError as error:
            cycle = " → ".join(str(self.names[variable]) for variable in error.args[1])
            raise InputError(f"The network has a cycle: {cycle}. Remove one of these arcs.") from None

    def sample(self, n: int, seed: Any = 0) -> pd.DataFrame:
        """`n` rows, after an "id" and a "time" if they have any. The seed is one for `numpy.random.default_rng`."""
        data, described = self._draw(n, seed, {})
        return pd.concat([pd.DataFrame(described), data.to_frame()], axis=1) if described else data.to_frame()

    def dataset(self, n: int, seed: Any = 0, held: Mapping[Hashable, Column] | None = None) -> Dataset:
        """The rows of `sample`, ready for the search. The variables in `held` take those values, and are not drawn."""
        if self.rows != "independent":
            from fdrcore.data.preparation import prepare  # the structure is found, as it would be in a user's table

            return prepare(self.sample(n, seed))
        return screen(self._draw(n, seed, held or {})[0])

    def _draw(self, n: int, seed: Any, held: Mapping[Hashable, Column]) -> tuple[Dataset, Mapping[str, Column]]:
        if not isinstance(n, Integral) or n < 1:
            raise InputError(f"The number of rows must be a whole number of at least 1, not {n!r}.")
        check_size(n, len(self.names))
        try:
            rng = np.random.default_rng(seed)
        except (TypeError, ValueError):
            raise InputError(f"The seed must be a whole number of at least 0, not {seed!r}.") from None
        numeric = self.kinds.count("numeric")
        data = Dataset(
            names=self.names,
            kinds=self.kinds,
            labels=tuple(node.labels for node in self.nodes),
            codes=np.empty((len(self.names) - numeric, n), np.uint8),
            numbers=np.empty((numeric, n)),
        )
        columns = [data.column(variable) for variable in range(len(self.names))]
        noise = None if self.rows == "independent" else DependentNoise(rng, LAYOUTS[self.rows], n)
        for variable in self.order:
            parents, out = self.parents[variable], columns[variable]
            levels = [len(data.labels[parent]) for parent in parents]
            if self.names[variable] in held:
                values = held[self.names[variable]]
                out[:] = np.nan_to_num(values) if data.is_numeric[variable] else np.where(values == MISSING, 0, values)
            else:
                self.nodes[variable].draw([columns[parent] for parent in parents], levels, out, noise or rng)
        for variable in np.flatnonzero(self.missing):
            columns[variable][rng.random(n) < self.missing[variable]] = np.nan if data.is_numeric[variable] else MISSING
        return data, noise.columns if noise else {}
