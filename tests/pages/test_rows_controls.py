import numpy as np
import pandas as pd

from tests.pages.simulated_tab import SimulatedTab


def test_the_sentence_above_the_graph_can_be_overruled():
    tab = SimulatedTab(network="gaussian-6-6-groups", rows=300)
    assert tab.work.recipe.data.structure.group == "id"
    assert "which rows form a group" in tab.scene["unsearched"]["id"]
    tab.set("Group", "off")
    tab.set("Time", "off")
    assert tab.work.recipe.data.structure is None
    tab.open_data_tab("Rows")
    tab.set("Adjust for", ["X1"])
    assert tab.work.recipe.data.structure.adjusted == ("X1",)
    tab.open_data_tab("Columns")
    assert "<b>X1</b><small>Every test is adjusted for it" in tab.text


def test_a_common_factor_is_adjusted_for_in_one_click():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 1)) + rng.normal(size=(200, 10))).add_prefix("x")
    tab = SimulatedTab()
    tab.upload("depth.csv", table.to_csv(index=False).encode())
    tab.go("explore")
    assert min(tab.scene["series"][0]["q"]) < 0.01
    tab.click("Adjust for it")
    assert min(tab.scene["series"][0]["q"], default=1) > 0.05
