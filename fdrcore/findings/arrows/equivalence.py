"""How often each arc is present, and compelled, in networks drawn from the posterior."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.search.effects.orders import Orders

Arc = tuple[int, int]
Dag = dict[int, list[int]]  # each variable's parents, latest last; the variables are in causal order too

EVERY = 4  # of the orders that were drawn


class Shares(NamedTuple):
    """One value for each arc that was asked about."""

    present: NDArray[np.float64]
    colliding: NDArray[np.float64]  # in a v-structure
    compelled: NDArray[np.float64]  # in every Markov-equivalent network


def draw_dags(orders: Orders, random: np.random.Generator) -> Iterator[Dag]:
    """Given an order, each candidate is a parent with its own posterior probability."""
    candidates, totals = orders.families
    variables, bits = np.arange(len(candidates))[:, None], 1 << np.arange(candidates.shape[1])
    for chain, draws in enumerate(orders.places):
        for places in draws[EVERY - 1 :: EVERY]:
            earlier = (candidates >= 0) & (places[candidates] < places[:, None])
            masks, own = (earlier @ bits)[:, None], totals[chain % 2]
            chosen = np.log(random.random(candidates.shape)) > own[variables, masks & ~bits] - own[variables, masks]
            children, slots = np.nonzero(chosen)
            parents = candidates[children, slots]
            dag: Dag = {variable: [] for variable in np.argsort(places).tolist()}
            by_place = np.argsort(places[parents])
            for parent, child in zip(parents[by_place].tolist(), children[by_place].tolist(), strict=True):
                dag[child].append(parent)
            yield dag


def compelled_parents(dag: Dag, known: frozenset[Arc] = frozenset()) -> dict[int, set[int]]:
    """Chickering's (1995) labelling. Known arcs are compelled too, and compel others in their turn."""
    compelled: dict[int, set[int]] = {}
    for child, parents in dag.items():
        family = set(parents)
        if not parents:
            compelled[child] = family
            continue
        latest = parents[-1]
        forced = not compelled[latest] <= family or not family <= {latest, *dag[latest]}
        compelled[child] = family if forced else compelled[latest] | {p for p in parents if (p, child) in known}
    return compelled


def arc_shares(orders: Orders, arcs: list[Arc], known: frozenset[Arc], random: np.random.Generator) -> Shares:
    tallies: list[Counter[Arc]] = [Counter() for _ in Shares._fields]
    present, colliding, compelled = tallies
    count = 0
    for dag in draw_dags(orders, random):
        count += 1
        present.update((parent, child) for child, parents in dag.items() for parent in parents)
        colliding.update(
            (parent, child)
            for child, parents in dag.items()
            if len(parents) > 1
            for parent in parents
            if any(other != parent and other not in dag[parent] and parent not in dag[other] for other in parents)
        )
        compelled.update((parent, child) for child, own in compelled_parents(dag, known).items() for parent in own)
    return Shares(*(np.array([tally[arc] for arc in arcs]) / count for tally in tallies))
