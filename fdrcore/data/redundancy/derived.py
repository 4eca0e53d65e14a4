"""Columns that repeat another, or follow from others.

Given such a column, its source can look independent of everything, so the search has to know of them. They are
found from the values alone: names play no part, and the order of the columns only settles exact ties.
"""

from collections.abc import Callable, Iterable

from fdrcore.data.dataset import Dataset, Derived
from fdrcore.data.redundancy.functions import are_twins, find_functions
from fdrcore.data.redundancy.near_copies import find_near_copies
from fdrcore.data.redundancy.sums import find_sums


def find_derived(data: Dataset) -> tuple[Derived, ...]:
    functions = find_functions(data)
    twins = {column: source for column, source in functions.items() if are_twins(data, column, source)}
    groupings = {column: source for column, source in functions.items() if column not in twins}
    among_groupings = _among(data, groupings, find_functions)
    twins |= {column: source for column, source in among_groupings.items() if are_twins(data, column, source)}

    sources: dict[int, tuple[int, ...]] = {column: (source,) for column, source in (groupings | twins).items()}
    free = [variable for variable in range(len(data.names)) if variable not in sources]
    sources |= find_sums(data, free)
    ordered = [variable for variable in free if variable not in sources and data.kinds[variable] != "categorical"]
    sources |= find_sums(data, ordered, logs=True)
    twins |= {
        column: own[0]
        for column, own in sources.items()
        if column not in functions and len(own) == 1 and are_twins(data, column, own[0])
    }
    # Last, since a total that one part dominates is nearly a copy of that part, and its formula says more.
    near_copies = _among(data, (variable for variable in free if variable not in sources), find_near_copies)
    sources |= {column: (source,) for column, source in near_copies.items()}
    twins |= near_copies

    def node(variable: int) -> int:
        return node(twins[variable]) if variable in twins else variable

    def roots(variable: int) -> set[int]:
        return {root for source in sources[variable] for root in roots(source)} if variable in sources else {variable}

    return tuple(
        Derived(column, (node(column),) if column in twins else tuple(sorted(roots(column))), column in twins)
        for column in sorted(sources)
    )


def _among(data: Dataset, variables: Iterable[int], find: Callable[[Dataset], dict[int, int]]) -> dict[int, int]:
    chosen = sorted(variables)
    if len(chosen) < 2:
        return {}
    part = data if len(chosen) == len(data.names) else data.select(chosen)
    return {chosen[column]: chosen[source] for column, source in find(part).items()}
