from pathlib import Path

from fdrcore.views.lessons.arrows import sample


def test_directions_prints_arrows_and_scores_them(fdrcore):
    sample("Collider").to_csv("collider.csv", index=False)
    Path("graph.txt").write_text("A -> B <- C")
    outcome = fdrcore("directions collider.csv --truth graph.txt")
    assert sorted(outcome.table[["x", "y"]].to_numpy().tolist()) == [["A", "B"], ["C", "B"]]
    assert "They find 2 of the 2 true arcs" in outcome.err
    assert fdrcore("learn collider.csv --directions").table.arrow_kind.tolist() == ["arrow", "arrow"]


def test_differences_needs_its_groups_and_prints_each_ones_effect(fdrcore):
    assert "--by" in fdrcore("differences grass.csv").err
    assert {"q_value", "effect_on", "effect_off"} <= set(fdrcore("differences grass.csv --by Sprinkler").table)


def test_variables_and_a_picture(fdrcore):
    assert fdrcore("variables grass.csv --picture Rain Sprinkler pair.svg").table.links.tolist() == [2] * 4
    assert "Holding fixed Cloudy" in Path("pair.svg").read_text(encoding="utf-8")
    assert fdrcore("learn grass.csv --picture Rain Sprinkler pair.pdf").status == 2


def test_a_study_scores_arrows(fdrcore):
    table = fdrcore("study --networks gaussian-20-30 --sizes 2000 --replicates 2 --arrows --wide").table
    assert table["arrow_power_at_0.05"][0] > 0.2
