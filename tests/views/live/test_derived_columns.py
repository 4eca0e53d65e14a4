import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.views.analysis import Analysis
from fdrcore.views.charts.curves import Series
from fdrcore.views.comparison import comparison_table
from fdrcore.views.export.figure import svg_file
from fdrcore.views.export.graph_files import dot_file
from fdrcore.views.export.offline_page import page_with_pictures
from fdrcore.views.live.lines import drawn_lines
from fdrcore.views.live.scenes import explore_scene
from fdrcore.views.text.checks import stability_sentence
from fdrcore.views.text.paragraph import methods_paragraph


@pytest.fixture(scope="module")
def analysis():
    rng = np.random.default_rng(0)
    wage, rent = rng.lognormal(size=(2, 600))
    table = pd.DataFrame({"wage": wage, "log_wage": np.log(wage), "rent": rent, "high_rent": rent > 1})
    table["tax"] = table.log_wage + rng.normal(size=600)
    return Analysis(fdrcore.estimate_fdr(fdrcore.learn(table)), truth=[("log_wage", "tax")])


def test_twins_share_a_node_and_a_definition_has_a_line_of_its_own(analysis):
    lines = {
        frozenset(analysis.labels[end] for end in line.edge.pair): line.look.label for line in drawn_lines(analysis)
    }
    assert lines == {frozenset(["wage = log_wage", "tax"]): "True", frozenset(["rent", "high_rent"]): "Definition"}
    assert svg_file(analysis).count(b"<title>") == 4
    assert dot_file(analysis).count(b"label=") == 4


def test_the_headline_counts_no_definition(analysis):
    scene = explore_scene(analysis)
    assert list(scene["graph"]["merged"]) == ["1"]
    assert scene["series"][0]["claims"][analysis.kept][0].startswith("1 link,")


def test_every_sentence_and_table_counts_as_the_headline_does(analysis):
    assert analysis.kept > 1
    assert "kept links are false. At an FDR level of 0.05 we kept 1 link," in methods_paragraph(analysis)
    assert comparison_table([Series("A", analysis.result)], 0.05)["Links"].tolist() == [1]
    stable = analysis.viewed(checks={"stability": np.ones(len(analysis.result.skeleton))})
    assert stability_sentence(stable).startswith("1 of the 1 ")


def test_an_offline_page_has_the_pictures_of_a_twins_links():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 16))).add_prefix("x")
    table = table.assign(twin=2 * table.x0, effect=table.x0 + table.x1)
    table["effect"] += np.random.default_rng(1).normal(size=200)
    page = page_with_pictures(Analysis(fdrcore.estimate_fdr(fdrcore.learn(table, method="mmpc", target="twin"))))
    assert b"effect against twin" in page or b"twin against effect" in page
