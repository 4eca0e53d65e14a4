from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fdrcore import (
    Cancelled,
    Knowledge,
    Progress,
    Settings,
    estimate_fdr,
    evaluate,
    learn,
    load_network,
    prepare,
    stability,
)
from fdrcore.fdr.surrogate.shuffling import Shuffler, as_graph, refreshed_features, with_normal_scores
from fdrcore.search.problem import Problem
from fdrcore.studies.design import with_missing
from fdrcore.vocabulary import METHODS

RESAMPLING = ["bootstrap", "permutation"]


def noise(rows=300, columns=30):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("x")


def test_the_bootstrap_estimates_the_fdr_of_fresh_samples_from_the_true_network():
    network = load_network("gaussian-40-15")

    def search(seed):
        return learn(network.dataset(3000, seed), test="fisher-z")

    actual = np.mean([evaluate(estimate_fdr(search(seed)), network).at(t=0.01).realised_fdr for seed in range(1, 61)])
    assert actual > 0.1
    assert estimate_fdr(search(0), "bootstrap", resamples=60).estimate_at(0.01) == pytest.approx(actual, rel=0.3)


def test_shuffled_independent_columns_give_m_t_false_links():
    skeleton = learn(noise(), test="fisher-z", max_k=0)
    result = estimate_fdr(skeleton, "permutation", resamples=20)
    discoveries = max(result.count(t=0.04), 1)
    assert result.curve.at(np.log(0.04)) * discoveries == pytest.approx(435 * 0.04, rel=0.2)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("name", "missing"), [("categorical-12-12", 0), ("gaussian-12-12", 0), ("mixed-12-12", 0.1)])
def test_every_method_and_kind_of_data_keeps_mostly_true_links(method, name, missing):
    network = with_missing(load_network(name), missing)
    skeleton = learn(network.dataset(1000, seed=2), method=method)
    for estimator in RESAMPLING:
        result = estimate_fdr(skeleton, estimator, resamples=5)
        outcome = evaluate(result, network).at(q=0.1)
        assert np.all(np.diff(result.q_values) >= 0)
        assert outcome.true >= 6
        assert outcome.realised_fdr < 0.3
    shares, is_true = stability(skeleton, resamples=5), evaluate(result, network).is_true
    assert shares[: skeleton.believed][is_true[: skeleton.believed]].mean() > 0.7


@pytest.mark.parametrize("estimator", RESAMPLING)
def test_only_the_seed_changes_an_estimate(estimator):
    data = load_network("child").dataset(300)

    def q_values(data, **options):
        return estimate_fdr(learn(data), estimator, resamples=4, **options).q_values.tolist()

    assert q_values(data, threads=1) == q_values(data, threads=2) != q_values(data, seed=1)
    assert q_values(data.select(range(len(data.names))[::-1])) == pytest.approx(q_values(data))


@pytest.mark.parametrize("estimator", RESAMPLING)
def test_a_simulation_never_claims_an_fdr_of_zero_and_pools_links_below_every_threshold(estimator):
    result = estimate_fdr(learn(load_network("sachs").dataset(10000)), estimator, resamples=4)
    underflowed = result.links.p_value == 0
    assert underflowed.sum() > 1
    assert result.q_values.min() >= 1 / (4 * len(result.skeleton))
    assert result.links.q_value[underflowed].nunique() == 1


@pytest.mark.parametrize("estimator", RESAMPLING)
def test_a_target_and_prior_knowledge(estimator):
    network = load_network("child")
    knowledge = Knowledge(required=frozenset({("Disease", "Age")}))
    skeleton = learn(replace(network.dataset(3000), knowledge=knowledge), target="Disease", method="mmpc")
    result = estimate_fdr(skeleton, estimator, resamples=5)
    outcome = evaluate(result, network).at(q=0.1)
    assert (result.q_values[0], outcome.assumed, outcome.false) == (0, 1, 0)
    assert outcome.true >= 5


@pytest.mark.parametrize("estimator", RESAMPLING)
def test_a_skeleton_without_links(estimator):
    skeleton = learn(noise(columns=3), method="mmpc", alpha=1e-6)
    assert estimate_fdr(skeleton, estimator, resamples=2).select(q=1).empty
    assert stability(skeleton, resamples=2).shape == (0,)


def test_a_complete_network_leaves_nothing_to_shuffle_and_falls_back_on_uniform_p_values():
    table = noise(columns=2)
    table["x1"] += 0.2 * table.x0
    link = estimate_fdr(learn(table, method="mmpc"), "permutation", resamples=1000).links.iloc[0]
    assert link.q_value == pytest.approx(link.p_value + 1 / 1000)


@pytest.mark.parametrize("estimator", RESAMPLING)
def test_cancelling(estimator):
    class Impatient(Progress):
        def advance(self, steps=1):
            self.cancel()
            super().advance(steps)

    with pytest.raises(Cancelled):
        estimate_fdr(learn(load_network("child").dataset(300)), estimator, resamples=500, progress=Impatient())


def shuffled(table, parents, name):
    data = prepare(table)
    return Shuffler(data, as_graph(parents), data.names.index(name)).shuffled(0).to_frame()


def test_a_shuffle_keeps_the_tables_of_the_dag_and_breaks_what_it_omits():
    rng = np.random.default_rng(0)

    def noisy(values):
        return np.where(rng.random(4000) < 0.8, values, rng.integers(2, size=4000))

    parent, omitted = rng.integers(2, size=(2, 4000))
    middle = noisy(np.where(rng.random(4000) < 0.5, parent, omitted))
    table = pd.DataFrame({"parent": parent, "omitted": omitted, "middle": middle, "child": noisy(middle)})
    after = shuffled(table.astype("category"), ((), (), (0,), (2,)), "middle").astype(int)
    family = ["parent", "middle", "child"]
    assert after.value_counts(family).to_dict() == table.value_counts(family).to_dict()
    assert table.middle.corr(table.omitted) > 0.3
    assert abs(after.middle.corr(after.omitted)) < 0.05


def test_a_shuffle_of_numbers_keeps_the_slopes_of_the_dag_and_breaks_what_it_omits():
    table = noise(4000, 4).set_axis(["parent", "omitted", "middle", "child"], axis=1)
    table["middle"] += 2 * table.parent + table.omitted
    table["child"] -= table.middle
    after = shuffled(table, ((), (), (0,), (2,)), "middle")
    assert np.polyfit(after.parent, after.middle, 1)[0] == pytest.approx(2, abs=0.1)
    assert np.polyfit(after.middle, after.child, 1)[0] == pytest.approx(-1, abs=0.05)
    assert abs(after.middle.corr(after.omitted)) < 0.05


def test_stability_is_one_for_a_strong_link_and_repeated_rows_flatter_false_ones():
    table = load_network("categorical-40-0").sample(500)
    table["echo"] = table.X1.where(np.arange(500) % 3 > 0, table.X1.iloc[::-1].to_numpy())
    skeleton = learn(table)
    distinct, repeated = (stability(skeleton, resamples=30, repeats=repeats) for repeats in (False, True))
    assert set(skeleton.links.iloc[0][["x", "y"]]) == {"X1", "echo"}
    assert distinct[0] == 1
    assert distinct[1:].mean() < 0.5
    assert distinct[1:].mean() < repeated[1:].mean()


def test_refreshed_features_are_those_of_the_shuffled_table():
    data = with_normal_scores(with_missing(load_network("gaussian-6-5"), 0.1).dataset(400))
    shuffler = Shuffler(data, as_graph(((), (), (1,), (), (), ())), 1)
    shuffled = shuffler.shuffled(0)
    original, fresh = (Problem(each, Settings(), 1, Progress()) for each in (data, shuffled))
    refreshed = refreshed_features(original, shuffled, shuffler.number_slots)
    assert np.array_equal(refreshed.presence, fresh.test.features.presence)
    assert refreshed.gram / 400 == pytest.approx(fresh.test.features.gram / 400, abs=0.03)
    assert refreshed.gram / 400 != pytest.approx(original.test.features.gram / 400, abs=0.03)
