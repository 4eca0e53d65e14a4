import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.vocabulary import METHODS
from tests.search.results import kept, linked


@pytest.fixture(scope="module")
def chain():
    """a -> b -> c -> d, and e alone."""
    noise = np.random.default_rng(0).normal(size=(3000, 5))
    return pd.DataFrame(np.column_stack([noise[:, :4].cumsum(axis=1), noise[:, 4]]), columns=list("abcde"))


@pytest.mark.parametrize("method", METHODS)
def test_forbidden_and_required_pairs_are_obeyed_and_leave_the_hypotheses(chain, method):
    knowledge = fdrcore.Knowledge(forbidden=[("c", "d"), ("d", "c")], required=[("e", "a")])
    skeleton = fdrcore.learn(fdrcore.prepare(chain, knowledge=knowledge), method=method)
    links = fdrcore.estimate_fdr(skeleton).links
    assert skeleton.hypotheses == 8
    assert links.loc[links.assumed, ["x", "y"]].to_numpy().tolist() == [["a", "e"]]
    assert links.duplicated(["x", "y"]).sum() == 0
    assert not ((links.x == "c") & (links.y == "d")).any()
    assert fdrcore.explain(skeleton, "c", "d").verdict == "forbidden"
    assert fdrcore.explain(skeleton, "a", "e").verdict == "assumed"


@pytest.mark.parametrize("method", METHODS)
def test_a_required_link_is_conditioned_on(chain, method):
    data = fdrcore.prepare(chain, knowledge=fdrcore.Knowledge(required=[("a", "b"), ("b", "c")]))
    assert kept(data, q=0.01, method=method) == linked("ab", "bc", "cd")


@pytest.mark.parametrize("method", METHODS)
def test_a_later_tier_explains_nothing_in_an_earlier_one(chain, method):
    data = fdrcore.prepare(chain[list("abc")], knowledge=fdrcore.Knowledge(tiers=[["a", "c"], ["b"]]))
    assert kept(data, method=method) == linked("ab", "bc", "ac")


def test_tiers_direct_the_links(chain):
    data = fdrcore.prepare(chain, knowledge=fdrcore.Knowledge(tiers=[["a"], ["b", "c", "d", "e"]]))
    assert fdrcore.orient(fdrcore.learn(data), 3).tolist() == [1, 1, 1]


@pytest.mark.parametrize("method", ["mmpc", "consensus"])
@pytest.mark.parametrize("other", [{"tiers": [["smoke"], ["xray"]]}, {"forbidden": [("xray", "smoke")]}])
def test_a_link_without_a_direction_takes_the_one_that_is_left(method, other):
    knowledge = fdrcore.Knowledge(required=[("smoke", "xray"), ("xray", "smoke")], **other)
    data = fdrcore.prepare(fdrcore.load_network("asia").sample(300), knowledge=knowledge)
    result = fdrcore.estimate_fdr(fdrcore.learn(data, method=method))
    assert result.links.assumed.sum() == 1
    arrows = set(fdrcore.directions(result)[["x", "y"]].itertuples(index=False, name=None))
    assert ("smoke", "xray") in arrows
    assert ("xray", "smoke") not in arrows


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"required": ["ab", "bc", "ca"]}, "cycle"),
        ({"required": ["ab", "bc", "ca", "ac"], "forbidden": ["ac"]}, "cycle"),
        ({"required": ["ab", "ba"], "forbidden": ["ab", "ba"]}, "both required and forbidden"),
        ({"required": ["ab", "ba"], "forbidden": ["ab"], "tiers": ["a", "b"]}, "both required and forbidden"),
    ],
)
def test_rules_that_no_graph_can_meet_are_refused(rules, message):
    with pytest.raises(fdrcore.InputError, match=message):
        fdrcore.Knowledge(**{name: list(map(tuple, groups)) for name, groups in rules.items()}).check()
    fdrcore.Knowledge(required=list(map(tuple, ["ab", "bc", "ca", "ac"]))).check()
