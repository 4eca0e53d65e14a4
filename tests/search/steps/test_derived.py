import numpy as np
import pandas as pd
import pytest

import fdrcore

ROWS = 1500
methods = pytest.mark.parametrize("method", ["consensus", "mmpc", "pc", "lmm"])


def kept(table, method, **options):
    return fdrcore.estimate_fdr(fdrcore.learn(table, method=method, **options)).select(q=0.01)


def neighbours(links, name):
    """Each as the set of columns that it may be."""
    found = links[~links.derived]
    ends = [({link.x, *link.x_also}, {link.y, *link.y_also}) for link in found.itertuples()]
    return {frozenset(y if name in x else x) for x, y in ends if name in x | y}


def sets(*groups):
    return {frozenset(group.split()) for group in groups}


def bodies(seed=0):
    rng = np.random.default_rng(seed)
    height = rng.normal(1.7, 0.1, ROWS).round(2)
    weight = (np.exp(rng.normal(3.2, 0.13, ROWS)) * height**2).round(1)
    bmi = (weight / height**2).round(2)
    pressure, sugar, reach = rng.normal(size=(3, ROWS)) + np.array([bmi / 4, bmi / 4, height * 8])
    return pd.DataFrame(
        {"height": height, "weight": weight, "bmi": bmi, "pressure": pressure, "sugar": sugar, "reach": reach}
    )


@methods
def test_a_ratio_takes_its_own_effects_and_leaves_those_of_its_sources(method):
    links = kept(bodies(), method)
    assert neighbours(links, "pressure") == neighbours(links, "sugar") == sets("bmi")
    assert neighbours(links, "reach") == sets("height")
    assert {frozenset((link.x, link.y)) for link in links[links.derived].itertuples()} == sets(
        "bmi height", "bmi weight"
    )


@methods
def test_each_share_of_a_budget_keeps_its_own_effect(method):
    rng = np.random.default_rng(1)
    shares = rng.dirichlet([4] * 5, ROWS)
    effects = 8 * shares + rng.normal(size=shares.shape)
    table = pd.DataFrame(np.hstack([shares, effects]), columns=[kind + end for kind in "se" for end in "12345"])
    links = kept(table, method)
    assert [neighbours(links, f"e{end}") for end in "12345"] == [sets(f"s{end}") for end in "12345"]


@methods
def test_a_total_is_found_where_each_part_is_too_weak(method):
    rng = np.random.default_rng(2)
    table = pd.DataFrame(rng.normal(size=(400, 12))).add_prefix("item")
    table["total"] = table.sum(axis=1)
    table["outcome"] = table.total / 10 + rng.normal(size=400)
    assert neighbours(kept(table, method), "outcome") == sets("total")


@methods
def test_a_grouping_takes_only_the_links_that_it_explains(method):
    rng = np.random.default_rng(3)
    age = rng.uniform(20, 80, ROWS)
    pension, wrinkles = rng.normal(size=(2, ROWS)) + np.array([age > 65, age / 20])
    links = kept(pd.DataFrame({"age": age, "retired": age > 65, "pension": pension, "wrinkles": wrinkles}), method)
    assert (neighbours(links, "pension"), neighbours(links, "wrinkles")) == (sets("retired"), sets("age"))


@methods
def test_a_curved_effect_stays_with_the_number_and_not_with_its_bands(method):
    rng = np.random.default_rng(8)
    age = rng.uniform(20, 80, ROWS)
    bands = pd.cut(age, 5, labels=list("pqrst")).astype(str)
    table = pd.DataFrame({"age": age, "band": bands, "mood": ((age - 45) / 20) ** 2 + rng.normal(size=ROWS)})
    assert neighbours(kept(table, method), "mood") == sets("age")


def with_copy(sd):
    rng = np.random.default_rng(4)
    a = rng.normal(size=ROWS)
    b = a + rng.normal(size=ROWS)
    return pd.DataFrame({"a": a, "copy": b + sd * rng.normal(size=ROWS), "b": b, "c": b + rng.normal(size=ROWS)})


@methods
@pytest.mark.parametrize("sd", [0, 0.04])
def test_twins_share_their_links_and_any_of_them_makes_a_link_true(method, sd):
    result = fdrcore.estimate_fdr(fdrcore.learn(with_copy(sd), method=method))
    links = result.select(q=0.05)
    assert neighbours(links, "a") == neighbours(links, "c") == sets("b copy")
    outcome = fdrcore.evaluate(result, [("a", "b"), ("b", "copy"), ("copy", "c")]).at(q=0.05)
    assert (outcome.true, outcome.false, outcome.derived, outcome.missed) == (2, 0, 1, 0)
    for twin in ("b", "copy"):
        assert "cannot tell which of" in fdrcore.explain(result, "c", twin).sentence
    assert fdrcore.explain(result, "b", "copy").verdict == "derived"


@pytest.mark.parametrize(
    ("table", "target", "expected"),
    [(with_copy(0), "b", ["a", "c"]), (bodies(), "bmi", ["pressure", "sugar"]), (bodies(), "sugar", ["bmi"])],
)
def test_a_target_has_the_same_links(table, target, expected):
    assert neighbours(kept(table, "mmpc", target=target), target) == sets(*expected)


def test_definitions_change_no_q_value():
    table = with_copy(0).assign(d=lambda table: table.c / 12 + np.random.default_rng(5).normal(size=ROWS))
    links = fdrcore.estimate_fdr(fdrcore.learn(table, method="mmpc"), "bh").links
    found = links[~links.derived]
    assert links.q_value[links.derived].tolist() == [0]
    assert found.q_value.iloc[-1] == pytest.approx(found.p_value.iloc[-1] * 10 / len(found))  # BH on 10 pairs


@pytest.mark.parametrize("method", ["consensus", "mmpc"])
def test_names_and_order_of_columns_change_no_link(method):
    table = bodies().assign(metres=lambda table: table.reach * 0.3, obese=lambda table: table.bmi > 30)
    rng = np.random.default_rng(6)
    expected = [neighbours(kept(table, method), name) for name in table]
    for _ in range(2):
        old = dict(zip(rng.permutation(["bmi", "ratio", "a", "aa", "a copy", "z", "total", "n1"]), table, strict=True))
        links = kept(table.set_axis(list(old), axis=1).iloc[:, rng.permutation(len(old))], method)
        assert [{frozenset(map(old.get, end)) for end in neighbours(links, name)} for name in old] == expected


def test_a_true_graph_may_name_the_dummies_of_a_factor():
    rng = np.random.default_rng(7)
    site = rng.choice(list("abcd"), 400)
    table = pd.get_dummies(pd.DataFrame({"site": site, "y": (site == "b") + rng.normal(size=400)}))
    outcome = fdrcore.evaluate(fdrcore.estimate_fdr(fdrcore.learn(table)), [("site_b", "y")]).at(q=0.05)
    assert (outcome.true, outcome.false, outcome.missed) == (1, 0, 0)
