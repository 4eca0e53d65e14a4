import pytest

from pages.parts.state.session import Session
from tests.data.tables import csv
from tests.pages.simulated_tab import SimulatedTab

BROKEN = (
    "rows=many rows=999999999 q=7 q=nan t=-1 method=magic network=gaussian-99999-1 estimator=posterior target=nobody "
    f"sample={10**30} seed={10**30} max_k={10**30} heuristic=perhaps show=sparks lesson=99 a.method=magic alpha=inf"
)


@pytest.mark.parametrize("param", BROKEN.split())
def test_a_broken_link_says_so_and_shows_the_usual_graph(param):
    tab = SimulatedTab(**{"network": "asia"} | dict([param.split("=")]))
    assert "settings were not used" in tab.text
    assert tab.address == {"network": "alarm", "rows": "1000", "sample": "0", "q": "0.05"}


def test_an_unknown_parameter_is_named_and_the_rest_are_used():
    tab = SimulatedTab(network="asia", metod="pc")
    assert "metod" in tab.text
    assert tab.address["network"] == "asia"


def test_a_link_brings_back_the_whole_view():
    tab = SimulatedTab(network="asia", estimator="by", t=0.01, q=0.1, hide="missed")
    tab.click("Find more links")
    tab.set("Directions", True)
    tab.go("errors")
    tab.set("Relaxed definition", True)
    tab.go("explore")
    shared = SimulatedTab(**tab.address)
    assert (shared.work.relaxed, shared.work.earlier.estimator) == (True, "by")
    assert shared.scene["series"] == tab.scene["series"]
    assert {**shared.cue, "scene": None} == {**tab.cue, "scene": None}
    assert not shared.session.history.past


def test_t_stays_with_its_scale_and_outlives_a_visit_to_compare():
    tab = SimulatedTab(network="asia", t=0.01)
    tab.go("compare")
    tab.go("explore")
    assert tab.address["t"] == "0.01"
    tab.click("Find more links")
    assert (tab.cue["threshold"]["mode"], "t" in tab.address) == ("q", False)
    tab.visit(**tab.address, t=0.9)
    tab.click("Back to MMPC")
    assert tab.cue["threshold"] == {"mode": "q", "value": 0.05, "q": 0.05}


def test_the_address_of_an_own_table_holds_none_of_its_names_and_opens_nowhere_else():
    tab = SimulatedTab(network="asia")
    tab.upload("people.csv", csv().encode())
    tab.set("Links of", 0)
    assert tab.address == {"table": "1", "q": "0.05"}
    assert " of " in tab.scene["series"][0]["claims"][-1][0]
    other = SimulatedTab(**tab.address)
    assert "does not carry" in other.text
    assert other.work.table == Session().work.table
