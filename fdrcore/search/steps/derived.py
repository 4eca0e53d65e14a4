"""Columns that follow from others are kept out of the search, and then given their links.

Given such a column, its sources can look independent of everything. So a method searches without them. Afterwards
each takes the links that it explains better than its sources do, and is joined to those sources by definition.
"""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.notes import plural
from fdrcore.kernels.citests.independence import FREE
from fdrcore.search.found import Found
from fdrcore.search.links import store_sets
from fdrcore.search.problem import Problem
from fdrcore.search.steps.attribution import Attribution
from fdrcore.search.steps.second_look import measured


def columns_to_set_aside(problem: Problem) -> dict[int, list[int]]:
    """Derived columns, with their sources."""
    aside, target = problem.relations.sources, problem.target
    if target not in aside:
        return aside
    # The target is searched, so it is the columns that it comes from that would hide its links.
    hiding = {root for source in aside[target] for root in (source, *aside.get(source, ()))}
    return {column: own for column, own in aside.items() if column != target} | {root: [target] for root in hiding}


def with_derived_columns(problem: Problem, found: Found) -> Found:
    return Found.joined([_definitions(problem), Attribution(problem, found).reassigned()])


def _definitions(problem: Problem) -> Found:
    """Each derived column with each of its sources, measured given the other sources."""
    sources, status = problem.relations.sources, problem.known.status
    pairs = [(column, source) for column in sources for source in sources[column]]
    pairs = [pair for pair in pairs if not status.size or status[pair] == FREE]
    links = problem.new_links(*np.sort(np.array(pairs, np.int64).reshape(-1, 2)).T)
    others = ([other for other in sources[column] if other != source] for column, source in pairs)
    store_sets(links.sets, (members[: problem.largest_set] for members in others))
    found = measured(problem, links)
    log_p = np.where(np.isfinite(found.log_p), found.log_p, np.nan)  # nothing may be left to test
    return found._replace(log_p=log_p, log_scale=np.full(len(pairs), -np.inf))


def alternatives(problem: Problem, found: Found) -> NDArray[np.int64]:
    """[link, end]: the columns that the data cannot tell from that end, as positions in the Dataset padded with -1."""
    ends = Attribution(problem, found).alternatives() if problem.set_aside else {}
    table = np.full((len(found.x), 2, max(map(len, ends.values()), default=0)), -1)
    for place, columns in ends.items():
        table[place][: len(columns)] = np.sort(problem.order[columns])
    return table


def describe(problem: Problem) -> str:
    if not problem.set_aside:
        return ""
    return (
        f"{plural(len(problem.set_aside), 'variable')} that repeated or followed from others took no part in the "
        "search, and then took the links that they explained better than their sources. Definitions were counted in "
        "no FDR, and a link that the data could not assign to one column names each column that it may belong to."
    )
