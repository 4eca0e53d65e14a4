"""What a link's effect is adjusted for, on networks whose causes are known."""

import numpy as np
import pandas as pd
import pytest

import fdrcore


@pytest.fixture(scope="module")
def table():
    """habit -> age <- era; age -> dose -> relief <- age, with dose's own effect negative; dose -> bill <- relief."""
    habit, era, age, dose, relief, bill, price = np.random.default_rng(0).normal(size=(7, 3000))
    age = age + habit + era
    dose = dose + age
    relief = relief + 2 * age - 0.6 * dose
    bill = bill + dose + relief + price
    names = ["habit", "era", "age", "dose", "relief", "bill", "price"]
    return pd.DataFrame(dict(zip(names, (habit, era, age, dose, relief, bill, price), strict=True)))


def link(links, *ends):
    return next(row for row in links.itertuples() if {row.x, row.y} == set(ends))


@pytest.mark.parametrize("method", ["mmpc", "pc", "lmm", "consensus"])
def test_a_common_cause_is_given_and_a_common_effect_is_not(table, method):
    skeleton = fdrcore.learn(table, method=method)
    found = link(skeleton.links, "dose", "relief")
    assert (found.given, found.sign, found.sign_reversed, found.n) == (("age",), -1, True, 3000)
    assert found.effect_low < -0.6 / np.hypot(0.6, 1) < found.effect_high
    assert "opposite sign" in fdrcore.explain(skeleton, "dose", "relief").sentence


def test_a_search_for_one_variables_links_adjusts_too(table):
    links = fdrcore.learn(table.drop(columns=["bill", "price"]), target="relief").links
    assert link(links, "dose", "relief").given == ("age",)


def test_tiers_keep_a_later_variable_out(table):
    data = fdrcore.prepare(
        table[["age", "dose", "relief"]], knowledge=fdrcore.Knowledge(tiers=[["age", "dose"], ["relief"]])
    )
    links = fdrcore.learn(data).links
    assert (link(links, "age", "dose").given, link(links, "dose", "relief").given) == ((), ("age",))


def test_two_valued_columns_name_the_labels_that_they_compare():
    cells = {("female", "yes"): 140, ("female", "no"): 60, ("male", "yes"): 40, ("male", "no"): 160}
    table = pd.DataFrame([cell for cell, count in cells.items() for _ in range(count)], columns=["sex", "survived"])
    (found,) = fdrcore.learn(table.sample(frac=1, random_state=0)).links.itertuples()
    assert (found.effect_kind, found.sign, found.compared) == (
        "odds ratio",
        -1,
        "sex: male vs female; survived: yes vs no",
    )
    assert found.effect == pytest.approx((40 / 160) / (140 / 60), rel=1e-4)


def test_estimating_an_fdr_works_out_no_effects_and_keeps_to_the_tests(table):
    skeleton = fdrcore.learn(table, method="consensus")
    result = fdrcore.estimate_fdr(skeleton, "bh")
    assert result.count(q=0.05) and "effects" not in vars(skeleton)
    assert not np.allclose(result.links.log10_p * np.log(10), skeleton.log_p)


def test_a_saved_analysis_keeps_its_effects(table, tmp_path):
    result = fdrcore.estimate_fdr(fdrcore.learn(table))
    fdrcore.export(result, tmp_path / "saved.fdr")
    opened = fdrcore.open_analysis(tmp_path / "saved.fdr")
    pd.testing.assert_frame_equal(opened.result.links, result.links)
    assert "effect_model" not in vars(opened.result.skeleton)


def test_a_matrix_gives_its_own_partial_correlations(table):
    matrix = table[["habit", "era", "age"]].corr()
    precision = np.linalg.inv(matrix)
    found = link(fdrcore.learn(fdrcore.prepare(matrix, n=150)).links, "habit", "age")
    assert (found.given, found.n) == (("era",), 150)
    assert found.effect == pytest.approx(-precision[0, 2] / np.sqrt(precision[0, 0] * precision[2, 2]))


def test_adjusted_columns_are_among_those_given(table):
    links = fdrcore.learn(fdrcore.prepare(table[["age", "dose", "relief"]], adjust=["age"])).links
    assert (links.given[0], links.sign[0]) == (("age",), -1)
