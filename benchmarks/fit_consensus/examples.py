"""Links whose truth is known, with their predictors. No network or table here is one that figures are reported on."""

from itertools import chain, product
from zlib import crc32

import numpy as np
import pandas as pd
from scipy.special import ndtri

import fdrcore
from benchmarks.published_networks import networks_in
from benchmarks.real_tables.planted import PLANTED, plant
from benchmarks.real_tables.tables import load, table_names
from benchmarks.training import (
    awkward_noise,
    confounded,
    curved,
    distorted,
    rating_scales,
    star,
    thresholded,
    training_network,
    whole_number_codes,
)
from fdrcore.networks.random import RANDOM_KINDS
from fdrcore.search.methods.consensus.predictors import propose_links
from fdrcore.search.problem import Problem
from fdrcore.studies.design import with_missing

CATEGORICAL = [
    *("child", "sachs", "asia", "pathfinder:50:0", "pathfinder:40:1", "pigs:60:0"),
    *("categorical-40-60-101", "categorical-30-60-102"),
    *(f"munin:60:{seed}" for seed in range(4)),
    *(f"{style}:{30 + 10 * seed}:{seed}" for style in ("graded", "faults", "risks", "rules") for seed in range(5)),
]
SHAPES = [(10, 12), (20, 30), (30, 30), (30, 50), (50, 60), (50, 90)]
MIXED = [f"mixed-{variables}-{arcs}-{seed}" for variables, arcs in SHAPES for seed in (101, 102)]
SHAPES += [(30, 90), (50, 150), (50, 200), (100, 100), (100, 200), (200, 100), (200, 200)]
GAUSSIAN = [f"gaussian-{variables}-{arcs}-{seed}" for variables, arcs in SHAPES for seed in (101, 102)]
UNLINKED = [f"{kind}-{size}-0-{seed}" for kind in RANDOM_KINDS for size in (6, 20, 60) for seed in range(3)]
FEW = list(product([(3, 1), (3, 2), (4, 2), (4, 4), (6, 4), (6, 8), (8, 12)], range(101, 105)))
MANY_LEVELS = [f"graded:{20 + 4 * seed}:{seed}" for seed in range(5, 15)]
MANY_VARIABLES = [
    *(f"{style}:{size}:{size}" for style in ("faults", "risks", "rules") for size in (110, 160, 230)),
    *("pigs:150:1", "categorical-120-170-101", "categorical-200-300-101"),
]
REAL_TABLES = 200
INDEPENDENT_ROWS = {"group": False, "time": False, "adjust": False, "counts": False}


def families(published):
    """Each family's samples, as the arguments of `sampled_links`."""
    folder = list(networks_in(published, "tuning").values())
    small = {kind: [f"{kind}-{size}-{arcs}-{seed}" for (size, arcs), seed in FEW] for kind in RANDOM_KINDS}
    return {
        "categorical": [*product(CATEGORICAL, (100, 110, 300, 1000, 10_000))],
        "many levels": [*product(MANY_LEVELS, (90, 100, 110, 300, 1000))],
        "many variables": [*product(MANY_VARIABLES, (100, 300, 1000, 10_000))],
        "few variables": [
            *product(chain(*small.values()), (50, 300, 3000)),
            *product(small["gaussian"], (60, 400, 4000), [0], [distorted]),
        ],
        "published": [*product(folder, (100, 110, 1000, 1100, 10_000))],
        "gaussian": [*product(GAUSSIAN, (30, 33, 100, 300, 1000, 10_000))],
        "mixed": [*product(MIXED, (100, 300, 1000, 5000))],
        "incomplete": [
            *product(CATEGORICAL[::3] + GAUSSIAN[:12:2] + MIXED[::2], (300, 3000), (0.1, 0.3)),
            *product(MIXED, (200, 1000, 5000), [0.3]),
        ],
        "ratings": [*product(GAUSSIAN[:8], (300, 2000, 20_000), [0], [rating_scales])],
        "distorted": [*product(GAUSSIAN[:14:2], (200, 1000, 5000), [0], [distorted])],
        "codes": [*product(CATEGORICAL[::2], (300, 3000), [0], [whole_number_codes])],
        "noise": [*product(UNLINKED, (50, 300, 2000))],
    }


def sampled_links(source, rows, missing=0, recode=None):
    name = source if isinstance(source, str) else " ".join(source.names)
    network = with_missing(training_network(source) if isinstance(source, str) else source, missing)
    rng = np.random.default_rng([crc32(name.encode()), rows])
    data = fdrcore.prepare(recode(network, rows, rng), **INDEPENDENT_ROWS) if recode else network.dataset(rows, rng)
    if len(data.names) < 2:
        return None
    links = proposed_links(data, network.links)
    # A large network counts no more than a middling one.
    return links.assign(source=name, size=rows, weight=50 / max(len(network.links), 25))


def made_links(make, seed, rows):
    table, truth = make(rows, np.random.default_rng([seed, rows]))
    links = proposed_links(fdrcore.prepare(table, **INDEPENDENT_ROWS), truth)
    return links.assign(source=f"{make.__name__}:{seed}", size=rows, weight=50 / max(len(truth), 25))


def jobs(published):
    """Each sample's family, the function that gives its links, and its arguments."""
    made = {
        "curved": product([curved], range(120), (200, 1000, 5000)),
        "thresholded": product([thresholded], range(70), (300, 1000, 3000)),
        "confounded": product([confounded], range(150), (100, 400, 3000)),
        "stars": product([star], range(8), (100, 500, 2000)),
        "noise": product([awkward_noise], range(40), (80, 200, 800)),
    }
    return [
        *((family, sampled_links, sample) for family, samples in families(published).items() for sample in samples),
        *((family, made_links, sample) for family, samples in made.items() for sample in samples),
        *(("planted", planted_links, sample) for sample in product(table_names("tuning")[:REAL_TABLES], range(2))),
        *(("treated", treated_links, [name]) for name in table_names("tuning")[:REAL_TABLES]),
    ]


def planted_links(name, seed):
    """Only a link of a planted column is known to be true or false. The others have no weight."""
    planting = plant(load(name), [seed, crc32(name.encode())])
    if planting is None:
        return None
    links = proposed_links(fdrcore.prepare(planting.table, **INDEPENDENT_ROWS), planting.links)
    return links.assign(source=name, size=0, weight=3.0 * (links.x.isin(PLANTED) | links.y.isin(PLANTED)))


def treated_links(name):
    """A randomised treatment moves a few of a real table's numbers. It has no link to any other column."""
    table, rng = load(name), np.random.default_rng(crc32(name.encode()))
    numbers = [column for column in table.select_dtypes("float") if table[column].nunique() > len(table) / 10]
    if len(numbers) < 3:
        return None
    treated, moved = rng.random(len(table)) < 0.5, rng.choice(numbers, rng.integers(1, 4), replace=False).tolist()
    for column in moved:
        scores = (table[column].rank() / (table[column].count() + 1)).map(ndtri)
        table[column] = scores + rng.uniform(0.3, 1.0) * treated + rng.normal(0, 0.3, len(table))
    data = fdrcore.prepare(table.assign(treatment=treated), **INDEPENDENT_ROWS)
    links = proposed_links(data, [("treatment", column) for column in moved])
    return links.assign(source=name, size=0, weight=1.0 * links[["x", "y"]].eq("treatment").any(axis=1))


def proposed_links(data, truth):
    """Which of several related columns has a link is settled by a later step, so any of them may have it."""
    problem = Problem(data, fdrcore.Settings(method="consensus"), 1, fdrcore.Progress())
    found, predictors = propose_links(problem)
    names, truth = np.array(data.names, object)[problem.order], set(map(frozenset, truth))

    def related(variable):
        return names[[*problem.relations.node(variable), *problem.relations.relatives(variable)]]

    ends = zip(found.x.tolist(), found.y.tolist(), strict=True)
    real = [any(frozenset(pair) in truth for pair in product(related(x), related(y))) for x, y in ends]
    columns = {"x": names[found.x], "y": names[found.y], "real": np.array(real, bool), "true_links": len(truth)}
    return pd.DataFrame(predictors._asdict() | columns)
