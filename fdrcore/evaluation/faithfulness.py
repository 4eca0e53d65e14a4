"""Whether an independence holds in a network's distribution, whatever its graph says."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import prod
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from fdrcore.networks.ancestry import ancestors
from fdrcore.networks.network import Network
from fdrcore.networks.nodes import Linear, Node, Table
from fdrcore.search.explain.tracing import test_pair

Factor = tuple[tuple[int, ...], NDArray[np.float64]]  # variables, and a table with one axis for each
Kind = TypeVar("Kind", Table, Linear)

_einsum: Callable[..., NDArray[np.float64]] = np.einsum  # its annotations lack the form with lists of axes

ZERO = 1e-14  # conditional mutual information, in nats, that rounding alone can cause
MAX_CELLS = 1 << 22  # of any table made while eliminating variables
SAMPLES = ((4000, 1e-6), (100_000, 0.01))  # rows and level: most dependences are plain in the small one


@lru_cache(maxsize=1 << 14)
def is_independent(network: Network, x: int, y: int, given: tuple[int, ...]) -> bool:
    """Exact for Gaussian networks, and for categorical ones where that is cheap. Otherwise a large sample decides."""
    wanted = (x, y, *given)
    needed = ancestors(network.parents, wanted)
    nodes = {variable: network.nodes[variable] for variable in network.order if variable in needed}
    if tables := _all_of(Table, nodes):
        joint = marginal(network, tables, wanted)
        if joint is not None:
            return mutual_information(joint) < ZERO
    elif lines := _all_of(Linear, nodes):
        return partial_correlation(network, lines, wanted) ** 2 / 2 < ZERO
    return all(_log_p_in_sample(network, list(nodes), wanted, rows) > np.log(level) for rows, level in SAMPLES)


def _all_of(kind: type[Kind], nodes: dict[int, Node]) -> dict[int, Kind] | None:
    matching = {variable: node for variable, node in nodes.items() if isinstance(node, kind)}
    return matching if len(matching) == len(nodes) else None


def mutual_information(joint: NDArray[np.float64]) -> float:
    """Of the first two axes, given the others."""
    given_x, given_y = joint.sum(axis=1, keepdims=True), joint.sum(axis=0, keepdims=True)
    possible = joint > 0
    ratio = (joint * given_x.sum(axis=0, keepdims=True))[possible] / (given_x * given_y)[possible]
    return float(joint[possible] @ np.log(ratio))


def marginal(network: Network, tables: dict[int, Table], wanted: Sequence[int]) -> NDArray[np.float64] | None:
    """The joint distribution of `wanted` by variable elimination, or None if that needs too large a table."""
    levels = {variable: len(table.labels) for variable, table in tables.items()}
    factors: list[Factor] = []
    for variable, table in tables.items():
        family = (*network.parents[variable], variable)
        factors.append((family, table.probabilities.reshape([levels[member] for member in family])))
    around = {variable: set[int]() for variable in tables}
    for family, _ in factors:
        for member in family:
            around[member].update(family)
    cells = {variable: prod(map(levels.__getitem__, around[variable])) for variable in tables if variable not in wanted}
    while cells:
        variable = min(cells, key=cells.__getitem__)
        if cells.pop(variable) > MAX_CELLS:
            return None
        rest = tuple(around[variable] - {variable})
        merged = _multiply([factor for factor in factors if variable in factor[0]], rest)
        factors = [factor for factor in factors if variable not in factor[0]] + [(rest, merged)]
        for other in cells.keys() & set(rest):
            around[other] = around[other].union(rest) - {variable}
            cells[other] = prod(map(levels.__getitem__, around[other]))
    return _multiply(factors, wanted) if prod(map(levels.__getitem__, wanted)) <= MAX_CELLS else None


def _multiply(factors: list[Factor], kept: Sequence[int]) -> NDArray[np.float64]:
    """The product of the factors, summed over every variable but those kept."""
    axis = {variable: number for number, variable in enumerate({member for family, _ in factors for member in family})}
    axes: list[int] = []
    product = np.ones(())
    for family, table in factors:
        own = [axis[member] for member in family]
        union = sorted({*axes, *own})
        axes, product = union, _einsum(product, axes, table, own, union)
    return _einsum(product, axes, [axis[variable] for variable in kept])


def partial_correlation(network: Network, lines: dict[int, Linear], wanted: Sequence[int]) -> float:
    """Of the first two of `wanted`, given the others. `lines` has parents before children."""
    loadings: dict[int, NDArray[np.float64]] = {}  # of each variable on the independent noise terms
    for number, (variable, line) in enumerate(lines.items()):
        loadings[variable] = line.deviations[0] * (np.arange(len(lines)) == number)
        for weight, parent in zip(line.weights[0], network.parents[variable], strict=True):
            loadings[variable] += weight * loadings[parent]
    rows = np.array([loadings[variable] for variable in wanted])
    precision = np.linalg.pinv(rows @ rows.T, hermitian=True)
    return float(-precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1]))


def _log_p_in_sample(network: Network, needed: list[int], wanted: Sequence[int], rows: int) -> float:
    place = {old: new for new, old in enumerate(needed)}
    parents = tuple(tuple(place[parent] for parent in network.parents[old]) for old in needed)
    sample = Network(tuple(needed), parents, tuple(network.nodes[old] for old in needed)).dataset(rows)
    if wanted[0] not in sample.names or wanted[1] not in sample.names:
        return 0.0  # a constant is independent of everything
    data = sample.select(sample.names.index(variable) for variable in wanted if variable in sample.names)
    return test_pair(data, 0, 1, tuple(range(2, len(data.names)))).log_p
