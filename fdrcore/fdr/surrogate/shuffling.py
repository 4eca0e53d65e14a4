"""Shuffling a variable and its descendants so that the data still follow a DAG."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.normal_scores import normal_scores
from fdrcore.kernels.citests.basis import PRESENCE
from fdrcore.networks.ancestry import Parents
from fdrcore.search.citests.features import Features
from fdrcore.search.problem import Problem

NEAR_ROWS = 10  # a numeric parent is held fixed by shuffling among this many rows with adjacent values


def as_graph(parents: Parents) -> nx.DiGraph:
    return nx.DiGraph(dict(enumerate(parents))).reverse()


def with_normal_scores(data: Dataset) -> Dataset:
    return replace(data, numbers=np.array(list(map(normal_scores, data.numbers))).reshape(data.numbers.shape))


class Shuffler:
    """Moves a block of variables between rows that agree on the block's other parents.

    No two rows agree on a number. So a numeric member moves as its residual from a line through its numeric
    parents, and a member that is, or leads to, a category moves between rows with nearly equal parents.
    """

    def __init__(self, data: Dataset, dag: nx.DiGraph, variable: int) -> None:
        self.data = data
        block = nx.descendants(dag, variable) | {variable}
        self.code_slots = data.slots[[member for member in block if not data.is_numeric[member]]]
        self.number_slots = data.slots[[member for member in block if data.is_numeric[member]]]
        self.lines: list[tuple[int, NDArray[np.int64], NDArray[np.float64]]] = []
        whole = {member for member in block if not data.is_numeric[member]}
        if len(self.number_slots):
            for member in reversed(list(nx.topological_sort(dag.subgraph(block)))):
                if member in whole or not whole.isdisjoint(dag.succ[member]):
                    whole.add(member)
                else:
                    self.lines.insert(0, (int(data.slots[member]), *_line(data, member, list(dag.pred[member]))))
        held = {
            parent for member in block for parent in dag.pred[member] if member in whole or not data.is_numeric[parent]
        }
        self.strata = _strata(data, sorted(held - block))
        self.by_stratum = np.argsort(self.strata, kind="stable")

    def shuffled(self, seed: Any) -> Dataset:
        data = self.data
        random_order = np.random.default_rng(seed).permutation(data.n_rows)
        source = np.empty(data.n_rows, np.intp)
        source[self.by_stratum] = random_order[np.argsort(self.strata[random_order], kind="stable")]
        codes, numbers = data.codes.copy(), data.numbers.copy()
        codes[self.code_slots] = data.codes[self.code_slots].take(source, axis=1)
        numbers[self.number_slots] = data.numbers[self.number_slots].take(source, axis=1)
        for slot, parents, slopes in self.lines:
            numbers[slot] += slopes @ np.nan_to_num(numbers[parents] - data.numbers[parents].take(source, axis=1))
        return replace(data, codes=codes, numbers=numbers)


def refreshed_features(original: Problem, shuffled: Dataset, moved: NDArray[np.int64]) -> Features:
    """The calibrated test's view of a shuffled table of normal scores that has no curves.

    Only the `moved` variables are worked out anew. Ranking every column again would cost many times the search.
    """
    old, places, values = original.test.features, original.place[moved], shuffled.numbers[moved]
    features, presence, gram = old.features.copy(), old.presence.copy(), old.gram.copy()
    features[places] = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
    presence[old.variables[places, PRESENCE]] = ~np.isnan(values)
    if len(gram):
        precise = features.astype(float)
        gram[places] = precise[places] @ precise.T
        gram[:, places] = gram[places].T
    return old._replace(features=features, presence=presence, gram=gram)


def _strata(data: Dataset, variables: list[int]) -> NDArray[np.unsignedinteger]:
    """A number for each row, equal where the variables agree. A narrow type lets NumPy sort it by radix."""
    strata: NDArray[np.int64] = np.zeros(data.n_rows, np.int64)
    count = 1
    for variable in variables:
        values: NDArray[Any] = data.column(variable)
        if data.is_numeric[variable]:
            values = np.searchsorted(np.sort(values), values) // NEAR_ROWS
        levels = int(values.max()) + 1
        strata, count = strata * levels + values, count * levels
        if count > 1 << 40:
            strata, count = np.unique(strata, return_inverse=True)[1], data.n_rows
    return np.unique(strata, return_inverse=True)[1].astype(np.min_scalar_type(data.n_rows))


def _line(data: Dataset, child: int, parents: list[int]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The slots of the child's numeric parents, and its slope on each within strata of its other parents."""
    numeric = [parent for parent in parents if data.is_numeric[parent]]
    values = data.numbers[data.slots[[child, *numeric]]]
    complete = ~np.isnan(values).any(axis=0)
    strata = _strata(data, [parent for parent in parents if parent not in numeric])[complete]
    sizes = np.bincount(strata)[strata]
    centred = np.array([row - np.bincount(strata, row)[strata] / sizes for row in values[:, complete]])
    return data.slots[numeric], np.linalg.lstsq(centred[1:].T, centred[0])[0]
