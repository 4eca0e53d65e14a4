"""Chooses the variables that could be a variable's parents, from what is known of its family so far."""

from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import PLAIN, SKIPPED, Rules, consider
from fdrcore.kernels.jit.compiler import inlined, kernel
from fdrcore.kernels.jit.intrinsics import take_ticket
from fdrcore.kernels.skeleton.subsets import contains, exceeds, stored_set


class Choice(NamedTuple):
    """Each array has a row for each variable. Lists are padded with -1."""

    shortlists: np.ndarray
    contexts: np.ndarray  # stored sets, each a plausible set of other parents; a size of -1 ends them
    candidates: np.ndarray  # starts with those that stay, and is filled up


@inlined
def _best_left(values: np.ndarray, shortlist: np.ndarray, taken: np.ndarray) -> int:
    best = -1
    for place in range(len(shortlist)):
        better = values[place] < 0.0 and (best < 0 or exceeds(values[best], values[place]))
        if better and not contains(taken, shortlist[place]):
            best = place
    return shortlist[best] if best >= 0 else -1


@kernel
def choose_candidates(test: Test, rules: Rules, choice: Choice, values: np.ndarray, tickets: np.ndarray) -> None:
    """The contexts take turns to name the variable that adds most to them. `values` is scratch for their tests."""
    while not rules.stop[0]:
        child = take_ticket(tickets)
        if child >= len(choice.candidates):
            break
        shortlist, contexts, candidates = choice.shortlists[child], choice.contexts[child], choice.candidates[child]
        used = 0
        while used < len(contexts) and contexts[used, 0] >= 0:
            given = stored_set(contexts[used])
            for place in range(len(shortlist)):
                value = 0.0
                if shortlist[place] >= 0 and not contains(given, shortlist[place]):
                    value, _ = consider(test, rules, child, shortlist[place], given, SKIPPED, PLAIN)
                values[used, place] = value if SKIPPED < value <= rules.ceiling else 0.0
            used += 1
        size = turn = idle = 0
        while size < len(candidates) and idle < used:
            if candidates[size] < 0:
                candidates[size] = _best_left(values[turn % used], shortlist, candidates[:size])
                turn += 1
            idle = idle + 1 if candidates[size] < 0 else 0
            size += candidates[size] >= 0
