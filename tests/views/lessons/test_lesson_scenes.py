"""The lessons are computed, so a change to the engine could make their words untrue."""

from itertools import pairwise

import pytest

import fdrcore
from fdrcore.evaluation.error_types import ERROR_TYPES
from fdrcore.views.lessons import conditioning, mistakes, stories


@pytest.mark.parametrize("code", mistakes.ERROR_PRONE)
def test_every_error_type_has_live_instances(code):
    scenes = mistakes.error_stories(code, fdrcore.Progress())
    assert len({scene["steps"][0]["title"] for scene in scenes}) == len(scenes) > 1
    for scene in scenes:
        (step,) = scene["steps"]
        link = [(edge["from"], edge["to"]) for edge in scene["graph"]["edges"]].index(step["selected"])
        assert step["looks"][link] == ("false" if code.endswith("FP") else "missed")
        assert ERROR_TYPES[code].help in step["sentence"]
        assert ("could not be tested" in step["sentence"]) == (code == "ddFN")


def test_the_hub_ends_with_its_five_links_and_is_unaware_of_some():
    data = conditioning.hub_sample()
    scene = stories.lmm_story(data)
    assert [edge["from"] for edge in scene["graph"]["edges"]] == [data.names.index(conditioning.HUB)] * 5
    assert {at_hub for at_hub, _ in scene["steps"][-1]["ends"].values()} == {"dot", ""}
    strengths = conditioning.weakening_figure().data[0].y
    assert all(one > other for one, other in pairwise(strengths))
    assert strengths[-1] < 0.7 * strengths[0]


def test_a_p_value_below_the_smallest_float_is_the_same_in_the_sentence_and_the_table():
    asia = fdrcore.load_network("asia")
    _, admitted, *_ = stories.mmpc_story(asia, asia.dataset(5000), "either")["steps"]
    _, (_, p_value), *_ = admitted["scores"]
    assert int(p_value.partition("e")[2]) < -324
    assert p_value in admitted["sentence"]


@pytest.mark.parametrize("rows", [1000, 10000])
def test_on_barley_the_reports_estimate_lies_and_ours_does_not(rows):
    _, *curves = mistakes.barley_scene(rows, fdrcore.Progress())["charts"][0]["figure"]["data"]
    ours, reports = (
        [real for claim, real in zip(one["x"], one["y"], strict=True) if claim <= 0.05][-1] for one in curves
    )
    assert ours < 0.1 < 0.2 < reports
    assert all(
        real > claim + 0.15 for claim, real in zip(curves[1]["x"], curves[1]["y"], strict=True) if 1e-4 < claim <= 0.2
    )
