"""Contingency tables of x and y within the strata of z.

The rows of the data are first split into groups: the non-empty combinations of z and x, in order of z.
The groups are kept, because a search tries many y against one (x, z). Small tables are counted from
bit sets, and large ones in a pass over the rows. A row that lacks a value is in no group.
"""

from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.tables.keys import (
    ONE_LEVEL,
    SIZE,
    STRATUM,
    WHOLE_CODE,
    drop_empty_groups,
    extend_in_two_steps,
    extend_keys,
    renumber,
    tally_rows,
)
from fdrcore.kernels.jit.compiler import inlined, kernel
from fdrcore.kernels.jit.intrinsics import count_common, intersect, matching_bits

MAX_PACKED_LEVELS = 32
MAX_BIT_GROUPS = 256
MAX_DEEP_BIT_GROUPS = 128  # the groups of a large set seldom serve a second test, so making them counts too
MAX_BIT_CELLS = 1024  # about where counting every cell costs as much as a pass over the rows

# Columns of Counter.variables. A variable with too many levels has no bit sets.
SLOT, LEVELS, FIRST_SET, SET_COUNT, COMPLETE = range(5)
# Entries of Counter.state. The variables of the kept groups follow them: z, then x.
KEPT_SIZE, FORM, GROUP_COUNT, FIRST_GROUP, KEPT = range(5)
# The forms of the groups. Raw keys also number the combinations that never occur.
BITS, RAW_KEYS, USED_RAW_KEYS, KEYS = range(4)


class Counter(NamedTuple):
    codes: np.ndarray
    variables: np.ndarray
    sets: np.ndarray  # a bit set for each level that occurs
    # The rest is one thread's scratch space.
    state: np.ndarray
    group_sets: np.ndarray  # two halves, used in turn as the groups are split
    groups: np.ndarray  # each group's size and stratum
    keys: np.ndarray
    lookup: np.ndarray
    table: np.ndarray  # groups x levels of y, flat


@kernel
def pack_levels(codes: np.ndarray, variables: np.ndarray, sets: np.ndarray) -> None:
    """Fills `sets`, which starts as zeros, and the columns of `variables` that describe it."""
    rows = codes.shape[1]
    used = 0
    for variable in variables:
        variable[FIRST_SET] = used
        column = codes[variable[SLOT]] if variable[LEVELS] else codes[0]
        present = 0
        if variable[LEVELS] > MAX_PACKED_LEVELS:
            for row in range(rows):
                present += column[row] < variable[LEVELS]
        else:
            for level in range(variable[LEVELS]):
                bits = sets[used]
                for word in range(rows // 64):
                    bits[word] = matching_bits(column, word, np.uint8(level))
                for row in range(rows - rows % 64, rows):
                    bits[row // 64] |= np.uint64(column[row] == level) << np.uint64(row % 64)
                size = count_common(bits, bits)
                present += size
                used += size > 0
        variable[SET_COUNT] = used - variable[FIRST_SET]
        variable[COMPLETE] = present == rows


@inlined
def _split_sets(counter: Counter, size: int) -> None:
    sets, group_sets, state = counter.sets, counter.group_sets, counter.state
    count, source = 1, 0
    for depth in range(size):
        variable = counter.variables[state[KEPT + depth]]
        target = MAX_BIT_GROUPS - source
        made = 0
        for group in range(count):
            for level in range(variable[FIRST_SET], variable[FIRST_SET] + variable[SET_COUNT]):
                parent = group_sets[source + group] if depth else sets[level]
                members = intersect(parent, sets[level], group_sets[target + made])
                counter.groups[SIZE, made] = members
                counter.groups[STRATUM, made] = group
                made += members > 0
        count, source = made, target
    state[GROUP_COUNT], state[FIRST_GROUP] = count, source


@inlined
def _split_rows(counter: Counter, size: int) -> None:
    keys, lookup, groups, state = counter.keys, counter.lookup, counter.groups, counter.state
    for row in range(len(keys)):
        keys[row] = 0
    span = 1
    for variable in state[KEPT : KEPT + size]:
        column, levels = counter.codes[counter.variables[variable, SLOT]], counter.variables[variable, LEVELS]
        if span * levels > 2 * len(keys) and span > 1:
            span = renumber(keys, span, lookup, groups, ONE_LEVEL)
        if span * levels < len(lookup):
            span, state[FORM] = extend_keys(keys, span, column, levels, WHOLE_CODE), RAW_KEYS
        else:
            span, state[FORM] = extend_in_two_steps(keys, span, column, levels, lookup, groups), KEYS
    state[GROUP_COUNT] = span


@inlined
def split(counter: Counter, x: int, z: np.ndarray, y: int) -> None:
    """Makes the groups of (z, x), unless they are the kept ones, in the form that suits y."""
    variables, state = counter.variables, counter.state
    same = state[KEPT_SIZE] == len(z) + 1 and state[KEPT + len(z)] == x
    bound = variables[x, SET_COUNT]
    for place in range(len(z)):
        same = same and state[KEPT + place] == z[place]
        state[KEPT + place] = z[place]
        bound = min(bound * variables[z[place], SET_COUNT], MAX_BIT_CELLS)
    as_bits = 0 < bound <= (MAX_BIT_GROUPS if len(z) < 3 else MAX_DEEP_BIT_GROUPS)
    as_bits = as_bits and 0 < bound * variables[y, SET_COUNT] <= MAX_BIT_CELLS
    if same and (as_bits or state[FORM] != BITS):
        return
    state[KEPT_SIZE], state[KEPT + len(z)], state[FORM] = len(z) + 1, x, BITS
    if as_bits:
        _split_sets(counter, len(z) + 1)
    else:
        _split_rows(counter, len(z) + 1)


@inlined
def _count_sets(counter: Counter, variable: np.ndarray) -> tuple[int, int]:
    count, table = counter.state[GROUP_COUNT], counter.table
    width, complete = variable[SET_COUNT], variable[COMPLETE]
    for group in range(count):
        members = counter.group_sets[counter.state[FIRST_GROUP] + group]
        rest = counter.groups[SIZE, group]
        for level in range(width - complete):
            cell = count_common(members, counter.sets[variable[FIRST_SET] + level])
            table[group * width + level] = cell
            rest -= cell
        if complete:
            table[group * width + width - 1] = rest
    return count, width


@inlined
def count_table(counter: Counter, x: int, y: int, z: np.ndarray) -> tuple[int, int]:
    """Fills `counter.table`. Returns its numbers of groups and of columns: none if it would not fit."""
    split(counter, x, z, y)
    state, keys, table, variable = counter.state, counter.keys, counter.table, counter.variables[y]
    if state[FORM] == BITS:
        return _count_sets(counter, variable)
    width, last_levels = variable[LEVELS], counter.variables[x, LEVELS]
    # Renumbering takes two passes. It pays for a large table, or once the groups are used again.
    large = state[GROUP_COUNT] * width >= min(len(keys), len(table))
    if state[FORM] == USED_RAW_KEYS or (state[FORM] == RAW_KEYS and large):
        state[GROUP_COUNT] = renumber(keys, state[GROUP_COUNT], counter.lookup, counter.groups, last_levels)
        state[FORM] = KEYS
    count = state[GROUP_COUNT]
    if count * width >= len(table):
        return 0, width
    tally_rows(keys, count, counter.codes[variable[SLOT]], width, table, counter.lookup)
    if state[FORM] == RAW_KEYS:
        count, state[FORM] = drop_empty_groups(table, count, width, counter.groups, last_levels), USED_RAW_KEYS
    return count, width
