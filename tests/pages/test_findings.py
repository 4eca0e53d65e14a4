"""Arrows and groups on the Explore page."""

import numpy as np

from fdrcore.views.lessons.arrows import sample
from tests.pages.simulated_tab import SimulatedTab


def test_one_click_makes_the_first_columns_a_tier_and_directs_their_links():
    tab = SimulatedTab(network="asia")
    tab.upload("chain.csv", sample("Chain").rename(columns={"A": "age"}).to_csv(index=False).encode())
    tab.set("Directions", True)
    assert tab.cue["ends"] == {}
    tab.click("These came first")
    assert tab.work.recipe.knowledge.tiers == (("age",), ("B", "C"))
    assert len(tab.cue["ends"]) == 2


def test_groups_are_compared_until_the_user_changes_their_mind():
    table = sample("Chain").assign(arm=np.random.default_rng(1).choice(["drug", "placebo"], 3000))
    table["C"] -= table.B * (table.arm == "placebo")
    tab = SimulatedTab(network="asia")
    tab.upload("trial.csv", table.to_csv(index=False).encode())
    tab.set("Compare the groups", "arm")
    assert "1 of 2 links differs between the groups of arm" in tab.cue["note"]
    tab.click("Undo")
    assert "differs" not in tab.cue["note"]
