"""Which variables a link's effect is adjusted for: the other likely parents of whichever end comes later.

In a DAG those block every other path between the ends, and none of them is an effect of both.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.runtime.progress import Progress
from fdrcore.search.effects.orders import sample_orders, score_links
from fdrcore.search.knowledge import allowed_arcs
from fdrcore.search.problem import Problem
from fdrcore.search.rows.own_past import own_pasts
from fdrcore.search.settings import Settings

MOST_ROWS = 10_000  # the order is judged on this many rows; effects use them all
MOST_GIVEN = 12
# Where the data cannot order three linked variables, the third precedes the later end in 2/3 of the orders. Where it
# is as likely an effect as not, in 1/2. The cut lies between the two, so that sampling noise decides neither case.
LIKELY = 0.58


def thinned(data: Dataset, rows: int) -> Dataset:
    """At most this many rows, the same ones each time."""
    if data.n_rows <= rows:
        return data
    return data.take(np.sort(np.random.default_rng(0).choice(data.n_rows, rows, replace=False)))


class Adjustment:
    """Variables are positions in the Dataset."""

    def __init__(self, tables: Sequence[Dataset], links: NDArray[np.int64], found: int, local: bool = False) -> None:
        """`links` are in rank order, and the first `found` are believed.

        Several tables are groups of rows, which share an order of the variables but not their coefficients.
        A `local` search has sought one variable's links only, so any two of its neighbours may be linked too.
        """
        if local:
            near = list(dict.fromkeys(links[:found].ravel().tolist()))[: MOST_GIVEN + 1]
            among = np.array(list(combinations(near, 2)), np.int64).reshape(-1, 2)
            among = among[~(among[:, None, :, None] == links[None, :, None, :]).any(axis=3).all(axis=2).any(axis=1)]
            links, found = np.concatenate([links[:found], among, links[found:]]), found + len(among)
        problems = [Problem(thinned(table, MOST_ROWS), Settings(), None, Progress()) for table in tables]
        problem, *others = problems
        data, families = problem.data, score_links(problem, problem.place[links])
        for other in others:
            families.totals[:] += score_links(other, other.place[links]).totals[:, other.place[problem.order]]
        places = sample_orders(problem, families).places
        self._places = np.ascontiguousarray(places.reshape(-1, problem.size).T[problem.place])
        allowed = allowed_arcs(data) if data.knowledge else None
        self._pasts = [[past for past in own if past >= 0] for own in own_pasts(data).tolist()]
        self._sources = {entry.column: entry.sources for entry in data.derived}
        self._possible_parents: list[list[int]] = [[] for _ in data.names]
        for x, y in links[:found].tolist():
            for parent, child in ((x, y), (y, x)):
                if (allowed is None or allowed[parent, child]) and child not in self._sources.get(parent, ()):
                    self._possible_parents[child].append(parent)

    def chance_of_order(self, x: int, y: int) -> float:
        """That x comes before y."""
        return float(np.mean(self._places[x] < self._places[y]))

    def third_corners(self, x: int, y: int) -> list[int]:
        """The variables that are linked to both, and that may precede one. The data say least about their place."""
        neighbours = [
            {*self._possible_parents[end], *(z for z, own in enumerate(self._possible_parents) if end in own)}
            for end in (x, y)
        ]
        return sorted(neighbours[0] & neighbours[1] & {*self._possible_parents[x], *self._possible_parents[y]})

    def of(self, x: int, y: int) -> tuple[int, int, list[int]]:
        """The likelier cause, the likelier effect, and the variables to adjust for, likeliest first."""
        for source, column in ((x, y), (y, x)):
            if source in self._sources.get(column, ()):
                return source, column, [other for other in self._sources[column] if other != source]
        places, shares = self._places, dict[int, float]()
        y_later = places[x] < places[y]
        for end, other, later in ((y, x, y_later), (x, y, ~y_later)):
            parents = [parent for parent in self._possible_parents[end] if parent != other]
            counts = ((places[parents] < places[end]) & later).sum(axis=1)
            for parent, count in zip(parents, counts.tolist(), strict=True):
                shares[parent] = shares.get(parent, 0.0) + count / len(later)
        given = [parent for parent, share in shares.items() if share > LIKELY]
        given = sorted(given, key=lambda parent: -round(shares[parent], 1))[:MOST_GIVEN]
        pasts = [past for past in (*self._pasts[x], *self._pasts[y]) if past not in (x, y)]  # as in the search's tests
        given = list(dict.fromkeys(given + pasts))
        return (x, y, given) if self.chance_of_order(x, y) >= 0.5 else (y, x, given)
