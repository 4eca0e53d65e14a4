"""Nothing that the user made disappears unasked, and Undo takes back the last change."""

import threading
from dataclasses import replace
from io import BytesIO

import pandas as pd
import pytest

import fdrcore
from fdrcore.data.choices import Choices
from fdrcore.studies.journal import study_bytes
from fdrcore.views.export.exports import render
from pages.parts.data.cuts import cut_points
from pages.parts.explore import checks
from pages.parts.state import pipeline
from tests.networks.test_formats import FILES
from tests.pages.simulated_tab import SimulatedTab
from tests.pages.test_jobs import endless
from tests.saved.test_released_files import RELEASED

ASIA = fdrcore.load_network("asia").sample(300)
CHILD = fdrcore.load_network("child").sample(100).iloc[:, :4]
KNOWLEDGE = fdrcore.Knowledge(forbidden=[("xray", "smoke")])


def worked_on(name, content):
    tab = SimulatedTab(network="asia")
    tab.upload(name, content)
    graph = fdrcore.read_graph(b"smoke -> lung")
    recipe = tab.work.recipe.revised(choices=Choices(kinds={"dysp": "ordinal"}), knowledge=KNOWLEDGE, reference=graph)
    places = {name: [place, place % 3] for place, name in enumerate(ASIA)}
    tab.session.commit(tab.work.changed(recipe=recipe, places=places, pinned={"smoke": [9, 9]}))
    tab.settle()
    return tab


def made(tab):
    recipe = tab.work.recipe
    return recipe.choices, recipe.knowledge, recipe.reference, tab.work.pinned


def test_another_sheet_or_header_leaves_the_work_to_come_back_to():
    with pd.ExcelWriter(book := BytesIO()) as writer:
        ASIA.to_excel(writer, sheet_name="asia", index=False)
        CHILD.to_excel(writer, sheet_name="child", index=False)
    tab = worked_on("book.xlsx", book.getvalue())
    before = made(tab)
    tab.open_data_tab("Table")
    for label, away, back in (("Sheet", "child", "asia"), ("Rows above the header", 2, 0)):
        tab.set(label, away)
        assert "smoke" not in tab.work.recipe.table
        tab.set(label, back)
        assert made(tab) == before


def test_a_second_table_inherits_nothing_and_the_first_stays_whole():
    tab = worked_on("first.csv", ASIA.to_csv(index=False).encode())
    tab.set("Links of", list(ASIA).index("smoke"))
    before = made(tab)
    tab.upload("second.csv", ASIA[:200].to_csv(index=False).encode())
    assert (tab.work.search.settings.target, tab.cue["moved"], tab.work.places) == (None, {}, {})
    tab.set("Your tables", "1")
    assert (made(tab), tab.work.search.settings.target) == (before, "smoke")
    tab.click("Close")
    assert tab.work.recipe.name == "second.csv"
    tab.click("Undo")
    assert made(tab) == before


def test_leaving_a_column_out_moves_no_other_and_undo_brings_it_back():
    def places():
        graph = tab.scene["graph"]
        return {name: (node["x"], node["y"]) for name, node in zip(graph["names"], graph["nodes"], strict=True)}

    tab = worked_on("first.csv", ASIA.to_csv(index=False).encode())
    before = places()
    tab.go("data")
    tab.set("Type", "left out")
    tab.go("explore")
    assert places().items() < before.items()
    assert tab.cue["moved"] == {str(list(places()).index("smoke")): [9, 9]}
    tab.click("Undo")
    assert places() == before
    tab.click("Redo")
    assert len(places()) == len(before) - 1


def test_a_knowledge_file_adds_to_the_rules_and_unknown_names_are_flagged_on_explore():
    tab = worked_on("first.csv", ASIA.to_csv(index=False).encode())
    tab.open_data_tab("Prior knowledge")
    tab.upload("known.txt", b"requiredirect\nsmoke lung\nsmoking cancer", "Knowledge file")
    assert tab.work.recipe.data.knowledge == replace(KNOWLEDGE, required=[("smoke", "lung")])
    tab.go("explore")
    assert "“smoking” was not used" in tab.text


def test_a_rejected_file_says_why_and_leaves_the_page_in_use():
    tab = SimulatedTab(network="asia")
    tab.go("data")
    tab.upload("empty.csv", b"")
    assert "empty.csv was not loaded" in tab.text
    tab.click("Dismiss")
    assert "empty.csv" not in tab.text


def test_a_saved_analysis_brings_back_its_checks_overlays_and_earlier_search(monkeypatch):
    drawn = []
    as_viewed = pipeline.as_viewed
    monkeypatch.setattr(pipeline, "as_viewed", lambda *parts: drawn.append(as_viewed(*parts)) or drawn[-1])
    tab = SimulatedTab(network="asia", rows=200, t=0.3, q=0.1, method="lmm", show="directions", **{"from.method": "pc"})
    for check in ("Stability", "Benjamini-Yekutieli", "Check this on data like mine"):
        tab.click(check)
    saved = render(drawn[-1], "fdr")

    other = SimulatedTab()
    for slow in ("run_search", "estimate_fdr"):
        monkeypatch.setattr(pipeline, slow, None)
    other.upload("asia.fdr", saved)
    for part in ("series", "table", "charts"):
        assert other.scene[part] == tab.scene[part]
    assert {**other.cue, "scene": None} == {**tab.cue, "scene": None}
    assert [text.value for text in other.app.markdown] == [text.value for text in tab.app.markdown] != []
    assert "Stability: " in other.cue["note"]


def test_cancel_takes_the_settings_back_to_the_graph_on_show(monkeypatch):
    tab = SimulatedTab(network="asia")
    monkeypatch.setattr("pages.parts.waiting.PATIENCE", 0)
    monkeypatch.setattr(pipeline, "run_search", lambda *_, progress, **__: endless(progress))
    for start in (lambda: tab.widget("Find more links").click(), lambda: tab.widget("Method").set_value("pc")):
        start().run()
        tab.click("Cancel")
        assert (tab.widget("Method").value, "method" in tab.address) == ("mmpc", False)
        assert tab.q_values


def test_a_check_stops_with_a_change_of_method(monkeypatch):
    stopped = threading.Event()

    def watched(*_, progress, **__):
        try:
            endless(progress)
        finally:
            stopped.set()

    tab = SimulatedTab(network="asia")
    monkeypatch.setattr("pages.parts.waiting.PATIENCE", 0)
    monkeypatch.setattr(checks, "stability", watched)
    tab.widget("Stability").click().run()
    assert not stopped.is_set()
    tab.set("Method", "pc")
    assert stopped.wait(5)


def test_compare_tells_its_searches_apart():
    tab = SimulatedTab(network="asia", **{"a.method": "pc", "b.method": "pc", "b.alpha": 0.01, "b.max_k": "none"})
    tab.go("compare")
    assert [one["key"]["label"] for one in tab.scene["series"]] == ["A: PC, BH", "B: PC, BH, alpha 0.01, max-k any"]


def test_the_relaxed_definition_counts_and_lists_at_the_threshold():
    tab = SimulatedTab(
        network="barley", rows=10000, test="g", reliability="heuristic", max_k="none", q=1e-3, relaxed="true"
    )
    tab.go("errors")
    network = fdrcore.load_network("barley")
    skeleton = fdrcore.learn(network.sample(10000), test="g", reliability="heuristic", max_k=None)
    usual = fdrcore.evaluate(fdrcore.estimate_fdr(skeleton), network)
    false, left = usual.at(q=1e-3).false, fdrcore.relax(usual).at(q=1e-3).false
    assert 0 < false - left == len(tab.app.dataframe[0].value)
    assert f"{false - left} of the {false} false links" in tab.text
    assert false < usual.is_false.sum()


def test_a_study_keeps_its_networks_and_results():
    result = fdrcore.run_study(fdrcore.Study(networks=["asia"], sizes=[100], replicates=2))
    tab = SimulatedTab(network="asia")
    tab.go("study")
    tab.widget("Networks").set_value([])
    tab.upload("lawn.bif", FILES["bif"].encode(), "Networks of your own")
    tab.upload("mine.jsonl", study_bytes(result), "Open a study file")
    tab.upload("empty.jsonl", study_bytes(replace(result, runs={})), "Open a study file")
    assert "no finished sample" in tab.text
    tab.go("explore")
    tab.go("study")
    for fact in ("lawn.bif", "the 2 samples in mine.jsonl", "only to the report"):
        assert fact in tab.text
    tab.click("Undo")
    assert "mine.jsonl" not in tab.text


def test_undoing_a_change_of_design_keeps_the_samples_that_finished_meanwhile(monkeypatch):
    def held(*arguments, **options):
        assert go_on.wait(30)
        return fdrcore.run_study(*arguments, **options)

    go_on, tab = threading.Event(), SimulatedTab(network="asia")
    monkeypatch.setattr("pages.parts.study.runs.run_study", held)
    tab.go("study")
    for label, value in {"Networks": ["asia"], "Rows in a sample": ["100"], "Samples of each": 2}.items():
        tab.widget(label).set_value(value)
    tab.settle()
    tab.widget("Run the study").click().run()
    tab.widget("Seed").set_value(1).run()
    go_on.set()
    tab.settle()
    tab.click("Undo")
    assert "All 2 samples are done" in tab.text


def test_a_file_of_the_first_release_opens_on_every_page():
    tab = SimulatedTab(network="asia")
    saved = fdrcore.open_analysis(RELEASED / "mixed.fdr")
    tab.upload("mixed.fdr", (RELEASED / "mixed.fdr").read_bytes())
    assert tab.q_values == saved.result.q_values.tolist()
    for page in ("data", "errors", "compare"):
        tab.go(page)


@pytest.mark.parametrize(
    ("text", "low", "high", "expected"),
    [
        ("2,500", 1000, 5000, [2500]),
        ("2,500", 1, 4, [2.5]),
        ("2,500; 3,500", 1000, 5000, [2500, 3500]),
        ("2,500, 3,500", 1000, 5000, [2500, 3500]),
        ("18,40,65", 0, 90, [18, 40, 65]),
        ("1.5 2.5", 0, 9, [1.5, 2.5]),
        ("0,5; 1,5", 0, 9, [0.5, 1.5]),
        ("1,5", 0, 9, "could mean"),
        ("low; high", 0, 9, "not a list of numbers"),
    ],
)
def test_cut_points_are_read_as_they_were_meant(text, low, high, expected):
    if isinstance(expected, str):
        with pytest.raises(fdrcore.InputError, match=expected):
            cut_points(text, low, high)
    else:
        assert cut_points(text, low, high) == expected
