"""Which columns follow from which, in the kernels' numbering."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Derived


class Relations:
    def __init__(self, derived: Iterable[Derived], place: NDArray[np.intp]) -> None:
        self.sources: dict[int, list[int]] = {}  # of every derived column
        self.formulas: dict[int, list[int]] = {}  # the same, without twins
        self._nodes: dict[int, list[int]] = {}
        self._uses: dict[int, list[int]] = defaultdict(list)
        for entry in derived:
            column, sources = int(place[entry.column]), place[list(entry.sources)].tolist()
            self.sources[column] = sources
            if entry.twin:
                self._nodes[column] = self._nodes.setdefault(sources[0], sources.copy())
                self._nodes[column].append(column)
            else:
                self.formulas[column] = sources
                for member in (column, *sources):
                    self._uses[member].append(column)

    @property
    def members(self) -> list[int]:
        """Every column that is derived, or a source."""
        return [*self._nodes, *self._uses]

    def node(self, variable: int) -> list[int]:
        """The variable and its twins."""
        return self._nodes.get(variable, [variable])

    def relatives(self, variable: int) -> list[int]:
        """The columns that share a formula with it, or that are computed from one of its sources."""
        roots = self.formulas.get(variable, [variable])
        columns = {column for root in roots for column in self._uses.get(root, ())}
        shared = {source for column in self._uses.get(variable, ()) for source in self.formulas[column]}
        return sorted((columns | shared) - {variable})

    def determined_by(self, variables: Iterable[int]) -> set[int]:
        """They and all that follows from them. A sum or a product can be solved for any one of its members."""
        known = set(variables)
        waiting = list(known)
        while waiting:
            for column in self._uses.get(waiting.pop(), ()):
                unknown = {column, *self.formulas[column]} - known
                if len(unknown) == 1 and (column in unknown or len(self.formulas[column]) > 1):
                    known |= unknown
                    waiting += unknown
        return known
