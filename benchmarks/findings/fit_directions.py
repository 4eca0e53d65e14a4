"""Fits fdrcore/findings/arrows/calibration.json: python -m benchmarks.findings.fit_directions FOLDER

FOLDER holds published networks as BIF, of which the tuning half is used. None of the report's networks is.
The figures that it prints are cross-validated by network.
"""

import argparse
import json
from dataclasses import replace
from itertools import product
from zlib import crc32

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit

import fdrcore
from benchmarks.findings.directions import sample_of
from benchmarks.measuring import print_table
from benchmarks.published_networks import networks_in
from benchmarks.training import training_network
from fdrcore.evaluation.arrows import CausalTruth
from fdrcore.evaluation.truth import align
from fdrcore.findings.arrows.directions import candidates
from fdrcore.findings.arrows.local_fdr import CALIBRATION, q_values
from fdrcore.findings.arrows.predictors import gather, possible, turned

NETWORKS = [
    *("child", "sachs", "asia", "munin:50:0", "munin:50:1", "pathfinder:40:0", "pigs:40:0"),
    *("ecoli70", "magic-niab", "magic-irri"),
    *(f"{style}:30:{seed}" for style in ("graded", "faults", "risks", "rules") for seed in (0, 1)),
    *(f"{kind}-25-{arcs}-101" for kind in ("gaussian", "mixed", "categorical") for arcs in (25, 45)),
]
# Rows, the share of variables that is hidden, the method, and whether a first tier is known.
SAMPLES = [
    *product((200, 1000, 10_000), (0, 0.2), ["consensus"]),
    *((3000, 0.2, "consensus"), (1000, 0, "mmpc"), (5000, 0.2, "mmpc")),
    *((1000, 0, "consensus", True), (2000, 0.2, "consensus", True), (500, 0, "consensus"), (2500, 0, "consensus")),
]
# A link between two colliders is rare, so more samples of sparse networks with hidden variables supply them.
SPARSE = [f"{kind}-30-30-{seed}" for kind in ("gaussian", "mixed", "categorical") for seed in range(110, 150)]
SMALL = [f"{kind}-8-7-{seed}" for kind in ("gaussian", "mixed", "categorical") for seed in range(200, 240)]
HIDDEN_PREDICTORS = ["constant", "two_undisputed_colliders", "fewer_colliders", "clear_two_colliders"]
FOLDS = 4
RIDGE = 0.2


def first_tier(network, names, seed):
    """A user who knows about half of the variables that have no causes."""
    roots = [
        name for name, parents in zip(network.names, network.parents, strict=True) if not parents and name in names
    ]
    first = np.random.default_rng(seed).permutation(roots)[::2].tolist()
    return fdrcore.Knowledge(tiers=[first, [name for name in names if name not in first]])


def examples(name, network, rows, hidden, method, tiers=False):
    data = sample_of(network, rows, hidden, [7, crc32(name.encode()), rows])
    if tiers:
        data = replace(data, knowledge=first_tier(network, data.names, crc32(name.encode())))
    result = fdrcore.estimate_fdr(fdrcore.learn(data, method=method, threads=1))
    ranks = candidates(result.skeleton, result.q_values)
    if not len(ranks):
        return None
    evidence = gather(result.skeleton, ranks, result.q_values, 1, fdrcore.Progress())
    truth = CausalTruth(align(network, result.skeleton), result.skeleton)
    arcs = evidence.arcs.tolist()
    claims = {claim: [getattr(truth, claim)(x, y) for x, y in arcs] for claim in ("arrow", "cause", "hidden_cause")}
    sample = {"network": name, "sample": f"{name} {rows} {hidden} {method} {tiers}", "hidden": hidden, "method": method}
    table = pd.DataFrame(
        evidence.predictors | claims | sample | {"rows": rows, "weight": 5 / np.sqrt(max(len(arcs), 40))}
    )
    return table.assign(known=evidence.known)[~turned(evidence.known)]


def collect(folder):
    networks = networks_in(folder, "tuning") | {name: training_network(name) for name in NETWORKS}
    tables = [examples(name, network, *sample) for name, network in networks.items() for sample in SAMPLES]
    tables += [examples(name, training_network(name), 3000, 0.2, "consensus") for name in SPARSE]
    for number, name in enumerate(SMALL):
        tables.append(examples(name, training_network(name), 1000, 0, "consensus", tiers=number % 2))
        tables.append(examples(name, training_network(name), 3000, 0.2, "consensus", tiers=number % 4 == 0))
    return pd.concat(tables, ignore_index=True)


def logistic(table, predictors, claim):
    x, y, weights = table[predictors].to_numpy(), table[claim].to_numpy(), table.weight.to_numpy()

    def loss(beta):
        odds = x @ beta
        value = weights @ (np.logaddexp(0, odds) - y * odds) + RIDGE * beta @ beta / 2
        return value, (weights * (expit(odds) - y)) @ x + RIDGE * beta

    return pd.Series(minimize(loss, np.zeros(len(predictors)), jac=True, method="L-BFGS-B").x, predictors)


def models(table):
    """Each claim's examples and predictors."""
    predictors = list(table.columns[: table.columns.get_loc("arrow")])
    usual = table[~table.network.isin(SPARSE) & ~table.known]
    yield "arrow", usual, predictors
    # A chain of causes stands or falls with its first arrow. Unweighted, 6% to 15% were false in cross-validation.
    causes = table[(table.hidden > 0) & possible("cause", table)]
    yield "cause", causes.assign(weight=causes.weight * np.where(causes.cause, 1, 2)), predictors
    yield "hidden_cause", table[possible("hidden_cause", table)].assign(weight=0.5), HIDDEN_PREDICTORS


def cross_validated(table, predictors, claim):
    folds = np.array([crc32(name.split(":")[0].encode()) // 2 % FOLDS for name in table.network])
    false = pd.Series(0.0, table.index)
    for fold in range(FOLDS):
        false[folds == fold] = expit(
            -table[predictors][folds == fold] @ logistic(table[folds != fold], predictors, claim)
        )
    kept = table[false.groupby(table["sample"]).transform(lambda own: q_values(own.to_numpy())) <= 0.05]
    for (method, hidden), own in kept.groupby(["method", "hidden"]):
        yield {
            "Claim": claim,
            "Method": method,
            "Hidden": hidden,
            "Made": len(own),
            "False": f"{1 - own[claim].mean():.3f}",
        }


def fit(table):
    print_table(row for claim, own, predictors in models(table) for row in cross_validated(own, predictors, claim))
    weights = {claim: logistic(own, predictors, claim).round(3).to_dict() for claim, own, predictors in models(table)}
    CALIBRATION.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.findings.fit_directions", description=__doc__)
    parser.add_argument("folder")
    fit(collect(parser.parse_args().folder))
