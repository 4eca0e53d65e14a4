"""Random networks of a chosen size and density."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fdrcore.errors import InputError
from fdrcore.limits import MAX_PARAMETERS, MAX_VARIABLES
from fdrcore.networks.dependent_noise import ROW_KINDS, Rows
from fdrcore.networks.network import Network
from fdrcore.networks.nodes import Linear, Node, Table

RANDOM_KINDS = ("gaussian", "categorical", "mixed")
MAX_ARCS = 1_000_000
TERTILES = (-0.43, 0.43)  # of the standard normal


def random_network(
    kind: str = "gaussian",
    *,
    variables: int = 50,
    arcs: int | None = None,
    seed: Any = 0,
    missing: float = 0.0,
    rows: Rows = "independent",
) -> Network:
    """A network whose graph is drawn uniformly given a random order. By default it has one arc for each variable.

    Numbers follow the simulation of Mahdi and Mezey (2013): weights uniform on ±[0.1, 1], and noise variances
    from InvGamma(2, 1). Categories have two to four levels, and each row of their tables is Dirichlet(1/2).

    Parameters
    ----------
    kind : {"gaussian", "categorical", "mixed"}
        In a mixed network about half of the variables are of each kind.
    variables : int
        How many variables, named X1, X2 and so on.
    arcs : int, optional
        How many arcs.
    seed : int
        Or anything else that `numpy.random.default_rng` takes.
    missing : float
        The share of values that a sample lacks, completely at random.
    rows : {"independent", "groups", "series", "panel"}
        How a sample's rows depend on one another: in groups of 5 with an "id", as one series with a "time", or as
        series of 20 steps with both. Each row follows the network all the same.

    Returns
    -------
    Network
        Its `sample` method draws tables, and `evaluate` takes it as the truth.

    Examples
    --------
    >>> import fdrcore
    >>> network = fdrcore.random_network("mixed", variables=8, arcs=10, seed=1)
    >>> network
    Network(8 variables, 10 arcs)
    >>> network.sample(100).shape
    (100, 8)
    >>> list(fdrcore.random_network(variables=2, rows="panel").sample(100))
    ['id', 'time', 'X1', 'X2']
    """
    if kind not in RANDOM_KINDS:
        raise InputError(f"Unknown kind of network {kind!r}. Choose one of: {', '.join(RANDOM_KINDS)}.")
    if rows not in ROW_KINDS:
        raise InputError(f"Unknown kind of rows {rows!r}. Choose one of: {', '.join(ROW_KINDS)}.")
    if not 2 <= variables <= MAX_VARIABLES:
        raise InputError(f"A random network needs from 2 to {MAX_VARIABLES:,} variables, not {variables:,}.")
    most = min(variables * (variables - 1) // 2, MAX_ARCS)
    arcs = min(variables, most) if arcs is None else arcs
    if not 0 <= arcs <= most:
        raise InputError(f"A random network of {variables:,} variables can have 0 to {most:,} arcs, not {arcs:,}.")
    if not 0 <= missing < 1:
        raise InputError(f"The share of missing values must be at least 0 and below 1, not {missing!r}.")

    rng = np.random.default_rng(seed)
    parents = _random_parents(variables, arcs, rng)
    levels = rng.integers(2, 5, variables)
    levels[rng.random(variables) < {"gaussian": 1, "mixed": 0.5, "categorical": 0}[kind]] = 0
    families = [(int(levels[child]), levels[list(own)].tolist()) for child, own in enumerate(parents)]
    if sum(_strata(*family) * max(family[0], 1) for family in families) > MAX_PARAMETERS:
        raise InputError("That many arcs would make the probability tables too large. Ask for fewer arcs.")
    nodes = tuple(_random_node(*family, rng) for family in families)
    names = tuple(f"X{number}" for number in range(1, variables + 1))
    return Network(names, parents, nodes, (missing,) * variables, rows)


def _random_parents(variables: int, arcs: int, rng: np.random.Generator) -> tuple[tuple[int, ...], ...]:
    # Pair number k is (early, late) with k = late (late - 1) / 2 + early, so the pairs are never listed.
    pairs = rng.choice(variables * (variables - 1) // 2, arcs, replace=False)
    late = ((1 + np.sqrt(1 + 8 * pairs)) // 2).astype(np.int64)
    early = pairs - late * (late - 1) // 2
    order = rng.permutation(variables)
    parents: list[list[int]] = [[] for _ in range(variables)]
    for parent, child in zip(order[early].tolist(), order[late].tolist(), strict=True):
        parents[child].append(parent)
    return tuple(tuple(sorted(own)) for own in parents)


def _strata(levels: int, parent_levels: list[int]) -> int:
    return prod(count or (len(TERTILES) + 1 if levels else 1) for count in parent_levels)


def _random_node(levels: int, parent_levels: list[int], rng: np.random.Generator) -> Node:
    strata, numeric = _strata(levels, parent_levels), parent_levels.count(0)
    if levels:
        return Table(tuple("abcd"[:levels]), rng.dirichlet(np.full(levels, 0.5), strata), (TERTILES,) * numeric)
    weights = rng.uniform(0.1, 1, numeric) * rng.choice([-1, 1], numeric)
    deviation = rng.gamma(2) ** -0.5
    return Linear(_additive_shifts(parent_levels, rng), np.tile(weights, (strata, 1)), np.full(strata, deviation))


def _additive_shifts(parent_levels: list[int], rng: np.random.Generator) -> NDArray[np.float64]:
    """Each level of each categorical parent moves the mean by its own amount."""
    shifts = np.zeros(1)
    for count in filter(None, parent_levels):
        shifts = np.add.outer(shifts, rng.permutation(np.linspace(-1, 1, count)) * rng.uniform(0.1, 1)).ravel()
    return shifts
