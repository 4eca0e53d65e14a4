"""How one variable depends on its parents.

A stratum is one combination of the parents' levels. Strata are numbered with the last parent changing fastest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.sampling import draw_codes
from fdrcore.networks.dependent_noise import DependentNoise

Noise = np.random.Generator | DependentNoise
Column = NDArray[Any]  # uint8 codes or float64 numbers
Cuts = tuple[tuple[float, ...], ...]


@dataclass(frozen=True, eq=False)
class Table:
    """A categorical variable. A numeric parent acts through the interval that it falls in."""

    labels: tuple[str, ...]
    probabilities: NDArray[np.float64]  # stratum, level
    cuts: Cuts = ()  # for each numeric parent
    ordered: bool = False

    @cached_property
    def _cumulative(self) -> NDArray[np.float64]:
        sums = np.cumsum(self.probabilities, axis=1)
        return np.ascontiguousarray(sums / sums[:, -1:])

    def draw(self, parents: Sequence[Column], levels: Sequence[int], out: Column, rng: Noise) -> None:
        draw_codes(self._cumulative, strata_of(parents, levels, len(out), self.cuts), rng.random(len(out)), out)


@dataclass(frozen=True, eq=False)
class Linear:
    """A number: in each stratum of its categorical parents, a line in its numeric parents plus Gaussian noise."""

    intercepts: NDArray[np.float64]  # stratum
    weights: NDArray[np.float64]  # stratum, numeric parent
    deviations: NDArray[np.float64]  # stratum; the standard deviation of the noise

    @property
    def labels(self) -> tuple[str, ...]:
        return ()

    def draw(self, parents: Sequence[Column], levels: Sequence[int], out: Column, rng: Noise) -> None:
        strata = strata_of(parents, levels, len(out)) if any(levels) else 0
        rng.standard_normal(out=out)
        out *= self.deviations[strata]
        out += self.intercepts[strata]
        for weights, values in zip(self.weights.T, numeric_parents(parents, levels), strict=True):
            out += weights[strata] * values


Node = Table | Linear


def numeric_parents(parents: Sequence[Column], levels: Sequence[int]) -> list[Column]:
    return [values for values, count in zip(parents, levels, strict=True) if not count]


def strata_of(parents: Sequence[Column], levels: Sequence[int], rows: int, cuts: Cuts = ()) -> NDArray[np.int64]:
    """Each row's stratum. A numeric parent has 0 levels, and counts only if `cuts` divide it."""
    strata = np.zeros(rows, np.int64)
    remaining = iter(cuts)
    for values, count in zip(parents, levels, strict=True):
        if count:
            strata *= count
            strata += values
        elif cuts:
            points = next(remaining)
            strata *= len(points) + 1
            strata += np.searchsorted(points, values)
    return strata
