from itertools import combinations

import numpy as np
import pytest
from scipy.stats import false_discovery_control, norm

from fdrcore import InputError, estimate_fdr
from tests.fdr.builders import SPRINKLER, TABLE_1, skeleton_of


def test_table_1_and_example_2_of_the_report():
    result = estimate_fdr(skeleton_of(SPRINKLER, TABLE_1), "bh")
    assert result.q_values == pytest.approx([0.00031941, 0.00070878, 0.012476], rel=1e-3)
    assert result.estimate_at(0.0001) == pytest.approx(0.0006)
    assert result.select(t=0.0001)[["x", "y"]].values.tolist() == [["Rain", "Cloudy"]]
    assert result.count(q=0.01) == 2


@pytest.mark.parametrize("estimator", ["bh", "by"])
def test_q_values_agree_with_scipy_when_dropped_pairs_have_p_1(estimator):
    names = list(range(12))
    p_values = np.sort(np.random.default_rng(0).uniform(0, 0.2, 30).round(2) ** 2 + 1e-5)
    links = [(x, y, p) for (x, y), p in zip(combinations(names, 2), p_values, strict=False)]
    expected = false_discovery_control(np.r_[p_values, np.ones(36)], method=estimator)[:30]
    assert estimate_fdr(skeleton_of(names, links), estimator).q_values == pytest.approx(expected)


def test_a_p_value_from_the_table_keeps_its_own_link():
    names = list(range(40))
    p_values = np.sort(10 ** np.random.default_rng(1).uniform(-300, -2, 39))
    result = estimate_fdr(skeleton_of(names, [(0, y + 1, p) for y, p in enumerate(p_values)]))
    assert [result.count(t=t) for t in result.links.p_value] == list(range(1, 40))


def test_assumed_links_are_always_kept_and_dilute_no_estimate():
    result = estimate_fdr(skeleton_of(SPRINKLER, [("Cloudy", "Sprinkler", 0), ("Rain", "Cloudy", 0.01)], assumed=1))
    assert result.q_values == pytest.approx([0, 5 * 0.01])
    assert result.count(q=0) == result.count(t=0) == 1
    assert result.estimate_at(0.02) == pytest.approx(5 * 0.02)


def test_the_posterior_estimate_is_the_mean_chance_of_being_false_and_ties_enter_together():
    result = estimate_fdr(skeleton_of(SPRINKLER, TABLE_1, scale=[0.01, 0.1, 0.1], method="consensus"))
    assert result.q_values == pytest.approx([0.01, 0.07, 0.07])
    assert result.count(q=0.06) == 1
    assert result.estimate_at([0.001, 0.05, 0.5]) == pytest.approx([0, 0.01, 0.07])


def test_no_links():
    result = estimate_fdr(skeleton_of(SPRINKLER, []))
    assert result.select(q=1).empty
    assert list(result.links.columns[:4]) == ["x", "y", "p_value", "q_value"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda skeleton: estimate_fdr(skeleton, "posterior"), "needs a probability"),
        (lambda skeleton: estimate_fdr(skeleton, "holm"), "Unknown estimator"),
        (lambda skeleton: estimate_fdr(skeleton, resamples=0), "resamples"),
        (lambda skeleton: estimate_fdr(skeleton.links), "result of learn"),
        (lambda skeleton: estimate_fdr(skeleton).select(), "exactly one"),
        (lambda skeleton: estimate_fdr(skeleton).select(q=0.1, t=0.1), "exactly one"),
        (lambda skeleton: estimate_fdr(skeleton).select(q=5), "from 0 to 1"),
        (lambda skeleton: estimate_fdr(skeleton).estimate_at(-1), "from 0 to 1"),
    ],
)
def test_bad_requests_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call(skeleton_of(SPRINKLER, TABLE_1))


def test_the_positive_fdr_is_storeys_for_one_link_and_small_for_a_few_sure_ones():
    def result(links):
        return estimate_fdr(skeleton_of(list(range(60)), [(0, y + 1, 1e-7) for y in range(links)]))

    t, m = np.array([1e-6, 1e-4, 2e-3]), 1770
    assert result(1).positive_estimate_at(t) == pytest.approx(np.minimum(m * t / (1 - (1 - t) ** m), 1), rel=1e-3)
    assert result(4).estimate_at(1e-7) < result(4).positive_estimate_at(1e-7) < 0.001


@pytest.mark.parametrize(("true", "shift"), [(0, 0), (4, 2), (4, 3.5), (20, 3)])
def test_the_positive_fdr_is_on_average_the_false_share_where_any_link_is_kept(true, shift):
    names, t, rng = list(range(20)), 1e-3, np.random.default_rng(0)
    claimed, realised = [], []
    for _ in range(800):
        p_values = norm.sf(rng.normal(size=190) + shift * (np.arange(190) < true))
        if len(kept := np.flatnonzero(p_values <= t)):
            links = [(0, y + 1, p) for y, p in enumerate(np.sort(p_values[kept]))]
            claimed.append(estimate_fdr(skeleton_of(names, links)).positive_estimate_at(t))
            realised.append(np.mean(kept >= true))
    assert np.mean(claimed) > 0.9 * np.mean(realised)


def test_sure_links_do_not_carry_an_unlikely_one():
    names = [f"v{number}" for number in range(31)]
    links = [(names[0], name, 0.01) for name in names[1:]]
    result = estimate_fdr(skeleton_of(names, links, scale=[1e-9] * 29 + [0.6], method="lmm"), "posterior")
    assert result.estimate_at(0.6) == result.q_values[-1] == pytest.approx(0.06)
    assert result.count(q=0.05) == 29
