"""Which pairs each of the plain searches behind a table of dependent rows decides on."""

from typing import NamedTuple


class Scope(NamedTuple):
    """Sets hold positions in the user's Dataset. Other pairs stay in a search, but are not shown."""

    ratios: bool = False  # it is for the pairs within the composition
    composition: frozenset[int] = frozenset()
    pooled: bool = False  # it is for the pairs with an independent end
    independent: frozenset[int] = frozenset()  # from row to row, given a few other variables
    taken: frozenset[int] = frozenset()  # the independent variables of other searches
    fixed: frozenset[int] = frozenset()  # a pooled link of one of these is between groups

    def covers(self, x: int, y: int, lag: int = 0) -> bool:
        if x == y or {x, y} <= self.composition:
            return x != y and self.ratios
        ends = {y} if lag else {x, y}
        return not self.ratios and not ends & self.taken and (not self.pooled or bool(ends & self.independent))

    def share_of(self, columns: set[int], lagged: bool) -> float:
        """Of the pairs among these columns."""

        def among(chosen: set[int]) -> float:
            return len(chosen) * (len(chosen) - 1) / max(len(columns) * (len(columns) - 1), 1)

        left = columns - self.taken
        if self.ratios:
            return among(columns & self.composition)
        if self.pooled:
            return among(left) - among(left - self.independent)
        # The past of a variable that is taken is still a candidate.
        return (len(left) / len(columns) if lagged else among(left)) - among(columns & self.composition)
