"""A test that cannot see must neither delete a link nor be worded as independence."""

import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.vocabulary import METHODS
from tests.search.results import kept, pairs

every_method = pytest.mark.parametrize("method", METHODS)


def asked_of_women_only(rows=1500):
    rng = np.random.default_rng(0)
    woman = rng.random(rows) < 0.5
    height = 178 - 13 * woman + rng.normal(0, 7, rows)
    births = np.where(woman, rng.poisson(np.exp(0.7 - (height - 165) / 30)), np.nan)
    return pd.DataFrame({"sex": np.where(woman, "f", "m"), "height": height, "births": births})


@every_method
def test_a_question_for_one_sex_leaves_the_links_of_sex(method):
    assert kept(asked_of_women_only(), method=method) == {frozenset(["sex", "height"]), frozenset(["births", "height"])}


def test_without_the_step_that_link_is_lost():
    assert frozenset(["sex", "height"]) not in kept(asked_of_women_only(), method="mmpc", blind_tests=False)


@every_method
@pytest.mark.parametrize("noise", ["six numbers", "six labels", "many labels"])
def test_a_noise_column_changes_no_strong_link(method, noise):
    alarm, rng = fdrcore.load_network("alarm"), np.random.default_rng(1)
    table = alarm.sample(1000, seed=1)
    before = fdrcore.estimate_fdr(fdrcore.learn(table, method=method)).select(q=0.005)
    values = rng.normal(size=1000) if noise == "six numbers" else rng.integers(0, 2 if "six" in noise else 200, 1000)
    column = pd.Series(values if noise == "six numbers" else [f"v{value}" for value in values])
    data = fdrcore.prepare(table.assign(noise=column[:6] if "six" in noise else column), group=False)
    assert "noise" in data.names
    after, truth = kept(data, method=method), set(map(frozenset, alarm.links))
    assert len(before) >= 10
    assert pairs(before) <= after
    assert len(after - truth) < 0.1 * len(after)


@every_method
def test_copies_of_one_cause_are_not_linked_to_each_other(method):
    runs = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        cause = rng.random(500) < 0.5
        table = pd.DataFrame({f"copy{number}": cause ^ (rng.random(500) < 0.1) for number in range(50)})
        runs.append(kept(table.assign(cause=cause), method=method))
    assert np.mean([sum("cause" not in link for link in links) / max(len(links), 1) for links in runs]) <= 0.05
    assert method != "consensus" or np.mean([len(links) for links in runs]) >= 47


@every_method
def test_agreement_shows_in_a_table_with_more_cells_than_rows(method):
    rng = np.random.default_rng(0)
    first, other, third = rng.integers(0, 100, (3, 1000))
    table = pd.DataFrame({"a": first, "b": np.where(rng.random(1000) < 0.6, first, other), "c": third})
    assert kept(fdrcore.prepare(table.map("v{}".format), group=False), method=method) == {frozenset("ab")}


@every_method
def test_a_count_that_is_mostly_zero_does_not_hide_a_strong_link(method):
    """Splines on so many ties are nearly singular."""
    rng = np.random.default_rng(0)
    nodes = rng.negative_binomial(0.4, 0.13, 3000)
    recurred = rng.random(3000) < 0.35 + 0.5 * np.tanh(nodes / 6)
    died = rng.random(3000) < 0.1 + 0.55 * recurred + 0.25 * np.tanh(nodes / 6)
    assert len(kept(pd.DataFrame({"nodes": nodes, "recurred": recurred, "died": died}), method=method)) == 3


def test_a_pair_with_six_rows_is_not_called_independent():
    table = pd.DataFrame(np.random.default_rng(3).normal(size=(500, 3)), columns=["a", "b", "rare"])
    table.loc[6:, "rare"] = np.nan
    skeleton = fdrcore.learn(table, method="mmpc")
    assert fdrcore.explain(skeleton, "a", "b").verdict == "independent"
    explanation = fdrcore.explain(skeleton, "a", "rare")
    assert (explanation.verdict, "independent" in explanation.sentence) == ("untestable", False)


def test_a_pair_that_a_close_relative_hides_is_not_called_independent():
    cause, noise, error = np.random.default_rng(0).normal(size=(3, 300))
    table = pd.DataFrame({"cause": cause, "close": cause + 0.25 * error, "effect": 0.4 * cause + noise})
    explanation = fdrcore.explain(fdrcore.learn(table, method="mmpc"), "close", "effect")
    assert explanation.verdict == "untestable"
    assert "too alike" in explanation.sentence
