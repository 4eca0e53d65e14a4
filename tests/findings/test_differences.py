import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.multitest import multipletests

import fdrcore
from fdrcore.findings.groups.differences import POOLED_SHARE


def chain(seed, weight=0.6, spread=1.0, rows=800):
    a, b, c = np.random.default_rng(seed).normal(size=(3, rows))
    b = b + 0.6 * spread * a
    return pd.DataFrame({"a": spread * a, "b": b, "c": c + weight * b})


def stacked(*tables):
    table = pd.concat([own.assign(arm=label) for own, label in zip(tables, "PQR", strict=False)], ignore_index=True)
    return table.sample(frac=1, random_state=0)


def differing(table):
    found = fdrcore.differences(table, by="arm")
    return found[found.q_value <= 0.01].set_index(["x", "y"])


@pytest.mark.parametrize("weight", [0, -0.6])
def test_a_link_that_is_absent_or_opposite_in_one_group_differs(weight):
    found = differing(stacked(chain(0), chain(1, weight)))
    assert found.index.tolist() == [("b", "c")]
    expected = [chain(0).corr().b.c, chain(1, weight).corr().b.c]
    assert found[["effect_P", "effect_Q"]].iloc[0].tolist() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    "other",
    [chain(1, spread=3), chain(1).assign(b=lambda own: 5 + 10 * own.b), chain(1).assign(a=lambda own: own.a + 3)],
    ids=["a wider cause", "other units", "a moved mean"],
)
def test_a_shift_in_mean_or_spread_is_no_difference(other):
    assert differing(stacked(chain(0), other)).empty


def test_three_groups_with_labels_and_gaps():
    table = stacked(chain(0), chain(1), chain(2, 0))
    table = table.assign(
        b=np.array(["mid", "top", "base"])[pd.qcut(table.b, 3, labels=False)], c=table.c.mask(table.index % 9 == 0)
    )
    assert differing(table).index.tolist() == [("b", "c")]


def test_two_binary_columns_get_breslow_and_days_test():
    counts = np.array([[[120, 60], [50, 140]], [[90, 85], [70, 110]]])
    rows = [("ny"[a], "ny"[b], "PQ"[arm]) for (arm, a, b), count in np.ndenumerate(counts) for _ in range(count)]
    table = pd.DataFrame(rows, columns=["a", "b", "arm"]).sample(frac=1, random_state=0)
    (found,) = fdrcore.differences(table, by="arm").itertuples()
    assert found.p_value == pytest.approx(StratifiedTable(list(counts)).test_equal_odds().pvalue, rel=0.02)
    assert (found.effect_P, found.effect_Q) == pytest.approx((120 * 140 / 3000, 90 * 110 / (85 * 70)), rel=1e-3)


def test_q_values_are_benjamini_and_hochbergs_with_a_share_set_aside():
    found = fdrcore.differences(stacked(chain(0), chain(1, 0.4)), by="arm")
    assert found.q_value.tolist() == pytest.approx(
        np.minimum(multipletests(found.p_value, method="fdr_bh")[1] / POOLED_SHARE, 1)
    )


def test_repeated_rows_are_compared_within_their_people():
    levels = np.repeat(2 * np.random.default_rng(6).normal(size=(320, 3)), 5, axis=0)
    table = pd.concat([chain(0), chain(1, 0)], ignore_index=True) + levels
    found = differing(table.assign(patient=np.arange(1600) // 5, arm=np.repeat(["P", "Q"], 800)))
    assert (found.index.tolist(), found.level.tolist()) == ([("b", "c")], ["within"])


def test_a_visit_without_an_arm_does_not_stop_the_comparison_between_people():
    people = pd.concat([chain(0, rows=300), chain(1, 0, rows=300)], ignore_index=True)
    table = people.assign(patient=people.index, arm=np.repeat(["P", "Q"], 300)).iloc[np.arange(1800) // 3]
    table = table.assign(arm=table.arm.mask(np.arange(1800) == 1799))
    table[["a", "b", "c"]] += 0.3 * np.random.default_rng(2).normal(size=(1800, 3))
    found = differing(table)
    assert (found.index.tolist(), found.level.tolist()) == ([("b", "c")], ["between"])


@pytest.mark.parametrize(("by", "message"), [("a", "values|labels"), ("nothing", "nothing"), (["arm"], "one column")])
def test_a_column_that_cannot_be_groups_is_refused(by, message):
    with pytest.raises(fdrcore.InputError, match=message):
        fdrcore.differences(stacked(chain(0), chain(1)), by=by)


def test_a_link_whose_sign_turns_does_not_make_its_neighbour_differ():
    """c has the parents b and d. Without b, the effect of d would be measured through b's turning one."""

    def group(seed, weight):
        table = chain(seed, weight)
        d = np.random.default_rng(seed + 10).normal(size=len(table)) + 0.7 * table.a
        return table.assign(d=d, c=table.c + 0.5 * d)

    assert differing(stacked(group(0, 0.8), group(2, -0.8))).index.tolist() == [("b", "c")]


def test_one_side_of_a_triangle_differs_alone():
    groups = (chain(seed, weight).eval("c = c + 0.5 * a") for seed, weight in ((0, 0.8), (2, -0.8)))
    assert differing(stacked(*groups)).index.tolist() == [("b", "c")]
