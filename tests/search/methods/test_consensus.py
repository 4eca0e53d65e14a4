import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.vocabulary import METHODS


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
