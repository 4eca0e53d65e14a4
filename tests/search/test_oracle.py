"""With a test that is never wrong, a search must find the true skeleton."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import fdrcore
from fdrcore.kernels.citests.binding import bind
from fdrcore.kernels.citests.oracle import Oracle, separated
from fdrcore.search.problem import Problem
from fdrcore.search.stages import find_links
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


def search_under_the_oracle(name, **options):
    network = fdrcore.load_network(name)
    problem = Problem(replace(network.dataset(5000), derived=()), fdrcore.Settings(**options), 1, fdrcore.Progress())
    dag = numbered_dag(network)
    problem.test.new_test = lambda: bind(oracle_of(dag))
    found = find_links(problem)
    return set(zip(found.x, found.y, strict=True)), {(min(arc), max(arc)) for arc in dag.edges}


NETWORKS = ["asia", "child", "alarm", "categorical-14-24-1", "categorical-14-28-2"]


@pytest.mark.parametrize("method", ["mmpc", "pc", "pc-fdr"])
@pytest.mark.parametrize("name", NETWORKS)
def test_the_published_search_is_exact(name, method):
    found, truth = search_under_the_oracle(name, method=method, test="g", max_k=None)
    assert found == truth


@pytest.mark.parametrize("method", ["mmpc", "pc", "pc-fdr"])
@pytest.mark.parametrize("name", NETWORKS)
def test_the_default_steps_delete_no_true_link_and_are_exact_without_the_limit_on_sets(name, method):
    """An oracle's p-values all tie, so nothing guides the greedy steps to the larger sets that dense networks need."""
    found, truth = search_under_the_oracle(name, method=method)
    assert found == truth if name in ("asia", "child") else found >= truth
    assert search_under_the_oracle(name, method=method, max_k=None)[0] == truth


def test_the_second_look_removes_false_links_that_the_limit_leaves():
    without, truth = search_under_the_oracle("categorical-14-28-2", second_look=False)
    assert without > search_under_the_oracle("categorical-14-28-2")[0] >= truth
