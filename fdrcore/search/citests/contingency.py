"""Prepares the categorical variables of a Dataset for counting."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.choices import Kind
from fdrcore.data.dataset import MISSING, Dataset
from fdrcore.kernels.citests.binding import bind
from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.tables import counting
from fdrcore.kernels.citests.tables.counting import Counter
from fdrcore.kernels.citests.tables.keys import RADIX
from fdrcore.kernels.citests.tables.table_test import TableTest
from fdrcore.kernels.jit.intrinsics import BLOCK

BINS = 5
MAX_CELLS = 1 << 25  # in the groups that occur; a larger table is untestable


def binned(data: Dataset) -> Dataset:
    """With each continuous variable cut at its quantiles."""
    codes = np.empty((len(data.names), data.n_rows), np.uint8)
    codes[~data.is_numeric] = data.codes
    for variable, values in zip(np.flatnonzero(data.is_numeric), data.numbers, strict=True):
        cuts = np.sort(values)[np.arange(1, BINS) * np.count_nonzero(~np.isnan(values)) // BINS]
        codes[variable] = np.where(np.isnan(values), MISSING, np.searchsorted(cuts, values))
    labels = tuple(own or tuple(map(str, range(BINS))) for own in data.labels)
    kinds: tuple[Kind, ...] = tuple("categorical" for _ in codes)
    return replace(data, kinds=kinds, labels=labels, codes=codes, numbers=data.numbers[:0])


def counter_factory(data: Dataset, order: NDArray[np.int64], largest_set: int) -> Callable[[], Counter]:
    """Packs the bit sets once. Each call of the result gives a Counter with its own scratch space."""
    rows, codes = data.n_rows, np.require(data.codes, requirements=["C", "W"])
    words = -(-rows // (64 * BLOCK)) * BLOCK
    levels = [len(data.labels[variable]) for variable in order.tolist()]
    variables = np.zeros((len(order), 5), np.int64)
    variables[:, counting.SLOT] = data.slots[order]
    variables[:, counting.LEVELS] = levels
    sets = _bit_sets(sum(count for count in levels if count <= counting.MAX_PACKED_LEVELS), words)
    sets.fill(0)
    counting.pack_levels(codes, variables, sets)
    widest = max(levels)
    groups = min(rows, math.prod(sorted(levels)[-largest_set - 1 :], start=1) or rows)
    cells = min(max((groups + 1) * widest, counting.MAX_BIT_CELLS, rows), MAX_CELLS)

    def new_counter() -> Counter:
        return Counter(
            codes,
            variables,
            sets,
            state=np.zeros(counting.KEPT + largest_set + 16, np.int64),
            group_sets=_bit_sets(2 * counting.MAX_BIT_GROUPS, words),
            groups=np.empty((3, max(rows, counting.MAX_BIT_GROUPS) + 2), np.uint32),
            keys=np.empty(rows, np.uint32),
            lookup=np.empty(RADIX * rows + 256, np.uint32),
            table=np.empty(cells, np.uint32),
        )

    return new_counter


def table_test_factory(new_counter: Callable[[], Counter], rows: int, calibrated: bool) -> Callable[[], Test]:
    of_count = _functions_of_count(rows)
    return lambda: bind(TableTest(new_counter(), calibrated, of_count, np.empty(256)))


def _bit_sets(count: int, words: int) -> NDArray[np.uint64]:
    """Uninitialised sets that start on a cache line: a block that straddles two loads at half the speed."""
    space = np.empty(count * words + BLOCK, np.uint64)
    start = -space.__array_interface__["data"][0] // 8 % BLOCK
    return space[start : start + count * words].reshape(count, words)


@lru_cache(maxsize=4)
def _functions_of_count(rows: int) -> NDArray[np.float64]:
    counts = np.arange(1, rows + 1, dtype=float)
    table = np.zeros((rows + 1, 2))
    table[1:, 0], table[1:, 1] = counts * np.log(counts), 1 / counts
    return table
