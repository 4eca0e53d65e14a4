import io

import numpy as np
import pandas as pd
import pytest

import fdrcore


@pytest.fixture(scope="module")
def alarm():
    network = fdrcore.load_network("alarm")
    return fdrcore.evaluate(fdrcore.estimate_fdr(fdrcore.learn(network.sample(1000, seed=0), method="mmpc")), network)


def blue_pixels(picture):
    return int(((picture[..., 2] - picture[..., 0] > 100) & (picture[..., 3] > 128)).sum())


def cursors(tab):
    return tab.page.locator(".live .cursor").evaluate_all("(dots) => dots.map((dot) => dot.style.cssText)")


def test_everything_follows_a_drag_while_the_button_is_held(tab, alarm):
    sent = []
    tab.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    tab.open()
    outcome = alarm.at(q=0.05)
    assert tab.counts == [outcome.kept]
    assert tab.legend == {"True": outcome.true, "False": outcome.false, "Missed": outcome.missed}

    mouse, place = tab.page.mouse, tab.place_of("HR")
    mouse.move(*tab.slider_at(0.5))
    mouse.down()
    sent.clear()
    seen = []
    for share in (0.5, 0.02, 0.99, 0.5):
        mouse.move(*tab.slider_at(share), steps=4)
        q = float(tab.page.get_by_label("Threshold value").input_value())
        assert tab.counts == [alarm.result.count(q=q)]
        seen.append((tab.picture, cursors(tab)))
    (middle, at_middle), (strict, at_strict), (loose, _), (back, at_back) = seen
    assert blue_pixels(strict) < blue_pixels(middle) < blue_pixels(loose)
    assert np.array_equal(back, middle)
    assert all(one != other for one, other in zip(at_middle, at_strict, strict=True))
    assert at_back == at_middle
    assert np.array_equal(tab.place_of("HR"), place)
    assert not sent

    mouse.up()
    tab.settle()
    assert sent
    assert f"q={q}" in tab.page.url
    assert len(pd.read_csv(io.BytesIO(tab.download("Download these links (CSV)")))) == alarm.result.count(q=q)

    tab.click("p-value t")
    tab.enter("Threshold value", "1e-12")
    assert tab.counts == [alarm.result.count(t=1e-12)]
    tab.enter("Threshold value", "lots")
    assert "Type a number from 0 to 0.05" in tab.text
    assert tab.counts == [alarm.result.count(t=1e-12)]


def test_the_graph_and_the_table_share_a_selection_that_outlives_a_page_switch(tab, alarm):
    tab.open()
    tab.page.mouse.click(*(tab.place_of("TPR") + tab.place_of("BP")) / 2)
    assert fdrcore.explain(alarm.result.skeleton, "BP", "TPR").sentence.partition(": ")[2] in tab.answer
    chosen = tab.page.locator(".live tr[aria-selected=true]")
    assert {"TPR", "BP"} <= set(chosen.inner_text().split())
    assert tab.ask_why("PAP", "HISTORY").startswith("Independent.")
    assert not chosen.count()

    tab.page.get_by_role("button", name="Linked to").click()
    assert tab.links["Linked to"] == sorted(tab.links["Linked to"])
    tab.page.locator(".live .links tbody tr").first.press("Enter")
    tab.page.keyboard.press("ArrowDown")
    assert tab.links["Linked to"][1] in tab.answer

    tab.page.get_by_role("button", name="Zoom in").click()
    before, answer = tab.picture, tab.answer
    tab.go("Errors")
    tab.go("Explore")
    assert np.array_equal(tab.picture, before)
    assert tab.answer == answer


def test_variables_can_be_found_pinned_and_hidden(tab):
    tab.open("?network=asia")
    mouse, start, whole = tab.page.mouse, tab.place_of("xray"), tab.picture
    mouse.move(*start)
    mouse.down()
    mouse.move(start[0] + 60, start[1] + 40, steps=5)
    mouse.up()
    tab.settle()
    pinned = tab.place_of("xray")
    assert np.linalg.norm(pinned - start) > 40
    tab.enter("Sample", 1)
    assert np.allclose(tab.place_of("xray"), pinned)
    tab.enter("Sample", 0)
    tab.click("Unpin")
    assert np.allclose(tab.place_of("xray"), start)

    tab.enter("Find a variable", "SMO")
    assert tab.page.get_by_label("Find a variable").input_value() == "smoke"
    assert not np.allclose(tab.place_of("xray"), start)
    tab.click("Show all")
    assert np.array_equal(tab.picture, whole)

    tab.enter("Threshold value", "0")
    tab.page.locator(".live .legend button", has_text="Missed").click()
    assert not tab.picture.any()
    assert tab.dots.any()
    tab.click("Hide unlinked")
    assert not tab.dots.any()


def test_checks_join_the_view_and_more_links_show_what_they_add(tab, alarm):
    tab.open()
    for check in ("Parametric bootstrap", "Stability", "Check this on data like mine"):
        tab.click("Check")
        tab.click(check)
    assert tab.page.locator(".live figcaption", has_text="Bootstrap").count() == 1
    assert "kept links come back" in tab.headline
    assert {"q-value, BH", "q-value, Bootstrap", "Stability"} <= set(tab.links)
    assert "On data like yours. Asking for an FDR of 5% gave" in tab.text
    tab.click("Close")
    tab.click("Check")
    tab.click("Hide: Parametric bootstrap")
    assert "q-value, Bootstrap" not in tab.links

    tab.click("Find more links")
    more, first = tab.counts
    legend = tab.legend
    assert first == alarm.at(q=0.05).kept
    assert more - first == legend["Added"] + legend.get("Added, false", 0) - legend["Dropped"] > 0
    assert f"{legend['False']} false" in tab.headline
    assert f"{legend['Missed']} missed" in tab.headline
    tab.click("Back to MMPC")
    assert tab.counts[0] == first


def test_a_link_holds_the_settings_and_the_marks_follow_them(tab):
    tab.open("?network=child&rows=2000&sample=3&method=lmm&max_k=2&q=0.1")
    sample = fdrcore.load_network("child").sample(2000, seed=3)
    assert tab.counts == [fdrcore.estimate_fdr(fdrcore.learn(sample, method="lmm", max_k=2)).count(q=0.1)]
    assert tab.button("1 − joint CPPD t").count() == 1

    plain = tab.picture
    tab.click("Show")
    tab.flip("Aware ends")
    aware = tab.picture
    assert not np.array_equal(aware, plain)
    tab.flip("Aware ends")
    tab.flip("Directions")
    assert (tab.picture == 255).all(axis=-1).sum() > (plain == 255).all(axis=-1).sum() + 300  # the hollow heads
    assert "arrows hold" in tab.headline
    tab.page.keyboard.press("Escape")

    tab.choose("Method", "MMPC")
    tab.choose("Links of", "Disease")
    assert "target=Disease" in tab.page.url
    assert "method" not in tab.page.url
    assert all("Disease" in pair for pair in zip(tab.links["Variable"], tab.links["Linked to"], strict=True))
