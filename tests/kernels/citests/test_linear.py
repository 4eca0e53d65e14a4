import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fdrcore
from fdrcore.search.explain import tracing
from fdrcore.search.problem import Problem
from fdrcore.search.queries import ask
from tests import naive


def gaussian_table(rows, missing=0.0):
    rng = np.random.default_rng(rows)
    table = pd.DataFrame(rng.normal(size=(rows, 5)) @ (np.eye(5) + rng.uniform(0, 0.3, (5, 5))), columns=list("abcde"))
    return table.mask(rng.random(table.shape) < missing)


def test_fishers_z_uses_the_rows_that_are_complete_for_the_test():
    table = gaussian_table(400, missing=0.2)
    complete = table[list("abcd")].dropna()
    ours = tracing.test_pair(fdrcore.prepare(table), 0, 1, [2, 3], fdrcore.Settings(test="fisher-z"))
    assert ours.n == len(complete)
    assert ours.log_p == pytest.approx(naive.fisher_z(complete)("a", "b", "cd"), rel=1e-4)


def test_the_calibrated_test_is_the_t_test_on_normal_scores():
    table = gaussian_table(300)
    scores = stats.norm.ppf(table.rank() / 301)
    r = naive.partial_correlation(np.cov(scores.T), 0, 1, [2, 3])
    expected = np.log(2) + stats.t.logsf(abs(r) * np.sqrt(296 / (1 - r * r)), 296)
    ours = tracing.test_pair(fdrcore.prepare(np.exp(table)), 0, 1, [2, 3])
    assert (ours.strength, ours.sign) == (pytest.approx(abs(r), rel=1e-5), np.sign(r))
    assert ours.log_p == pytest.approx(expected, rel=1e-3)


def test_a_label_against_a_number_is_close_to_the_analysis_of_variance():
    rng = np.random.default_rng(0)
    group = rng.integers(0, 4, 500)
    table = pd.DataFrame({"group": np.array(list("pqrs"))[group], "value": rng.normal(0.3 * (group == 2))})
    scores = stats.norm.ppf(table["value"].rank() / 501)
    expected = stats.f_oneway(*(scores[group == level] for level in range(4))).pvalue
    ours = tracing.test_pair(fdrcore.prepare(table), 0, 1)
    assert ours.df == 3
    assert expected <= np.exp(ours.log_p) < 1.1 * expected


def weakening(table, given):
    """The strength of x - y given none, one, two, ... of these."""
    data, settings = fdrcore.prepare(pd.DataFrame(table)), fdrcore.Settings(test="fisher-z")
    places = [data.names.index(name) for name in given]
    return [tracing.test_pair(data, 0, 1, places[:count], settings).strength for count in range(len(given) + 1)]


class TestConditioningOnMoreNeighboursWeakensATrueLink:
    """The three results in section 1 of Mahdi and Mezey's supplement, with every weight and variance 1."""

    # Centred and exactly uncorrelated, so that the sample has the correlations of the limit.
    noise = np.linalg.qr(np.column_stack([np.ones(200), np.random.default_rng(0).normal(size=(200, 5))]))[0].T[1:]

    def test_more_parents_of_the_cause(self):
        x = self.noise[:4].sum(axis=0)
        table = {"x": x, "y": x + self.noise[4], **dict(zip("abc", self.noise, strict=False))}
        assert weakening(table, "abc") == pytest.approx((1 + 1 / np.array([4, 3, 2, 1])) ** -0.5)

    def test_more_children_of_the_cause(self):
        x = self.noise[0]
        table = {"x": x, **dict(zip("yabc", x + self.noise[1:], strict=True))}
        assert weakening(table, "abc") == pytest.approx((1 + np.array([1, 2, 3, 4])) ** -0.5)

    def test_more_children_of_the_effect(self):
        y = self.noise[0] + self.noise[1]
        table = {"x": self.noise[0], "y": y, **dict(zip("abc", y + self.noise[2:], strict=True))}
        assert weakening(table, "abc") == pytest.approx((2 + 2 * np.array([0, 1, 2, 3])) ** -0.5)


def test_a_links_p_value_allows_for_the_spread_of_the_residuals_products():
    rng = np.random.default_rng(0)
    z, shared, *own = rng.normal(size=(4, 3000))
    spread = np.exp(0.7 * rng.normal(size=3000))
    table = pd.DataFrame({"x": z + spread * (own[0] + 0.4 * shared), "y": z + spread * (own[1] + 0.4 * shared), "z": z})
    problem = Problem(fdrcore.prepare(table), fdrcore.Settings(), 1, fdrcore.Progress())
    scores = stats.norm.ppf(table.rank() / 3001)
    left = scores[:, :2] - np.outer(scores[:, 2], np.linalg.lstsq(scores[:, 2:], scores[:, :2])[0])
    products = (left / left.std(axis=0)).prod(axis=1)
    inflation = np.mean(products**2) / (1 + 2 * products.mean() ** 2)
    plain, thorough = (ask(problem, [(0, 1, [2])], thorough)[1][0, 1] for thorough in (False, True))
    assert inflation > 1.5
    assert plain / thorough == pytest.approx(inflation, rel=0.05)
