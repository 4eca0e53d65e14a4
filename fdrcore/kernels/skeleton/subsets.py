"""The search for a set that separates x from its candidates, shared by MMPC, PC and LMM.

The evidence on a candidate is its largest value so far, with the set that gave it. A set is stored
as its size followed by its members.
"""

from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import FORBIDDEN, PLAIN, SKIPPED, TESTS, Rules, consider, pair_status
from fdrcore.kernels.jit.compiler import inlined, inner, kernel, pasted
from fdrcore.kernels.jit.intrinsics import take_ticket


class Evidence(NamedTuple):
    """One row for each candidate."""

    others: np.ndarray
    values: np.ndarray
    sets: np.ndarray


@inlined
def exceeds(value: float, other: float) -> bool:
    """Greater by more than rounding, so that ties fall to the first name whatever the order of the levels."""
    return value > other + 1e-10 * min(abs(other), 1e12)


@inlined
def store_set(stored: np.ndarray, z: np.ndarray) -> None:
    stored[0] = len(z)
    for place in range(len(z)):
        stored[1 + place] = z[place]


@pasted
def stored_set(stored: np.ndarray) -> np.ndarray:
    return stored[1 : 1 + stored[0]]


@inlined
def contains(values: np.ndarray, wanted: int) -> bool:
    found = False
    for value in values:
        found |= value == wanted
    return found


@inlined
def remove_at(values: np.ndarray, place: int, count: int) -> None:
    for later in range(place, count - 1):
        values[later] = values[later + 1]


@inlined
def next_combination(places: np.ndarray, count: int) -> bool:
    """Steps to the next subset of range(count). Those of the first members come first (colexicographic order)."""
    for i in range(len(places)):
        if places[i] + 1 < (places[i + 1] if i + 1 < len(places) else count):
            places[i] += 1
            for j in range(i):
                places[j] = j
            return True
    return False


@inlined
def try_set(test: Test, rules: Rules, x: int, z: np.ndarray, evidence: Evidence, live: np.ndarray) -> int:
    """Tests the rows of `evidence` listed in `live`. Those still dependent move to its front, and are counted."""
    kept = 0
    for row in live:
        if not contains(z, evidence.others[row]):
            value, _ = consider(test, rules, x, evidence.others[row], z, evidence.values[row], PLAIN)
            if exceeds(value, evidence.values[row]):
                evidence.values[row] = value
                store_set(evidence.sets[row], z)
        live[kept] = row
        kept += evidence.values[row] <= rules.ceiling
    return kept


@inner
def try_newest(
    test: Test, rules: Rules, x: int, members: np.ndarray, evidence: Evidence, live: np.ndarray, scratch: np.ndarray
) -> int:
    """Tries the subsets of `members` that hold its last one, smallest first. Returns how many stay live.

    Past the pool, the newest member is tried alone and added to each candidate's best set, so that the
    work at a hub grows with its pairs of neighbours and not with their subsets.
    """
    earlier, count = len(members) - 1, len(live)
    places, z = scratch[0], scratch[1]
    exhaustive = earlier < rules.pool
    for size in range(min(earlier + 1 if exhaustive else 1, rules.max_k)):
        for place in range(size):
            places[place] = place
        performed = rules.tally[TESTS]
        while count and not rules.stop[0]:
            for place in range(size):
                z[place] = members[places[place]]
            z[size] = members[earlier]
            count = try_set(test, rules, x, z[: size + 1], evidence, live[:count])
            if not next_combination(places[:size], earlier):
                break
        if rules.tally[TESTS] == performed:
            break  # every set of this size was unreliable, and so is every larger one
    if exhaustive:
        return count
    kept = 0
    for place in range(count):
        best = stored_set(evidence.sets[live[place]])
        live[kept] = live[place]
        if 0 < len(best) < rules.max_k and not contains(best, members[earlier]):
            for member in range(len(best)):
                z[member] = best[member]
            z[len(best)] = members[earlier]
            kept += try_set(test, rules, x, z[: len(best) + 1], evidence, live[kept : kept + 1])
        else:
            kept += 1
    return kept


@kernel
def test_marginals(
    test: Test, rules: Rules, targets: np.ndarray, out: np.ndarray, empty: np.ndarray, tickets: np.ndarray
) -> None:
    """Fills a row of `out` for each target: its value with every variable, given nothing.

    Forbidden pairs get infinity. When the targets are all the variables, each pair is tested once.
    """
    count = out.shape[1]
    square = len(targets) == count
    while not rules.stop[0]:
        row = take_ticket(tickets)
        if row >= len(targets):
            break
        x = targets[row]
        for y in range(x if square else 0, count):
            value = np.inf
            if y != x and pair_status(rules, x, y) != FORBIDDEN:
                value, _ = consider(test, rules, x, y, empty, SKIPPED, PLAIN)
            out[row, y] = value
            if square:
                out[y, x] = value
