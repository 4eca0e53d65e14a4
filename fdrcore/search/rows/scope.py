"""Which pairs each of the plain searches behind a table of dependent rows decides on."""

from typing import NamedTuple


class Scope(NamedTuple):
    """Sets hold positions in the user's Dataset. Other pairs stay in a search, but are not shown."""

    ratios: bool = False  # it is for the pairs within the composition
    composition: frozenset[int] = frozenset()
    pooled: bool = False  # it is for the pairs with an independent end
    independent: frozenset[int] = frozenset()  # from row to row, given a few other variables
    fixed: frozenset[int] = frozenset()  # a pooled link of one of these is between groups

    def covers(self, x: int, y: int, lag: int = 0) -> bool:
        if x == y or {x, y} <= self.composition:
            return x != y and self.ratios
        return not self.ratios and self.pooled == (y in self.independent or (x in self.independent and not lag))

    def share_of(self, columns: set[int], lagged: bool) -> float:
        """Of the pairs among these columns."""
        size, inside, others = len(columns), len(columns & self.composition), len(columns - self.independent)
        among, plain = (count * (count - 1) / max(size * (size - 1), 1) for count in (inside, others))
        plain = others / size if lagged else plain  # an independent variable's past is still a candidate
        return among if self.ratios else 1 - plain if self.pooled else plain - among
