"""Each search against its naive twin."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

import fdrcore
from tests import naive
from tests.search.results import log_p_by_pair


def gaussian_sample(seed, rows=150):
    return fdrcore.random_network(variables=12, arcs=20, seed=seed).sample(rows, seed).sort_index(axis=1)


@pytest.mark.parametrize(("seed", "max_k"), [(0, None), (1, None), (2, 1), (3, 2), (4, 3), (5, 0)])
def test_mmpc_on_numbers(seed, max_k):
    table = gaussian_sample(seed)
    expected = naive.mmpc(list(table), naive.fisher_z(table), 0.1, 99 if max_k is None else max_k)
    ours = fdrcore.learn(table, test="fisher-z", alpha=0.1, max_k=max_k)
    assert log_p_by_pair(ours) == pytest.approx(expected, rel=1e-7)


def test_mmpc_on_labels_under_the_heuristic_rule():
    table = fdrcore.random_network("categorical", variables=8, arcs=13, seed=1).sample(400).sort_index(axis=1)

    @cache
    def log_p(x, y, given):
        if 5 * np.prod([table[name].nunique() for name in (x, y, *given)]) > len(table):
            return -np.inf if given else 0.0
        return np.log(naive.g_test(table, x, y, given)[2])

    ours = fdrcore.learn(table, test="g", reliability="heuristic", max_k=None)
    assert log_p_by_pair(ours) == pytest.approx(naive.mmpc(list(table), log_p, 0.05, 99), rel=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_pc(seed):
    table = gaussian_sample(seed)

    def below_alpha(links):
        return {pair: log_p for pair, log_p in links.items() if log_p <= np.log(0.05)}

    expected = naive.pc(list(table), naive.fisher_z(table), 3, below_alpha)
    assert log_p_by_pair(fdrcore.learn(table, method="pc", test="fisher-z")) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("heuristic", [False, True])
@pytest.mark.parametrize("estimator", ["bh", "by"])
def test_pc_fdr(estimator, heuristic):
    table = gaussian_sample(7, rows=300)

    def discoveries(links):
        removed = np.ones(0 if heuristic else 66 - len(links))
        q_values = stats.false_discovery_control(np.r_[np.exp(list(links.values())), removed], method=estimator)
        return {pair: log_p for (pair, log_p), q in zip(links.items(), q_values, strict=False) if q <= 0.05}

    expected = naive.pc(list(table), naive.fisher_z(table), 3, discoveries)
    ours = fdrcore.learn(table, method="pc-fdr", test="fisher-z", search_estimator=estimator, heuristic=heuristic)
    assert log_p_by_pair(ours) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(("seed", "omega"), [(0, 1e-6), (1, 1e-6), (2, 0.01), (3, 1.0)])
def test_lmm(seed, omega):
    table = fdrcore.random_network(variables=9, arcs=14, seed=seed).sample(60, seed).sort_index(axis=1)
    ours = fdrcore.learn(table, method="lmm", test="fisher-z", max_k=2, omega=omega)
    assert list(map(tuple, ours.pairs.tolist())) == naive.Lmm(table, 2, omega).ranking()
