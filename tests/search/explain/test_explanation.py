from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.search.explain.explanation import p_text
from fdrcore.search.explain.walkthrough import lmm_steps, mmpc_steps
from tests import naive


@pytest.fixture(scope="module")
def sprinkler():
    """cloudy -> sprinkler -> wet <- rain <- cloudy, then wet -> slip."""
    cloudy, sprinkler, rain, wet, slip = np.random.default_rng(1).normal(size=(5, 4000))
    sprinkler, rain = sprinkler - 0.5 * cloudy, rain + cloudy
    wet = wet + sprinkler + rain
    return pd.DataFrame({"cloudy": cloudy, "sprinkler": sprinkler, "rain": rain, "wet": wet, "slip": slip + wet})


def test_an_absent_pair_names_the_set_that_explains_it(sprinkler):
    answer = fdrcore.explain(fdrcore.learn(sprinkler, test="fisher-z"), "rain", "sprinkler")
    assert (answer.verdict, answer.trial.given, answer.trial.n) == ("independent", (0,), 4000)
    assert answer.trial.log_p == pytest.approx(naive.fisher_z(sprinkler)("rain", "sprinkler", ["cloudy"]))
    assert "look independent given cloudy" in answer.sentence


def test_each_link_shows_the_test_that_gave_its_p_value(sprinkler):
    skeleton = fdrcore.learn(sprinkler, test="fisher-z")
    assert len(skeleton) == 5
    for link in skeleton.links.itertuples():
        answer = fdrcore.explain(skeleton, link.x, link.y)
        expected = naive.fisher_z(sprinkler)(link.x, link.y, sprinkler.columns[list(answer.trial.given)])
        assert (answer.verdict, link.log10_p * np.log(10)) == ("linked", pytest.approx(expected))


@pytest.mark.parametrize("method", ["mmpc", "consensus"])
def test_a_pair_that_is_never_seen_together_is_untestable(sprinkler, method):
    early = sprinkler.index < 2000
    table = sprinkler.assign(wet=sprinkler["wet"].where(early), slip=sprinkler["slip"].mask(early))
    assert fdrcore.explain(fdrcore.learn(table, method=method), "wet", "slip").verdict == "untestable"


def test_p_values_below_the_smallest_float_are_written_out():
    assert [p_text(np.log(0.0314)), p_text(np.log(2.5) - 1000 * np.log(10))] == ["0.031", "2.5e-1000"]


def test_a_collider_and_meeks_first_rule_direct_what_the_data_decide(sprinkler):
    skeleton = fdrcore.learn(sprinkler)
    links = zip(skeleton.links.x, skeleton.links.y, fdrcore.orient(skeleton, 5), strict=False)
    arrows = {(x, y)[::direction] for x, y, direction in links if direction}
    assert arrows == {("sprinkler", "wet"), ("rain", "wet"), ("wet", "slip")}


def test_mmpcs_steps_end_at_the_true_neighbours(sprinkler):
    steps = mmpc_steps(fdrcore.prepare(sprinkler), "wet")
    assert [step.action for step in (steps[0], steps[1], steps[-1])] == ["start", "admit", "done"]
    assert {sprinkler.columns[other] for _, other in steps[-1].links} == {"sprinkler", "rain", "slip"}
    assert any(step.sentence.startswith("cloudy") and "independent" in step.sentence for step in steps)


def test_lmms_steps_delete_the_links_in_reverse_order_of_rank(sprinkler):
    data = fdrcore.prepare(sprinkler)
    steps = lmm_steps(data)
    deleted = [set(before.links) - set(step.links) for before, step in pairwise(steps)]
    ranked = [{tuple(pair)} for pair in fdrcore.learn(data, method="lmm").pairs.tolist()]
    assert deleted[::-1][: len(ranked)] == ranked
