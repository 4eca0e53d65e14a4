import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fdrcore
from benchmarks import dependent_tables as made
from fdrcore.data.choices import COMMON_FACTOR
from fdrcore.data.rows.resampling import resampled
from fdrcore.search.rows.splitting import split_rows

METHODS = ["consensus", "mmpc", "pc", "pc-fdr", "lmm"]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def kept(table, method="mmpc", q=0.01, **choices):
    links = fdrcore.estimate_fdr(fdrcore.learn(fdrcore.prepare(table, **choices), method=method)).select(q=q)
    return {(*made.link_key(link.x, link.y, link.lag), link.level) for link in links.itertuples()}


@pytest.fixture(scope="module")
def trial():
    """A panel in which dose acts on pain one visit later, and sleep on mood at once. The arm sets the level of dose."""
    rng, people, visits = np.random.default_rng(1), 80, 12
    arm, sex = rng.integers(2, size=(2, people))
    dose, pain, sleep, mood = values = rng.normal(size=(4, visits + 20, people))
    for step in range(1, visits + 20):
        values[:, step] += 0.5 * values[:, step - 1]
        pain[step] -= 0.6 * dose[step - 1]
        mood[step] += 0.6 * sleep[step]
    values = values[:, 20:] + 2 * rng.normal(size=(4, 1, people))
    values[0] += 4 * arm
    table = pd.DataFrame(values.reshape(4, -1).T, columns=["dose", "pain", "sleep", "mood"])
    fixed = {"patient": np.arange(people), "arm": np.array(["a", "b"])[arm], "sex": np.array(["f", "m"])[sex]}
    table = table.assign(
        visit=np.repeat(np.arange(visits), people), **{k: np.tile(v, visits) for k, v in fixed.items()}
    )
    return table.sample(frac=0.97, random_state=0)


TRIAL = {("dose", "pain", 1, "within"), ("mood", "sleep", 0, "within"), ("arm", "dose", 0, "between")}


@pytest.fixture(scope="module")
def result(trial):
    return fdrcore.estimate_fdr(fdrcore.learn(trial, method="mmpc"))


@pytest.mark.parametrize("name", made.UNLINKED)
def test_unlinked_columns_get_no_link(name, rng):
    assert not kept(made.UNLINKED[name](rng), "consensus", q=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_each_link_at_its_lag_and_level(trial, method):
    assert kept(trial, method, q=0.02) == TRIAL


def test_a_link_within_groups_has_the_p_value_of_fixed_effects(rng):
    groups = np.repeat(np.arange(8), rng.integers(2, 12, 8))
    x = rng.normal(size=len(groups)) + groups
    y = 0.8 * x + rng.normal(size=len(groups)) - 2 * groups
    data = fdrcore.prepare(pd.DataFrame({"x": x, "y": y, "g": groups}), group="g", time=False)
    design = np.column_stack([x, np.eye(8)[groups]])
    weights, squares, *_ = np.linalg.lstsq(design, y)
    free = len(x) - 9
    t = weights[0] / np.sqrt(squares[0] / free * np.linalg.inv(design.T @ design)[0, 0])
    (link,) = fdrcore.learn(data, method="mmpc", test="fisher-z").links.itertuples()
    assert link.effect == pytest.approx(t / np.hypot(t, np.sqrt(free)), abs=0.01)
    assert link.log10_p == pytest.approx(np.log10(2 * stats.t.sf(t, free)), rel=0.1)


def test_the_past_of_a_short_panel_is_regressed_on_without_bias(rng):
    data = fdrcore.prepare(made.panel(made.autoregression(rng, (6, 400, made.WIDTH), 0.5)), lags=1)
    inner = split_rows(data)[0].data
    now, past = inner.nuisance.residuals(inner.numbers).reshape(2, made.WIDTH, -1)
    assert np.mean(np.vecdot(now, past) / np.vecdot(past, past)) == pytest.approx(0.5, abs=0.05)  # 0.17 uncorrected


def test_links_within_groups_are_not_echoed_between_them(rng):
    table, truth = made.linked_visits(rng, 600, 3)
    links = kept(table)
    assert {link[3] for link in links} == {"within"}
    assert len(truth) * 0.7 < len(links) == len({link[:3] for link in links} & truth)


def test_adjusted_columns_are_given_and_count_in_no_error(rng):
    site, age = rng.integers(3, size=600), rng.uniform(20, 80, 600)
    a, b, c = rng.normal(size=(3, 600)) + site + ((age - 50) / 15) ** 2
    table = pd.DataFrame({"a": a, "b": b, "c": np.where(c + a > 4, "yes", "no"), "site": site, "age": age})
    assert kept(table, adjust=["site", "age"]) == {("a", "c", 0, "")}
    found = fdrcore.estimate_fdr(fdrcore.learn(fdrcore.prepare(table, adjust=["site", "age"])))
    outcome = fdrcore.evaluate(found, [("a", "c"), ("site", "a"), ("age", "b")]).at(q=0.05)
    assert (outcome.true, outcome.missed, found.skeleton.hypotheses) == (1, 0, 3)


@pytest.mark.parametrize(("name", "label"), [("family", "F{}".format), ("family_id", int), ("family", int)])
def test_an_adjusted_id_has_a_mean_for_each_label_however_few_repeat(rng, name, label):
    family = rng.permutation(np.r_[:300, :250])
    table = pd.DataFrame(2 * rng.normal(size=(300, 1))[family] + rng.normal(size=(550, 5)))
    assert not kept(table.assign(**{name: list(map(label, family))}), adjust=[name])
    with pytest.raises(fdrcore.InputError, match="never repeats"):
        fdrcore.prepare(table.assign(name=[f"F{row}" for row in range(550)]), adjust=["name"])


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%Y-%m-%d"])
def test_adjusted_dates_are_in_order_of_time_however_they_are_written(rng, form):
    days = rng.permutation(550)
    table = pd.DataFrame(days[:, None] / 100 + rng.normal(size=(550, 5)))
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")
    assert not kept(table.assign(date=dates.strftime(form)), adjust=["date"])


@pytest.mark.parametrize("counted", [False, True])
def test_a_composition_keeps_only_its_real_link(rng, counted):
    logs = rng.normal(size=(1000, 12)) * rng.uniform(0.3, 1, 12)
    logs[:, 0] += 3
    logs[:, 2] += 0.7 * logs[:, 1]
    shares = np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True)
    values = rng.poisson(shares * rng.lognormal(9, 0.7, (1000, 1))) if counted else shares.round(6)
    assert kept(pd.DataFrame(values).add_prefix("t")) == {("t1", "t2", 0, "")}


def test_a_common_factor_can_be_adjusted_for(rng):
    values = rng.normal(size=(1000, 14))
    values[:, 1] += 0.5 * values[:, 0]
    table = pd.DataFrame(values + rng.normal(size=(1000, 1))).add_prefix("x")
    assert kept(table, adjust=[COMMON_FACTOR]) == {("x0", "x1", 0, "")}


def test_knowledge_and_a_target_hold_at_every_lag_and_level(trial):
    knowledge = fdrcore.Knowledge(forbidden=[("dose", "pain"), ("pain", "dose")], required=[("sex", "mood")])
    assert kept(trial, knowledge=knowledge) == TRIAL - {("dose", "pain", 1, "within")} | {("mood", "sex", 0, "between")}
    links = fdrcore.estimate_fdr(fdrcore.learn(trial, method="mmpc", target="pain")).select(q=0.01)
    assert links[["x", "y", "lag"]].to_numpy().tolist() == [["dose", "pain", 1]]


def test_effects_and_reasons_are_those_of_the_links_own_level(result):
    links = result.select(q=0.01).set_index("y")
    assert links.effect_low["pain"] < -0.6 / np.hypot(0.6, 1) < links.effect_high["pain"]
    assert sorted(links.n)[0] == 80
    assert "dose (t−1)" in fdrcore.explain(result, "pain", "dose").sentence
    absent = fdrcore.explain(result, "sex", "sleep")
    assert (absent.verdict, absent.sentence[:18]) == ("independent", "Between the groups")


@pytest.mark.parametrize("estimator", ["bootstrap", "permutation"])
def test_resampling_estimators_keep_the_structure(result, estimator):
    assert fdrcore.estimate_fdr(result.skeleton, estimator, resamples=5).count(q=0.1) == len(TRIAL)


def test_stability_and_the_simulation_check_keep_the_structure(result):
    shares = fdrcore.stability(result, resamples=5)
    assert shares[: len(TRIAL)].tolist() == [1.0] * len(TRIAL)
    rows = fdrcore.check_calibration(result, replicates=3).at(q=0.05)
    assert (rows.found >= len(TRIAL) - 0.5).all()
    assert (rows.fdr < 0.2).all()


def test_a_resample_has_whole_groups_or_keeps_each_rows_past(trial, rng):
    data = fdrcore.prepare(trial)
    assert set(np.bincount(resampled(data, rng, repeats=True).structure.groups)) <= set(
        np.bincount(data.structure.groups)
    )
    series = fdrcore.prepare(made.dated(made.autoregression(rng, (300, made.WIDTH), 0.9)))
    (inner,) = split_rows(resampled(series, rng, repeats=False))
    assert 120 < inner.data.n_rows < 250
    assert np.corrcoef(inner.data.numbers[0], inner.data.numbers[made.WIDTH])[0, 1] > 0.7


def test_a_saved_analysis_keeps_its_lags_and_levels(result, tmp_path):
    fdrcore.export(result, tmp_path / "trial.fdr")
    opened = fdrcore.open_analysis(tmp_path / "trial.fdr").result
    pd.testing.assert_frame_equal(opened.links, result.links)
    assert fdrcore.explain(opened, "sex", "sleep") == fdrcore.explain(result, "sex", "sleep")


@pytest.mark.parametrize("rows", ["groups", "series", "panel"])
def test_a_random_network_in_groups_or_in_time(rows):
    network = fdrcore.load_network(f"gaussian-8-8-{rows}")
    data = network.dataset(1000)
    assert (data.structure.group is not None, data.structure.lags > 0) == (rows != "series", rows != "groups")
    outcome = fdrcore.evaluate(fdrcore.estimate_fdr(fdrcore.learn(data)), network).at(q=0.01)
    assert outcome.false <= 1
    assert outcome.power > 0.6


def test_an_outcome_with_independent_noise_is_tested_on_all_rows(rng):
    """The causes hardly change within firms."""
    table = made.panel(rng.normal(size=(40, made.WIDTH)) + 0.02 * rng.normal(size=(25, 40, made.WIDTH)).cumsum(axis=0))
    table = table.drop(columns=made.NAMES[4:])
    table["outcome"] = 0.25 * table.v0 - 0.25 * table.v1 + rng.normal(size=len(table))
    assert kept(table, q=0.05) == {("outcome", "v0", 0, "within"), ("outcome", "v1", 0, "within")}


def test_groups_that_are_mostly_single_only_discount_the_rows(rng):
    groups = np.concatenate([np.arange(400), np.repeat(np.arange(10), 15)])
    table = pd.DataFrame(3 * rng.normal(size=(400, 8))[groups] + rng.normal(size=(550, 8))).assign(id=groups)
    (part,) = fdrcore.learn(table, method="mmpc").parts
    kish = 1 + (np.bincount(groups)[groups].mean() - 1) * 0.9**2
    assert 1 / part.skeleton.data.row_share == pytest.approx(kish, rel=0.2)


def test_a_study_in_time_scores_its_samples():
    study = fdrcore.Study(networks=["gaussian-6-5-series"], sizes=[300], replicates=2, error_types=True)
    table = fdrcore.run_study(study).curves.query("axis == 'q' and level == 0.05").set_index("measure").value
    assert table["fdr"] < 0.2
    assert table["power"] > 0.5


def test_a_second_name_for_the_groups_gets_no_link(rng):
    table = made.visits(rng, 25, 10)
    data = fdrcore.prepare(
        table.assign(town=table.patient.map(lambda each: "xyzuv"[each % 5] * (1 + each // 5))), group="patient"
    )
    assert "town" in data.names
    assert "town" not in split_rows(data)[1].data.names


def test_a_noisy_mean_hides_no_link_between_fixed_columns(rng):
    groups, (size, other) = np.repeat(np.arange(60), 3), rng.normal(size=(2, 60))
    fixed = {"size": size[groups], "cost": (size + 0.5 * other)[groups]}
    noisy = {name: sum(fixed.values()) + 2 * rng.normal(size=180) for name in "ab"}
    assert ("cost", "size", 0, "between") in kept(pd.DataFrame(fixed | noisy).assign(id=groups), group="id")
