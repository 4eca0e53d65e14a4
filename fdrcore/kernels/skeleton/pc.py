"""One level of the order-independent PC skeleton search (Colombo and Maathuis 2014)."""

import numpy as np

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import REQUIRED, Rules, pair_status
from fdrcore.kernels.jit.compiler import kernel
from fdrcore.kernels.jit.intrinsics import take_ticket
from fdrcore.kernels.skeleton.subsets import Evidence, next_combination, try_set


@kernel
def test_level(
    test: Test, rules: Rules, size: int, starts: np.ndarray, ends: Evidence, scratch: np.ndarray, tickets: np.ndarray
) -> None:
    """Tests each variable against its neighbours, given the subsets of that size of its other neighbours.

    Rows starts[x]:starts[x + 1] of `ends` are the neighbours of x at the start of the level, strongest first.
    """
    places, z, live = scratch[0, :size], scratch[1, :size], scratch[2]
    while not rules.stop[0]:
        x = take_ticket(tickets)
        if x >= len(starts) - 1:
            break
        neighbours = ends.others[starts[x] : starts[x + 1]]
        count = 0
        for row in range(starts[x], starts[x + 1]):
            live[count] = row
            count += pair_status(rules, x, ends.others[row]) != REQUIRED
        usable = len(neighbours) if size == 1 else min(len(neighbours), rules.pool)
        for place in range(size):
            places[place] = place
        while count and size < len(neighbours) and size <= usable and not rules.stop[0]:
            for place in range(size):
                z[place] = neighbours[places[place]]
            count = try_set(test, rules, x, z, ends, live[:count])
            if not next_combination(places, usable):
                break
