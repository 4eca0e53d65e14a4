"""Whether a test has lost so many rows, or spread them over so many cells, that it says nothing of a pair."""

import math

import numpy as np

from fdrcore.kernels.citests.handles import Test, outcome
from fdrcore.kernels.citests.outcome import Outcome
from fdrcore.kernels.jit.compiler import inlined, inner, kernel

KEY, EVIDENCE, EFFECT = range(3)  # columns of the cache of tests with nothing given
CACHED_PAIRS = 1 << 12
CHANCE = 7.0  # the evidence of p = 0.001, which some unrelated column will often reach
LEAST_SHARED = 0.25  # of the pair's own evidence, by each member of the set with each end


@kernel
def visible_excess(df: float) -> float:
    """How far a chi-square must be expected above its df for a p-value of about 1e-4."""
    return 3.7 * math.sqrt(2.0 * df) + 9.0


@inlined
def is_costly(result: Outcome, rows: int) -> bool:
    return result.df == 0.0 or result.free < 0.8 * rows or result.free < 10.0 * result.df


@inner
def _marginal(test: Test, cache: np.ndarray, x: int, y: int, nothing: np.ndarray) -> tuple[float, float]:
    """Minus the log p-value with nothing given, and the non-centrality for each row."""
    key = (min(x, y) << 20) + max(x, y)
    entry = cache[(key * 40503 >> 8) % len(cache)]
    if entry[KEY] != key:
        result = outcome(test, min(x, y), max(x, y), nothing, -math.inf, math.inf, False)
        excess = max(result.statistic - result.df, -result.log_p)
        entry[KEY], entry[EVIDENCE], entry[EFFECT] = key, -result.log_p, excess / max(result.free, 1.0)
    return entry[EVIDENCE], entry[EFFECT]


@inner
def is_blind(test: Test, cache: np.ndarray, x: int, y: int, z: np.ndarray, result: Outcome) -> bool:
    """A test counts if it would have shown the dependence had the set explained none of it.

    A weaker one counts only if the set could be the explanation. By the data-processing inequality, a variable
    explains no more than it shares with either end. One that shares nothing with both only ever costs power.
    """
    evidence, effect = _marginal(test, cache, x, y, z[:0])
    sighted = result.df > 0.0 and effect * result.free > visible_excess(result.df)
    for member in z:
        with_x, with_y = _marginal(test, cache, x, member, z[:0])[0], _marginal(test, cache, y, member, z[:0])[0]
        if min(with_x, with_y) < LEAST_SHARED * evidence and (not sighted or max(with_x, with_y) < CHANCE):
            return True
    return False
