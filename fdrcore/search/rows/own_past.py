"""A variable's own past, which every test of that variable is given."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.kernels.citests.binding import GivenPast, bind
from fdrcore.kernels.citests.handles import Test
from fdrcore.search.knowledge import arc_positions, tier_numbers


def own_pasts(data: Dataset) -> NDArray[np.int64]:
    """A row for each variable, padded with -1: its required parents in a closed first tier. Plain tables have none."""
    pasts: list[list[int]] = [[] for _ in data.names]
    if data.nuisance is not None and 0 in data.knowledge.closed_tiers:
        tiers = tier_numbers(data)
        for cause, effect in arc_positions(data, data.knowledge.required).T.tolist():
            pasts[effect] += [cause] * bool(tiers[cause] == 0)
    width = max(map(len, pasts))
    return np.array([own + [-1] * (width - len(own)) for own in pasts], np.int64).reshape(len(pasts), width)


def given_own_past(
    new_test: Callable[[], Test], data: Dataset, order: NDArray[np.int64], largest_set: int
) -> Callable[[], Test]:
    """Without its past a series is no sample of independent rows, and a test of it is neither valid nor sharp."""
    pasts = own_pasts(data)
    if not pasts.size:
        return new_test
    numbered = np.ascontiguousarray(np.sort(np.append(np.argsort(order), -1)[pasts[order]], axis=1))
    return lambda: bind(GivenPast(new_test(), numbered, np.empty(largest_set, np.int64)))
