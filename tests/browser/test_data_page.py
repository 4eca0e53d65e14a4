"""The Data page, and what becomes of a user's file on its way to the graph and the exports."""

import numpy as np
import pandas as pd

from tests.data.tables import CLEAN, csv
from tests.views.export.names import NAMES, awkward_csv


def main(tab):
    return tab.page.get_by_test_id("stMain")


def row(tab, name):
    return tab.page.locator('[class*="st-key-column-row-"]').filter(has=tab.page.get_by_text(name, exact=True))


def switch(tab, title):
    tab.page.get_by_role("tab", name=title).click()
    tab.settle()


def pick(tab, box, option):
    box.click()
    box.fill(option)
    tab.page.get_by_role("option", name=option).first.click()
    tab.page.keyboard.press("Escape")
    tab.settle()


def test_decisions_are_shown_and_can_be_overruled(tab):
    table = CLEAN.assign(id=range(80), age=CLEAN.age.mask(CLEAN.index < 8, -200).mask(CLEAN.index > 71, 0))
    tab.open("data")
    tab.upload("people.csv", csv(table, sep=";", decimal=",").encode("cp1252"))
    assert "it is an identifier" in row(tab, "id").inner_text()
    assert "10% missing" in row(tab, "age").inner_text()

    pick(tab, row(tab, "age").get_by_role("combobox", name="Codes for missing"), "0")
    assert "20% missing" in row(tab, "age").inner_text()
    pick(tab, row(tab, "id").get_by_role("combobox", name="Type"), "Numeric")
    assert "5 variables" in main(tab).inner_text()
    row(tab, "income").get_by_role("button", name="Bins").click()
    tab.enter("Or cut points", "2500, 3500")
    assert "3 bins at 2500, 3500" in row(tab, "income").inner_text()

    pick(tab, row(tab, "city").get_by_role("combobox", name="Type"), "Numeric")
    assert "holds no numbers" in main(tab).get_by_role("alert").inner_text()
    assert "5 variables" in main(tab).inner_text()


def test_a_bad_file_loses_nothing_and_reading_options_rescue_it(tab):
    tab.open("data")
    tab.click("Your data")
    tab.page.get_by_label("Pasted table").fill(csv(CLEAN[:40], sep="\t"))
    tab.click("Use this table")
    tab.upload("colons.txt", csv(sep=":").encode())
    assert "only one column" in main(tab).get_by_role("alert").inner_text()
    tab.go("Explore")
    assert "4 variables, 40 rows" in main(tab).inner_text()
    tab.go("Data")
    tab.choose("Separator", "Colon")
    assert "4 variables, 80 rows" in main(tab).inner_text()


def test_a_wide_table_is_narrowed(tab):
    tab.open("data")
    tab.upload(
        "genes.csv", csv(pd.DataFrame(np.random.default_rng(0).random((12, 1600)).round(3)).add_prefix("g")).encode()
    )
    tab.enter("How many", 20)
    tab.click("Keep the most variable")
    assert "20 variables" in main(tab).inner_text()


def test_names_stay_text_through_knowledge_a_reference_the_report_and_reopening(tab, tmp_path):
    def check_text():
        assert tab.page.evaluate("window.ran") is None
        assert not tab.page.locator('img[src="x"], a[href="/x"], .katex').count()

    tab.open("data")
    tab.upload("<img src=x> **odd**.csv", awkward_csv())
    assert tab.page.locator(".column-name b").all_inner_texts() == NAMES
    check_text()

    switch(tab, "Prior knowledge")
    tab.choose("First variable", NAMES[1])
    tab.choose("Rule", "is linked to")
    tab.choose("Second variable", NAMES[3])
    tab.click("Add the rule")
    pick(tab, tab.page.get_by_role("combobox", name="Tier 1"), NAMES[3])
    assert f"{NAMES[3]} is linked to {NAMES[1]}" in main(tab).inner_text()
    check_text()

    switch(tab, "Reference graph")
    tab.page.get_by_label("Or type the links").fill(f"{NAMES[0]} -> {NAMES[1]}\n{NAMES[1]} -> {NAMES[2]}")
    tab.click("Use these links")
    assert "2 links among 3 variables" in main(tab).inner_text()
    tab.go("Explore")
    headline = tab.headline
    assert "1 assumed" in main(tab).inner_text()
    check_text()

    tab.click("Export")
    (report := tmp_path / "report.html").write_bytes(tab.download("Offline page as HTML"))
    saved = tab.download("Whole analysis, to reopen")
    tab.open()
    tab.upload("saved.fdr", saved)
    assert tab.headline == headline

    tab.url = report.as_uri()
    tab.page.goto(tab.url)
    assert tab.headline == headline
    tab.page.locator(".live input[type=range]").first.press("Home")
    tab.page.wait_for_function("(old) => document.querySelector('.live .headlines').innerText != old", arg=headline)
    assert NAMES[3] in tab.page.locator("pre").inner_text()
    check_text()
