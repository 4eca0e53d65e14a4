from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import sem

from fdrcore import InputError, Settings, Study, estimate_fdr, evaluate, learn, load_network, report_settings, run_study
from fdrcore.studies.design import Replicate
from fdrcore.studies.duration import estimate_seconds
from fdrcore.studies.published import beside_published
from fdrcore.studies.runs import record
from fdrcore.studies.summary import StudyResult
from fdrcore.views.charts.study_charts import CHARTS, study_figure


@pytest.fixture(scope="module")
def reproduction():
    methods = {"mmpc": report_settings(), "default": Settings()}
    design = {"networks": ["hailfinder", "water"], "sizes": [100, 1000], "replicates": 10, "estimators": ["by"]}
    return run_study(Study(methods=methods, error_types=True, relaxed=True, **design))


def test_the_measures_follow_the_reports_definitions():
    network = load_network("insurance")
    skeletons = [learn(network.dataset(150, seed), test="g", reliability="heuristic") for seed in range(6)]
    scores = [evaluate(estimate_fdr(skeleton), network) for skeleton in skeletons]
    runs = {Replicate("net", 150, number): [record(score, "m", "e", {})] for number, score in enumerate(scores)}
    summary = StudyResult({}, runs).summary.set_index("measure")

    levels, thresholds = np.arange(1, 101) / 1000, np.linspace(0, 0.05, 101)
    excess = np.array([np.mean([score.at(q=q).realised_fdr for score in scores]) - q for q in levels])
    power = [np.mean([score.at(q=q).power for score in scores]) for q in levels]
    bias = np.array([np.mean([s.result.estimate_at(t) - s.at(t=t).realised_fdr for s in scores]) for t in thresholds])
    for measure, values, grid in (
        ("undercontrol", np.maximum(excess, 0), levels),
        ("overcontrol", np.maximum(-excess, 0), levels),
        ("procpower", power, levels),
        ("underestimation", np.maximum(-bias, 0), thresholds),
        ("overestimation", np.maximum(bias, 0), thresholds),
    ):
        assert summary.value[measure] == pytest.approx(np.trapezoid(values, grid) / np.ptp(grid), abs=1e-7)
    assert summary.value["undercontrol"] > 0.1
    assert summary.se["auc"] == pytest.approx(sem([score.auc for score in scores]))


def test_pfdr_leaves_out_the_samples_in_which_nothing_is_kept():
    row = run_study(Study(networks=["gaussian-8-0"], sizes=[50], replicates=100)).table.iloc[0]
    assert 0 < row["fdr_at_0.05"] < 0.12
    assert row["pfdr_at_0.05"] == 1


def test_the_reports_set_up_gives_the_reports_figures(reproduction):
    cells = beside_published(reproduction)
    assert set(cells.method) == {"mmpc"}
    assert {"5", "B.4", "B.6", "B.8", "B.10", "B.13"} <= set(cells.table)
    cells = cells[cells.table.isin(["5", "B.6", "B.8", "B.10", "B.13"])]
    assert cells.value.to_numpy() == pytest.approx(cells.published.to_numpy(), abs=0.06)


@pytest.mark.parametrize("name", CHARTS)
def test_each_chart_has_a_panel_for_each_network(reproduction, name):
    figure = study_figure(reproduction, name, 1000)
    assert {trace.xaxis for trace in figure.data} == {"x", "x2"}
    assert [note.text for note in figure.layout.annotations[:2]] == ["<b>Hailfinder</b>", "<b>Water</b>"]


def test_figure_5_marks_the_published_mean(reproduction):
    marks = [trace for trace in study_figure(reproduction, "5", 1000).data if trace.marker.symbol == "diamond"]
    assert [trace.y[0] for trace in marks[:2]] == [-0.4294, 0.0494]


def test_an_estimator_is_run_with_the_methods_that_it_suits():
    study = Study(networks=["asia"], sizes=[200], replicates=1, methods=["pc", "lmm"], estimators=["by", "posterior"])
    assert [case[2:] for case in run_study(study).table.index] == [("lmm", "by"), ("lmm", "posterior"), ("pc", "by")]


def test_missing_values_cost_power():
    study = Study(networks=["mixed-15-20"], sizes=[200], replicates=3)
    complete, gappy = (run_study(replace(study, missing=share)).table.procpower.item() for share in (0, 0.4))
    assert 0 < gappy < complete - 0.1


def test_the_time_estimate_scales_a_trial_by_the_replicates(monkeypatch):
    clock = iter(range(100))
    monkeypatch.setattr("fdrcore.studies.duration.perf_counter", lambda: next(clock))
    monkeypatch.setattr("fdrcore.studies.duration.core_count", lambda: 1)
    assert estimate_seconds(Study(networks=["asia"], sizes=[100, 200], replicates=30)) == pytest.approx(2 * 30)


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"networks": "alarm"}, "must be a list"),
        ({"networks": ["alarum"]}, "Unknown network"),
        ({"sizes": [2]}, "sample size"),
        ({"sizes": [10**9]}, "limit"),
        ({"replicates": 10**9}, "at most"),
        ({"methods": ["ges"]}, "Unknown method"),
        ({"estimators": ["posterior"]}, "needs a probability"),
        ({"missing": 1}, "share"),
    ],
)
def test_bad_designs_are_refused(design, message):
    with pytest.raises(InputError, match=message):
        Study(**design)
