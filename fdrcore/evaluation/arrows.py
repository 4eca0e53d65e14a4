"""Scores arrows against a true graph. Its variables that the data lack are hidden causes."""

from collections.abc import Callable
from functools import cache

from fdrcore.evaluation.truth import Truth
from fdrcore.fdr.surrogate.hill_climbing import ancestors
from fdrcore.search.skeleton import Skeleton


class CausalTruth:
    """What the maximal ancestral graph over the variables in the data says (Richardson and Spirtes 2002)."""

    def __init__(self, truth: Truth, skeleton: Skeleton) -> None:
        assert truth.parents is not None
        parents = self._parents = truth.parents
        self._truth, self._observed = truth, len(skeleton.data.names)
        self._ancestors: Callable[[int], set[int]] = cache(lambda variable: set(ancestors(parents, [variable])))

    def linked(self, x: int, y: int) -> bool:
        """No set of observed variables separates them."""
        if x in self._parents[y] or y in self._parents[x]:
            return True
        given = [z for z in (self._ancestors(x) | self._ancestors(y)) - {x, y} if z < self._observed]
        return not self._truth.separates(x, y, given)

    def arrow(self, x: int, y: int) -> bool:
        return y not in self._ancestors(x) and self.linked(x, y)

    def cause(self, x: int, y: int) -> bool:
        return x in self._ancestors(y) and self.linked(x, y) and not self._hidden_causes(x) & self._hidden_causes(y)

    def hidden_cause(self, x: int, y: int) -> bool:
        return self.arrow(x, y) and x not in self._ancestors(y)

    def _hidden_causes(self, variable: int) -> set[int]:
        """Those that reach it through hidden variables alone."""
        found: set[int] = set()
        layer = {variable}
        while layer := {p for child in layer for p in self._parents[child] if p >= self._observed} - found:
            found |= layer
        return found
