"""Fits the weights of fdrcore/search/methods/consensus/probabilities.py: python -m benchmarks.fit_consensus"""

from collections import defaultdict
from itertools import product
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.training import training_network
from fdrcore import Progress, Settings
from fdrcore.runtime.threads import map_threads
from fdrcore.search.methods.consensus.predictors import Clues, gather_clues
from fdrcore.search.methods.consensus.probabilities import WEIGHTS, situations
from fdrcore.search.pipeline import find_links
from fdrcore.search.problem import Problem
from fdrcore.studies.design import with_missing

LABELS = [
    *("child", "sachs", "asia", "pathfinder:50:0", "pathfinder:40:1", "pigs:60:0"),
    *("categorical-40-60-101", "categorical-30-60-102"),
    *(f"munin:60:{seed}" for seed in range(6)),
    *(f"{style}:{30 + 10 * seed}:{seed}" for style in ("graded", "faults", "risks", "rules") for seed in range(5)),
]
SHAPES = [(10, 12), (20, 30), (30, 30), (30, 50), (50, 60), (50, 90)]
MIXED = [f"mixed-{variables}-{arcs}-{seed}" for variables, arcs in SHAPES for seed in (101, 102)]
SHAPES += [(30, 90), (50, 150), (50, 200), (100, 100), (100, 200), (200, 200)]
NUMBERS = [f"gaussian-{variables}-{arcs}-{seed}" for variables, arcs in SHAPES for seed in (101, 102)]
SAMPLES = [
    *product(LABELS + NUMBERS + MIXED, (100, 300, 1000, 10_000), [0]),
    *product(NUMBERS, [30], [0]),
    *product(LABELS[::3] + NUMBERS[:12:2] + MIXED[::2], (300, 3000), (0.1, 0.3)),
]


def examples(sample):
    """Each suspected link's situation, and its row: whether it is true, its weight, 1, and its clues."""
    name, rows, missing = sample
    network = training_network(name)
    data = with_missing(network, missing).dataset(rows, [crc32(name.encode()), rows])
    problem = Problem(data, Settings(), 1, Progress())
    found = find_links(problem).links
    suspects = gather_clues(problem, found.take(~np.isin([found.x, found.y], list(problem.set_aside)).any(axis=0)))
    links = suspects.links
    # Which of several related columns has a link is settled by a later step.
    related = {member for column, sources in problem.set_aside.items() for member in (column, *sources)}
    usable = ~np.isin([links.x, links.y], list(related)).any(axis=0)
    names, truth = np.array(data.names)[problem.order], set(map(frozenset, network.links))
    real = [frozenset(pair) in truth for pair in zip(names[links.x], names[links.y], strict=True)]
    weights = np.full(len(real), 50 / max(len(truth), 25))  # a large network counts no more than a middling one
    table = np.column_stack([real, weights, np.ones(len(real)), *suspects.clues])
    return list(zip(situations(problem, suspects)[usable], table[usable], strict=True))


def logistic_regression(real, weights, clues):
    """Under a standard normal prior. More evidence for a link may never count against it."""

    def loss_and_slope(fitted):
        odds = clues @ fitted
        loss = weights @ (np.logaddexp(0, odds) - real * odds) + fitted @ fitted / 2
        return loss, clues.T @ (weights * (expit(odds) - real)) + fitted

    bounds = [
        (None if name in ("constant", "detour", "crowding", "rows") else 0, None)
        for name in ("constant", *Clues._fields)
    ]
    return minimize(loss_and_slope, np.zeros(len(bounds)), jac=True, bounds=bounds).x


if __name__ == "__main__":
    by_situation = defaultdict(list)
    for found in map_threads(examples, SAMPLES, None, Progress()):
        for situation, row in found:
            by_situation[situation].append(row)
    for situation in WEIGHTS:
        table = np.array(by_situation[situation])
        fitted = logistic_regression(table[:, 0], table[:, 1], table[:, 2:])
        print(f'    "{situation}": {tuple(fitted.round(2).tolist())},  # {len(table):,} links')
