import csv
import json
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from io import BytesIO, StringIO
from xml.etree.ElementTree import fromstring

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import fdrcore
from fdrcore.views.analysis import Analysis
from fdrcore.views.export.exports import FORMATS, render
from fdrcore.views.export.spreadsheets import csv_text
from fdrcore.views.text.paragraph import methods_paragraph, references
from fdrcore.views.text.reproduction import python_lines
from tests.views.export.names import NAMES

SVG = "{http://www.w3.org/2000/svg}"


def pairs(links):
    return set(map(frozenset, links))


def kept(analysis):
    return pairs(zip(analysis.links.x, analysis.links.y, strict=True))


def test_csv_holds_the_kept_links_and_no_formula(analysis):
    rows = list(csv.DictReader(StringIO(render(analysis, "csv").decode("utf-8-sig"))))
    assert pairs((row["x"].lstrip("'"), row["y"].lstrip("'")) for row in rows) == kept(analysis)
    assert not any(row[end][0] in "=@" for row in rows for end in "xy")
    np.testing.assert_array_equal([float(row["q_value"] or "nan") for row in rows], analysis.links.q_value)


def test_csv_guards_formulas_and_leaves_numbers():
    table = pd.DataFrame({"=h": ["-1.5", "-x", " =A1", "+", None], "n": [-1.5, 2, 3, 4, None]})
    assert csv_text(table).splitlines() == ["'=h,n", "-1.5,-1.5", "'-x,2", "' =A1,3", "+,4", ","]


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_excel_holds_names_as_text(analysis):
    content = render(analysis, "xlsx")
    sheets = pd.read_excel(BytesIO(content), None, engine="calamine")
    assert pairs(zip(sheets["Links"].x, sheets["Links"].y, strict=True)) == kept(analysis)
    assert NAMES[0] in sheets["Data notes"].Column.tolist()
    with zipfile.ZipFile(BytesIO(content)) as archive:
        assert not any(
            b"<f>" in archive.read(name) or b"<hyperlink" in archive.read(name) for name in archive.namelist()
        )


def test_networkx_reads_the_graphml(analysis):
    graph = nx.read_graphml(BytesIO(render(analysis, "graphml")))
    assert (list(graph), pairs(graph.edges)) == (NAMES, kept(analysis))


@pytest.mark.parametrize("suffix", ["dot", "graphml"])
def test_an_exported_graph_can_be_a_reference(analysis, suffix):
    assert pairs(fdrcore.read_graph(render(analysis, suffix)).undirected) == kept(analysis)


def test_the_figure_shows_each_name_as_text_and_each_link(analysis):
    figure = fromstring(render(analysis, "svg"))
    assert [title.text for title in figure.iter(f"{SVG}title")] == NAMES
    assert {part.tag.removeprefix(SVG) for part in figure.iter()} <= {
        "svg",
        "rect",
        "g",
        "line",
        "circle",
        "path",
        "text",
        "title",
    }
    centres = {(dot.get("cx"), dot.get("cy")): dot[0].text for dot in figure.findall(f"{SVG}circle")}
    ends = [
        [centres.get((line.get(f"x{end}"), line.get(f"y{end}"))) for end in "12"] for line in figure.iter(f"{SVG}line")
    ]
    assert pairs(pair for pair in ends if all(pair)) == kept(analysis)
    picture = Image.open(BytesIO(render(analysis, "png")))
    assert picture.width == 3 * int(figure.get("width"))
    assert 0.005 < (np.asarray(picture.convert("L")) < 128).mean() < 0.2


def test_the_python_lines_reproduce_the_links(analysis, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_bytes(analysis.recipe.content)
    exec(python_lines(replace(analysis, recipe=analysis.recipe.revised(name="table.csv"))), variables := {})
    pd.testing.assert_frame_equal(variables["links"], analysis.links)


def test_the_methods_paragraph_says_what_was_done_and_cites_it(analysis):
    paragraph = methods_paragraph(analysis)
    for fact in ("100 observations of 7 variables", "level 0.04", "1 untested link", "20 candidate pairs", "of 0.01"):
        assert fact in paragraph
    assert [text.split(",")[0] for text in references(analysis)] == ["Armen", "Benjamini", "Tsamardinos"]


@pytest.mark.parametrize("method", ["mmpc", "lmm", "consensus"])
def test_every_format_copes_with_no_links_and_with_a_truth(method):
    network = fdrcore.load_network("asia")
    result = fdrcore.estimate_fdr(fdrcore.learn(network.dataset(500), method=method))
    noise = pd.DataFrame(np.random.default_rng(3).normal(size=(50, 2)))
    empty = Analysis(fdrcore.estimate_fdr(fdrcore.learn(noise)))
    assert empty.kept == 0
    for suffix in FORMATS:
        assert render(Analysis(result, truth=network), suffix) != render(empty, suffix)


def test_export_takes_the_format_from_the_name(analysis, tmp_path):
    fdrcore.export(analysis.result, tmp_path / "links.CSV", q=0.01)
    assert (tmp_path / "links.CSV").read_bytes() == render(analysis, "csv")
    for path, message in (("links.pdf", "svg"), ("absent/links.csv", "Cannot write")):
        with pytest.raises(fdrcore.InputError, match=message):
            fdrcore.export(analysis.result, tmp_path / path)


@pytest.fixture(scope="module")
def overlaid():
    """Consensus over MMPC, with arrows and two checks."""
    network = fdrcore.load_network("child")
    first, result = (
        fdrcore.estimate_fdr(fdrcore.learn(network.dataset(500), method=each)) for each in ("mmpc", "consensus")
    )
    checks = {"by": fdrcore.estimate_fdr(result.skeleton, "by"), "stability": np.linspace(1, 0, len(result.skeleton))}
    return Analysis(result, truth=network, overlays=frozenset({"directions"}), before=first, checks=checks)


def test_the_tables_and_the_figure_hold_what_the_screen_adds(overlaid):
    def pairs(links):
        return set(map(frozenset, zip(links.x, links.y, strict=True)))

    links = pd.read_csv(BytesIO(render(overlaid, "csv")))
    added = pairs(overlaid.result.select(q=0.05)) - pairs(overlaid.before.select(q=0.05))
    assert pairs(links[links.added]) == added != set()
    assert list(links.q_value_by) == pytest.approx(list(overlaid.checks["by"].q_values[: len(links)]))
    assert list(links.stability) == pytest.approx(list(overlaid.checks["stability"][: len(links)]))
    assert (
        pairs(links[links.arrow_at.notna()])
        == pairs(fdrcore.directions(overlaid.result).query("q_value <= 0.05"))
        != set()
    )
    assert list(pd.read_excel(BytesIO(render(overlaid, "xlsx")), engine="calamine").columns) == list(links.columns)
    edges = nx.read_graphml(BytesIO(render(overlaid, "graphml"))).edges
    assert {frozenset(ends) for *ends, is_added in edges(data="added") if is_added} == added

    figure = render(overlaid, "svg").decode()
    assert figure.count('opacity="0.25"') > len(added)  # and one in the legend
    assert len(re.findall('class="(?:arrow|cause)"', figure)) >= links.arrow_at.notna().sum()
    assert "Missed" in figure
    assert "Missed" not in render(overlaid.viewed(hidden=frozenset({"missed"})), "svg").decode()


@pytest.mark.skipif(not shutil.which("neato"), reason="needs Graphviz")
def test_graphviz_draws_the_dot_file_with_its_names_arrows_and_positions(analysis, overlaid):
    def drawn(one):
        run = subprocess.run(["neato", "-n", "-Tjson"], input=render(one, "dot"), capture_output=True, check=True)
        return json.loads(run.stdout)

    texts = [step["text"] for node in drawn(analysis)["objects"] for step in node["_ldraw_"] if step["op"] == "T"]
    assert texts == NAMES
    graph = drawn(overlaid)
    assert len(graph["edges"]) == overlaid.kept
    assert (
        sum("_hdraw_" in edge or "_tdraw_" in edge for edge in graph["edges"]) == (overlaid.links.arrow_at != "").sum()
    )
    x, y = np.array([node["pos"].split(",") for node in graph["objects"]], float).T
    assert np.corrcoef(x, overlaid.layout[:, 0])[0, 1] > 0.999 < -np.corrcoef(y, overlaid.layout[:, 1])[0, 1]
