"""The lessons are computed, so a change to the engine could make their words untrue."""

import pytest

import fdrcore
from fdrcore.evaluation.error_types import ERROR_TYPES
from fdrcore.views.lessons import conditioning, mistakes, stories


@pytest.mark.parametrize("code", mistakes.HAUNTS)
def test_every_error_type_has_live_instances(code):
    for instance in (0, 3):
        scene = mistakes.error_story(code, instance, fdrcore.Progress())
        (step,) = scene["steps"]
        link = [(edge["from"], edge["to"]) for edge in scene["graph"]["edges"]].index(step["selected"])
        assert step["looks"][link] == ("false" if code.endswith("FP") else "missed")
        assert ERROR_TYPES[code].help in step["sentence"]


def test_the_hub_ends_with_its_five_links_and_is_unaware_of_some():
    data = conditioning.hub_sample()
    scene = stories.lmm_story(data)
    assert [edge["from"] for edge in scene["graph"]["edges"]] == [data.names.index(conditioning.HUB)] * 5
    assert {at_hub for at_hub, _ in scene["steps"][-1]["ends"].values()} == {"dot", ""}
    strengths = conditioning.weakening_figure(data).data[0].y
    assert strengths[-1] < 0.7 * strengths[0]


@pytest.mark.parametrize("rows", [1000, 10000])
def test_on_barley_the_reports_estimate_lies_and_ours_does_not(rows):
    _, *curves = mistakes.barley_scene(rows, fdrcore.Progress())["charts"][0]["figure"]["data"]
    ours, reports = (
        [real for claim, real in zip(one["x"], one["y"], strict=True) if claim <= 0.05][-1] for one in curves
    )
    assert ours < 0.1 < 0.2 < reports
