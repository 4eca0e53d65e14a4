"""Wrote the files here, but for lawn.fdr, with fdrcore 0.1.0. They stand for users' files: never rewrite them."""

from pathlib import Path

import numpy as np
import pandas as pd

import fdrcore
from fdrcore.data.choices import Choices, Reading
from fdrcore.networks.recipe import Recipe

assert fdrcore.__version__ == "0.1.0"
HERE = Path(__file__).parent


def clinic():
    rng, n = np.random.default_rng(1), 300
    age, sex = rng.normal(50, 10, n).round(), rng.choice(["f", "m"], n)
    left = (age / 10 + rng.normal(size=n)).round(1)
    right = (2 * (sex == "m") + rng.normal(size=n)).round(1)
    pain = pd.cut(left + rng.normal(size=n), 3, labels=["mild", "bad", "severe"])
    dose = np.where(rng.random(n) < 0.05, -99, (right + rng.normal(10, 1, n)).round(2))
    columns = {"age": age, "sex": sex, "left": left, "right": right, "total": (left + right).round(1)}
    table = pd.DataFrame(columns | {"pain": pain, "dose": dose, "ward": rng.choice(list("abc"), n)})
    return Recipe(
        "table",
        "clinic.csv",
        table.to_csv(index=False, sep=";").encode(),
        reading=Reading(separator=";"),
        choices=Choices(missing={"dose": [-99]}, order={"pain": ["mild", "bad", "severe"]}, exclude=["ward"]),
        knowledge=fdrcore.Knowledge(
            required=[("sex", "dose")], forbidden=[("pain", "left")], tiers=[["age", "sex"]], closed_tiers=[0]
        ),
        reference=fdrcore.read_graph(b"from,to\nage,left\nsex,right\nleft,pain\nright,dose\n"),
    )


def save(name, data, recipe=None, estimator=None, level=None, truth=None, **settings):
    result = fdrcore.estimate_fdr(fdrcore.learn(data, **settings), estimator, resamples=3, seed=2)
    fdrcore.export(result, HERE / f"{name}.fdr", recipe=recipe, truth=truth, **(level or {}))
    opened = fdrcore.open_analysis(HERE / f"{name}.fdr")
    opened.ranked_links.assign(kept=np.arange(len(result.links)) < opened.kept).to_csv(
        HERE / f"{name}.csv", index=False
    )


mixed, sample = clinic(), Recipe("network", "asia", rows=400, seed=3)
assert mixed.data.derived
save("mixed", mixed.data, mixed, level={"q": 0.1}, alpha=0.04)
save("lmm", sample.data, sample, level={"t": 0.4}, method="lmm")
save("consensus", mixed.data, mixed, method="consensus")
save("bootstrap", sample.table, estimator="bootstrap", truth=sample.network, test="g", reliability="heuristic")

methods = {"report": fdrcore.report_settings(), "mmpc": fdrcore.Settings(), "lmm": fdrcore.Settings(method="lmm")}
study = fdrcore.Study(networks=["asia"], sizes=[200], replicates=2, methods=methods, error_types=True)
fdrcore.run_study(study, path=HERE / "study.jsonl", threads=1).summary.to_csv(HERE / "study.csv", index=False)
