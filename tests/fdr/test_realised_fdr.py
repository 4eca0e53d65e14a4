"""The estimates must be right, and not merely ordered. Links are pooled over networks that were not fitted."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import fdrcore

CASES = [
    *(("alarm", 200), ("insurance", 200), ("hailfinder", 150), ("water", 300), ("win95pts", 200), ("mildew", 300)),
    *(("ecoli70", 60), ("magic-niab", 200), ("gaussian-40-70-7", 80), ("mixed-30-45-7", 250)),
]
SAMPLES = 4


@cache
def pooled(method):
    """Every link of every sample, and the number of true links."""
    networks = [(fdrcore.load_network(name), rows) for name, rows in CASES]
    links = []
    for network, rows in networks:
        for seed in range(SAMPLES):
            result = fdrcore.estimate_fdr(fdrcore.learn(network.dataset(rows, seed), method=method, threads=1))
            tested = ~result.skeleton.exempt
            local_fdr = np.exp(result.skeleton.log_scale)
            is_true = fdrcore.evaluate(result, network).is_true
            links.append(pd.DataFrame({"q": result.q_values, "local_fdr": local_fdr, "false": ~is_true})[tested])
    return pd.concat(links), SAMPLES * sum(len(network.links) for network, _ in networks)


@pytest.mark.parametrize("q", [0.02, 0.05, 0.1, 0.2])
@pytest.mark.parametrize("method", ["consensus", "mmpc", "lmm"])
def test_the_pooled_fdr_holds(method, q):
    links, _ = pooled(method)
    assert links.false[links.q <= q].mean() <= q


@pytest.mark.parametrize(("low", "high"), [(0, 0.05), (0.05, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 1)])
def test_consensus_links_are_false_about_as_often_as_it_says(low, high):
    links, _ = pooled("consensus")
    group = links[links.local_fdr.between(low, high)]
    claimed = group.local_fdr.mean()
    assert len(group) > 100
    assert group.false.mean() == pytest.approx(claimed, abs=0.01 + 0.55 * claimed * (1 - claimed))


@pytest.mark.parametrize(("method", "floor"), [("consensus", 0.45), ("mmpc", 0.24), ("lmm", 0.25)])
def test_power_stays_above_its_floor(method, floor):
    links, true_links = pooled(method)
    assert (~links.false[links.q <= 0.05]).sum() / true_links >= floor
