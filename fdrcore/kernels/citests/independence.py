"""One way to ask "is x independent of y given z?", so that each search is written once for every test."""

import math
from typing import Any, NamedTuple

import numpy as np

from fdrcore.kernels.citests.blindness import is_blind, is_costly
from fdrcore.kernels.citests.handles import Test, outcome
from fdrcore.kernels.citests.outcome import Outcome
from fdrcore.kernels.citests.tails import squared_normal_quantile
from fdrcore.kernels.jit.compiler import inlined, inner, kernel

# As NumPy's booleans, because Numba would compile a copy of a function for each literal.
PLAIN: Any = np.False_
THOROUGH: Any = np.True_

SKIPPED = -math.inf  # what a test that is not performed adds to a running maximum

FREE, FORBIDDEN, REQUIRED = range(3)  # entries of Rules.status
ENDS, STRATA, TIER = range(3)  # columns of Rules.variables
TESTS, TRACED = range(2)  # entries of Rules.tally
TRACE_HEAD = 3 + len(Outcome._fields)  # a row of Rules.trace: x, y, performed, the Outcome, then z


class Rules(NamedTuple):
    """What a search may test, and its record of what it did."""

    ceiling: float  # a larger value means independence
    max_k: int
    pool: int  # all subsets are tried of a variable's first `pool` neighbours only
    as_odds: bool  # values are LMM's log Bayes factors for independence, and not log p-values
    skips_blind: bool  # a test that could not have seen the dependence is not performed
    rows: int
    variables: np.ndarray  # each one's factor in a test's size as an end and as a stratum; its tier, or -1
    rows_needed: np.ndarray  # two rows: sizes, and the rows that a reliable test of each needs. Empty: any will do.
    status: np.ndarray  # of each pair; empty when all are free
    watched: np.ndarray  # sorted keys of the pairs to trace
    stop: np.ndarray
    # The rest belongs to one thread.
    tally: np.ndarray
    trace: np.ndarray
    marginals: np.ndarray  # a cache for `is_blind`


@inlined
def pair_status(rules: Rules, x: int, y: int) -> int:
    return rules.status[x, y] if len(rules.status) else FREE


@kernel
def interpolate(table: np.ndarray, size: float) -> float:
    """Reads the broken line through the columns of `table`, whose last piece goes on for ever."""
    place = 1
    while place < table.shape[1] - 1 and table[0, place] < size:
        place += 1
    slope = (table[1, place] - table[1, place - 1]) / (table[0, place] - table[0, place - 1])
    return table[1, place - 1] + slope * (size - table[0, place - 1])


@inner
def _rows_needed(variables: np.ndarray, table: np.ndarray, x: int, y: int, z: np.ndarray) -> float:
    size = float(variables[x, ENDS] * variables[y, ENDS])
    for variable in z:
        size *= variables[variable, STRATA]
    return interpolate(table, size)


@inner
def _is_watched(watched: np.ndarray, key: int) -> bool:
    low, high = 0, len(watched)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if watched[middle] <= key else (low, middle)
    return watched[low] == key


@inner
def _record(row: np.ndarray, x: int, y: int, z: np.ndarray, performed: bool, result: Outcome) -> None:
    row[0], row[1], row[2] = x, y, performed
    for field in range(len(result)):
        row[3 + field] = result[field]
    for place in range(len(row) - TRACE_HEAD):
        row[TRACE_HEAD + place] = z[place] if place < len(z) else -1


@kernel
def log_odds_of_independence(result: Outcome, given: int) -> float:
    """log f0(r) / f1(r) of Mahdi and Mezey, where f1 is uniform on [-1, 1].

    A test with no single correlation lends its p-value to the r that would have given it.
    """
    k = max(result.rows - given - 1.0, 3.0)
    information = result.information
    if result.df != 1.0 or result.trend == 0.0:
        information = squared_normal_quantile(result.log_p) / (k - 1.5)
    log_constant = math.lgamma(0.5 * k) - math.lgamma(0.5 * (k - 1.0)) - 0.5 * math.log(math.pi)
    return log_constant - 0.5 * (k - 3.0) * information + math.log(2.0)


@inlined
def consider(
    test: Test, rules: Rules, x: int, y: int, z: np.ndarray, floor: float, thorough: bool
) -> tuple[float, Outcome]:
    """The evidence for independence (a log p-value, unless rules.as_odds), or SKIPPED, with its test."""
    result = Outcome(0.0, 0.0, 0.0, float(rules.rows), 0.0, 0.0, 0.0)
    variables, ceiling = rules.variables, rules.ceiling
    # Separating sets need only ancestors, so what comes after both ends is never conditioned on.
    if min(variables[x, TIER], variables[y, TIER]) >= 0:
        for variable in z:
            if variables[variable, TIER] > max(variables[x, TIER], variables[y, TIER]):
                return SKIPPED, result
    watched = len(rules.watched) > 0 and _is_watched(rules.watched, min(x, y) * len(variables) + max(x, y))
    exact = watched or thorough or rules.as_odds

    needed = _rows_needed(variables, rules.rows_needed, x, y, z) if rules.rows_needed.size else 0.0
    if needed <= rules.rows:
        result = outcome(test, x, y, z, -math.inf if exact else floor, math.inf if exact else ceiling, thorough)
    performed = needed <= result.rows
    rules.tally[TESTS] += performed
    # The report's default decision: independence with nothing given, and dependence otherwise.
    judged = result if performed else Outcome(0.0, 0.0, 0.0, result.rows, 0.0, 0.0, result.free)
    value = log_odds_of_independence(judged, len(z)) if rules.as_odds else judged.log_p
    if rules.skips_blind and performed and len(z) and (value > floor or watched) and is_costly(result, rules.rows):
        performed = not is_blind(test, rules.marginals, x, y, z, result)
    if watched:
        if rules.tally[TRACED] < len(rules.trace):
            _record(rules.trace[rules.tally[TRACED]], x, y, z, performed, result)
        rules.tally[TRACED] += 1
    return (SKIPPED, result) if len(z) and not performed else (value, judged)
