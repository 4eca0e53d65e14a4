from dataclasses import replace
from itertools import product

import networkx as nx
import pytest

from fdrcore import Knowledge, learn, load_network
from fdrcore.fdr.surrogate.family_scores import family_scorer
from fdrcore.fdr.surrogate.hill_climbing import fit_dag


def arcs_of(skeleton):
    names = skeleton.data.names
    return {(names[parent], names[child]) for child, parents in enumerate(fit_dag(skeleton)) for parent in parents}


@pytest.mark.parametrize("name", ["sprinkler", "gaussian-5-6", "mixed-5-6", "categorical-5-6"])
def test_the_climb_finds_the_best_of_all_dags_in_a_small_skeleton(name):
    skeleton = learn(load_network(name).dataset(2000), method="mmpc")
    score, variables = family_scorer(skeleton.data), range(len(skeleton.data.names))
    totals = []
    for choice in product(*([(x, y), (y, x), None] for x, y in skeleton.pairs.tolist())):
        arcs = [arc for arc in choice if arc]
        if nx.is_directed_acyclic_graph(nx.DiGraph(arcs)):
            totals.append(sum(score(v, tuple(sorted(a for a, b in arcs if b == v))) for v in variables))
    assert sum(map(score, variables, fit_dag(skeleton))) == pytest.approx(max(totals))


def test_the_dag_has_no_cycle_and_stays_inside_the_skeleton():
    skeleton = learn(load_network("insurance").dataset(3000))
    arcs = arcs_of(skeleton)
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(arcs)))
    assert len(arcs) > 25
    assert set(map(frozenset, arcs)) <= set(map(frozenset, skeleton.links[["x", "y"]].values))


def test_prior_knowledge_overrules_the_score():
    data = load_network("sprinkler").dataset(2000)
    assert ("Rain", "WetGrass") in arcs_of(learn(data))
    knowledge = Knowledge(forbidden=frozenset({("Rain", "WetGrass")}), required=frozenset({("WetGrass", "Cloudy")}))
    assert {("WetGrass", "Rain"), ("WetGrass", "Cloudy")} <= arcs_of(learn(replace(data, knowledge=knowledge)))
