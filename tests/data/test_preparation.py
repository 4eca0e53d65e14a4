import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.data.choices import Choices
from fdrcore.data.narrowing import listed_columns, most_variable
from tests.data.tables import CLEAN, ROWS, cells, notes_on, with_column


def drawn(values, seed=1):
    return np.random.default_rng(seed).choice(values, ROWS).tolist()


def test_a_clean_table_keeps_its_values_and_is_not_changed():
    table = CLEAN.copy()
    data = fdrcore.prepare(table)
    assert data.kinds == ("categorical", "numeric", "numeric", "categorical")
    assert cells(data.to_frame()) == cells(table) == cells(CLEAN)
    assert not data.notes


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("extra", range(1, ROWS + 1), "identifier"),
        ("extra", [f"P-{number}" for number in range(ROWS)], "identifier"),
        ("patient", range(101, 141), "identifier"),
        ("extra", [f"It was fine, {number} times" for number in range(ROWS)], "free text"),
        ("extra", pd.date_range("2024-01-01", periods=20).strftime("%Y-%m-%d"), "dates"),
        ("extra", pd.date_range("2024-01-01", periods=20).strftime("%d/%m/%Y %H:%M"), "dates"),
        ("extra", ["same"], "never varies"),
        ("extra", [3.5], "never varies"),
        ("extra", [""], "empty"),
    ],
)
def test_a_column_is_left_out_by_name_and_with_its_reason(name, values, reason):
    data = with_column(values, name)
    assert data.names == tuple(CLEAN)
    assert reason in notes_on(data, name)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("extra", [0, 1], "categorical"),
        ("extra", [1, 2, 3], "categorical"),
        ("extra", ["0", "1", "2", "3+"], "categorical"),
        ("extra", range(1, 8), "ordinal"),
        ("RegionCode", range(1, 8), "categorical"),
        ("extra", range(30), "numeric"),
        ("extra", [f"{number / 3:.1f}%" for number in range(40)], "numeric"),
        ("extra", [f"{number * 3} kg" for number in range(40)], "numeric"),
    ],
)
def test_kinds(name, values, kind):
    assert with_column(drawn(values), name).kinds[-1] == kind


def test_whole_numbers_are_codes_if_other_columns_do_not_follow_their_order():
    rng = np.random.default_rng(0)
    level = rng.integers(0, 8, 2000)
    for effects, kind in ((np.arange(8), "ordinal"), (np.array([0, 7, 1, 6, 2, 5, 0, 7]), "categorical")):
        table = pd.DataFrame({"level": level, "y": effects[level] + rng.normal(size=2000)})
        assert fdrcore.prepare(table).kinds[0] == kind
    assert fdrcore.prepare(table.rename(columns={"level": "age"})).kinds[0] == "ordinal"


def test_a_short_run_of_numbers_is_an_identifier_only_if_it_starts_like_one():
    table = CLEAN[:15].assign(row=range(101, 116), inches=range(58, 73))
    assert fdrcore.prepare(table).names == (*CLEAN, "inches")


def test_pandas_types():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            0: pd.Categorical(drawn([10, 20, 30, 40, 50, 60])),
            ("a", "b"): pd.Categorical(drawn(["low", "high"], 2), ["low", "high"], ordered=True),
            "flag": pd.array(drawn([True, False, None], 3), "boolean"),
            "count": pd.array(drawn([*range(40), None], 4), "Int64"),
            "wait": pd.to_timedelta(rng.random(ROWS), "h"),
            "day": pd.date_range("2024", periods=ROWS, tz="UTC"),
            "lists": [[1]] * ROWS,
        }
    )
    data = fdrcore.prepare(table)
    assert data.names == (0, ("a", "b"), "flag", "count", "wait")
    assert data.kinds == ("categorical", "ordinal", "categorical", "numeric", "numeric")
    assert data.labels[1] == ("low", "high")


@pytest.mark.parametrize(
    ("values", "code"),
    [(np.linspace(0.5, 9, 9), -200), (range(20, 90, 7), 999), ([1, 2, 3, 4, 5], -9), (["a", "b"], -99)],
)
def test_a_code_for_a_missing_value_is_no_measurement(values, code):
    column = drawn(np.array([*values, code], object))
    data = with_column(column)
    assert data.present(4).tolist() == [value != code for value in column]
    assert str(code) in notes_on(data, "extra")


@pytest.mark.parametrize(
    "values", [range(-3, 4), [-2, -1, 1, 2], range(60, 100), range(-200, 200, 7), [-5, -2.4, -2.2, 0]]
)
def test_values_that_only_resemble_codes_stay(values):
    assert with_column(drawn(values)).present(4).all()


def test_the_users_codes_hold_for_one_column_and_replace_the_suspected_ones():
    column = drawn([0, *range(50, 60), -200])
    assert with_column(column, missing={"extra": [0, -200]}).present(4).tolist() == [value > 0 for value in column]
    kept = with_column(column, missing={"extra": []})
    assert kept.present(4).all()
    assert "-200 looks like a code" in notes_on(kept, "extra")


def test_a_blank_means_no_in_a_tick_box():
    column = drawn(["Tea", ""])
    assert with_column(column).to_frame().extra.tolist() == ["yes" if value else "no" for value in column]


def test_choices_overrule():
    data = with_column(range(ROWS), kinds={"extra": "numeric", "age": "ordinal"}, exclude=["income"])
    assert dict(zip(data.names, data.kinds, strict=True)) == {
        "city": "categorical",
        "age": "ordinal",
        "smoker": "categorical",
        "extra": "numeric",
    }
    data = fdrcore.prepare(CLEAN, only=["City", "age"], order={"city": ["oslo", "Zürich", "Genève"]})
    assert (data.names, data.labels[0]) == (("city", "age"), ("Oslo", "Zürich", "Genève"))
    assert data.to_frame().city.tolist() == CLEAN.city.tolist()


def test_bins_agree_with_pandas_and_show_their_cut_points():
    data = fdrcore.prepare(CLEAN, bins={"age": [30, 60], "income": 4})
    assert data.column(1).tolist() == pd.cut(CLEAN.age, [0, 30, 60, 99], labels=False).tolist()
    assert data.column(2).tolist() == pd.qcut(CLEAN.income, 4, labels=False).tolist()
    assert "at 30, 60" in notes_on(data, "age")


def test_changing_and_pruning_choices():
    choices = Choices().changed(["a", "b"], kinds="ordinal", exclude=True).changed(["a"], kinds=None, exclude=False)
    assert choices == Choices(kinds={"b": "ordinal"}, exclude=["b"])
    assert choices.within({"a"}) == Choices()


def test_narrowing_keeps_the_few_traits_and_the_widest_numbers():
    numbers = pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, 6)) * [1, 9, 1, 5, 1, 1], columns=list("abcdef"))
    assert most_variable(fdrcore.prepare(numbers.assign(smoker=CLEAN.smoker)), 3) == ["b", "d", "smoker"]
    assert listed_columns("A, b\nx, y\n\n", ["a", "b", "c", "x, y"]) == ["a", "b", "x, y"]
