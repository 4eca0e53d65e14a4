"""What a method returns, in the kernels' numbering."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.outcome import Outcome
from fdrcore.search.links import Links


class Outcomes(NamedTuple):
    """The fields of the kernels' Outcome, with a value for each of several tests."""

    log_p: NDArray[np.float64]
    statistic: NDArray[np.float64]
    df: NDArray[np.float64]
    rows: NDArray[np.float64]
    information: NDArray[np.float64]
    trend: NDArray[np.float64]
    free: NDArray[np.float64]

    @classmethod
    def of(cls, table: NDArray[np.float64]) -> "Outcomes":
        """From rows as the kernels write them."""
        return cls(**dict(zip(Outcome._fields, np.moveaxis(table, -1, 0), strict=True)))


class Found(NamedTuple):
    """Each array has one row for each link."""

    x: NDArray[np.int64]
    y: NDArray[np.int64]
    log_p: NDArray[np.float64]
    log_scale: NDArray[np.float64]
    sets: NDArray[np.int64]
    outcomes: NDArray[np.float64]  # of the deciding test, for Outcomes.of
    aware: NDArray[np.bool_]

    @classmethod
    def by_p_value(cls, links: Links, outcomes: NDArray[np.float64]) -> "Found":
        return cls(links.x, links.y, links.log_p, links.log_p, links.sets, outcomes, np.ones((len(links.x), 2), bool))

    @classmethod
    def joined(cls, parts: list["Found"]) -> "Found":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def links(self) -> Links:
        return Links(self.x, self.y, self.log_p, self.sets)

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Found":
        return Found._make(column[rows] for column in self)
