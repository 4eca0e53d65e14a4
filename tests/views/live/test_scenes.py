import json

import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.views.analysis import Analysis
from fdrcore.views.live.bundle import live_html
from fdrcore.views.live.scenes import explore_scene
from fdrcore.views.text import wording


def test_a_scene_holds_each_true_and_each_found_link_once():
    network = fdrcore.load_network("insurance")
    result = fdrcore.estimate_fdr(fdrcore.learn(network.sample(500, seed=1), test="g", reliability="heuristic"))
    graph = explore_scene(Analysis(result, truth=network))["graph"]
    pairs = [frozenset((graph["names"][edge["from"]], graph["names"][edge["to"]])) for edge in graph["edges"]]
    true, found = set(map(frozenset, network.arcs)), list(map(frozenset, result.links[["x", "y"]].to_numpy()))
    assert pairs[: len(found)] == found
    assert len(pairs) == len(true | set(found)) > len(true)
    assert [edge["kind"] for edge in graph["edges"]] == ["true" if pair in true else "false" for pair in pairs]


def test_a_result_without_links_and_with_awkward_names_is_still_a_page():
    table = pd.DataFrame({"1": list("aabb") * 10, "01": list("abab") * 10, "</script>": list("abba") * 10})
    scene = explore_scene(Analysis(fdrcore.estimate_fdr(fdrcore.learn(table, max_k=0))))
    assert scene["series"][0]["claims"] == [("No links", "")]
    embedded = live_html(scene, {}).partition('id="live-data">')[2].partition("</script>")[0]
    assert json.loads(embedded)["scene"]["graph"]["names"] == list(table)


def test_the_slider_reaches_from_the_strongest_link_to_alpha():
    skeleton = fdrcore.learn(fdrcore.load_network("asia").sample(1000, seed=0), method="mmpc", alpha=0.03)
    stops = explore_scene(Analysis(fdrcore.estimate_fdr(skeleton)))["scales"]["t"]["stops"]
    assert stops[0] < skeleton.links.p_value.min()
    assert stops[-1] == 0.03
    assert np.all(np.diff(stops) > 0)


@pytest.mark.parametrize(
    ("kept", "assumed", "fdr", "expected"),
    [
        (41, 0, 0.05, "41 links, about 2 expected to be false"),
        (1, 0, 0.01, "1 link, fewer than 1 expected to be false"),
        (30, 10, 0.1, "30 links (10 assumed), about 2 expected to be false"),
        (2, 2, 0.0, "2 links (2 assumed)"),
    ],
)
def test_headlines(kept, assumed, fdr, expected):
    assert wording.headline(kept, assumed, fdr) == expected
