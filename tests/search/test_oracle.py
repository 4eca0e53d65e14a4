"""With a test that is never wrong, a search must find the true skeleton."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import fdrcore
from fdrcore.kernels.citests.binding import bind
from fdrcore.kernels.citests.oracle import Oracle, separated
from fdrcore.search.pipeline import find_links
from fdrcore.search.problem import Problem
from fdrcore.vocabulary import STEPS
from tests import naive


def oracle_of(dag):
    groups = [list(relatives(node)) for node in range(len(dag)) for relatives in (dag.predecessors, dag.successors)]
    relatives = np.array([node for group in groups for node in group])
    return Oracle(np.cumsum([0, *map(len, groups)]), relatives, np.empty(len(dag), int), np.empty(2 * len(dag), int))


def numbered_dag(network):
    dag = nx.DiGraph(network.arcs)
    dag.add_nodes_from(network.names)
    return nx.convert_node_labels_to_integers(dag, ordering="sorted")


def test_the_oracle_agrees_with_networkx():
    dag = numbered_dag(fdrcore.random_network(variables=8, arcs=11))
    for x, y in combinations(dag, 2):
        for given in naive.subsets(set(dag) - {x, y}, 3):
            assert separated(oracle_of(dag), x, y, np.array(given, int)) == nx.is_d_separator(dag, x, y, set(given))


@pytest.mark.parametrize("method", ["mmpc", "pc", "pc-fdr"])
@pytest.mark.parametrize("name", ["asia", "child", "alarm", "categorical-14-24-1", "categorical-14-28-2"])
@pytest.mark.parametrize("steps", [False, True])
def test_the_search_is_exact(name, method, steps):
    network = fdrcore.load_network(name)
    dag = numbered_dag(network)
    settings = fdrcore.Settings(method=method, test="g", max_k=None, **dict.fromkeys(STEPS, steps))
    problem = Problem(replace(network.dataset(5000), derived=()), settings, 1, fdrcore.Progress())
    problem.test.new_test = lambda: bind(oracle_of(dag))
    found = find_links(problem)
    assert set(zip(found.x, found.y, strict=True)) == {(min(arc), max(arc)) for arc in dag.edges}
