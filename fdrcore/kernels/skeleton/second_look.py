"""A second look at the links that a search kept, for separating sets that it could not reach.

A search tries small sets from one end's neighbours. A pair with many common causes, or whose causes
were lost from both ends' lists, keeps a false link with a tiny p-value. Here the set grows and shrinks
greedily among the neighbours of both ends, and the best sets then face the thorough test.
"""

from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import PLAIN, SKIPPED, THOROUGH, Rules, consider
from fdrcore.kernels.jit.compiler import inlined, inner, kernel, pasted
from fdrcore.kernels.jit.intrinsics import take_ticket
from fdrcore.kernels.skeleton.subsets import Evidence, contains, exceeds, store_set, stored_set

MAX_SET = 16
NEAR_MISSES = 6  # of each end
NEAR_MISS_LEAVES = 2 / 3  # of the dependence, at most, for its test to count


class Review(NamedTuple):
    """How hard to look."""

    pool: int  # variables to draw a set from; with 0, links are only described
    largest: int  # the largest set to try
    from_all: bool  # also shrink from the whole pool, which suits tests whose power survives large sets
    retests: bool  # also give the thorough test the common neighbours, each alone and all together


class Graph(NamedTuple):
    """The links of x lead to neighbours[starts[2x]:starts[2x + 1]], strongest first.

    Up to starts[2x + 2] follow the pairs of x that only one end kept.
    """

    starts: np.ndarray
    neighbours: np.ndarray


@inner
def _gather(graph: Graph, x: int, y: int, pool: np.ndarray) -> tuple[int, int]:
    """The common neighbours, then each end's others in turn. Returns the numbers of the first kind and of all.

    A variable with no further link cannot lie on a path between the ends, nor can any if an end has none.
    """
    starts, neighbours = graph
    common = 0
    for variable in neighbours[starts[2 * x] : starts[2 * x + 2]]:
        if common < len(pool) and contains(neighbours[starts[2 * y] : starts[2 * y + 2]], variable):
            pool[common] = variable
            common += 1
    of_x, of_y = neighbours[starts[2 * x] : starts[2 * x + 1]], neighbours[starts[2 * y] : starts[2 * y + 1]]
    count = common
    if len(of_x) == contains(of_x, y) or len(of_y) == contains(of_y, x):
        return common, count
    for place in range(max(len(of_x), len(of_y))):
        for of_end in (of_x, of_y):
            if place < len(of_end) and count < len(pool):
                variable = of_end[place]
                onward = starts[2 * variable + 1] - starts[2 * variable] > 1
                if onward and variable != x and variable != y and not contains(pool[:count], variable):
                    pool[count] = variable
                    count += 1
    return common, count


@pasted
def _toggle(current: np.ndarray, variable: int, out: np.ndarray) -> np.ndarray:
    size = 0
    for member in current:
        out[size] = member
        size += member != variable
    out[size] = variable
    return out[: size + (size == len(current))]


@inlined
def _climb(
    test: Test, rules: Rules, x: int, y: int, pool: np.ndarray, state: np.ndarray, trial: np.ndarray, largest: int
) -> float:
    """Adds or removes the variable that raises the p-value most, until none does. Returns that p-value."""
    value, _ = consider(test, rules, x, y, stored_set(state), SKIPPED, PLAIN)
    previous = -1
    while value <= rules.ceiling and not rules.stop[0]:
        best = -1
        for variable in pool:
            z = _toggle(stored_set(state), variable, trial)
            if variable != previous and 0 < len(z) <= largest and value <= rules.ceiling:
                tried, _ = consider(test, rules, x, y, z, value, PLAIN)
                if exceeds(tried, value):
                    value, best = tried, variable
        if best < 0:
            break
        store_set(state, _toggle(stored_set(state), best, trial))
        previous = best
    return value


@inlined
def _try_near_misses(
    test: Test, rules: Rules, graph: Graph, x: int, y: int, given: np.ndarray, value: float, trial: np.ndarray
) -> tuple[float, int]:
    """Adds to the set, in turn, each variable that nearly became a neighbour. Returns the best p-value and variable.

    In a small sample a true neighbour is often lost to a close copy of it, which then keeps a false link.
    A test that loses power to its extra cells, but explains nothing, does not count.
    """
    starts, best, excess = graph.starts, -1, np.inf
    for end in (x, y):
        for near_miss in graph.neighbours[starts[2 * end + 1] : starts[2 * end + 2]][:NEAR_MISSES]:
            if near_miss == x or near_miss == y or contains(given, near_miss) or value > rules.ceiling:
                continue
            if excess == np.inf:
                _, result = consider(test, rules, x, y, given, 0.0, PLAIN)
                excess = result.statistic - result.df
            # It can explain no more than it shares with the other end, and that test reuses the groups.
            _, shared = consider(test, rules, x + y - end, near_miss, given, 0.0, PLAIN)
            if shared.statistic < (1 - NEAR_MISS_LEAVES) * excess:
                continue
            tried, result = consider(test, rules, x, y, _toggle(given, near_miss, trial), value, PLAIN)
            if exceeds(tried, value) and result.df > 0 and result.statistic - result.df < NEAR_MISS_LEAVES * excess:
                value, best = tried, near_miss
    return value, best


@kernel
def review_links(
    test: Test,
    rules: Rules,
    review: Review,
    graph: Graph,
    owners: np.ndarray,
    links: Evidence,
    outcomes: np.ndarray,
    scratch: np.ndarray,
    tickets: np.ndarray,
) -> None:
    """Raises each link's p-value where it can. `outcomes` receives the Outcome of its deciding test."""
    state, trial = scratch[1], scratch[2]
    while not rules.stop[0]:
        link = take_ticket(tickets)
        if link >= len(owners):
            break
        x, y, deciding = owners[link], links.others[link], links.sets[link]
        common, count = _gather(graph, x, y, scratch[0, : review.pool])
        pool, value = scratch[0, :count], links.values[link]
        # One climb starts from the common neighbours, and one from the whole pool.
        for size in (common if common > 1 else 0, count if review.from_all and count > common else 0):
            if size and review.largest and value <= rules.ceiling:
                store_set(state, pool[: min(size, review.largest)])
                tried = _climb(test, rules, x, y, pool, state, trial, review.largest)
                if exceeds(tried, value):
                    value = tried
                    store_set(deciding, stored_set(state))
        if deciding[0] < review.largest:
            value, near_miss = _try_near_misses(test, rules, graph, x, y, stored_set(deciding), value, trial)
            if near_miss >= 0:
                store_set(deciding, _toggle(stored_set(deciding), near_miss, trial))
        # The thorough test: given the deciding set, then each common neighbour alone, then all of them.
        for attempt in range(-1, common + (common > 1) if review.retests else 0):
            z = pool[attempt : attempt + 1] if 0 <= attempt < common else pool[:common]
            z = stored_set(deciding) if attempt < 0 else z
            if value <= rules.ceiling and (attempt < 0 or len(z) <= review.largest):
                tried, result = consider(test, rules, x, y, z, SKIPPED, THOROUGH)
                if attempt < 0 or exceeds(tried, value):
                    value = max(value, tried)
                    store_set(deciding, z)
                    for field in range(len(result)):
                        outcomes[link, field] = result[field]
        links.values[link] = value
