"""One pair's effect, against statsmodels and SciPy."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import fdrcore
from fdrcore.search.effects.codings import Terms
from fdrcore.search.effects.models import Association, measure
from fdrcore.search.effects.record import ODDS_RATIO, Effect


def scores(column):
    return stats.norm.ppf(column.rank() / (column.count() + 1))


def effect(table, x, y, *given):
    data = fdrcore.prepare(table)
    return measure(Terms(data), data.names.index(x), data.names.index(y), [data.names.index(z) for z in given])


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    age, site = random.normal(size=800), random.integers(3, size=800)
    dose = age + 0.5 * site + random.normal(size=800)
    treated = random.logistic(size=800) < age
    return pd.DataFrame(
        {
            "age": np.where(random.random(800) < 0.1, np.nan, age),
            "site": np.array(["Oslo", "Bern", "Lima"])[site],
            "dose": np.exp(dose),
            "response": 2 * age - 0.4 * dose + random.normal(size=800),
            "treated": np.where(treated, "yes", "no"),
            "cured": np.where(random.logistic(size=800) < treated - age + site - 1, "yes", "no"),
        }
    )


def test_a_partial_correlation_is_that_of_least_squares(table):
    scored = table.assign(**{name: scores(table[name]) for name in ("age", "dose", "response")})
    fit = smf.ols("response ~ dose + age + site", scored).fit()
    r = fit.tvalues["dose"] / np.sqrt(fit.tvalues["dose"] ** 2 + fit.df_resid)
    found = effect(table, "dose", "response", "age", "site")
    assert (found.kind, found.n, found.sign, found.plain_sign) == ("partial correlation", fit.nobs, -1, 1)
    assert (found.estimate, found.strength) == pytest.approx((r, -r), rel=1e-5)
    assert found.log_p == pytest.approx(np.log(fit.pvalues["dose"]), rel=1e-4)


def test_the_interval_of_a_correlation_is_fishers(table):
    interval = stats.pearsonr(scores(table.dose), scores(table.response)).confidence_interval()
    found = effect(table, "dose", "response")
    assert (found.low, found.high) == pytest.approx(tuple(interval), abs=1e-5)


@pytest.mark.parametrize("given", [("age", "site"), ("site",)])
def test_an_odds_ratio_is_that_of_logistic_regression(table, given):
    coded = table.assign(age=scores(table.age), cured=(table.cured == "yes") * 1)
    fit, term = smf.logit("cured ~ treated + " + " + ".join(given), coded).fit(disp=0), "treated[T.yes]"
    found = effect(table, "treated", "cured", *given)
    assert (found.kind, found.n) == ("odds ratio", fit.nobs)
    expected = np.exp([fit.params[term], *fit.conf_int().loc[term]])
    assert (found.estimate, found.low, found.high) == pytest.approx(tuple(expected), rel=1e-3)
    assert found.log_p == pytest.approx(np.log(fit.pvalues[term]), rel=1e-2)


def test_an_empty_cell_gives_a_finite_odds_ratio():
    table = pd.DataFrame([("no", "no")] * 60 + [("no", "yes")] * 20 + [("yes", "yes")] * 40, columns=["a", "b"])
    found = effect(table, "a", "b")
    assert 5 < found.low < found.estimate < found.high < np.inf


def test_several_labels_give_a_correlation_ratio_or_cramers_v(table):
    fit = smf.ols("dose ~ site", table.assign(dose=scores(table.dose))).fit()
    found = effect(table, "site", "dose")
    assert (found.kind, found.sign) == ("correlation ratio", 0)
    assert (found.estimate**2, found.log_p) == pytest.approx((fit.rsquared_adj, np.log(fit.f_pvalue)), rel=1e-4)
    found = effect(table, "site", "cured")
    assert found.kind == "Cramér's V"
    assert found.estimate == pytest.approx(
        stats.contingency.association(pd.crosstab(table.site, table.cured)), abs=0.01
    )


@pytest.mark.parametrize(("share", "df", "residual_df"), [(0.1, 2, 300), (0.5, 12, 100), (0.02, 4, 5000)])
def test_their_interval_inverts_the_noncentral_f(share, df, residual_df):
    observed = share / (1 - share) * residual_df / df
    for z in (1.96, -1.96):
        bound = Association(share, df, residual_df).bound(z)
        centrality = bound / (1 - bound) * (df + residual_df + 1)
        assert stats.ncf.cdf(observed, df, residual_df, centrality) == pytest.approx(stats.norm.cdf(z), abs=0.006)


def test_a_huge_odds_ratio_is_written_out():
    assert Effect(ODDS_RATIO, 771.3, 46.02, 12_925.0).figures == "771 (95% CI 46 to 12900)"


def test_a_p_value_below_the_smallest_float():
    # With two degrees of freedom the tail is (1 - R²) ^ (residual df / 2).
    assert Association(0.5, 2, 10_000).log_p == pytest.approx(5000 * np.log(0.5), rel=1e-3)


def test_a_u_and_an_interaction_are_not_reported_as_nothing():
    x, noise, coin = np.random.default_rng(1).normal(size=(3, 1000))
    table = pd.DataFrame({"x": x, "u": np.abs(x) + 0.3 * noise, "side": coin > 0, "turned": x * np.sign(coin) + noise})
    for found in (effect(table, "x", "u"), effect(table, "x", "turned", "side")):
        assert (found.kind, found.sign) == ("correlation ratio", 0)
        assert found.low > 0.6


def test_a_covariate_that_leaves_nothing_to_measure_is_left_out(table):
    random = np.random.default_rng(2)
    table = table.assign(
        rare=np.where(random.random(800) < 0.2, random.normal(size=800), np.nan),
        untreated_only=np.where(table.treated == "no", random.normal(size=800), np.nan),
    )
    assert effect(table, "treated", "response", "rare", "untreated_only", "age").given == ("age",)
