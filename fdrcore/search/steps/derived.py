"""Links of the columns that were set aside because they follow exactly from others."""

import math
from collections import defaultdict

import numpy as np

from fdrcore.data.dataset import Dataset
from fdrcore.data.notes import plural
from fdrcore.kernels.citests.independence import FREE
from fdrcore.search.found import Found
from fdrcore.search.links import Links, store_sets
from fdrcore.search.problem import Problem
from fdrcore.search.queries import Query, ask
from fdrcore.search.steps.second_look import measured
from fdrcore.vocabulary import METHODS


def columns_to_set_aside(problem: Problem) -> dict[int, list[int]]:
    """Derived columns, with their sources. Given one of them its source can look independent of everything."""
    place, target = problem.place, problem.target
    derived = {int(place[entry.column]): place[list(entry.sources)].tolist() for entry in problem.data.derived}
    if target in derived:
        # The target is searched, so it is the sources that would hide its links.
        return {source: [target] for source in derived[target]} | {
            column: sources for column, sources in derived.items() if column != target
        }
    return derived


def with_derived_columns(problem: Problem, found: Found) -> Found:
    move_to_groupings(problem, found.links)
    derived = measured(problem, links_to_sources(problem))
    derived = derived.take(derived.log_p <= problem.rules.ceiling)
    if METHODS[problem.settings.method].probability:
        # These scales are chances of being false, which Bonferroni's bound stands in for.
        derived = derived._replace(log_scale=np.minimum(derived.log_p + math.log(problem.hypotheses or 1), 0.0))
    return Found.joined([found, derived])


def describe(problem: Problem) -> str:
    count = len(problem.set_aside)
    return f"{plural(count, 'variable')} that followed exactly from others took no part in conditioning." * bool(count)


def links_to_sources(problem: Problem) -> Links:
    """Each such column with each of its sources, to be tested given the other sources."""
    pairs = [
        (column, source)
        for column, sources in problem.set_aside.items()
        for source in sources
        if _is_free(problem, column, source)
    ]
    links = problem.new_links(*np.sort(np.array(pairs, np.int64).reshape(-1, 2)).T)
    others = ([other for other in problem.set_aside[column] if other != source] for column, source in pairs)
    store_sets(links.sets, (members[: problem.largest_set] for members in others))
    return links


def move_to_groupings(problem: Problem, links: Links) -> None:
    """Moves a link, in place, from a column to a grouping of it that shows the dependence better and explains it all.

    The link keeps the evidence of the column that was searched, which is the weaker.
    """
    groupings = defaultdict(list)
    for entry in problem.data.derived:
        column, source = problem.place[[entry.column, entry.sources[0]]].tolist()
        if len(entry.sources) == 1 and not entry.twin and problem.set_aside.get(column) == [source]:
            groupings[source].append(column)
    for own, other in ((links.x, links.y), (links.y, links.x)):
        moves = []
        queries: list[Query] = []
        for row in np.flatnonzero(np.isin(own, list(groupings))).tolist():
            source, end = int(own[row]), int(other[row])
            given = links.sets[row, 1 : 1 + min(links.sets[row, 0], problem.largest_set - 1)].tolist()
            for column in groupings[source]:
                if _is_free(problem, column, end):
                    moves.append((row, column))
                    queries += [(column, end, given), (source, end, given), (source, end, [*given, column])]
                    # The deciding set may leave too little power to see what the source adds.
                    queries += [(column, end, ()), (source, end, ())]
        grouped, whole, rest, grouped_alone, whole_alone = ask(problem, queries)[0].reshape(-1, 5).T
        clearer = (grouped < whole) & (grouped_alone < whole_alone)
        better = np.flatnonzero(clearer & (rest > math.log(problem.settings.alpha)))
        for move in better[np.argsort(-grouped[better], kind="stable")]:
            own[moves[move][0]] = moves[move][1]


def look_alikes(data: Dataset) -> dict[int, list[int]]:
    """The twins of each label that may be other variables, which agree with it in these rows.

    Numbers never agree by accident, and a name that holds the other's marks a copy.
    """
    twins = defaultdict(list)
    for column, (source, *_), twin in data.derived:
        shorter, longer = sorted((str(data.names[variable]).casefold() for variable in (column, source)), key=len)
        if twin and not data.is_numeric[[column, source]].any() and shorter not in longer:
            twins[source].append(column)
    return twins


def _is_free(problem: Problem, x: int, y: int) -> bool:
    return not problem.known.status.size or problem.known.status[x, y] == FREE
