import numpy as np
import pandas as pd
import pytest

import fdrcore
from tests.data.tables import CLEAN, notes_on


def chain(rows=1000):
    rng = np.random.default_rng(0)
    a, other = rng.normal(size=(2, rows))
    b = a + rng.normal(size=rows)
    return pd.DataFrame({"a": a, "b": b, "c": b + rng.normal(size=rows), "other": other})


def noise(table, sd):
    return sd * table.b.std() * np.random.default_rng(1).normal(size=len(table))


def relations(table):
    """Each derived column with its sources, and each set of twins."""
    data = fdrcore.prepare(table)
    formulas, nodes = {}, {}
    for column, sources, twin in data.derived:
        names = {data.names[source] for source in sources}
        if twin:
            nodes.setdefault(sources, names).add(data.names[column])
        else:
            formulas[data.names[column]] = names
    return formulas, set(map(frozenset, nodes.values()))


@pytest.mark.parametrize(
    "derive",
    [
        lambda table: table.b,
        lambda table: (table.b * 1.8 + 32).round(3),
        lambda table: np.exp(table.b),
        lambda table: table.b + noise(table, 0.03),
        lambda table: np.exp(noise(table, 0.08) - table.b).where(table.index % 10 > 0),
    ],
)
def test_copies_and_near_copies_are_twins(derive):
    assert relations(chain().assign(extra=derive)) == ({}, {frozenset(["b", "extra"])})


@pytest.mark.parametrize(("rows", "sd"), [(1000, 0.2), (50_000, 0.08)])
def test_a_column_that_the_rows_can_tell_from_its_source_is_no_twin(rows, sd):
    assert relations(chain(rows).assign(extra=lambda table: table.b + noise(table, sd))) == ({}, set())


def test_series_that_share_a_trend_are_no_twins_but_sorted_copies_are():
    growth = np.random.default_rng(0).normal(1, 2, (300, 2)).cumsum(axis=0)
    data = fdrcore.prepare(pd.DataFrame(growth, columns=["a", "b"]))
    assert data.derived == ()
    table = chain().assign(extra=lambda table: table.b + noise(table, 0.03)).sort_values("b")
    assert relations(table) == ({}, {frozenset(["b", "extra"])})


@pytest.mark.parametrize(("errors", "twins"), [(0, 1), (2, 1), (30, 0)])
def test_recoded_labels_are_twins_despite_a_slip(errors, twins):
    table = chain().assign(ward=np.random.default_rng(2).choice(list("pqr"), 1000))
    recoded = table.ward.map({"p": "x", "q": "z", "r": "y"})
    recoded[table.index[table.ward == "p"][:errors]] = "y"
    assert len(relations(table.assign(code=recoded))[1]) == twins


@pytest.mark.parametrize(
    ("derive", "sources"),
    [
        (lambda table: np.where(table.b > 0, "high", "low"), {"b"}),
        (lambda table: table.b + table.other, {"b", "other"}),
    ],
)
def test_a_derived_column_is_named_with_its_sources(derive, sources):
    table = chain().assign(extra=derive)
    assert relations(table) == ({"extra": sources}, set())
    assert "“b”" in notes_on(fdrcore.prepare(table), "extra")


def test_twins_of_derived_columns_join_them():
    table = chain().assign(high=lambda table: table.b > 0, low=lambda table: table.b <= 0)
    table = table.assign(total=table.a + table.other, scaled=np.exp(table.a + table.other))
    formulas, twins = relations(table)
    assert formulas == {"high": {"b"}, "total": {"a", "other"}}
    assert twins == {frozenset(["high", "low"]), frozenset(["total", "scaled"])}


@pytest.mark.parametrize("digits", [1, 2, 12])
@pytest.mark.parametrize("seed", range(3))
def test_neither_names_nor_order_decide_which_column_was_computed(digits, seed):
    rng = np.random.default_rng(seed)
    height, price = rng.normal(1.7, 0.1, 500).round(2), rng.uniform(1, 9, 500).round(2)
    weight, amount = (rng.normal(25, 3, 500) * height**2).round(1), rng.integers(1, 40, 500)
    columns = [height, weight, (weight / height**2).round(digits), price, amount, price * amount]
    h, w, bmi, p, a, bill = names = rng.permutation(["ratio", "BMI", "x", "longer name", "a", "z"]).tolist()
    table = pd.DataFrame(dict(zip(names, columns, strict=True))).iloc[:, rng.permutation(6)]
    assert relations(table) == ({bmi: {h, w}, bill: {p, a}}, set())


def test_an_exact_difference_or_ratio_is_derived_from_its_unrelated_sources():
    a, b, c, d = np.random.default_rng(0).lognormal(0, 0.2, (4, 300))
    table = pd.DataFrame({"gap": a - b, "a": a, "b": b, "c": c, "index": c / d**2, "d": d})
    assert relations(table) == ({"gap": {"a", "b"}, "index": {"c", "d"}}, set())


@pytest.mark.parametrize("seed", range(5))
def test_overlapping_sums_name_only_the_sources_that_they_need(seed):
    rng = np.random.default_rng(seed)
    parts = rng.integers(0, rng.integers(20, 400, 4), (300, 4))
    table = pd.DataFrame(np.hstack([parts, parts @ [[1, 1, 1], [1, 1, 0], [0, 1, -1], [0, 1, 0]]]))
    formulas, _ = relations(table)
    assert len(formulas) == 3
    for column, sources in formulas.items():
        weights, residual, *_ = np.linalg.lstsq(table[list(sources)], table[column])
        assert residual < 1e-9 < np.abs(weights).min()


def test_a_total_is_found_though_its_logarithm_comes_first():
    pay, extras = np.random.default_rng(0).integers(1000, 9000, (2, 300))
    table = pd.DataFrame(
        {"log": np.log(pay + extras), "square": pay**2, "total": pay + extras, "pay": pay, "extras": extras}
    )
    assert relations(table)[0] == {"total": {"pay", "extras"}}


def test_relabelled_categories_are_twins():
    data = fdrcore.prepare(CLEAN.assign(c=CLEAN.city.map({"Oslo": "x", "Genève": "y", "Zürich": "z"})))
    assert data.derived == ((4, (0,), True),)


def test_a_wide_table_of_noise_has_no_derived_columns():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(np.hstack([rng.normal(size=(30, 300)), rng.integers(0, 3, (30, 300))]))
    assert fdrcore.prepare(table).derived == ()
