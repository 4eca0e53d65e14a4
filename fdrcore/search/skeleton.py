"""What every search returns."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.errors import check_result
from fdrcore.search.settings import Settings
from fdrcore.vocabulary import METHODS, Method


class HasSkeleton(Protocol):
    @property
    def skeleton(self) -> "Skeleton": ...


def as_skeleton(found: "Skeleton | HasSkeleton", taker: str) -> "Skeleton":
    """For the calls that take the result of `learn` or of `estimate_fdr`."""
    skeleton: Any = getattr(found, "skeleton", found)
    check_result(skeleton, Skeleton, taker, "learn or estimate_fdr")
    return skeleton


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Links in rank order, strongest first. Each array has one row for each link.

    A threshold t keeps the links with `log_scale <= log(t)`. Required links and definitions come first, at
    minus infinity.
    """

    data: Dataset
    settings: Settings
    pairs: NDArray[np.int64]  # two positions in data.names
    log_p: NDArray[np.float64]  # of the deciding test: the one with the largest p-value
    log_scale: NDArray[np.float64]  # never decreases
    given: NDArray[np.int64]  # the deciding test's conditioning set, as positions padded with -1
    tests: NDArray[np.float64]  # the deciding test's statistic, degrees of freedom and complete rows
    strength: NDArray[np.float64]  # 0 to 1, in the deciding test; |partial correlation| for two numbers
    sign: NDArray[np.int8]  # +1 or -1, or 0 where an end has no order
    assumed: NDArray[np.bool_]  # required by prior knowledge, and not tested
    derived: NDArray[np.bool_]  # a definition: one end follows from the other, or repeats it
    also: NDArray[np.int64]  # [link, end]: the columns that the data cannot tell from that end, padded with -1
    aware: NDArray[np.bool_]  # two ends: whether each conditions on the other (only LMM has False)
    hypotheses: int  # pairs that could have been linked, less the assumed ones
    test_count: int
    seconds: float
    procedure: tuple[str, ...] = ()  # the test and each step that ran, as sentences of a methods paragraph

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return f"Skeleton({len(self)} links among {len(self.data.names)} variables, by {self.settings.method})"

    @property
    def method(self) -> Method:
        return METHODS[self.settings.method]

    @property
    def scale(self) -> str:
        """The name of the quantity that a threshold t applies to."""
        return self.method.scale

    @property
    def max_threshold(self) -> float:
        """The largest t that means anything: beyond it, the search has already dropped the links."""
        return 1.0 if self.method.probability else self.settings.level

    @property
    def exempt(self) -> NDArray[np.bool_]:
        """The links that were not discovered. They are always kept, and count in no FDR."""
        return self.assumed | self.derived

    @property
    def nodes(self) -> dict[int, int]:
        """Each twin, with the column whose node it shares."""
        twins = (entry for entry in self.data.derived if entry.twin)
        return {entry.column: entry.sources[0] for entry in twins} if self.settings.runs("derived_columns") else {}

    def ends(self, rank: int) -> tuple[list[int], list[int]]:
        """Each end of a link, followed by the other columns that it may be."""
        x, y = (
            [end, *(other for other in others if other >= 0)]
            for end, others in zip(self.pairs[rank].tolist(), self.also[rank].tolist(), strict=True)
        )
        return x, y

    @property
    def links(self) -> pd.DataFrame:
        names = np.fromiter(self.data.names, dtype=object)
        table = pd.DataFrame(
            {
                "x": names[self.pairs[:, 0]],
                "y": names[self.pairs[:, 1]],
                "p_value": np.exp(self.log_p),
                "log10_p": self.log_p / np.log(10),
                "strength": self.strength,
                "sign": self.sign,
                "assumed": self.assumed,
                "derived": self.derived,
            }
        )
        for column, others in zip(("x_also", "y_also"), self.also.swapaxes(0, 1), strict=True):
            table[column] = np.fromiter((tuple(names[row[row >= 0]]) if len(row) else () for row in others), object)
        if self.method.probability:
            table[self.method.probability.column] = -np.expm1(self.log_scale)
        if self.method.one_sided:
            table["x_aware"], table["y_aware"] = self.aware.T
        return table
