"""The checks that every method, test, step and estimator must pass. A new record gets them unasked."""

from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.fdr.estimation import estimators_for
from fdrcore.views.analysis import Analysis
from fdrcore.views.text.paragraph import methods_paragraph
from fdrcore.vocabulary import ESTIMATORS, METHODS, STEPS, TESTS, Estimator, Method
from tests.search.results import linked, pairs


@pytest.fixture(scope="module")
def chain():
    """a - b - c, and d apart. Every test takes columns of 0 and 1."""
    flips = np.random.default_rng(0).random((4, 2000)) < [[0.5], [0.2], [0.2], [0.5]]
    return fdrcore.prepare(
        pd.DataFrame(dict(zip("abcd", [*np.cumsum(flips[:3], axis=0) % 2, flips[3] * 1], strict=True)))
    )


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_a_chain_with_each_test_and_says_so(chain, method, test):
    result = fdrcore.estimate_fdr(fdrcore.learn(chain, method=method, test=test))
    assert pairs(result.select(q=0.01)) == linked("ab", "bc")
    assert result.estimator == METHODS[method].estimator
    assert np.all(np.diff(result.skeleton.log_scale) >= 0)
    assert fdrcore.explain(result, "a", "b").verdict == "linked"
    assert METHODS[method].sentence in methods_paragraph(Analysis(result))
    assert set(METHODS[method].options) <= {field.name for field in fields(fdrcore.Settings)}


@pytest.mark.parametrize(("method", "estimator"), [(m, e) for m in METHODS for e in estimators_for(m)])
def test_each_estimator_gives_rising_q_values_that_agree_with_t(method, estimator):
    skeleton = fdrcore.learn(fdrcore.load_network("asia").dataset(1000), method=method)
    result = fdrcore.estimate_fdr(skeleton, estimator, resamples=3)
    assert np.all(np.diff(result.q_values) >= 0)
    assert 0 <= result.q_values.min() <= result.q_values.max() <= 1
    last = result.count(q=0.2) - 1
    assert result.estimate_at(np.exp(skeleton.log_scale[last])) == pytest.approx(result.q_values[last])
    assert ESTIMATORS[estimator].sentence.format(resamples=3) in methods_paragraph(Analysis(result))


@pytest.mark.parametrize("step", STEPS)
def test_each_step_is_described_only_if_it_ran(step):
    table = fdrcore.load_network("alarm").sample(500)
    data = fdrcore.prepare(table.assign(copy=table.HR))
    with_it, without = (fdrcore.learn(data, method="lmm", **{step: runs}) for runs in (None, False))
    assert len(set(with_it.procedure) - set(without.procedure)) == 1
    assert len(fdrcore.learn(data, method="lmm", test="g").procedure) == 1
    assert len(fdrcore.learn(data, method="lmm", test="g", **{step: True}).procedure) == 2


def test_a_new_record_runs_its_own_code(chain, monkeypatch):
    monkeypatch.setitem(METHODS, "new", Method("New", "", "search.methods.pc:search", "a new search", estimator="own"))
    monkeypatch.setitem(ESTIMATORS, "own", Estimator("Own", "", "Own", "fdr.estimators.analytic:by_curve", "a rule"))
    new, pc, mmpc = (fdrcore.learn(chain, method=method) for method in ("new", "pc", "mmpc"))
    assert new.test_count == pc.test_count != mmpc.test_count
    assert fdrcore.estimate_fdr(new).q_values.tolist() == fdrcore.estimate_fdr(pc, "by").q_values.tolist()
