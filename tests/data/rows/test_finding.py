import numpy as np
import pandas as pd
import pytest

import fdrcore
from benchmarks import dependent_tables as made
from fdrcore.data.rows.description import row_summary, suggests_common_factor
from fdrcore.data.rows.nuisance import Nuisance


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_residuals_and_rank_are_those_of_least_squares(rng):
    first, second, covariates = rng.integers(12, size=200), rng.integers(5, size=200), rng.normal(size=(2, 200))
    design = Nuisance.empty(200).with_factor(first).with_factor(second).with_factor(first // 3)
    design = design.with_covariates(np.vstack([covariates, covariates.sum(axis=0)]))
    dense = np.column_stack([np.eye(12)[first], np.eye(5)[second], covariates.T])
    values = rng.normal(size=(2, 200))
    values[1, ::7] = np.nan
    for own, found in zip(values, design.residuals(values), strict=True):
        rows = ~np.isnan(own)
        assert found[rows] == pytest.approx(
            own[rows] - dense[rows] @ np.linalg.lstsq(dense[rows], own[rows])[0], abs=1e-5
        )
        assert np.isnan(found[~rows]).all()
    assert design.rank == np.linalg.matrix_rank(dense) - 1


@pytest.mark.parametrize(
    ("name", "label"),
    [("patient", int), ("Subject ID", "S{}".format), ("g", lambda each: 7 * each + 1000), ("who", "p-{:03}".format)],
)
@pytest.mark.parametrize("people", [30, 300])
def test_an_id_of_any_type_gives_groups_in_any_order(rng, name, label, people):
    table = made.visits(rng, people, 4).sample(frac=1, random_state=0)
    data = fdrcore.prepare(table.assign(**{name: table.pop("patient").map(label)}))
    assert data.structure.group == name
    assert name not in data.names
    assert row_summary(data).startswith(f"{people} groups by “{name}”, 4 rows each")


def test_an_excluded_id_still_gives_groups_and_false_turns_them_off(rng):
    table = made.visits(rng, 40, 4).sample(frac=1, random_state=0)
    assert fdrcore.prepare(table, exclude=["patient"]).structure.group == "patient"
    assert fdrcore.prepare(table, group=False).structure is None


@pytest.fixture
def survey(rng):
    age, region, years = rng.integers(18, 90, 1500), rng.integers(25, size=1500), rng.integers(6, 21, 1500)
    level = age / 20 + years / 4 + rng.normal(size=25)[region]
    table = pd.DataFrame({f"y{number}": level + rng.normal(size=1500) for number in range(4)})
    return table.assign(
        age=age,
        birth_year=2024 - age - rng.integers(2, size=1500),
        school=years,
        region=pd.Series(region).map(lambda each: "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[each] * 2),
        time=np.exp(level / 2 + rng.normal(size=1500)),
        date=pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.permutation(1500), "D"),
    )


@pytest.mark.parametrize("by", [[], ["age"], ["y0"], ["time"], ["date"], ["region", "y1"], ["school", "age"]])
def test_a_cross_section_has_no_structure_however_it_is_sorted(survey, by):
    data = fdrcore.prepare(survey.sort_values(by) if by else survey)
    assert data.structure is None
    assert not row_summary(data)


@pytest.mark.parametrize(
    "dates",
    [
        lambda days: days,
        lambda days: days.strftime("%d/%m/%Y"),
        lambda days: days.strftime("%m/%d/%Y"),
        lambda days: days.strftime("%Y%m%d").astype(int),
    ],
)
@pytest.mark.parametrize("frequency", ["D", "B", "MS"])
def test_dates_give_steps_with_their_gaps(rng, dates, frequency):
    table = made.dated(made.autoregression(rng, (120, made.WIDTH), 0.8), frequency)
    table = table.assign(date=dates(pd.DatetimeIndex(table.date))).drop([40, 41, 90]).sample(frac=1, random_state=0)
    structure = fdrcore.prepare(table).structure
    assert (structure.time, structure.steps.tolist()) == (("date",), table.index.tolist())


def test_a_year_and_a_month_tell_the_time_together(rng):
    table = pd.DataFrame(made.seasonal(rng)).assign(year=2000 + np.arange(240) // 12, month=np.arange(240) % 12 + 1)
    data = fdrcore.prepare(table)
    assert data.structure.time == ("year", "month")
    assert "seasons" in row_summary(data)


def test_hidden_batches_are_found_where_they_are(rng):
    batches = np.repeat(np.arange(4), [200, 350, 150, 300])
    data = fdrcore.prepare(pd.DataFrame(2 * rng.normal(size=(4, 8))[batches] + rng.normal(size=(1000, 8))))
    assert (data.structure.nuisance.factors == batches).all()
    assert data.structure.lags == 0


def test_series_that_only_rise_are_no_twins(rng):
    table = pd.DataFrame(rng.exponential(size=(200, 3)).cumsum(axis=0), columns=list("abc"))
    data = fdrcore.prepare(table.assign(year=1800 + np.arange(200), log_a=np.log(table.a)))
    assert [{data.names[each] for each in (entry.column, *entry.sources)} for entry in data.derived] in (
        [],
        [{"a", "log_a"}],
    )
    assert {"b", "c"} <= set(data.names)


def test_repeated_rows_count_once_unless_chance_explains_them(rng):
    table = pd.DataFrame(rng.normal(size=(100, 3)).round(2))
    assert fdrcore.prepare(pd.concat([table, table[:40]])).n_rows == 100
    assert fdrcore.prepare(pd.concat([table, table[:40]]), counts=False).n_rows == 140
    assert fdrcore.prepare(pd.DataFrame(rng.poisson(20, (3000, 3)))).n_rows == 3000
    assert fdrcore.prepare(fdrcore.load_network("asia").sample(2000)).n_rows == 2000


@pytest.mark.parametrize(("name", "options"), [("Freq", {}), ("people", {"counts": "people"})])
def test_a_frequency_table_gives_what_its_rows_would(name, options):
    rows = fdrcore.load_network("sprinkler").sample(900)
    table = rows.value_counts().rename(name).reset_index()
    counted, plain = (fdrcore.learn(data, method="mmpc").links for data in (fdrcore.prepare(table, **options), rows))
    assert len(plain) >= 4
    pd.testing.assert_frame_equal(counted, plain)


def test_a_yes_or_no_called_child_is_a_margin_like_any_other():
    cells = pd.MultiIndex.from_product([["no", "yes"]] * 3, names=["Child", "Works", "Married"]).to_frame(index=False)
    assert fdrcore.prepare(cells.assign(Freq=np.arange(10, 18))).n_rows == 108


@pytest.mark.parametrize("seed", range(5))
def test_counts_are_parts_only_if_they_follow_a_total(seed):
    rng = np.random.default_rng(seed)
    amounts = rng.lognormal(rng.normal(0, 1.5, 30), rng.uniform(0.5, 1.5, 30), (200, 30))
    reads = rng.poisson(amounts / amounts.sum(axis=1, keepdims=True) * rng.lognormal(8.5, 0.7, (200, 1)))
    assert len(fdrcore.prepare(reads).structure.composition) > 20
    assert fdrcore.prepare(rng.poisson(rng.lognormal(3, 1, (60, 10)))).structure is None
    marks = (50 + 12 * rng.normal(size=(300, 1)) + 7 * rng.normal(size=(300, 10))).clip(0).round()
    assert fdrcore.prepare(marks).structure is None


def test_a_common_factor_is_only_offered(rng):
    table = pd.DataFrame(rng.normal(size=(400, 1)) + rng.normal(size=(400, 12)))
    data = fdrcore.prepare(table)
    assert suggests_common_factor(data)
    assert data.structure is None
    assert not suggests_common_factor(fdrcore.prepare(fdrcore.load_network("ecoli70").sample(400)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "v0"}, "never repeats"),
        ({"counts": "v0"}, "whole numbers"),
        ({"group": True}, "name of one column"),
        ({"lags": 9}, "too few rows"),
        ({"lags": 1, "time": False}, "need a time"),
        ({"group": "patient", "adjust": ["patient"]}, "already"),
        ({"adjust": ["v00"]}, "Did you mean"),
    ],
)
def test_a_choice_that_cannot_be_followed(rng, options, message):
    with pytest.raises(fdrcore.InputError, match=message):
        fdrcore.prepare(made.visits(rng, 20, 4), **options)


def test_prepare_takes_a_path_and_an_arrow_table(tmp_path, rng):
    import pyarrow as pa

    table = pd.DataFrame(rng.normal(size=(30, 2)), columns=["a", "b"])
    table.to_csv(tmp_path / "table.csv", index=False)
    for source in (tmp_path / "table.csv", pa.table(table)):
        assert fdrcore.prepare(source).numbers == pytest.approx(table.to_numpy().T)


def test_runs_of_one_price_are_groups_without_an_id(rng):
    table = made.visits(rng, 60, 8)
    groups = table.pop("patient").to_numpy()
    data = fdrcore.prepare(table.assign(price=rng.normal(size=60)[groups]))
    assert (data.structure.group, data.structure.groups.tolist()) == (None, groups.tolist())


def test_a_yes_or_no_called_student_is_no_id(rng):
    student = rng.random(500) < 0.3
    table = pd.DataFrame(rng.normal(size=(500, 3)) + student[:, None]).assign(student=np.where(student, "Yes", "No"))
    assert fdrcore.prepare(table).structure is None
