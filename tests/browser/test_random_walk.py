"""Uses the dashboard at random, and checks after each step that everything that tells of the analysis agrees.

For a longer walk, or another: FDRCORE_WALK=seed,steps pytest tests/browser/test_random_walk.py
"""

import io
import os
import random
import re

import numpy as np
import pandas as pd

import fdrcore
from tests.browser.test_data_page import pick, row

SEED, STEPS = map(int, os.environ.get("FDRCORE_WALK", "0,11").split(","))


def seen(tab):
    return tab.headline, tab.threshold, tab.legend, tab.positions.round(1).tolist()


def upload(tab, rng):
    name = rng.choice(["asia", "sprinkler"])
    tab.upload(f"{name}.csv", fdrcore.load_network(name).sample(300).to_csv(index=False).encode())


def edit(tab, rng):
    tab.go("Data")
    name = rng.choice(tab.page.locator(".column-name b").all_inner_texts()[:2])
    pick(tab, row(tab, name).get_by_role("combobox", name="Type"), rng.choice(["Left out", "Ordinal"]))
    tab.go("Explore")


def switch_network(tab, rng):
    tab.click("Benchmark")
    tab.choose("Network", rng.choice(["Asia", "Sprinkler", "Child"]))


def switch_method(tab, rng):
    tab.choose("Method", rng.choice(["MMPC", "LMM", "Consensus"]))


def visit_another_page(tab, rng):
    before = seen(tab)
    tab.go(rng.choice(["Compare", "Errors", "Study"]))
    tab.go("Explore")
    assert seen(tab) == before


def drag_a_variable(tab, rng):
    names = tab.page.evaluate("fdrcore.slots.explore.view.scene.graph.names")
    tab.drag(rng.choice(names), (rng.choice([-30, 30]), rng.choice([-20, 20])))


def move_the_slider_and_undo(tab, rng):
    before = seen(tab)
    tab.page.mouse.click(*tab.slider_at(rng.uniform(0.3, 0.95)))
    tab.settle()
    if (after := seen(tab)) != before:
        tab.click("Undo")
        assert seen(tab) == before
        tab.click("Redo")
        assert seen(tab) == after


def type_a_t_and_go_back(tab, rng):
    tab.page.locator(".live .modes button").last.click()
    tab.settle()
    before = seen(tab)
    tab.enter("Threshold value", round(rng.uniform(0.001, 0.05), 5))
    tab.back()
    assert seen(tab) == before
    tab.page.go_forward()
    tab.settle()


def start_a_check_and_cancel(tab, _):
    tab.click("Check")
    tab.button("Check this on data like mine").or_(tab.button("Hide: Check this on data like mine")).click()
    tab.button("Cancel").or_(tab.button("Close")).or_(tab.button("Undo")).first.wait_for()
    tab.page.evaluate("document.querySelector('[class*=st-key-cancel-] button')?.click()")
    tab.settle()


def reload(tab, _):
    before = seen(tab)
    tab.reload()
    assert seen(tab) == before


def double_click(tab, _):
    button = tab.button("Find more links").or_(tab.button("Back to MMPC")).or_(tab.button("Back to LMM"))
    if button.count():
        label = button.inner_text()
        button.dblclick(delay=100)
        tab.settle()
        assert not tab.button(label).count()


ACTIONS = [
    upload,
    edit,
    switch_network,
    switch_method,
    visit_another_page,
    drag_a_variable,
    move_the_slider_and_undo,
    type_a_t_and_go_back,
    start_a_check_and_cancel,
    reload,
    double_click,
]


def check_agreement(tab):
    saved = fdrcore.open_analysis(tab.export("Whole analysis, to reopen"))
    exported = pd.read_csv(io.BytesIO(tab.download("Download these links (CSV)")))
    table, params, (mode, value) = tab.links, tab.params, tab.threshold
    assert tab.counts[0] == len(table["Rank"]) == len(exported) == saved.kept
    assert list(zip(table["Variable"], table["Linked to"], strict=True)) == list(
        zip(exported.x, exported.y, strict=True)
    )
    assert list(exported.x) == list(saved.links.x)
    if claimed := re.search(r"Estimated FDR ([\d.]+)%", tab.page.locator(".live .headline").first.inner_text()):
        assert abs(float(claimed[1]) - 100 * saved.fdr) <= 0.5
    assert saved.threshold == (mode, value) == (mode, float(params[mode]))
    assert ("t" in params) == (mode == "t")
    assert params.get("method", "mmpc" if "network" in params else "consensus") == saved.result.skeleton.settings.method
    assert ("from.method" in params) == (saved.before is not None)
    assert params.get("network", saved.recipe.name) == saved.recipe.name
    np.testing.assert_allclose(saved.layout, tab.positions, atol=0.011)


def test_the_screen_the_address_the_exports_and_the_saved_file_agree(tab):
    rng = random.Random(SEED)
    tab.open("?network=asia")
    walk = [action for _ in range(0, STEPS, len(ACTIONS)) for action in rng.sample(ACTIONS, len(ACTIONS))]
    for action in walk[:STEPS]:
        print(action.__name__)
        action(tab, rng)
        check_agreement(tab)
    before = seen(tab)
    tab.upload("saved.fdr", tab.export("Whole analysis, to reopen"))
    assert seen(tab) == before
