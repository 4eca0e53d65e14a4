"""Arrows, on networks whose equivalence class is known."""

from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.evaluation.arrows import CausalTruth, score_arrows
from fdrcore.findings.arrows.directions import find_arrows
from fdrcore.findings.arrows.equivalence import compelled_parents
from fdrcore.views.lessons.arrows import sample


def arrows(data, q=0.05):
    found = fdrcore.directions(fdrcore.estimate_fdr(fdrcore.learn(data)), q=q)
    return {(x, y): kind for x, y, kind in zip(found.x, found.y, found.kind, strict=True)}


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ("Chain", {}),
        ("Common cause", {}),
        ("Collider", {("A", "B"): "arrow", ("C", "B"): "arrow"}),
        ("Collider with an effect", {("A", "B"): "arrow", ("C", "B"): "arrow", ("B", "D"): "cause"}),
        (
            "Hidden cause",
            {("A", "B"): "arrow", ("D", "C"): "arrow"} | dict.fromkeys(permutations("BC"), "hidden cause"),
        ),
    ],
)
def test_each_kind_is_what_fci_marks(shape, expected):
    assert arrows(sample(shape)) == expected


def test_a_tier_directs_its_link_and_the_next():
    data = fdrcore.prepare(sample("Chain"), knowledge=fdrcore.Knowledge(tiers=[["A"], ["B", "C"]]))
    found = fdrcore.directions(fdrcore.estimate_fdr(fdrcore.learn(data)), q=0.05)
    assert sorted(zip(found.x, found.y, found.known, strict=True)) == [("A", "B", True), ("B", "C", False)]


def test_a_required_arc_is_a_cause_and_no_arrow_opposes_it():
    data = fdrcore.prepare(sample("Collider"), knowledge=fdrcore.Knowledge(required=[("B", "A")]))
    found = arrows(data, q=1)
    assert found["B", "A"] == "cause" and ("A", "B") not in found


def test_the_past_points_at_the_present():
    rain, flow = np.random.default_rng(0).normal(size=(2, 600))
    for day in range(1, 600):
        rain[day] += 0.6 * rain[day - 1]
        flow[day] += 0.5 * flow[day - 1] + 0.7 * rain[day - 1]
    table = pd.DataFrame({"flow": flow, "rain": rain, "day": pd.date_range("2020", periods=600)})
    result = fdrcore.estimate_fdr(fdrcore.learn(table))
    (arrow,) = fdrcore.directions(result, q=0.05).itertuples()
    assert (arrow.x, arrow.y, arrow.lag, arrow.known) == ("rain", "flow", 1, True)
    assert fdrcore.orient(result, 1).tolist() == [1]


def test_noise_gives_an_empty_table():
    result = fdrcore.estimate_fdr(fdrcore.learn(np.random.default_rng(0).normal(size=(200, 3))))
    assert fdrcore.directions(result).shape == (0, 8)
    with pytest.raises(fdrcore.InputError, match="estimate_fdr"):
        fdrcore.directions(result.skeleton)


def test_compelled_arcs_are_those_of_every_equivalent_network():
    def colliders(arcs):
        linked = set(map(frozenset, arcs))
        return {(a, b, y) for (a, y), (b, z) in permutations(arcs, 2) if y == z and frozenset((a, b)) not in linked}

    random = np.random.default_rng(0)
    for _ in range(30):
        arcs = [pair for pair in combinations(range(5), 2) if random.random() < 0.5]
        turned = (
            [arc[::way] for arc, way in zip(arcs, ways, strict=True)] for ways in product((1, -1), repeat=len(arcs))
        )
        same = [
            own for own in turned if colliders(own) == colliders(arcs) and nx.is_directed_acyclic_graph(nx.DiGraph(own))
        ]
        found = compelled_parents({child: [x for x, y in arcs if y == child] for child in range(5)})
        assert {(x, y) for y, own in found.items() for x in own} == set(arcs).intersection(*same)


def test_arrows_are_scored_against_the_ancestral_graph():
    result = fdrcore.estimate_fdr(fdrcore.learn(sample("Hidden cause")))
    evaluation = fdrcore.evaluate(result, [("A", "B"), ("H", "B"), ("H", "C"), ("D", "C")])
    truth = CausalTruth(evaluation.truth, result.skeleton)
    assert (truth.hidden_cause(1, 2), truth.cause(0, 1), truth.arrow(1, 0), truth.arrow(0, 2)) == (
        True,
        True,
        False,
        False,
    )
    assert score_arrows(find_arrows(result), evaluation, 0.05) == (4, (), 2, 4)
    chain = fdrcore.evaluate(result, [("A", "B"), ("B", "C"), ("D", "C")])
    assert [(arrow.x, arrow.y) for arrow, _ in score_arrows(find_arrows(result), chain, 0.05).false] == [(2, 1)]
