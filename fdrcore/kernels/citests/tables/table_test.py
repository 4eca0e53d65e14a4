"""The test of independence for categorical variables."""

import math
from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.outcome import Outcome
from fdrcore.kernels.citests.tables.counting import Counter, count_table
from fdrcore.kernels.citests.tables.keys import STRATUM
from fdrcore.kernels.citests.tails import bounded_log_tail
from fdrcore.kernels.jit.compiler import inlined

N_LOG_N, INVERSE = range(2)


class TableTest(NamedTuple):
    """G with adjusted degrees of freedom or, when calibrated, the larger p-value of G and Pearson's statistic.

    G's chi-square tail is too light when cells hold two or three rows, and Pearson's when levels are rare.
    """

    counter: Counter
    calibrated: bool
    of_count: np.ndarray  # for each count n: n log n, and 1 / n (0 at 0)
    columns: np.ndarray  # scratch: a stratum's column totals


@inlined
def _pearson_variance(
    n: int, rows: int, columns: int, row_inverses: float, column_inverses: float, of_count: np.ndarray
) -> float:
    """The exact variance of Pearson's statistic over all tables with these margins (Haldane 1940, Dawson 1954)."""
    less_one, less_two = of_count[n - 1, INVERSE], of_count[n - 2, INVERSE]
    sigma = (n * row_inverses - rows * rows) * less_two
    tau = (n * column_inverses - columns * columns) * less_two
    nu = (rows - 1) * (n - rows) * less_one
    mu = (columns - 1) * (n - columns) * less_one
    return n * (2.0 * of_count[max(n - 3, 0), INVERSE] * (nu - sigma) * (mu - tau) + n * less_one * sigma * tau)


@inlined
def _sparse_g_mean(expected: float) -> float:
    """E[2 O log(O / e)] for a Poisson count of mean e below 1/2. It is concave, so an even table's is the largest.

    In so sparse a table G lies far below its degrees of freedom, where a chi-square would hide any dependence.
    """
    higher = expected * (math.log(2.0) + expected * (math.log(3.0) / 2 + expected * math.log(4.0) / 5))
    return 2.0 * expected * (higher * math.exp(-expected) - math.log(expected))


@inlined
def _trend(table: np.ndarray, first: int, last: int, width: int) -> float:
    """The covariance of row and column positions within one stratum, times its size."""
    n = row_sum = column_sum = product_sum = 0.0
    for group in range(first, last):
        for level in range(width):
            cell = table[group * width + level]
            n += cell
            row_sum += cell * (group - first)
            column_sum += cell * level
            product_sum += cell * (group - first) * level
    return product_sum - row_sum * column_sum / n


def table_outcome(
    test: TableTest, x: int, y: int, z: np.ndarray, floor: float, ceiling: float, thorough: bool
) -> Outcome:
    count, width = count_table(test.counter, x, y, z)
    table, strata, of_count, totals = test.counter.table, test.counter.groups[STRATUM], test.of_count, test.columns
    half_g = pearson = mean = variance = trend = 0.0
    df = complete_rows = last = used_strata = tested_rows = cells = 0
    while last < count:
        first = last
        last += 1
        while last < count and strata[last] == strata[first]:
            last += 1
        n = columns = 0
        stratum_g = column_inverses = 0.0
        for level in range(width):
            total = np.uint64(0)
            for group in range(first, last):
                total += table[np.uint64(group * width + level)]
            n += np.int64(total)  # type: ignore[assignment]
            columns += 1 if total else 0
            stratum_g -= of_count[total, N_LOG_N]
            totals[level] = of_count[total, INVERSE]
            column_inverses += totals[level]
        complete_rows += n
        used_strata += n > 0
        if columns < 2 or last - first < 2:
            continue
        rows = 0
        ratios = row_inverses = 0.0
        for group in range(first, last):
            total = np.uint64(0)
            squares = entropy = 0.0
            for level in range(width):
                cell = table[np.uint64(group * width + level)]
                total += cell
                entropy += of_count[cell, N_LOG_N]
                squares += float(cell) * float(cell) * totals[level]
            rows += 1 if total else 0
            stratum_g += entropy - of_count[total, N_LOG_N]
            ratios += squares * of_count[total, INVERSE]
            row_inverses += of_count[total, INVERSE]
        # Empty rows and columns cost a degree of freedom each: the report's section 2.2.1.
        stratum_df = (rows - 1) * (columns - 1)
        df += stratum_df
        tested_rows += n
        cells += rows * columns
        half_g += stratum_g + of_count[n, N_LOG_N]
        pearson += n * (ratios - 1.0)
        mean += stratum_df * n * of_count[n - 1, INVERSE]
        variance += _pearson_variance(n, rows, columns, row_inverses, column_inverses, of_count)
        if thorough:
            trend += _trend(table, first, last, width)

    free = float(complete_rows - used_strata)
    if df == 0:
        return Outcome(0.0, 0.0, 0.0, float(complete_rows), 0.0, 0.0, free)
    g = max(2.0 * half_g, 0.0)
    null_mean = float(df)
    if test.calibrated and 2 * tested_rows < cells:
        null_mean = min(null_mean, cells * _sparse_g_mean(tested_rows / cells))
    log_p = bounded_log_tail(g, null_mean, floor, ceiling)
    if test.calibrated and log_p <= ceiling:
        if variance > 1e-9:
            # The multiple of a chi-square that has Pearson's mean and variance.
            scale = 2.0 * mean / variance
            log_p = max(log_p, bounded_log_tail(pearson * scale, mean * scale, max(floor, log_p), ceiling))
        else:
            log_p = 0.0
    return Outcome(log_p, g, float(df), float(complete_rows), max(g - null_mean, 0.0) / complete_rows, trend, free)
