"""What every test of a table is conditioned on: group and period means, trends, seasons and adjusted columns."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

MAX_SWEEPS = 200
CONVERGED = 1e-12  # a sweep that removes less than this share of the variance is the last
ABSORBED = 1e-7  # a column with a smaller share of its variance left is a function of the design


@dataclass(frozen=True, eq=False)
class Nuisance:
    """A linear design with a constant. Both arrays have one column for each row of the table.

    Tests on residuals are tests given the design (Frisch, Waugh and Lovell), once its degrees of freedom are counted.
    """

    factors: NDArray[np.int64]  # levels from 0, each with a mean of its own
    covariates: NDArray[np.float64]
    design_effect: float = 1.0  # by how much the dependence that is left widens the variance of a correlation

    @classmethod
    def empty(cls, rows: int) -> "Nuisance":
        return cls(np.empty((0, rows), np.int64), np.empty((0, rows)))

    def __bool__(self) -> bool:
        return bool(len(self.factors) or len(self.covariates))

    def with_factor(self, levels: NDArray[np.integer]) -> "Nuisance":
        return replace(self, factors=np.vstack([self.factors, np.unique(levels, return_inverse=True)[1]]))

    def with_covariates(self, columns: NDArray[np.float64]) -> "Nuisance":
        return replace(self, covariates=np.vstack([self.covariates, columns]))

    def take(self, rows: NDArray[np.intp]) -> "Nuisance":
        return replace(self, factors=self.factors[:, rows], covariates=self.covariates[:, rows])

    @cached_property
    def rank(self) -> int:
        """The degrees of freedom that it takes beyond a constant. A factor that another refines takes none."""
        return sum(len(sizes) - 1 for _, sizes in self._factors) + len(self._basis)

    @property
    def row_share(self) -> float:
        """The number of independent rows that one row is worth."""
        rows = self.factors.shape[1]
        return max(rows - self.rank, 1) / rows / self.design_effect

    def residuals(self, values: NDArray[np.floating]) -> NDArray[np.float64]:
        """Each row of `values` less its least-squares fit, on the cells that are not NaN. The others stay NaN."""
        out, gaps = np.array(values, np.float64), np.isnan(values)
        patterns: dict[bytes, list[int]] = {}
        for place, missing in enumerate(gaps):
            patterns.setdefault(np.packbits(missing).tobytes(), []).append(place)
        for places in patterns.values():
            present = np.flatnonzero(~gaps[places[0]])
            if len(present) == out.shape[1]:
                out[places] = self._project(out[places])
            elif len(present):
                cells = np.ix_(np.array(places), present)
                out[cells] = self.take(present)._project(out[cells])
        return out

    def _project(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        before = values.var(axis=1)
        values = self._centred(values)
        values -= values @ self._basis.T @ self._basis
        values[values.var(axis=1) <= ABSORBED * before] = 0.0
        return values

    @cached_property
    def _factors(self) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """Each row's level and each level's size, finest factor first."""
        found = [np.unique(factor, return_inverse=True, return_counts=True)[1:] for factor in self.factors]
        kept: list[tuple[NDArray[np.intp], NDArray[np.intp]]] = []
        for levels, sizes in sorted(found, key=lambda factor: -len(factor[1])):
            if not any(is_constant_within(finer, levels) for finer, _ in kept):
                kept.append((levels, sizes))
        return kept

    @cached_property
    def _basis(self) -> NDArray[np.float64]:
        """Orthonormal rows that span what the covariates add to the factors."""
        if not len(self.covariates):
            return self.covariates
        norms = np.sqrt(self.covariates.var(axis=1, keepdims=True) * self.covariates.shape[1])
        centred = self._centred(self.covariates / np.where(norms > 1e-12, norms, np.inf))
        variances, directions = np.linalg.eigh(centred @ centred.T)
        kept = variances > ABSORBED / 100
        return (directions[:, kept] / np.sqrt(variances[kept])).T @ centred

    def _centred(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Less the means of all factors, by alternating projections (Halperin 1962)."""
        values = values - values.mean(axis=1, keepdims=True)
        for column in values:
            whole = column @ column
            for _ in range(MAX_SWEEPS if len(self._factors) > 1 else 1):
                removed = 0.0
                for levels, sizes in self._factors:
                    means = np.bincount(levels, column) / sizes
                    column -= means[levels]
                    removed += float(sizes @ means**2)
                if removed <= CONVERGED * whole:
                    break
        return values


def is_constant_within(groups: NDArray[np.integer], values: NDArray[np.generic]) -> bool:
    one = np.empty(groups.max() + 1, values.dtype)
    one[groups] = values
    return bool((one[groups] == values).all())
