import io

import numpy as np
import pandas as pd

import fdrcore
from tests.browser.driving import Tab

HOSTILE = [
    '<img src=x onerror="window.hacked=1">',
    "<a href='http://127.0.0.1:9/'>link</a>",
    "**bold** $x^2$ ![i](http://127.0.0.1:9/i.png)",
    "=1+1",
]


def chain(names):
    """A CSV file in which each column depends on the one before it alone."""
    random, rows = np.random.default_rng(0), 1500
    flips = random.random((rows, len(names))) < [0.5, *[0.15] * (len(names) - 1)]
    table = pd.DataFrame(np.where(flips.cumsum(axis=1) % 2, "yes", "no"), columns=names)
    return table.to_csv(index=False).encode()


def pairs(tab):
    return {frozenset(pair) for pair in zip(tab.links["Variable"], tab.links["Linked to"], strict=True)}


def test_an_upload_outlives_bad_files_and_page_switches_and_reopens_elsewhere(tab, window, server):
    tab.open()
    tab.upload("chain.csv", chain(list("abcd")))
    expected = {frozenset(pair) for pair in ("ab", "bc", "cd")}
    assert pairs(tab) == expected
    assert "network=" not in tab.page.url

    for name, content in {"empty.csv": b"", "photo.csv": b"\x89PNG\r\n\x1a\n" + bytes(range(256))}.items():
        tab.upload(name, content)
        assert f"{name} was not loaded." in tab.text
        assert pairs(tab) == expected
    tab.click("Dismiss")

    tab.go("Errors")
    assert "needs a true graph" in tab.text
    tab.click("Show the errors in a simulation")
    assert "Simulated" in tab.text
    assert "Missed links" in tab.text
    tab.go("Explore")
    tab.enter("Threshold value", "0.01")
    tab.click("Export")
    assert tab.download("Figure as PNG").startswith(b"\x89PNG")
    saved = tab.download("Whole analysis, to reopen")
    assert pairs(tab) == expected

    other = Tab(window.new_page(), server.url)
    other.open()
    assert "Alarm" in other.text
    other.upload("chain.fdr", saved)
    assert other.links == tab.links
    assert other.page.get_by_label("Threshold value").input_value() == "0.01"
    assert np.allclose(other.place_of("a"), tab.place_of("a"), atol=1)
    other.close()


def test_names_stay_text(tab):
    def is_unharmed():
        main = tab.page.locator("body")
        planted = main.locator('img[src="x"], [href*=":9/"], [src*=":9/"], .katex')
        return not planted.count() and tab.page.evaluate("window.hacked") is None

    tab.open()
    tab.upload("<b>$a$ *b*.csv", chain(HOSTILE))
    assert "<b>$a$ *b*.csv" in tab.text
    assert set().union(*pairs(tab)) == set(HOSTILE)
    tab.page.mouse.move(*tab.place_of(HOSTILE[0]))
    assert tab.page.locator(".live .network").get_attribute("title") == HOSTILE[0]
    answer = tab.ask_why(HOSTILE[0], HOSTILE[2])
    assert all(name in answer for name in HOSTILE[:3])
    links = pd.read_csv(io.BytesIO(tab.download("Download these links (CSV)")))
    assert not any(name.startswith("=") for name in [*links.x, *links.y])
    tab.choose("Links of", HOSTILE[2])
    assert len(pairs(tab)) == 2
    assert is_unharmed()

    tab.go("Errors")
    tab.click("Stability")
    tab.click("Show the errors in a simulation")
    assert is_unharmed()
    tab.go("Compare")
    assert tab.legend["Shared"] == 3
    assert is_unharmed()


def test_a_survey_in_groups_has_distinct_labels_and_its_legend_in_sight(tab):
    films = ("The Phantom Menace", "A New Hope")
    questions = ("Which of these films have you seen?", "Please rank the films from best to worst")
    names = [f"Star Wars episode: {film} ({question})" for question in questions for film in films]
    table = fdrcore.load_network("gaussian-4-3-groups").sample(300).set_axis(["id", *names], axis=1)
    tab.page.set_viewport_size({"width": 1280, "height": 800})
    tab.open()
    tab.upload("films.csv", table.to_csv(index=False).encode())
    assert len(set(tab.page.evaluate("fdrcore.slots.explore.view.stage.graph.labels"))) == len(names)
    assert "groups by" in tab.text
    legend = tab.page.locator(".live .legend").bounding_box()
    assert legend["y"] + legend["height"] <= 800
