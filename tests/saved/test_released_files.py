"""Files that fdrcore 0.1.0 wrote, against the links that it recorded for them."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import fdrcore
from fdrcore.studies.journal import study_bytes
from fdrcore.views.export.exports import FORMATS, render
from fdrcore.views.text.paragraph import methods_paragraph

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("name", ["mixed", "lmm", "consensus", "bootstrap"])
def test_the_links_come_back_and_survive_saving_again(name):
    expected = pd.read_csv(RELEASED / f"{name}.csv")
    kept = expected.pop("kept").sum()
    opened = fdrcore.open_analysis(RELEASED / f"{name}.fdr")
    for analysis in (opened, fdrcore.open_analysis(render(opened, "fdr"))):
        pd.testing.assert_frame_equal(analysis.ranked_links[expected.columns], expected, check_dtype=False)
        assert analysis.kept == kept
        assert "fdrcore 0.1.0" in methods_paragraph(analysis)


def test_the_choices_about_a_table_come_back():
    opened = fdrcore.open_analysis(RELEASED / "mixed.fdr")
    recipe, data = opened.recipe, opened.result.skeleton.data
    assert (recipe.reading.separator, recipe.choices.exclude) == (";", ("ward",))
    assert (recipe.choices.missing, recipe.choices.order) == ({"dose": (-99,)}, {"pain": ("mild", "bad", "severe")})
    assert recipe.knowledge == fdrcore.Knowledge([("pain", "left")], [("sex", "dose")], [["age", "sex"]], [0])
    assert [data.names[entry.column] for entry in data.derived] == ["total"]
    assert (len(opened.truth.links), opened.result.skeleton.settings.alpha) == (4, 0.04)
    pd.testing.assert_frame_equal(recipe.revised(seed=1).data.to_frame(), data.to_frame())


def test_positions_come_back_and_every_export_works():
    opened = fdrcore.open_analysis(RELEASED / "lawn.fdr")
    assert (opened.recipe.name, opened.threshold, opened.recipe.choices.bins) == ("lawn.csv", ("q", 0.1), {"heat": 3})
    links = opened.links
    assert {frozenset(link) for link in zip(links.x, links.y, strict=True)} == set(map(frozenset, opened.truth.links))
    assert links.assumed.sum() == 1
    assert opened.layout[1].tolist() == [2, 3]
    assert opened.recipe.revised(seed=1).data.names == opened.names
    assert all(render(opened, suffix) for suffix in FORMATS)


def test_a_study_comes_back_and_survives_saving_again(tmp_path):
    opened = fdrcore.read_study(RELEASED / "study.jsonl")
    (path := tmp_path / "again.jsonl").write_bytes(study_bytes(opened))
    for study in (opened, fdrcore.read_study(path)):
        pd.testing.assert_frame_equal(study.summary, pd.read_csv(RELEASED / "study.csv"), check_dtype=False)
        assert study.conditions == opened.conditions
    assert opened.conditions["methods"]["report"]["reliability"] == "heuristic"


def test_a_study_by_another_release_is_left_as_it_is(tmp_path):
    path = shutil.copy(RELEASED / "study.jsonl", tmp_path)
    with pytest.raises(fdrcore.InputError, match=r"by fdrcore 0\.1\.0"):
        fdrcore.run_study(fdrcore.Study(networks=["asia"], sizes=[200], replicates=3), path=path)
    assert Path(path).read_bytes() == (RELEASED / "study.jsonl").read_bytes()
