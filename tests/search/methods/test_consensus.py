import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.vocabulary import METHODS
from tests.search.results import kept, linked


@pytest.mark.parametrize(
    ("name", "rows", "missing"),
    [("alarm", 1000, 0), ("ecoli70", 100, 0), ("mixed-25-35", 500, 0), ("insurance", 1000, 0.1)],
)
def test_it_finds_more_true_links_than_mmpc_at_an_fdr_that_holds(name, rows, missing):
    design = fdrcore.Study(networks=[name], sizes=[rows], methods=["mmpc", "consensus"], replicates=4, missing=missing)
    table = fdrcore.run_study(design).table.reset_index().set_index("method")
    assert table.loc["consensus", "procpower_at_0.05"] > 1.05 * table.loc["mmpc", "procpower_at_0.05"]
    assert table.loc["consensus", "fdr_at_0.05"] < 0.1


def test_the_seed_decides_the_result():
    data = fdrcore.load_network("child").dataset(300)
    first, again, other = (fdrcore.learn(data, method="consensus", seed=seed).links for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_too_many_variables_are_refused():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, METHODS["consensus"].max_variables + 1)))
    with pytest.raises(fdrcore.InputError, match="at most 5,000 variables"):
        fdrcore.learn(table, method="consensus")


def test_two_effects_of_a_factor_are_not_taken_for_its_causes():
    """Its levels follow a curve in each effect, which must not count as a better model."""
    rng = np.random.default_rng(0)
    site = rng.integers(0, 8, 1500)
    w, y = site + rng.normal(size=(2, 1500))
    assert kept(pd.DataFrame({"s": [f"site {number}" for number in site], "w": w, "y": y})) == linked("sw", "sy")


def test_it_is_the_default_unless_the_test_is_published_or_the_table_too_wide(monkeypatch):
    table = fdrcore.load_network("asia").sample(200)
    assert fdrcore.learn(table).settings.method == "consensus"
    assert fdrcore.learn(table, test="g").settings.method == "mmpc"
    monkeypatch.setitem(METHODS, "consensus", replace(METHODS["consensus"], max_variables=5))
    assert fdrcore.learn(table).settings.method == "mmpc"


def test_the_procedure_owns_up_to_its_larger_sets():
    skeleton = fdrcore.learn(fdrcore.load_network("gaussian-12-40").sample(2000))
    largest = int((skeleton.given >= 0).sum(axis=1).max())
    stated = max(map(int, re.findall(r"up to (\d+) variables", " ".join(skeleton.procedure))))
    assert stated >= largest > 3


def test_a_hidden_cause_links_its_effects_and_not_their_other_causes():
    """No DAG fits a -> b <- hidden -> c <- d. The best ones add a -> c or d -> b, whose ends are independent."""
    for seed in range(5):
        a, d, hidden, b, c = np.random.default_rng(seed).normal(size=(5, 3000))
        table = pd.DataFrame({"a": a, "b": b + a + hidden, "c": c + d + hidden, "d": d})
        assert kept(table) == linked("ab", "bc", "cd")
