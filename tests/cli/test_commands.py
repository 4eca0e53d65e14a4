import socket
import subprocess
import sys
import time
from dataclasses import fields
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pandas as pd
import pytest

from fdrcore import Settings, Study, estimate_fdr, learn, load_network, read_study, read_table
from fdrcore.cli.parser import build_parser
from fdrcore.data.choices import Choices, Reading
from fdrcore.views.export.exports import FORMATS
from fdrcore.vocabulary import METHODS

GRASS = {frozenset(arc) for arc in load_network("sprinkler").arcs}


@pytest.mark.parametrize(
    "options",
    [*(f"--method {method}" for method in METHODS), "--report", "--estimator bootstrap", "--method mmpc --t 1e-4"],
)
def test_learn_prints_the_true_links(fdrcore, options):
    outcome = fdrcore(f"learn grass.csv {options}")
    assert outcome.pairs == GRASS
    assert outcome.out.startswith("x,y,p_value,q_value")
    assert "Links kept: 4." in outcome.err


def test_learn_agrees_with_the_api_on_a_sample(fdrcore):
    Path("child.csv").write_text(fdrcore("sample child -n 400 --seed 3").out)
    skeleton = learn(load_network("child").sample(400, 3), method="pc", test="g", max_k=None, alpha=0.1)
    expected = estimate_fdr(skeleton, "by").select(q=0.2)
    table = fdrcore("learn child.csv --method pc --test g --max-k none --alpha 0.1 --estimator by --q 0.2").table
    assert table[["x", "y"]].values.tolist() == expected[["x", "y"]].values.tolist()
    assert table.q_value.to_numpy() == pytest.approx(expected.q_value.to_numpy(), rel=1e-5)


def test_every_keyword_of_the_api_has_an_option():
    commands = build_parser()._subparsers._group_actions[0].choices
    for command, owners in (("learn", (Settings, Reading, Choices)), ("study", (Study,))):
        options = {action.dest for action in commands[command]._actions}
        assert {field.name for owner in owners for field in fields(owner)} <= options


def test_knowledge_target_directions_stability_and_reasons(fdrcore):
    Path("known.txt").write_text("/knowledge\nforbiddirect\nCloudy Rain\nRain Cloudy\n")
    assert frozenset({"Cloudy", "Rain"}) not in fdrcore("learn grass.csv --knowledge known.txt").pairs
    assert fdrcore("learn grass.csv --target Rain").pairs == {pair for pair in GRASS if "Rain" in pair}
    outcome = fdrcore("learn grass.csv --method mmpc --orient --stability 3 --why Rain Sprinkler")
    heads = [{"x->y": y, "y->x": x}.get(arrow) for x, y, arrow in outcome.table[["x", "y", "direction"]].values]
    assert sorted(filter(None, heads)) == ["WetGrass", "WetGrass"]
    assert (outcome.table.stability == 1).all()
    assert "look independent" in outcome.err


def test_a_reference_graph_scores_the_links(fdrcore):
    Path("graph.csv").write_text("from,to\nCloudy,Rain\nCloudy,Sprinkler\nRain,WetGrass\nCloudy,WetGrass\n")
    outcome = fdrcore("learn grass.csv --truth graph.csv --errors errors.csv")
    assert "3 true, 1 false, 1 missed. Realised FDR 0.250" in outcome.err
    assert outcome.table.is_true.sum() == 3
    assert pd.read_csv("errors.csv").type.str[2:].tolist() == ["FP", "FN"]
    assert "4 true, 0 false" in fdrcore("learn grass.csv --truth sprinkler --relaxed").err


def test_column_choices(fdrcore):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(400, 3)).round(3), columns=["a", "b=c", "2020"])
    table["2020"] += table.a
    table.loc[:99, ["a", "b=c"]] = 7
    table.to_csv("own.csv", index=False, sep=";")
    assert frozenset({"a", "b=c"}) in fdrcore("learn own.csv --missing a= --missing b=c= --exclude 2020").pairs
    assert not fdrcore("learn own.csv --missing a=7 --missing b=c=7 --only a --only b=c").pairs
    assert len(fdrcore("learn own.csv --bins a=3 --bins 2020=-1,1 --exclude b=c --test g").pairs) == 1
    table.assign(a=table.a / 100).to_csv("own.csv", index=False)
    assert "2 variables" in (outcome := fdrcore("learn own.csv --most-variable 2 --q 1 --target 2020")).err
    assert "a" not in outcome.table[["x", "y"]].values


def test_every_export(fdrcore):
    assert fdrcore(" ".join(["learn grass.csv", *(f"--export out.{suffix}" for suffix in FORMATS)])).pairs == GRASS
    assert all(Path(f"out.{suffix}").stat().st_size > 100 for suffix in FORMATS)
    assert len(read_table("out.xlsx")) == 4


def test_sample_is_seeded_and_can_leave_gaps(fdrcore):
    assert (
        fdrcore("sample asia -n 50").out
        == fdrcore("sample asia -n 50").out
        != fdrcore("sample asia -n 50 --seed 1").out
    )
    table = fdrcore("sample mixed-6-6 -n 500 --missing 0.2").table
    assert table.shape == (500, 6)
    assert table.isna().to_numpy().mean() == pytest.approx(0.2, abs=0.03)


def test_check(fdrcore):
    table = fdrcore("check grass.csv --q 0.05 --replicates 3").table
    assert table[["n", "q", "found"]].values.tolist() == [[n, 0.05, 4] for n in (2000, 4000, 8000)]


def test_a_study_is_kept_and_resumed_by_default(fdrcore):
    command = "study --networks asia --sizes 100 200 --methods mmpc pc --report --curves curves.csv --wide --replicates"
    first = fdrcore(f"{command} 2")
    assert first.table[["method", "estimator"]].values.tolist() == [["mmpc", "by"], ["pc", "by"]] * 2
    assert fdrcore(f"{command} 2").out == first.out  # the times too
    assert fdrcore(f"{command} 3").status == 0
    (path,) = Path().glob("study-*.jsonl")
    assert len(read_study(path).runs) == 6
    assert {"fdr", "power", "bias"} <= set(pd.read_csv("curves.csv").measure)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lern grass.csv", "invalid choice"),
        ("--port 70000", "from 1 to 65535"),
        ("learn", "FILE"),
        ("learn absent.csv", "absent.csv"),
        ("learn .", "Cannot open"),
        ("learn grass.csv --q 5", "from 0 to 1"),
        ("learn grass.csv --q nan", "from 0 to 1"),
        ("learn grass.csv --q 0.1 --t 0.1", "not allowed"),
        ("learn grass.csv --method ges", "mmpc"),
        ("learn grass.csv --method mmpc --estimator posterior", "needs a probability"),
        ("learn grass.csv --alpha 2", "alpha"),
        ("learn grass.csv --max-k many", "whole number"),
        ("learn grass.csv --threads 0", "threads"),
        ("learn grass.csv --target Snow", "Snow"),
        ("learn grass.csv --exclude Snow", "Snow"),
        ("learn grass.csv --kind Rain", "NAME=KIND"),
        ("learn grass.csv --bins Rain=few", "number of bins"),
        ("learn grass.csv --errors errors.csv", "--truth"),
        ("learn grass.csv --export out.pdf", ".svg"),
        ("learn grass.csv --export absent/out.csv", "folder that exists"),
        ("learn grass.csv --export ./grass.csv", "overwrite"),
        ("check grass.csv --q 0.9", "0.001 to 0.3"),
        ("sample alarum", "alarm"),
        ("sample asia -n 0", "rows"),
        ("sample asia --seed -1", "seed"),
        ("study --networks asia --sizes 3", "sample size"),
        ("study --networks asia --output grass.csv", "own .jsonl file"),
        ("study --networks asia --output absent/study.jsonl", "absent"),
    ],
)
def test_bad_input_gives_one_message_and_changes_no_file(fdrcore, line, message):
    before = Path("grass.csv").read_bytes()
    status, out, err = fdrcore(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


def test_help_loads_no_heavy_library():
    run = subprocess.run([sys.executable, "-X", "importtime", "-m", "fdrcore", "learn", "--help"], capture_output=True)
    assert b"--estimator" in run.stdout
    assert not [name for name in (b"numpy", b"pandas", b"streamlit") if name in run.stderr]


def test_the_dashboard_starts_from_any_folder(tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    start = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r}); import fdrcore.__main__"
    command = [sys.executable, "-u", "-c", start, "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert next(line for line in process.stdout if "URL" in line).split()[-1] == f"http://127.0.0.1:{port}"
            time.sleep(0.2)
            assert build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/_stcore/health").read() == b"ok"
        finally:
            process.kill()
