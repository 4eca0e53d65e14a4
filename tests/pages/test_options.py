import pytest

import fdrcore
from fdrcore.fdr.estimation import estimators_for
from fdrcore.vocabulary import METHODS, RELIABILITY_RULES, STEPS
from tests.data.tables import csv
from tests.pages.simulated_tab import SimulatedTab


def q_values(network, seed=0, estimator=None, method="mmpc", **options):
    skeleton = fdrcore.learn(fdrcore.load_network(network).sample(1000, seed), method=method, **options)
    return fdrcore.estimate_fdr(skeleton, estimator, resamples=2).q_values.tolist()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_and_estimator_gives_what_the_api_does(method):
    tab = SimulatedTab(network="asia", resamples=2)
    tab.set("Method", method)
    for estimator in estimators_for(method):
        tab.set("FDR estimate", estimator)
        assert tab.q_values == q_values("asia", estimator=estimator, method=method)


def test_every_reliability_rule_and_step_gives_what_the_api_does_and_survives_a_shared_link():
    tab = SimulatedTab(network="child", test="g", max_k="none")
    for rule in RELIABILITY_RULES:
        tab.set("Tests with few rows", rule)
        assert tab.q_values == q_values("child", test="g", max_k=None, reliability=rule)
    tab.set(STEPS["second_look"].label, True)
    assert tab.q_values == q_values("child", test="g", max_k=None, reliability=rule, second_look=True)
    assert SimulatedTab(**tab.address).work.search == tab.work.search


def test_a_table_opens_as_learn_would_search_it_and_a_network_with_mmpc():
    tab = SimulatedTab(network="asia")
    tab.upload("people.csv", csv().encode())
    assert tab.q_values == fdrcore.estimate_fdr(fdrcore.learn(fdrcore.read_table(csv().encode()))).q_values.tolist()
    tab.set("Data", "Benchmark")
    assert tab.q_values == q_values("asia")
    tab.set("Network", "real-sachs")
    assert (tab.widget("Method").value, "method" in tab.address) == ("consensus", False)


def test_twenty_tabs_keep_their_own_results():
    tabs = [SimulatedTab(network="asia", sample=seed) for seed in range(20)]
    for tab in tabs:
        tab.settle()
    assert [tab.q_values for tab in tabs] == [q_values("asia", seed) for seed in range(20)]


def test_a_test_that_does_not_suit_the_data_is_no_dead_end():
    tab = SimulatedTab(network="asia", test="fisher-z")
    assert "Fisher" in tab.text
    tab.set("Test", "auto")
    assert tab.q_values == q_values("asia")
