"""What only a browser does: reloading, Back, double clicks, small screens and files opened from disk."""

import io
import json
from itertools import pairwise

import pandas as pd

import fdrcore
from tests.browser.driving import PATIENCE, Tab
from tests.browser.test_own_data import chain


def test_a_reload_brings_the_work_back_to_this_tab_alone(tab, window, server):
    tab.open("study")
    tab.enter("Samples of each", 7)
    tab.go("Explore")
    tab.upload("chain.csv", chain(list("abcd")))
    links, stored = tab.links, tab.page.evaluate("sessionStorage['fdrcore-tab']")
    assert json.loads(stored)["key"] not in tab.page.url

    duplicate = Tab(window.new_page(), server.url)
    duplicate.page.add_init_script(f"sessionStorage['fdrcore-tab'] = {stored!r}")
    duplicate.open("?" + tab.page.url.partition("?")[2])
    assert "does not carry" in duplicate.text
    assert "chain.csv" not in duplicate.text
    duplicate.close()

    tab.reload()
    assert tab.links == links
    tab.go("Study")
    assert tab.page.locator('input[aria-label="Samples of each"]').input_value() == "7"

    tab.page.evaluate("sessionStorage['fdrcore-tab'] = JSON.stringify({key: 'from before a restart', worked: true})")
    tab.reload()
    assert "The work in this tab is gone" in tab.text


def test_back_at_once_a_quick_download_and_a_double_click_each_do_one_thing(tab):
    tab.open("?network=asia")
    first = tab.counts
    box = tab.page.get_by_label("Threshold value")
    box.fill("1e-20")
    links = pd.read_csv(io.BytesIO(tab.download("Download these links (CSV)")))
    assert [len(links)] == tab.counts != first
    tab.page.wait_for_url("**q=1e-20")
    tab.back()
    assert (tab.counts, tab.params["q"]) == (first, "0.05")

    tab.ask_why("smoke", "lung")
    tab.enter("Another", "cancer")
    assert "No variable is called “cancer”" in tab.page.locator(".live .answer").inner_text()

    tab.go("Compare")
    tab.click("Add a search")
    tab.click("A: MMPC, BH")
    tab.page.wait_for_function("!document.getAnimations().some((one) => one.playState === 'running')")
    tab.button("Remove").dblclick(delay=100)
    tab.page.wait_for_url("**a.method=consensus**")
    tab.settle()
    assert {name: value for name, value in tab.params.items() if "." in name} == {
        "a.method": "consensus",
        "b.method": "pc",
    }
    for _ in range(3):
        tab.back()
    assert "compare" not in tab.page.url


def test_the_offline_page_shows_what_the_dashboard_did(tab, tmp_path):
    tab.open("?network=alarm&t=0.0155&show=directions&hide=missed")
    headline, marks = tab.headline, tab.page.evaluate("fdrcore.slots.explore.view.stage.graph.ends")
    evaluation = fdrcore.open_analysis(tab.export("Whole analysis, to reopen")).evaluation
    (page := tmp_path / "links.html").write_bytes(tab.export("Offline page as HTML"))
    tab.url = page.as_uri()
    tab.page.goto(tab.url)
    assert tab.headline == headline
    embedded = json.loads(tab.page.locator("#live-data").text_content())
    assert embedded["cue"].get("ends", embedded["scene"]["graph"]["ends"]) == marks != {}
    assert tab.page.locator(".live .legend [aria-pressed=false]").inner_text().startswith("Missed")

    box = tab.page.get_by_label("Threshold value")
    box.fill("0.00312")
    box.press("Enter")
    _, t = tab.threshold
    assert f"Estimated FDR {evaluation.result.estimate_at(t):.1%}" in tab.headline
    for label, end in zip(("One variable", "Another"), evaluation.never_found[0], strict=True):
        tab.page.get_by_label(label).fill(evaluation.truth.names[end])
        tab.page.get_by_label(label).press("Enter")
    assert "The true graph has this link" in tab.answer


def test_a_phone_has_room_for_every_control(tab):
    def width(locator):
        return locator.first.bounding_box()["width"]

    tab.page.set_viewport_size({"width": 390, "height": 800})
    tab.open("?network=asia")
    assert width(tab.page.get_by_role("slider", name="Threshold")) > 300
    assert width(tab.page.get_by_label("Find a variable")) > 150
    ticks = [tick.bounding_box() for tick in tab.page.locator(".live .ticks span:visible").all()]
    assert all(right["x"] + right["width"] < left["x"] for left, right in pairwise(ticks))
    tab.page.get_by_role("button", name="Full screen").click()
    chart = tab.page.locator(".live .chart").last
    chart.scroll_into_view_if_needed()
    box = chart.bounding_box()
    assert box["height"] > 150
    assert box["y"] + box["height"] <= tab.page.evaluate("innerHeight") + 1
    tab.open("data")
    assert width(tab.page.get_by_test_id("stMain").get_by_test_id("stSelectbox")) > 100


def test_the_graph_keeps_its_size_on_a_slow_page_and_fits_any_box(tab):
    late = []
    tab.page.route("**/Html.*.js", lambda route: late.append(route))  # Streamlit's part that applies st.html's styles
    tab.page.goto(tab.url + "?network=asia")
    graph = tab.page.locator(".live .graph")
    graph.wait_for(timeout=PATIENCE)
    assert tab.dots.any()
    assert graph.evaluate("(box) => getComputedStyle(box).overflow") == "hidden"
    late[0].continue_()
    tab.settle()

    whole = tab.picture
    graph.evaluate("(box) => (box.style.maxWidth = '40px')")
    assert tab.picture.shape[1] == 40
    graph.evaluate("(box) => (box.style.maxWidth = '')")
    assert (tab.picture == whole).all()


def test_a_library_that_fails_to_load_is_asked_for_again(tab):
    tab.page.route("**/libraries/plotly.js", lambda route: route.abort("connectionreset"), times=1)
    tab.open("?network=asia")
    tab.page.wait_for_selector(".live .js-plotly-plot")


SLOW_ANSWERS = """{
  const { addEventListener } = WebSocket.prototype;
  let queue = Promise.resolve();
  WebSocket.prototype.addEventListener = function (type, hear, options) {
    const pause = () => new Promise((go) => setTimeout(go, window.lag ?? 0));
    const late = (event) => (queue = queue.then(pause).then(() => hear(event)));
    addEventListener.call(this, type, type === "message" ? late : hear, options);
  };
}"""


def test_a_quick_download_survives_the_rerun_that_its_gesture_causes(tab):
    tab.page.add_init_script(SLOW_ANSWERS)
    tab.open("?network=asia")
    tab.page.evaluate("window.lag = 30")
    tab.page.get_by_label("Threshold value").fill("1e-20")
    with tab.page.expect_download(timeout=30_000) as started:
        tab.button("Download these links (CSV)").click()
    assert [len(pd.read_csv(started.value.path()))] == tab.counts
