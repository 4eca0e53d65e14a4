import numpy as np
import pandas as pd
import pytest

import fdrcore
from tests.data.tables import notes_on


def survey(rows=600):
    rng = np.random.default_rng(0)
    site, job = rng.integers(8, size=rows), rng.choice(["cook", "clerk", "nurse", "driver"], rows)
    y, w = rng.normal(size=(2, 8))[:, site] + rng.normal(size=(2, rows))
    return pd.DataFrame({"site": site.astype(str), "job": job, "smokes": rng.integers(2, size=rows), "y": y, "w": w})


@pytest.mark.parametrize("dtype", [int, bool, float])
def test_dummies_become_their_factors_again(dtype):
    table = survey()
    data = fdrcore.prepare(pd.get_dummies(table, dtype=dtype))
    assert set(data.names) == set(table)
    assert data.to_frame()[["site", "job"]].astype(str).equals(table[["site", "job"]].astype(str))
    assert "“job”" in notes_on(data, "job_cook")
    links = fdrcore.estimate_fdr(fdrcore.learn(data)).select(q=0.05)
    assert set(map(frozenset, zip(links.x, links.y, strict=True))) == {frozenset(["site", end]) for end in "yw"}


def test_a_dropped_reference_level_and_gaps_come_back():
    table = survey()
    dummies = pd.get_dummies(table.job, prefix="job", drop_first=True, dtype=float).where(table.y < 1)
    job = fdrcore.prepare(pd.concat([table.y, dummies], axis=1)).to_frame().job
    assert (
        job.astype(object).fillna("").tolist() == table.job.replace("clerk", "(other)").where(table.y < 1, "").tolist()
    )


def test_names_and_order_do_not_decide_what_is_merged():
    table = pd.get_dummies(survey(), dtype=int).sample(frac=1, axis=1, random_state=0)
    data = fdrcore.prepare(table.set_axis([f"V{place}" for place in range(table.shape[1])], axis=1))
    assert sorted(map(len, data.labels)) == [0, 0, 2, 4, 8]


def test_dummies_that_the_user_speaks_of_stay():
    table = pd.get_dummies(survey(), dtype=int)
    assert "job_cook" in fdrcore.prepare(table, kinds={"job_cook": "categorical"}).names
    assert "job_cook" in fdrcore.prepare(table, knowledge=fdrcore.Knowledge(tiers=[["job_*"], ["y"]])).names
    assert fdrcore.prepare(table, knowledge=fdrcore.Knowledge(tiers=[["job"], ["y"]])).knowledge.tiers[0] == ("job",)


@pytest.mark.parametrize(("rows", "share"), [(30, 0.3), (200, 0.01), (1000, 0.02)])
def test_rare_traits_that_miss_each_other_by_chance_are_no_factor(rows, share):
    table = pd.DataFrame(np.random.default_rng(0).random((rows, 200)) < share)
    assert max(map(len, fdrcore.prepare(table).labels)) == 2
