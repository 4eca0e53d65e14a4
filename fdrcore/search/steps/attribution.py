"""Which of several related columns has a link: a total or its parts, a grouping or what it groups.

An effect of BMI shows in the search as links to height and to weight. The simplest account wins: a derived column
takes the place of the sources whose dependence it explains, unless that needs as many links as before.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.independence import FREE
from fdrcore.search.found import Found
from fdrcore.search.links import store_sets
from fdrcore.search.problem import Problem
from fdrcore.search.queries import Query, ask
from fdrcore.search.steps.bands import log_odds_of_curve
from fdrcore.vocabulary import METHODS

STILL_MATTERS = math.log(0.01)  # a source with a smaller p-value, given the derived column, keeps its link
AS_GOOD = math.log(20)  # a column whose p-value is within this factor of an end's could be that end
SUREST = math.log(1e-4)  # the least chance of being false that a bound from p-values alone may claim
POOL = 6  # neighbours to condition on
LARGEST_SET = 4
ROWS_PER_STRATUM = 40


class Attribution:
    """The links of a search, as they pass to derived columns."""

    def __init__(self, problem: Problem, found: Found) -> None:
        self.problem, self.relations, self.found = problem, problem.relations, found
        self.has_probabilities = METHODS[problem.settings.method].probability is not None
        self.likely = math.log(0.5) if self.has_probabilities else 0.0
        self.log_level = math.log(problem.settings.level)
        self.scales: dict[int, dict[int, float]] = defaultdict(dict)  # of each variable's links
        self.closest: dict[int, list[int]] = defaultdict(list)  # what depends most on each derived column
        self.tests: dict[tuple[int, int], tuple[float, Sequence[int]]] = {}  # the deciding ones of the new links
        for x, y, log_scale in zip(found.x.tolist(), found.y.tolist(), found.log_scale.tolist(), strict=True):
            if not self._is_definition(x, y):
                self.scales[x][y] = self.scales[y][x] = log_scale

    def reassigned(self) -> Found:
        formulas, aside = self.relations.formulas, self.problem.set_aside
        columns = [column for column in formulas if column in aside]
        searched = [variable for variable in range(self.problem.size) if variable not in aside]
        target = self.problem.target
        self._offer([(column, y) for column in columns for y in (searched if target is None else [target])])
        # Two derived columns are linked only where one has taken a link to a source of the other.
        taken = {(column, y) for column in columns for source in formulas[column] for y in self.scales[source]}
        self._offer(sorted(pair for pair in taken if pair[1] in aside or target not in (None, pair[1])))
        return self._as_found(self._without_explained())

    def alternatives(self) -> dict[tuple[int, int], list[int]]:
        """For each link's row and end, the other columns that may have the link."""
        relations, found = self.relations, self.found
        pairs, columns = np.column_stack([found.x, found.y]), {}
        related = np.isin(pairs, relations.members, kind="table") & (found.log_scale > -np.inf)[:, None]
        for row, side in np.argwhere(related).tolist():
            end, other = int(pairs[row, side]), int(pairs[row, 1 - side])
            members = [member for own in (end, *self._as_good(end, other)) for member in relations.node(own)]
            if others := [member for member in members if member != end and self._is_free(member, other)]:
                columns[row, side] = others
        return columns

    def _offer(self, pairs: list[tuple[int, int]]) -> None:
        """Lets each derived column try for a link with a variable, the clearest pairs first."""
        pairs = [(column, y) for column, y in pairs if self._may_link(column, y)]
        alone = self._log_p([(column, y, ()) for column, y in pairs])
        order = np.argsort(alone, kind="stable").tolist()
        for column, y in (pairs[place] for place in order if alone[place] < self.log_level):
            if len(self.closest[column]) < 2 * POOL:
                self.closest[column].append(y)
        for place in order:
            column, y = pairs[place]
            held = [source for source in self.relations.formulas[column] if source in self.scales[y]]
            if y not in self.scales[column] and (held or alone[place] < self.log_level - math.log(len(pairs))):
                self._try(column, y, held)

    def _try(self, column: int, y: int, held: list[int]) -> None:
        sources = self.relations.formulas[column]
        context = self._context(y, without=sources, of=column)
        room = sum(self.scales[y][source] < self.likely for source in held) - 2  # for sources beside the column
        kept: list[int] = []
        while rest := [source for source in held if source not in kept]:
            left = self._log_p_if_seen([(source, y, [*context, column, *kept]) for source in rest])
            if left.min() > STILL_MATTERS:
                break
            if len(kept) >= room:
                return
            kept.append(rest[int(left.argmin())])
        explained = [source for source in sources if source not in kept]
        own, *theirs = self._log_p([(member, y, [*context, *kept]) for member in (column, *explained)])
        if own > self.log_level or own >= min(theirs):
            return
        if held and (self._curve_odds(held[0], column, y) or 0) > 0:
            return
        log_p, given = self._weakest(column, y, context, kept)
        # Where the scale is a chance of being false, Bonferroni's bound stands in for it.
        bound = max(log_p + math.log(self.problem.hypotheses), SUREST) if self.has_probabilities else log_p
        log_scale = min([bound, *(self.scales[y][source] for source in held if source not in kept)])
        if log_scale > (self.likely if self.has_probabilities else self.log_level):
            return
        for source in set(held) - set(kept):
            del self.scales[y][source], self.scales[source][y]
            self.tests.pop((y, source), None)
        self.scales[column][y] = self.scales[y][column] = log_scale
        self.tests[column, y] = log_p if self.has_probabilities else log_scale, given

    def _weakest(self, column: int, y: int, context: list[int], kept: list[int]) -> tuple[float, list[int]]:
        """The largest p-value, and its set. Sets grow greedily among whatever may lie between y and the column."""
        sources = self.relations.formulas[column]
        near = {other: scale for source in sources for other, scale in self.scales[source].items()}
        pool = [*sorted(near, key=near.__getitem__)[:POOL], *self._neighbours(y)[:POOL], *self.closest[column]]
        pool = [other for other in dict.fromkeys(pool) if other != y and other not in sources]
        weakest = -math.inf, kept
        sets = [kept, [*kept, *context]]
        for _ in range(1 + min(self.problem.max_k, LARGEST_SET)):
            sets = [given for given in sets if not {column, y} & self.relations.determined_by(given)]
            log_p = self._log_p([(column, y, given) for given in sets])
            if not sets or log_p.max() <= weakest[0]:
                break
            weakest = float(log_p.max()), sets[int(log_p.argmax())]
            sets = [[*given, other] for given in (weakest[1], kept) for other in pool if other not in given]
        return weakest if weakest[0] > -math.inf else (0.0, kept)

    def _without_explained(self) -> NDArray[np.bool_]:
        """Which of the search's links remain. Two effects of a total may have had no set that separated them."""
        found, queries = self.found, []
        pairs = list(zip(found.x.tolist(), found.y.tolist(), strict=True))
        stays = np.array([y in self.scales[x] for x, y in pairs], bool)
        rows = []
        near = {other for column in self.relations.formulas for other in self.scales[column]}
        for row in [row for row, pair in enumerate(pairs) if not near.isdisjoint(pair) and stays[row]]:
            x, y = pairs[row]
            for column in (self.scales[x].keys() | self.scales[y].keys()) & self.relations.formulas.keys():
                parts = self.relations.formulas[column]
                if len(parts) > 1 and self._may_link(column, x) and self._may_link(column, y):
                    given = found.sets[row, 1 : 1 + found.sets[row, 0]].tolist()
                    queries.append((x, y, [column, *(other for other in given if other not in parts)]))
                    rows.append(row)
        tested = np.array(rows, np.intp)
        stays[tested[self._log_p_if_seen(queries) > np.maximum(STILL_MATTERS, found.log_p[tested] / 3)]] = False
        return stays

    def _as_found(self, stays: NDArray[np.bool_]) -> Found:
        pairs = np.sort(np.array(list(self.tests), np.int64).reshape(-1, 2))
        links = self.problem.new_links(*pairs.T)
        links.log_p[:] = [log_p for log_p, _ in self.tests.values()]
        queries = self._trimmed([(x, y, given) for (x, y), (_, given) in self.tests.items()])
        store_sets(links.sets, (given for _, _, given in queries))
        new = Found.by_p_value(links, ask(self.problem, queries, skips_blind=False)[1])
        new = new._replace(log_scale=np.array([self.scales[x][y] for x, y in self.tests]))
        return Found.joined([self.found.take(stays), new])

    def _as_good(self, end: int, other: int) -> list[int]:
        """The relatives of an end that account for the other end about as well as it does."""
        relations, linked = self.relations, self._neighbours(other)
        relatives = [relative for relative in relations.relatives(end) if self._may_link(relative, other)]
        relatives = [relative for relative in relatives if relative not in linked]
        if not relatives:
            return []
        rest = [neighbour for neighbour in linked if neighbour != end]
        context, whole = self._context(other, without=[end], of=end), relations.determined_by([end, *rest])
        own, *theirs = self._log_p([(member, other, context) for member in (end, *relatives)])

        def is_as_good(relative: int, log_p: float) -> bool:
            if (self._curve_odds(end, relative, other) or 0) > AS_GOOD:
                return False
            curve_fits = (odds := self._curve_odds(relative, end, other)) is not None and odds > -AS_GOOD
            same_model = relations.determined_by([relative, *rest]) == whole
            return curve_fits or same_model or log_p < min(own + AS_GOOD, own / 2)

        return [relative for relative, log_p in zip(relatives, theirs, strict=True) if is_as_good(relative, log_p)]

    def _curve_odds(self, source: int, column: int, y: int) -> float | None:
        """None unless the column is three or more bands of a continuous source. Two are no better than a line."""
        data, positions = self.problem.data, self.problem.order[[source, column, y]].tolist()
        banded = data.is_numeric[positions[0]] and len(data.labels[positions[1]]) > 2
        return (
            log_odds_of_curve(data, *positions) if banded and self.relations.formulas.get(column) == [source] else None
        )

    def _neighbours(self, variable: int) -> list[int]:
        """Those of its likely links, strongest first."""
        scales = self.scales[variable]
        return [other for other in sorted(scales, key=scales.__getitem__) if scales[other] < self.likely]

    def _context(self, y: int, without: Sequence[int], of: int) -> list[int]:
        """As many of y's neighbours as leave a test of y and `of` its power."""
        data, context, strata = self.problem.data, list[int](), 1
        for other in self._neighbours(y):
            levels = len(data.labels[self.problem.order[other]]) if self.problem.test.tables_only else 1
            fits = len(context) < POOL and strata * levels * ROWS_PER_STRATUM <= max(data.n_rows, ROWS_PER_STRATUM)
            if fits and other not in without and not {of, y} & self.relations.determined_by([*context, other]):
                context.append(other)
                strata *= levels
        return context

    def _is_definition(self, x: int, y: int) -> bool:
        return y in self.relations.sources.get(x, ()) or x in self.relations.sources.get(y, ())

    def _is_free(self, x: int, y: int) -> bool:
        return not self.problem.known.status.size or self.problem.known.status[x, y] == FREE

    def _may_link(self, x: int, y: int) -> bool:
        """Columns that are computed from a common source depend on each other by definition."""
        first, second = (self.relations.formulas.get(end, [end]) for end in (x, y))
        return set(first).isdisjoint(second) and self._is_free(x, y)

    def _trimmed(self, queries: Sequence[Query]) -> list[Query]:
        return [(x, y, given[-self.problem.largest_set :]) for x, y, given in queries]

    def _log_p(self, queries: Sequence[Query]) -> NDArray[np.float64]:
        """A test that was not performed gives no evidence of a link."""
        return np.nan_to_num(ask(self.problem, self._trimmed(queries), thorough=True, skips_blind=False)[0], neginf=0.0)

    def _log_p_if_seen(self, queries: Sequence[Query]) -> NDArray[np.float64]:
        """For removing a link: minus infinity where the test could not have seen it."""
        return ask(self.problem, self._trimmed(queries), thorough=True)[0]
