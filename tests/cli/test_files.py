"""The files that a command reads and writes."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from fdrcore import load_network


@pytest.mark.parametrize(
    "line", ["~/grass.csv --export grass.csv", "grass.csv --export ~/grass.csv", "- --export grass.csv"]
)
def test_the_input_is_never_overwritten(fdrcore, monkeypatch, tmp_path, line):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    before = Path("grass.csv").read_bytes()
    with Path("grass.csv").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert "would overwrite" in fdrcore(f"learn {line}").err
    assert Path("grass.csv").read_bytes() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk():
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "fdrcore", "sample", "asia"]
        process = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (process.returncode, process.stderr.count("\n")) == (2, 1)
    assert "Free some space" in process.stderr


def test_lists_of_arcs_as_knowledge(fdrcore):
    cause, effect = load_network("sprinkler").arcs[0]
    Path("arcs.csv").write_text(f"from,to\n{cause},{effect}\n{effect},{cause}\n")
    assert fdrcore("learn grass.csv").pairs - fdrcore("learn grass.csv --forbid arcs.csv").pairs == {
        frozenset((cause, effect))
    }
    Path("arcs.csv").write_text(f"from,to\n{cause},{effect}\n")
    assert fdrcore("learn grass.csv --require arcs.csv").table.assumed.sum() == 1


def test_a_matrix_needs_its_sample_size(fdrcore):
    pd.DataFrame([[1, 0.5, 0.25], [0.5, 1, 0.5], [0.25, 0.5, 1]], [*"abc"], [*"abc"]).to_csv("chain.csv")
    assert "Give n" in fdrcore("learn chain.csv").err
    assert fdrcore("learn chain.csv -n 500").pairs == {frozenset("ab"), frozenset("bc")}
