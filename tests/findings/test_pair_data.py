"""Pictures of a pair, and the table of variables."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import fdrcore
from fdrcore.findings.pair_data import Boxes, Mosaic, Scatter

HOSTILE = "<b>&"


@pytest.fixture(scope="module")
def table():
    """Age causes all the others."""
    age, *noises = np.random.default_rng(0).normal(size=(5, 3000))
    pulse, weight, smoker, ill = (age + noise for noise in noises)
    columns = {"age": age, "pulse": 70 + 10 * pulse, "weight": weight, "smoker": np.where(smoker > 0, "yes", "no")}
    return pd.DataFrame(columns | {HOSTILE: np.where(ill > 0, "</svg>", "well")})


@pytest.fixture(scope="module")
def result(table):
    return fdrcore.estimate_fdr(fdrcore.learn(table))


def test_a_curve_flattens_once_the_common_cause_is_held(result):
    plain, held = fdrcore.picture(result, "weight", "pulse").data.panels
    assert isinstance(held.shape, Scatter) and held.held == ("age",)
    assert np.polyfit(*plain.shape.curve.T, 1)[0] == pytest.approx(5, abs=0.7)
    assert np.polyfit(*held.shape.curve.T, 1)[0] == pytest.approx(0, abs=0.7)
    assert held.effect.low < 0 < held.effect.high


def test_boxes_are_the_columns_own_quartiles_and_then_level(result, table):
    plain, held = fdrcore.picture(result, "pulse", "smoker").data.panels
    assert isinstance(plain.shape, Boxes)
    expected = table.groupby("smoker").pulse.quantile([0.25, 0.5, 0.75]).to_numpy()
    assert plain.shape.quantiles[:, 1:4].ravel() == pytest.approx(expected, abs=0.01)
    assert np.ptp(held.shape.quantiles[:, 2]) < 1.5


def test_a_mosaic_is_the_cross_table_and_then_even(result, table, tmp_path):
    drawn = fdrcore.picture(result, "smoker", HOSTILE)
    plain, *_, held = (panel.shape for panel in drawn.data.panels)
    assert isinstance(plain, Mosaic)
    assert np.sort(plain.shares) == pytest.approx(np.sort(pd.crosstab(table.smoker, table[HOSTILE], normalize=True)))
    assert held.shares == pytest.approx(0.25, abs=0.02)
    assert {HOSTILE, "</svg>"} <= set(ElementTree.fromstring(drawn.svg).itertext())
    drawn.save(tmp_path / "pair.png")
    assert (tmp_path / "pair.png").read_bytes().startswith(b"\x89PNG")


def test_a_links_picture_shows_its_own_effect(result):
    link = result.links.iloc[0]
    assert fdrcore.picture(result, link.x, link.y).data.panels[-1].effect.estimate == link.effect


def test_the_offline_page_shows_data_only_if_asked(result, tmp_path):
    for pictures in (False, True):
        fdrcore.export(result, tmp_path / "page.html", pictures=pictures)
        assert ('"alt": "' in (tmp_path / "page.html").read_text(encoding="utf-8")) == pictures


def test_the_share_explained_is_the_left_out_r2(table):
    small = table[["age", "weight"]].head(60)
    scores = stats.norm.ppf(small.rank() / 61)
    errors = sm.OLS(scores[:, 1], sm.add_constant(scores[:, 0])).fit().get_influence().resid_press
    found = fdrcore.variables(fdrcore.estimate_fdr(fdrcore.learn(small))).set_index("variable")
    assert found.explained["weight"] == pytest.approx(1 - np.mean(errors**2) / scores[:, 1].var(), abs=1e-4)
    assert found.neighbours["weight"] == ("age",)


def test_findings_reach_every_export_and_come_back(result, tmp_path):
    for suffix in ("csv", "xlsx", "svg", "png", "graphml", "dot", "html", "fdr"):
        fdrcore.export(result, tmp_path / f"all.{suffix}", directions=True, by="smoker")
    assert "arrow_q_value" in pd.read_csv(tmp_path / "all.csv")
    assert "smoker: yes" in (tmp_path / "all.svg").read_text(encoding="utf-8")
    assert "between the groups of smoker" in (tmp_path / "all.html").read_text(encoding="utf-8")
    opened = fdrcore.open_analysis(tmp_path / "all.fdr")
    pd.testing.assert_frame_equal(opened.differences.table, fdrcore.differences(result, by="smoker"))
    assert "directions" in opened.checks
