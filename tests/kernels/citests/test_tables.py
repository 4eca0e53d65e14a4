import json
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fdrcore
from fdrcore.search.explain import tracing
from tests import naive

REFERENCE = Path(__file__).parents[2] / "reference"
G = fdrcore.Settings(test="g")


def trial(data, x, y, given, settings):
    return tracing.test_pair(data, data.names.index(x), data.names.index(y), [*map(data.names.index, given)], settings)


def as_labels(table):
    return fdrcore.prepare(table, kinds=dict.fromkeys(table, "categorical"))


def test_g_agrees_with_bnlearn():
    reference = json.loads((REFERENCE / "bnlearn_tests.json").read_text())["categorical"]
    data = fdrcore.prepare(pd.read_csv(REFERENCE / "alarm_1000.csv.gz"))
    for case in reference["tests"]:
        ours = trial(data, case["x"], case["y"], case["z"], G)
        assert ours.statistic == pytest.approx(case["mi"]["statistic"], rel=1e-9, abs=1e-9)
        assert ours.df == case["mi-adf"]["df"]
        if reference["n"] >= 5 * case["cells"] and ours.df:  # with fewer rows bnlearn reports p = 1 untested
            assert np.exp(ours.log_p) == pytest.approx(case["mi-adf"]["p_value"], rel=1e-9, abs=1e-300)


def test_fishers_z_agrees_with_bnlearn():
    reference = json.loads((REFERENCE / "bnlearn_tests.json").read_text())["gaussian"]
    data = fdrcore.prepare(pd.read_csv(REFERENCE / "ecoli70_1000.csv.gz"))
    for case in reference["tests"]:
        ours = trial(data, case["x"], case["y"], case["z"], fdrcore.Settings(test="fisher-z"))
        assert ours.sign * np.sqrt(ours.statistic) == pytest.approx(case["zf"]["statistic"], rel=1e-9)
        assert ours.strength == pytest.approx(abs(case["cor"]["statistic"]), rel=1e-9)
        assert np.exp(ours.log_p) == pytest.approx(case["zf"]["p_value"], rel=1e-9, abs=1e-300)


@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize(
    ("rows", "levels"),
    [
        (63, [2, 2, 2]),
        (64, [3, 2]),
        (513, [4, 3, 2, 5]),
        (1500, [2, 2, 2, 2, 2, 2, 2, 2, 2]),
        (900, [12, 30, 7]),
        (3000, [40, 3, 9, 8]),
        (700, [90, 100, 3]),
        (400, [60, 2, 70, 5]),
    ],
)
def test_counting_agrees_with_a_naive_twin_by_bit_sets_and_by_rows(rows, levels, missing):
    rng = np.random.default_rng(rows)
    shared = rng.integers(0, 3, rows)
    table = pd.DataFrame({f"v{i}": (shared + rng.geometric(2 / (k + 2), rows)) % k for i, k in enumerate(levels)})
    table = table.mask(rng.random(table.shape) < missing)
    x, y, *given = table
    ours = trial(as_labels(table), x, y, given, G)
    g, df, p = naive.g_test(table, x, y, given)
    assert (ours.statistic, ours.df, ours.n) == (pytest.approx(g, abs=1e-8), df, len(table.dropna()))
    assert np.exp(ours.log_p) == pytest.approx(p, rel=1e-8, abs=1e-300)


def test_the_calibrated_test_uses_the_moments_of_every_shuffle():
    first, second = np.array([0, 0, 0, 0, 1, 1, 2]), np.array([0, 0, 0, 0, 0, 1, 1])

    def pearson(shuffled):
        return stats.chi2_contingency(stats.contingency.crosstab(first, shuffled).count, correction=False).statistic

    null = np.array([pearson(shuffled) for shuffled in set(permutations(second))])
    copies = 3  # strata, whose statistics and moments add
    scale = 2 * null.mean() / null.var()
    expected = stats.chi2.sf(copies * pearson(second) * scale, copies * null.mean() * scale)
    table = pd.DataFrame({"x": np.tile(first, copies), "y": np.tile(second, copies), "z": np.repeat(range(copies), 7)})
    assert expected > naive.g_test(table, "x", "y", ["z"])[2]
    assert np.exp(trial(as_labels(table), "x", "y", ["z"], None).log_p) == pytest.approx(expected)


def test_a_determined_variable_leaves_no_degrees_of_freedom():
    z = np.arange(200) % 4
    ours = trial(as_labels(pd.DataFrame({"x": z // 2, "y": np.arange(200) % 3, "z": z})), "x", "y", ["z"], G)
    assert (ours.df, ours.log_p) == (0, 0)


@pytest.mark.parametrize(
    ("reliability", "needed"),
    # 3 x 3 x 2 has 18 cells and 8 degrees of freedom. Cohen (1988) gives 22.74 for n w^2 at 95% power with 8.
    [("heuristic", 90), ("thumb", 40), ("power", 569)],
)
def test_each_reliability_rule_skips_below_its_number_of_rows(reliability, needed):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.integers(0, levels, 600) for name, levels in {"x": 3, "y": 3, "z": 2}.items()})
    settings = fdrcore.Settings(test="g", reliability=reliability)
    performed = [trial(as_labels(table[:rows]), "x", "y", ["z"], settings).performed for rows in (needed - 1, needed)]
    assert performed == [False, True]
