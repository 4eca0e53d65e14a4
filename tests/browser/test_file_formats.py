from pathlib import Path

import pandas as pd

SURVEY = Path(__file__).parents[1] / "data" / "io" / "files" / "survey.rds"


def test_a_matrix_asks_for_its_n_and_variable_labels_show_on_hover(tab):
    tab.open()
    chain = pd.DataFrame([[1, 0.5, 0.25], [0.5, 1, 0.5], [0.25, 0.5, 1]], [*"abc"], [*"abc"])
    tab.upload("chain.csv", chain.to_csv().encode())
    tab.page.get_by_label("Observations behind the matrix").fill("500")
    tab.click("Analyse the matrix")
    assert len(tab.links["Variable"]) == 2
    assert "500 rows" in tab.text

    tab.upload("survey.rds", SURVEY.read_bytes())
    tab.page.mouse.move(*tab.place_of("often"))
    assert tab.page.locator('[title*="How often?"]').count() == 1
