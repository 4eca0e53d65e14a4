"""Finding the columns that are functions of another column."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.jit.compiler import kernel

GAP = 255
LOOK_EVERY = 8  # rows between looks at whether any column is left


@kernel
def next_source(
    glance: NDArray[np.float32],
    orders: NDArray[np.int64],
    levels: NDArray[np.int32],
    codes: NDArray[np.uint8],
    slots: NDArray[np.int64],
    taken: NDArray[np.bool_],
    start: int,
    evidence: float,
    moves: NDArray[np.int32],
    table: NDArray[np.int64],
    found: NDArray[np.bool_],
) -> int:
    """The first column from `start` on that others may be functions of, which are marked in `found`; or -1.

    `glance` holds a few rows of every column, with NaN for gaps, and `orders` sorts them by each column. In that
    order, a function of a label stays put while the label does, and a function of a number moves one way only or
    visits each of its `levels` once. Two labels, which have a slot in `codes`, are then checked in every row.
    """
    rows, size = glance.shape
    ups, downs = moves[0], moves[1]
    for source in range(start, size):
        if taken[source]:
            continue
        for column in range(size):
            ups[column] = downs[column] = 0
        by_label = levels[source] > 0
        left = 0
        for step in range(1, rows):
            before, after = glance[orders[source, step - 1]], glance[orders[source, step]]
            if before[source] == after[source] or (not by_label and before[source] < after[source]):
                for column in range(size):
                    ups[column] += after[column] > before[column]
                    downs[column] += after[column] < before[column]
            if step % LOOK_EVERY == 0 or step == rows - 1:
                left = 0
                for column in range(size):
                    changes = ups[column] + downs[column]
                    steady = (changes < levels[column]) | (ups[column] == 0) | (downs[column] == 0)
                    found[column] = (changes == 0 if by_label else steady) & (not taken[column])
                    left += found[column]
                if left <= 1:
                    break
        found[source] = False
        left = 0
        for column in range(size):
            if found[column] and by_label and levels[column]:
                found[column] = _is_function(codes[slots[source]], codes[slots[column]], evidence, table)
            left += found[column]
        if left:
            return source
    return -1


@kernel
def _is_function(
    source: NDArray[np.uint8], target: NDArray[np.uint8], evidence: float, table: NDArray[np.int64]
) -> bool:
    """Whether equal sources have equal targets, and chance would do that less often than exp(-evidence)."""
    image, counts = table[0], table[1]
    for level in range(GAP + 1):
        image[level], counts[level] = -1, 0
    for row in range(len(source)):
        if source[row] != GAP and target[row] != GAP:
            if image[source[row]] < 0:
                image[source[row]] = target[row]
            elif image[source[row]] != target[row]:
                return False
            else:
                counts[target[row]] += 1  # only a repeat could have disagreed
    total, surprise = 0, 0.0
    for level in range(GAP):
        total += counts[level]
    for level in range(GAP):
        if counts[level]:
            surprise += counts[level] * np.log(total / counts[level])
    return surprise > evidence
