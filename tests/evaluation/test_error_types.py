from dataclasses import asdict
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from fdrcore import classify_errors, estimate_fdr, evaluate, learn, load_network, report_settings
from fdrcore.evaluation import faithfulness
from fdrcore.evaluation.error_types import FALSE_NEGATIVE_TYPES, FALSE_POSITIVE_TYPES
from fdrcore.evaluation.faithfulness import is_independent, marginal
from fdrcore.networks.network import Network
from fdrcore.networks.nodes import Linear, Table
from fdrcore.networks.reference import ReferenceGraph
from fdrcore.vocabulary import METHODS


def table(rows):
    rows = np.array(rows, float)
    return Table(tuple(map(str, range(rows.shape[1]))), rows / rows.sum(axis=1, keepdims=True))


def line(*weights):
    return Linear(np.zeros(1), np.array([weights], float).reshape(1, -1), np.ones(1))


COIN, COPY = table([[1, 1]]), table([[9, 1], [1, 9]])
CHAIN = Network(("a", "b", "c"), ((), (0,), (1,)), (COIN, COPY, COPY))
XOR = Network(("a", "b", "c"), ((), (), (0, 1)), (COIN, COIN, table([[9, 1], [1, 9], [1, 9], [9, 1]])))
CANCELLING = Network(("a", "b", "c"), ((), (0,), (0, 1)), (line(), line(2), line(-1, 0.5)))


def errors(network, n, truth=None, **options):
    result = estimate_fdr(learn(network.dataset(n), method="mmpc", **options))
    found = classify_errors(evaluate(result, truth or network)).at(t=1)
    return {"".join(sorted(x + y)): kind for x, y, kind in found[["x", "y", "type"]].values}


def test_a_separating_test_that_erred():
    assert errors(CHAIN, 2000, alpha=0.9999) == {"ac": "t1FP"}


def test_a_separating_test_that_was_skipped():
    assert errors(CHAIN, 2000, reliability="heuristic", power_size=400) == {"ac": "ddFP"}


def test_a_pair_too_large_to_test_and_the_false_link_that_it_leaves():
    wide = table([[1] * 20 + [0] * 20, [0] * 20 + [1] * 20])
    network = Network(CHAIN.names, CHAIN.parents, (COIN, wide, table([[9, 1]] * 20 + [[1, 9]] * 20)))
    assert errors(network, 300, test="g", reliability="heuristic") == {"ab": "ddFN", "bc": "ddFN", "ac": "fnFP"}


def test_unfaithful_and_weak_links():
    assert errors(XOR, 1000, alpha=1e-4) == {"ac": "ufFN", "bc": "ufFN"}
    assert errors(CANCELLING, 1000, alpha=1e-4)["ac"] == "ufFN"
    weak = Network(("a", "b"), ((), (0,)), (COIN, table([[501, 499], [499, 501]])))
    assert errors(weak, 1000, alpha=1e-4) == {"ab": "t2FN"}


def test_a_graph_that_names_no_separating_sets_and_a_column_that_is_absent():
    graph = ReferenceGraph(("a", "b", "c", "d"), (("c", "d"),), (("a", "b"),))
    assert errors(CHAIN, 1000, graph, alpha=1e-4) == {"bc": "otherFP", "cd": "otherFN"}


@pytest.mark.parametrize("options", [asdict(report_settings()), *({"method": method} for method in METHODS)])
def test_every_error_has_one_type_at_every_threshold(options):
    network = load_network("alarm")
    evaluation = evaluate(estimate_fdr(learn(network.dataset(200), **options)), network)
    types = classify_errors(evaluation)
    for q in (0.001, 0.2, 1):
        counts, outcome = types.counts(q=q), evaluation.at(q=q)
        assert sum(counts[name] for name in FALSE_POSITIVE_TYPES) == outcome.false
        assert sum(counts[name] for name in FALSE_NEGATIVE_TYPES) == outcome.missed > 0


def test_separation_and_exact_independence_agree_with_networkx():
    for name in ("categorical-6-7", "gaussian-6-7"):
        network = load_network(name)
        truth = evaluate(estimate_fdr(learn(network.dataset(200))), network).truth
        graph = nx.DiGraph(dict(enumerate(network.parents))).reverse()
        for x, y in combinations(range(6), 2):
            for given in [(), *combinations(set(range(6)) - {x, y}, 2)]:
                separated = nx.is_d_separator(graph, x, y, set(given))
                assert truth.separates(x, y, given) == is_independent(network, x, y, given) == separated


def test_variable_elimination_agrees_with_summing_the_whole_joint():
    network = load_network("asia")
    expected = np.zeros((2, 2, 2))
    for values in product(range(2), repeat=8):
        chance = 1
        for value, node, parents in zip(values, network.nodes, network.parents, strict=True):
            chance *= node.probabilities.reshape((2,) * (len(parents) + 1))[(*(values[p] for p in parents), value)]
        expected[values[7], values[0], values[3]] += chance
    assert marginal(network, dict(enumerate(network.nodes)), (7, 0, 3)) == pytest.approx(expected)


def test_a_large_sample_decides_where_elimination_is_too_costly(monkeypatch):
    monkeypatch.setattr(faithfulness, "MAX_CELLS", 1)
    network = Network(XOR.names, XOR.parents, XOR.nodes)
    assert is_independent(network, 0, 2, ())
    assert not is_independent(network, 0, 2, (1,))


def test_the_reports_set_up_counts_and_tests_the_columns_that_never_vary():
    water = load_network("water")
    skeleton = learn(water.sample(1000), test="g", reliability="heuristic", max_k=None)
    counts = classify_errors(evaluate(estimate_fdr(skeleton, "by"), water)).counts(t=0.05)
    assert len(skeleton.data.names) < 32
    assert (skeleton.hypotheses, counts["otherFN"]) == (32 * 31 // 2, 0)
    assert counts["ufFN"] > 0


@pytest.mark.parametrize("method", ["lmm", "consensus"])
def test_a_test_is_blamed_only_for_what_it_got_wrong(method):
    network = load_network("alarm")
    types = classify_errors(evaluate(estimate_fdr(learn(network.dataset(1000), method=method)), network))
    errors = pd.concat([types.at(q=1e-6), types.at(q=0.5)])
    assert {"wkFP", "lpFN"} <= set(errors.type)
    assert (errors.p_value[errors.type.isin(["t1FP", "lpFN"])] <= 0.05).all()
    assert (errors.p_value[errors.type.isin(["wkFP", "t2FN", "ufFN"])] > 0.05).all()
