import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fdrcore
from fdrcore.search.citests.ordinal import hermite_series
from fdrcore.search.explain.tracing import test_pair as pair_test
from fdrcore.vocabulary import METHODS


def rated(values, cuts=(-0.9, 0.1, 0.8)):
    return np.digitize(values / values.std(), cuts) + 1


def test_the_hermite_series_gives_the_correlation_of_two_cut_normals():
    cuts, rho = np.array([-0.9, 0.1, 0.8]), 0.7
    edges, scores = np.r_[-9, cuts, 9], np.array([-1.0, 0.0, 0.5, 2.0])
    joint = stats.multivariate_normal(cov=[[1, rho], [rho, 1]]).cdf(np.stack(np.meshgrid(edges, edges), axis=-1))
    cells = np.diff(np.diff(joint, axis=0), axis=1)
    centred = scores - cells.sum(axis=0) @ scores
    expected = centred @ cells @ centred / (cells.sum(axis=0) @ centred**2)
    codes = np.digitize(stats.norm.ppf(np.linspace(0, 1, 20_001)[1:-1]), cuts).astype(np.uint8)
    series = hermite_series(codes, scores[codes])
    assert series**2 @ rho ** np.arange(1, len(series) + 1) == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("latent", [True, False])
def test_a_rating_blocks_a_path_whether_it_is_the_cause_or_only_shows_it(latent):
    rejected = 0
    for seed in range(20):
        z, first, second = np.random.default_rng(seed).normal(size=(3, 20_000))
        cause = z if latent else rated(z)
        table = pd.DataFrame({"x": rated(cause + first), "y": rated(cause + second), "z": rated(z)})
        data = fdrcore.prepare(table, kinds=dict.fromkeys(table, "ordinal"), group=False, time=False, counts=False)
        rejected += pair_test(data, 0, 1, [2]).log_p < np.log(0.05)
    assert rejected <= 3


@pytest.mark.parametrize("method", METHODS)
def test_ratings_keep_their_order_and_a_u_shape_is_found(method):
    z, first, second, third = np.random.default_rng(0).normal(size=(4, 400))
    rating = rated(z, (-1.2, -0.4, 0.4, 1.2))
    table = pd.DataFrame({"rating": rating, "line": rated(first - 0.45 * z), "u": (rating - 3) ** 2 + 2 * second})
    data = fdrcore.prepare(table.assign(other=rated(third)))
    assert data.kinds == ("ordinal", "ordinal", "numeric", "ordinal")
    links = fdrcore.estimate_fdr(fdrcore.learn(data, method=method)).select(q=0.05).set_index(["x", "y"])
    assert set(links.index) == {("line", "rating"), ("rating", "u")}
    assert links.sign["line", "rating"] == -1


def test_many_levels_are_tested_as_in_an_analysis_of_variance():
    """Their few contrasts must lose nothing: Wilks's lambda is the share of the variance left within the levels."""
    rng = np.random.default_rng(0)
    site = rng.integers(0, 150, 3000)
    x, y = rng.normal(size=(2, 150))[:, site] + rng.normal(size=(2, 3000))
    table = pd.DataFrame({"site": [f"s{each}" for each in site], "x": x, "y": y})
    data = fdrcore.prepare(table, group=False)
    scores = table[["x", "y"]].rank().div(3001).apply(stats.norm.ppf)
    within = scores - scores.groupby(site).transform("mean")
    of_site, given_site = pair_test(data, 0, 1), pair_test(data, 1, 2, [0])
    assert of_site.df == 149
    assert of_site.statistic == pytest.approx((3000 - 150.5) * np.log(scores.x.var() / within.x.var()), rel=1e-3)
    assert given_site.strength == pytest.approx(abs(within.x.corr(within.y)), abs=1e-4)
