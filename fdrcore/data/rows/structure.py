"""How the rows of a table depend on one another."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.rows.nuisance import Nuisance, is_constant_within
from fdrcore.limits import MIN_ROWS

MOST_SINGLE = 0.6  # of the groups
LEAST_REPEATS = 0.35  # of the rows, beyond each group's first


@dataclass(frozen=True, eq=False)
class RowStructure:
    """What a search must allow for. Each array has a value for each row. The columns named here are no variables."""

    nuisance: Nuisance  # all but the groups' own means: adjusted columns, periods, trend, seasons and batches
    group: Hashable | None = None
    groups: NDArray[np.int64] | None = None  # numbered from 0
    time: tuple[Hashable, ...] = ()  # the columns that tell it; none if it is the order of the rows
    steps: NDArray[np.int64] | None = None  # consecutive rows of a group differ by 1
    lags: int = 0
    adjusted: tuple[Hashable, ...] = ()
    adjusted_values: tuple[NDArray[np.float64], ...] = ()
    continuous: tuple[bool, ...] = ()  # of each adjusted column
    composition: tuple[Hashable, ...] = ()  # variables of which only the ratios mean anything
    common_factor: bool = False  # one hidden cause of all the ordered variables is allowed for
    targets: NDArray[np.bool_] | None = None  # in a resample of a series, the other rows only supply past values

    @property
    def columns(self) -> tuple[Hashable, ...]:
        return (*(() if self.group is None else (self.group,)), *self.time, *self.adjusted)

    @property
    def has_within_level(self) -> bool:
        """Where most groups are single rows, two levels would each be too thin, and the rows are only worth less."""
        if self.groups is None:
            return True
        sizes, rows = np.bincount(self.groups), len(self.groups)
        repeated = rows - len(sizes) >= max(LEAST_REPEATS * rows, MIN_ROWS) and np.mean(sizes == 1) < MOST_SINGLE
        return len(sizes) < MIN_ROWS or bool(repeated) or self.lags > 0

    @property
    def within_design(self) -> Nuisance:
        return self.nuisance if self.groups is None else self.nuisance.with_factor(self.groups)

    @property
    def shared_design(self) -> Nuisance:
        """Without the factors that divide each group further, and so would take its mean away."""
        groups, factors = self.groups, self.nuisance.factors
        finer = [groups is not None and own.max() > groups.max() and is_constant_within(own, groups) for own in factors]
        return replace(self.nuisance, factors=factors[~np.array(finer, bool)])

    def take(self, rows: NDArray[np.intp]) -> "RowStructure":
        return replace(
            self,
            nuisance=self.nuisance.take(rows),
            groups=None if self.groups is None else np.unique(self.groups[rows], return_inverse=True)[1],
            steps=None if self.steps is None else self.steps[rows],
            adjusted_values=tuple(values[rows] for values in self.adjusted_values),
            targets=None if self.targets is None else self.targets[rows],
        )
