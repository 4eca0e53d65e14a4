"""Counting in a pass over the rows, for tables too large for bit sets.

Each row has a key: the number of its combination of some variables, below `span`, or `span` if it lacks a value.
"""

from typing import Any

import numpy as np

from fdrcore.kernels.jit.compiler import inner

RADIX = 16
# Typed, because Numba would compile a copy of a function for each literal.
WHOLE_CODE, HIGH_DIGIT, RADIX_LEVELS, ONE_LEVEL = np.array([0, 4, RADIX, 1])
CHUNK = 1024
LANES = 4  # copies of a small table, so that rows in the same cell need not wait for one another
SIZE, STRATUM, SPARE = range(3)  # rows of the array that describes the groups


@inner
def extend_keys(keys: np.ndarray, span: int, column: np.ndarray, levels: int, shift: int) -> int:
    """Appends a code, less its last `shift` bits, to each key. Returns the new span."""
    digits = ((levels - 1) >> shift) + 1
    factor, beyond, limit, dropped = np.uint32(digits), np.uint32(span * digits), np.uint8(levels), np.uint8(shift)
    for row in range(len(keys)):
        key = np.uint32(np.uint32(keys[row] * factor) + np.uint8(column[row] >> dropped))
        keys[row] = min(key, beyond) if column[row] < limit else beyond
    return span * digits


@inner
def renumber(keys: np.ndarray, span: int, lookup: np.ndarray, groups: np.ndarray, last_levels: int) -> int:
    """Replaces each key by its rank among those that occur, and notes its stratum. Returns the new span."""
    for key in range(span + 1):
        lookup[key] = 0
    for key in keys:
        lookup[key] = 1
    count = 0
    for stratum in range(span // last_levels):
        for key in range(stratum * last_levels, (stratum + 1) * last_levels):
            occurs = lookup[np.uint64(key)]
            groups[STRATUM, np.uint64(count)], lookup[np.uint64(key)] = stratum, count
            count += occurs
    lookup[span] = count
    for row in range(len(keys)):
        keys[row] = lookup[keys[row]]
    return count


@inner
def extend_in_two_steps(
    keys: np.ndarray, span: int, column: np.ndarray, levels: int, lookup: np.ndarray, groups: np.ndarray
) -> int:
    """Extends and renumbers, where the whole span would overflow the lookup: the code enters as two digits."""
    coarse = extend_keys(keys, span, column, levels, HIGH_DIGIT)
    count = renumber(keys, coarse, lookup, groups, coarse // span)
    for group in range(count):
        groups[SPARE, group] = groups[STRATUM, group]
    for row in range(len(keys)):
        keys[row] = min(keys[row] * RADIX + column[row] % RADIX, count * RADIX)
    count = renumber(keys, count * RADIX, lookup, groups, RADIX_LEVELS)
    for group in range(count):
        groups[STRATUM, group] = groups[SPARE, groups[STRATUM, group]]
    return count


@inner
def tally_rows(
    keys: np.ndarray, span: int, column: np.ndarray, width: int, table: np.ndarray, cells: np.ndarray
) -> None:
    """Counts keys against codes. The table needs a further cell for incomplete rows, and `cells` is scratch."""
    size = span * width
    lanes = LANES if 4 * LANES * size < len(keys) and LANES * (size + 1) <= len(table) else 1
    for cell in range(lanes * (size + 1)):
        table[cell] = 0
    factor, beyond, limit = np.uint32(width), np.uint32(size), np.uint8(width)
    for start in range(0, len(keys), CHUNK):
        some_keys, codes = keys[start : start + CHUNK], column[start : start + CHUNK]
        for row in range(len(codes)):
            own: Any = np.uint32(np.uint32(some_keys[row] * factor) + codes[row])
            lane = np.uint32(np.uint32(row & (lanes - 1)) * np.uint32(size + 1))
            cells[row] = lane + (min(own, beyond) if codes[row] < limit else beyond)
        for row in range(len(codes)):
            table[cells[row]] += 1
    for start in range(size + 1, lanes * (size + 1), size + 1):
        copy = table[start:]
        for cell in range(size):
            table[cell] += copy[cell]


@inner
def drop_empty_groups(table: np.ndarray, span: int, width: int, groups: np.ndarray, last_levels: int) -> int:
    """Closes up a table whose keys were not renumbered, and notes each group's stratum. Returns their number."""
    count = source = 0
    for stratum in range(span // last_levels):
        for _ in range(last_levels):
            seen = np.uint32(0)
            for level in range(width):
                cell = table[np.uint64(source + level)]
                table[np.uint64(count * width + level)] = cell
                seen |= cell
            groups[STRATUM, np.uint64(count)] = stratum
            count += 1 if seen else 0
            source += width
    return count
