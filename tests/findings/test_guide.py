"""What the researcher's guide says of its table."""

import re
import shutil
from pathlib import Path

import fdrcore

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_its_python_runs_and_finds_what_it_describes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DOCS / "penguins.csv", ".")
    (code,) = re.findall("```python\n(.*?)```", (DOCS / "guide-researcher.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(code, names := {})
    result = names["result"]
    links = {frozenset((link.x, link.y)): link for link in result.links.itertuples()}
    assert links[frozenset(("sex", "body_mass_g"))].given == ("species",)
    assert links[frozenset(("bill_depth_mm", "flipper_length_mm"))].sign_reversed
    assert fdrcore.picture(result, "island", "body_mass_g").data.panels[-1].held == ("species",)
    assert set(fdrcore.differences(result, by="species").loc[0, ["x", "y"]]) == {"bill_depth_mm", "year"}
