"""Prior knowledge as arrays over the positions of a Dataset. Names that it lacks are passed over."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.knowledge import Arc
from fdrcore.kernels.citests.independence import FORBIDDEN, FREE, REQUIRED
from fdrcore.runtime.caching import cached_property


def tier_numbers(data: Dataset) -> NDArray[np.int64]:
    """Each variable's tier, or -1."""
    tier_of = {name: tier for tier, names in enumerate(data.knowledge.tiers) for name in names}
    return np.array([tier_of.get(name, -1) for name in data.names])


def arc_positions(data: Dataset, arcs: frozenset[Arc]) -> NDArray[np.int64]:
    """Two rows: causes and effects."""
    place = {name: position for position, name in enumerate(data.names)}
    known = sorted((place[cause], place[effect]) for cause, effect in arcs if cause in place and effect in place)
    return np.array(known, np.int64).reshape(-1, 2).T


def allowed_arcs(data: Dataset) -> NDArray[np.bool_]:
    """[a, b]: a may be a parent of b."""
    knowledge, tiers = data.knowledge, tier_numbers(data)
    allowed = ~((tiers[:, None] > tiers) & (tiers >= 0))
    for tier in knowledge.closed_tiers:
        allowed[np.ix_(tiers == tier, tiers == tier)] = False
    allowed[tuple(arc_positions(data, knowledge.forbidden))] = False
    ends, others = arc_positions(data, knowledge.required)
    allowed[ends, others] |= ~allowed[others, ends]  # a required link overrules a closed tier
    causes, effects = arc_positions(data, knowledge.required_arcs)
    allowed[effects, causes] = False
    allowed[causes, effects] = True
    np.fill_diagonal(allowed, False)
    return allowed


class Constraints:
    """Prior knowledge in the kernels' numbering."""

    def __init__(self, data: Dataset, order: NDArray[np.int64]) -> None:
        self.data, self.order = data, order

    @cached_property
    def allowed_arcs(self) -> NDArray[np.bool_]:
        """[a, b]: a may be a parent of b."""
        return allowed_arcs(self.data)[np.ix_(self.order, self.order)]

    @property
    def required_arcs(self) -> NDArray[np.int64]:
        """A link whose direction is open has each arc that other knowledge allows."""
        arcs = np.argsort(self.order)[arc_positions(self.data, self.data.knowledge.required)]
        return arcs[:, self.allowed_arcs[tuple(arcs)]] if arcs.size else arcs

    @cached_property
    def status(self) -> NDArray[np.int8]:
        """FREE, FORBIDDEN or REQUIRED for each pair. Empty without any knowledge."""
        if not self.data.knowledge:
            return np.empty((0, 0), np.int8)
        status = np.where(self.allowed_arcs | self.allowed_arcs.T, np.int8(FREE), np.int8(FORBIDDEN))
        causes, effects = self.required_arcs
        status[causes, effects] = status[effects, causes] = REQUIRED
        np.fill_diagonal(status, FORBIDDEN)
        return status

    def free_pairs(self, target: int | None) -> int:
        """How many pairs, or how many of the target's, are neither forbidden nor required."""
        size = len(self.order)
        if target is not None:
            return int(np.count_nonzero(self.status[target] == FREE)) if self.status.size else size - 1
        return (int(np.count_nonzero(self.status == FREE)) if self.status.size else size * (size - 1)) // 2
