"""Log Bayes factors for adding a parent to a categorical node, under two priors for the rows of its table.

Both are Dirichlet, averaged over concentrations, because none suits both near-deterministic tables and weak effects.
The flat prior centres every row on the node's own frequencies: it suits rules, whose rows have nothing in common.
The nested prior centres a row on its stratum of the earlier parents: it suits many levels and many parents.
"""

import math
from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.tables.counting import Counter, count_table
from fdrcore.kernels.citests.tables.keys import STRATUM
from fdrcore.kernels.jit.compiler import inlined, inner, vectorised
from fdrcore.kernels.jit.elementary import log

SHARE, COUNT, SIGN = range(3)  # rows of a list of terms
FLAT, NESTED = range(2)
UNIFORM_SHARE = 0.1  # of the flat prior's centre, so that a rare level is not thought impossible
HALF_FREE_COUNT = 0.3  # a level with this count in a stratum costs half a fitted parameter


class Dirichlet(NamedTuple):
    counter: Counter
    concentrations: np.ndarray  # a row for each prior
    # The rest is one thread's scratch space.
    terms: np.ndarray  # three lists: flat with the parent, flat without it, and nested
    sums: np.ndarray  # one for each concentration
    levels: np.ndarray  # two rows: the frequencies of the node's levels, in all and in a stratum


@vectorised
def _sum_rising(shares: np.ndarray, counts: np.ndarray, signs: np.ndarray, concentration: float) -> float:
    """The signed sum of log Gamma(a + n) / Gamma(a), by Stirling's series at a + 2. Its terms in n alone cancel."""
    total = 0.0
    for term in range(len(shares)):
        low = shares[term] * concentration
        high = low + counts[term]
        stirling = (high + 1.5) * log(high + 2.0) - (low + 1.5) * log(low + 2.0)
        stirling -= counts[term] / (12.0 * (low + 2.0) * (high + 2.0))
        total += signs[term] * (stirling + log(low * (low + 1.0) / (high * (high + 1.0))))
    return total


@inner
def _log_mean(terms: np.ndarray, used: int, concentrations: np.ndarray, sums: np.ndarray) -> float:
    """The log likelihood of a list of terms, averaged over concentrations. It adds to `sums`, then clears them."""
    top, total = -np.inf, 0.0
    for which in range(len(sums)):
        sums[which] += _sum_rising(terms[SHARE, :used], terms[COUNT, :used], terms[SIGN, :used], concentrations[which])
        top = max(top, sums[which])
    for which in range(len(sums)):
        total += math.exp(sums[which] - top)
        sums[which] = 0.0
    return top + math.log(total / len(sums))


@inlined
def _append_row(terms: np.ndarray, used: int, cells: np.ndarray, centre: np.ndarray) -> tuple[int, float]:
    """Lists a row's Dirichlet-multinomial terms. Returns the length of the list, and the size of the row."""
    size = 0.0
    for level in range(len(cells)):
        terms[SHARE, used], terms[COUNT, used], terms[SIGN, used] = centre[level], cells[level], 1.0
        used += cells[level] > 0
        size += cells[level]
    terms[SHARE, used], terms[COUNT, used], terms[SIGN, used] = 1.0, size, -1.0
    return used + (size > 0), size


@inlined
def _add_up(table: np.ndarray, first: int, last: int, totals: np.ndarray) -> tuple[float, int]:
    """The column totals of some groups. Returns their sum, and how many are not zero."""
    n, columns = 0.0, 0
    for level in range(len(totals)):
        total = 0
        for group in range(first, last):
            total += table[np.uint64(group * len(totals) + level)]
        totals[level] = total
        n += total
        columns += total > 0
    return n, columns


@inlined
def table_gains(prior: Dirichlet, child: int, parent: int, others: np.ndarray) -> tuple[float, float, float]:
    """The log Bayes factors for the parent under each prior, and the number of rows that are complete with it."""
    count, width = count_table(prior.counter, parent, child, others)
    table, strata, terms, sums = prior.counter.table, prior.counter.groups[STRATUM], prior.terms, prior.sums
    overall, local = prior.levels[0, :width], prior.levels[1, :width]
    rows, columns = _add_up(table, 0, count, overall)
    if columns < 2:
        return 0.0, 0.0, 0.0
    for level in range(width):
        overall[level] = (1 - UNIFORM_SHARE) * overall[level] / rows + UNIFORM_SHARE / columns
    last = with_parent = without = nested = 0
    fitted = 0.0
    while last < count:
        first = last
        last += 1
        while last < count and strata[last] == strata[first]:
            last += 1
        n, columns = _add_up(table, first, last, local)
        without, _ = _append_row(terms[1], without, local, overall)
        for group in range(first, last):
            with_parent, _ = _append_row(terms[0], with_parent, table[group * width : (group + 1) * width], overall)
        if columns < 2 or last - first < 2:
            continue
        free = squares = 0.0
        for level in range(width):
            free += local[level] / (local[level] + HALF_FREE_COUNT) * (columns - 1) / columns
            fitted += local[level] * log(max(local[level], 1.0) / n)
            local[level] /= n
        for group in range(first, last):
            nested, size = _append_row(terms[2], nested, table[group * width : (group + 1) * width], local)
            squares += size * size
        # The centre was fitted to these rows. Conditioning on it is the ratio of the two chances of their totals.
        for which in range(len(sums)):
            concentration = prior.concentrations[NESTED, which]
            sums[which] += 0.5 * free * log((concentration + squares / n) / (concentration + 1.0))
    nested_gain = _log_mean(terms[2], nested, prior.concentrations[NESTED], sums) - fitted
    flat_gain = _log_mean(terms[0], with_parent, prior.concentrations[FLAT], sums)
    return flat_gain - _log_mean(terms[1], without, prior.concentrations[FLAT], sums), nested_gain, rows
