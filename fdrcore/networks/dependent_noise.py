"""Samples in groups or in time. Only the noise depends across rows, so each row still follows the network."""

from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

Rows = Literal["independent", "groups", "series", "panel"]
ROW_KINDS: tuple[Rows, ...] = get_args(Rows)


class Layout(NamedTuple):
    group_size: int  # 0 for no groups
    intraclass: float  # the share of the noise's variance that a group has in common
    autocorrelation: float  # of the rest, from one row to the next


LAYOUTS = {"groups": Layout(5, 0.5, 0.0), "series": Layout(0, 0.0, 0.8), "panel": Layout(20, 0.5, 0.6)}


class DependentNoise:
    """Stands in for a Generator. Each draw is one variable's noise, and different draws are independent."""

    def __init__(self, rng: np.random.Generator, layout: Layout, rows: int) -> None:
        self.rng, self.layout = rng, layout
        self.groups, self.steps = np.divmod(np.arange(rows), layout.group_size or rows)

    def standard_normal(self, out: NDArray[np.float64]) -> None:
        from scipy.signal import lfilter

        _, intraclass, weight = self.layout
        shocks = self.rng.standard_normal((self.groups[-1] + 1, self.steps.max() + 1))
        shocks[:, 1:] *= np.sqrt(1 - weight**2)
        levels = self.rng.standard_normal((len(shocks), 1))
        noise = np.sqrt(intraclass) * levels + np.sqrt(1 - intraclass) * lfilter([1.0], [1.0, -weight], shocks)
        out[:] = noise[self.groups, self.steps]

    def random(self, size: int) -> NDArray[np.float64]:
        from scipy.special import ndtr

        self.standard_normal(out := np.empty(size))
        return np.minimum(ndtr(out), np.nextafter(1, 0))

    @property
    def columns(self) -> dict[str, NDArray[np.int64]]:
        """The ID and the time of each row, as far as there are any."""
        group_size, _, weight = self.layout
        return ({"id": self.groups + 1} if group_size else {}) | ({"time": self.steps + 1} if weight else {})
