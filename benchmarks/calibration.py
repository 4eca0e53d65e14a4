"""Whether the FDR holds, and the power at which it does: python -m benchmarks.calibration PART [METHOD ...]

The parts are cases, gaussian, ratings, mixed, dense, hard, noise and lmm.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import fdrcore
from benchmarks.measuring import print_table
from fdrcore.runtime.threads import map_threads
from fdrcore.vocabulary import METHODS

SEED = 2027
SIMULATED = [f"gaussian-200-{arcs}" for arcs in (100, 200, 400)]
GAUSSIAN_CASES = [
    *product(SIMULATED, (30, 100, 300)),
    *product(("ecoli70", "arth150", "magic-niab", "magic-irri"), (100, 1000, 10_000)),
]
MIXED = [f"mixed-{variables}-{arcs}-{seed}" for variables, arcs in ((20, 25), (40, 60)) for seed in range(2)]
MEASURES = {"undercontrol": "Undercontrol", "procpower": "Power", "fdr_at_0.05": "FDR at 0.05", "auc": "AUC"}
CURVES = Path("build/calibration")


def study(networks, sizes, methods, replicates, missing=0.0):
    design = fdrcore.Study(
        networks=networks, sizes=sizes, methods=methods, replicates=replicates, missing=missing, seed=SEED
    )
    return fdrcore.run_study(design)


def show(table, by):
    """Means over the cases in each group, and the worst case's realised FDR at q = 0.05."""
    print_table(
        {
            **dict(zip(by, key, strict=True)),
            **{title: f"{group[measure].mean():.4f}" for measure, title in MEASURES.items()},
            "Worst": f"{group['fdr_at_0.05'].max():.3f}",
        }
        for key, group in table.groupby(by, sort=False)
    )
    print()


def cases(methods):
    result = study(fdrcore.Study.networks, fdrcore.Study.sizes, methods, 20)
    show(result.table, ["method", "network", "n"])
    show(result.table, ["method"])
    CURVES.mkdir(parents=True, exist_ok=True)
    for method, curves in result.curves.query("axis == 'q'").groupby("method"):
        curves.to_csv(CURVES / f"{method}.csv", index=False)


def gaussian(methods):
    table = pd.concat(study([name], [rows], methods, 10).table for name, rows in GAUSSIAN_CASES)
    show(table, ["network", "n", "method"])
    show(table, ["method"])


def ratings(methods):
    """25 items cut from a Gaussian network, each at thresholds of its own, as FDR / power at q = 0.05."""

    def outcome(weakest, levels, rows, run, method):
        graph, rng = fdrcore.load_network(f"gaussian-25-30-{run}"), np.random.default_rng([SEED, levels, rows, run])
        values, cuts = {}, np.linspace(-2, 2, levels + 1)[1:-1]
        for child in graph.order:
            causes = (rng.uniform(weakest, 0.7) * rng.choice([-1, 1]) * values[each] for each in graph.parents[child])
            values[child] = rng.normal(size=rows) + sum(causes)
            values[child] /= values[child].std()
        items = {graph.names[item]: np.digitize(values[item], cuts + rng.normal(0, 0.3)) + 1 for item in values}
        result = fdrcore.estimate_fdr(fdrcore.learn(pd.DataFrame(items), method=method))
        return fdrcore.evaluate(result, graph).at(q=0.05)

    def cell(weakest, rows, method):
        outcomes = [outcome(weakest, levels, rows, run, method) for levels in (4, 5, 7) for run in range(4)]
        return "{:.2f} / {:.2f}".format(*np.mean([(each.realised_fdr, each.power) for each in outcomes], axis=0))

    print_table(
        {"Weights": f"{weakest} to 0.7", "Rows": rows} | {method: cell(weakest, rows, method) for method in methods}
        for weakest, rows in product((0.3, 0.1), (500, 2800, 20_000))
    )


def mixed(methods):
    tables = {share: study(MIXED, (200, 1000, 5000), methods, 8, share).table for share in (0, 0.1, 0.3)}
    show(pd.concat(tables, names=["missing"]), ["method", "missing"])


def dense(methods):
    families = {
        "Gaussian, degree 6": ("gaussian-50-150", 10_000),
        "Gaussian, degree 8": ("gaussian-50-200", 10_000),
        "Categorical, degree 4": ("categorical-30-60", 10_000),
        "Categorical, degree 8": ("categorical-30-120", 10_000),
    }
    tables = {
        label: study([f"{name}-{seed}" for seed in range(10, 16)], [rows], methods, 3).table
        for label, (name, rows) in families.items()
    }
    show(pd.concat(tables, names=["family"]), ["method", "family"])


def hard(methods):
    """Networks full of nearly deterministic tables, which break faithfulness."""
    show(study(["pathfinder", "munin"], (1000, 5000), methods, 2).table, ["method", "network", "n"])


NOISE = {
    "Normal": lambda rng, shape: rng.normal(size=shape),
    "Log-normal": lambda rng, shape: rng.lognormal(size=shape),
    "t with 2 df": lambda rng, shape: rng.standard_t(2, shape),
    "90% zeros": lambda rng, shape: rng.lognormal(size=shape) * (rng.random(shape) < 0.1),
    "3 levels": lambda rng, shape: rng.choice(list("abc"), shape),
    "15 levels": lambda rng, shape: rng.choice(list("abcdefghijklmno"), shape),
    "Rare levels": lambda rng, shape: rng.choice(list("abcd"), shape, p=[0.94, 0.03, 0.02, 0.01]),
}


def noise(methods):
    """The share of runs on 20 independent columns that keep any link at q = 0.05."""

    def links_found(kind, rows, run):
        rng = np.random.default_rng([SEED, rows, run])
        kinds = [kind] if kind in NOISE else list(NOISE)
        columns = {column: NOISE[kinds[column % len(kinds)]](rng, rows) for column in range(20)}
        data = fdrcore.prepare(pd.DataFrame(columns))
        return [fdrcore.estimate_fdr(fdrcore.learn(data, method=method, threads=1)).count(q=0.05) for method in methods]

    def row(kind):
        jobs = list(product((100, 600), range(30 if kind == "15 levels" else 150)))  # slow for consensus
        counts = np.array(map_threads(lambda job: links_found(kind, *job), jobs, None, fdrcore.Progress()))
        return {"Columns": kind} | dict(zip(methods, (counts > 0).mean(axis=0).round(3), strict=True))

    print_table(map(row, [*NOISE, "All of these"]))


def lmm(_):
    """The share of true links among as many top links as the network has. MMPC and PC get their best alpha."""

    def share(networks, rows, **options):
        scores = []
        for seed, network in enumerate(networks):
            result = fdrcore.estimate_fdr(fdrcore.learn(network.dataset(rows, [SEED, seed]), **options))
            scores.append(fdrcore.evaluate(result, network).power_of(min(len(network.arcs), len(result.skeleton))))
        return np.mean(scores)

    def row(name, rows, test):
        networks = [fdrcore.load_network(f"{name}-{seed}") for seed in range(20)]
        cells = {"lmm": share(networks, rows, method="lmm", test=test)}
        for method in ("mmpc", "pc"):
            cells[method] = max(share(networks, rows, method=method, test=test, alpha=a) for a in (0.01, 0.05, 0.1))
        return {"Network": name, "n": rows, "Test": test} | {method: f"{cell:.3f}" for method, cell in cells.items()}

    print_table(row(name, rows, test) for test in ("fisher-z", "auto") for name, rows in GAUSSIAN_CASES[:9])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cases, gaussian, ratings, mixed, dense, hard, noise, lmm)}
    parts[sys.argv[1]](sys.argv[2:] or list(METHODS))
