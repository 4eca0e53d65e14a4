import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.cli import main
from fdrcore.views.analysis import Analysis
from fdrcore.views.export.exports import render
from fdrcore.views.lessons.series import PAIRS, two_walks
from fdrcore.views.live.lines import drawn_lines
from fdrcore.views.text.paragraph import methods_paragraph


@pytest.fixture(scope="module")
def table():
    """b follows a at once and a step later, and both depend on the site."""
    rng = np.random.default_rng(0)
    (a, b, c), site = rng.normal(size=(3, 400)), rng.integers(3, size=400)
    for step in range(1, 400):
        a[step] += 0.5 * a[step - 1]
        b[step] += 0.5 * b[step - 1] + 0.6 * a[step] + 0.6 * a[step - 1]
    return pd.DataFrame({"b": b + site, "a": a - site, "c": c, "site": site, "day": np.arange(400)})


@pytest.fixture(scope="module")
def result(table):
    return fdrcore.estimate_fdr(
        fdrcore.learn(fdrcore.prepare(table.assign(a=table.a + table.site, b=table.b - table.site), adjust=["site"]))
    )


def lines(result, *overlays):
    drawn = drawn_lines(Analysis(result, threshold=("q", 0.01), overlays=frozenset(overlays)))
    return sorted(drawn, key=lambda line: line.look.label)


def test_a_lagged_link_is_an_arrow_beside_the_other_link_of_its_pair(result):
    lagged, plain = lines(result)
    assert [result.skeleton.data.names[end] for end in lagged.edge.pair] == ["a", "b"]
    assert (list(lagged.ends), list(plain.ends)) == (["", "later"], ["", ""])
    assert abs(lagged.edge.lane) != abs(plain.edge.lane)


def test_one_kind_of_link_can_be_drawn_alone(result):
    assert [line.look.label for line in lines(result, "lagged")] == ["Lagged"]
    assert [line.look.label for line in lines(result, "simultaneous")] == ["Link"]


def test_graph_files_and_the_paragraph_hold_the_lags(result):
    analysis = Analysis(result, threshold=("q", 0.01))
    graph = nx.parse_graphml(render(analysis, "graphml").decode())
    assert sorted(lag for *_, lag in graph.edges(data="lag")) == [0, 1]
    assert re.search(r'"a" -- "b" \[.*lag=1.*arrowhead=vee', render(analysis, "dot").decode())
    assert all(fact in methods_paragraph(analysis) for fact in ("“day”", "adjusted for “site”", "past of both ends"))


def test_a_saved_result_without_its_file_is_prepared_again_with_the_same_structure(result):
    again = fdrcore.open_analysis(render(Analysis(result), "fdr")).recipe.revised(seed=1).data
    assert (again.names, again.structure.columns) == (("b", "a", "c"), ("day", "site"))
    assert again.structure.lags == result.skeleton.data.structure.lags


@pytest.mark.parametrize(
    ("flags", "said", "unsaid"),
    [([], "“day”", "adjusted"), (["--no-time", "--adjust", "site"], "adjusted for “site”", "“day”")],
)
def test_flags_overrule_what_is_found(table, tmp_path, capsys, flags, said, unsaid):
    table.to_csv(tmp_path / "series.csv", index=False)
    assert main(["learn", str(tmp_path / "series.csv"), *flags]) == 0
    notes = capsys.readouterr().err
    assert said in notes
    assert unsaid not in notes


def test_the_lessons_walks_look_linked_until_time_is_allowed_for():
    pooled, allowed = two_walks(0, False), two_walks(0, True)
    assert pooled.trial.log_p < np.log(1e-6) < np.log(0.05) < allowed.trial.log_p
    assert allowed.alarms < 0.15 * PAIRS < 0.6 * PAIRS < pooled.alarms
