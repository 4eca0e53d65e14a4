"""Max-min parents and children (Tsamardinos, Brown and Aliferis 2006), one variable at a time.

No end's verdict prunes the other end's candidates: a variable that one end rejects is often the
one that the other end needs to condition on.
"""

import numpy as np

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import REQUIRED, SKIPPED, Rules, pair_status
from fdrcore.kernels.jit.compiler import inlined, kernel
from fdrcore.kernels.jit.intrinsics import take_ticket
from fdrcore.kernels.skeleton.subsets import Evidence, exceeds, remove_at, store_set, stored_set, try_newest

_LIVE, _MEMBERS, _REST = range(2, 5)  # rows of the scratch array, after the two that try_newest uses
SCRATCH_ROWS = 5


@inlined
def _forward(test: Test, rules: Rules, x: int, marginals: np.ndarray, evidence: Evidence, scratch: np.ndarray) -> int:
    """Admits the candidate whose largest p-value is smallest, until none is left. Returns how many it admits."""
    live, members, values = scratch[_LIVE], scratch[_MEMBERS], evidence.values
    count = size = 0
    for y in range(len(marginals)):
        required = pair_status(rules, x, y) == REQUIRED
        if required or marginals[y] <= rules.ceiling:
            values[y] = SKIPPED if required else marginals[y]
            evidence.sets[y, 0] = 0
            live[count] = y
            count += 1
    # Required neighbours are admitted before any test, and never tested.
    for place in range(count - 1, -1, -1):
        if pair_status(rules, x, live[place]) == REQUIRED:
            members[size] = live[place]
            size += 1
            remove_at(live, place, count)
            count -= 1
    tried = 0
    while count and not rules.stop[0]:
        if tried == size:
            best = 0
            for place in range(1, count):
                if exceeds(values[live[best]], values[live[place]]):
                    best = place
            members[size] = live[best]
            size += 1
            remove_at(live, best, count)
            count -= 1
        tried += 1
        count = try_newest(test, rules, x, members[:tried], evidence, live[:count], scratch)
    return size


@inlined
def _backward(test: Test, rules: Rules, x: int, size: int, evidence: Evidence, scratch: np.ndarray) -> int:
    """Tests each member, in order, against the subsets that hold a later one. Removals take effect at once."""
    live, members, rest = scratch[_LIVE], scratch[_MEMBERS], scratch[_REST]
    place = 0
    while place < size and not rules.stop[0]:
        for other in range(size - 1):
            rest[other] = members[other + (other >= place)]
        live[0], count = members[place], 1
        if pair_status(rules, x, live[0]) != REQUIRED:
            for newest in range(place, size - 1):
                count = try_newest(test, rules, x, rest[: newest + 1], evidence, live[:count], scratch)
        if count:
            place += 1
        else:
            remove_at(members, place, size)
            size -= 1
    return size


@kernel
def find_neighbours(
    test: Test,
    rules: Rules,
    targets: np.ndarray,
    marginals: np.ndarray,
    evidence: Evidence,
    scratch: np.ndarray,
    found: Evidence,
    owners: np.ndarray,
    tickets: np.ndarray,
) -> int:
    """Searches targets from the shared queue while `found` has room. Returns how many of its rows are filled.

    `evidence` is scratch space with a row for each variable, and `owners` receives each found row's target.
    """
    filled = 0
    while filled + marginals.shape[1] <= len(owners) and not rules.stop[0]:
        row = take_ticket(tickets)
        if row >= len(targets):
            break
        x = targets[row]
        size = _forward(test, rules, x, marginals[row], evidence, scratch)
        size = _backward(test, rules, x, size, evidence, scratch)
        for y in scratch[_MEMBERS, :size]:
            owners[filled], found.others[filled], found.values[filled] = x, y, evidence.values[y]
            store_set(found.sets[filled], stored_set(evidence.sets[y]))
            filled += 1
    return filled
