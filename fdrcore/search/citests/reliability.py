"""The rules that decide which tests are too weak to perform (the report's section 2.2.1 and appendix C.1)."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.kernels.citests.independence import interpolate
from fdrcore.search.settings import Settings
from fdrcore.vocabulary import TESTS

POWER_MISS_RATE = 0.05


def counted_constants(data: Dataset, settings: Settings) -> dict[Hashable, int]:
    """The report's set-up, a published test under a reliability rule, also tests the columns that never vary.

    They are independent of everything, so they need no search, but their pairs are hypotheses. With their levels.
    """
    return dict(data.constants) if TESTS[settings.test].published and settings.reliability != "none" else {}


def size_factors(levels: NDArray[np.int64], reliability: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each variable's factor in a test's nominal size, as an end and as a stratum. A number has no levels.

    The size is the number of cells under the heuristic rule, and the degrees of freedom under the others.
    """
    strata = np.maximum(levels, 1)
    return strata if reliability == "heuristic" else np.maximum(levels - 1, 1), strata


def rows_needed(settings: Settings) -> NDArray[np.float64]:
    """Sizes, and the rows that a reliable test of each size needs, to be read by linear interpolation."""
    if settings.reliability == "none":
        return np.empty((2, 0))
    if settings.reliability == "power":
        return _rows_for_power(settings.alpha, settings.effect_size)
    return np.array([[0.0, 1.0], [0.0, settings.power_size]])


def rows_for(settings: Settings, levels: Sequence[int]) -> float:
    """The rows that one test needs. `levels` are those of its two ends, then of each variable given."""
    if settings.reliability == "none":
        return 0.0
    ends, strata = size_factors(np.array(levels), settings.reliability)
    size = np.prod(ends[:2], dtype=float) * np.prod(strata[2:], dtype=float)
    return float(interpolate(rows_needed(settings), size))


@lru_cache(maxsize=16)
def _rows_for_power(alpha: float, effect_size: float) -> NDArray[np.float64]:
    """Under an effect w the statistic is a non-central chi-square with parameter n w^2 (Fast 2010)."""
    from scipy.special import chdtri, chndtrinc

    df = np.unique(np.geomspace(1, 1e7, 160).round())
    return np.array([df, chndtrinc(chdtri(df, alpha), df, POWER_MISS_RATE) / effect_size**2])
