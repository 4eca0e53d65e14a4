from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import fdrcore
from fdrcore.kernels.order_mcmc.dirichlet import UNIFORM_SHARE, Dirichlet
from fdrcore.kernels.order_mcmc.families import Families, Prior, score_families, sum_subsets
from fdrcore.search.methods.consensus import averaging
from fdrcore.search.problem import Problem


def members(mask, items):
    return [item for bit, item in enumerate(items) if mask >> bit & 1]


def problem_of(table):
    return Problem(fdrcore.prepare(table), fdrcore.Settings(), 1, fdrcore.Progress())


def test_the_flat_score_is_the_dirichlet_marginal_likelihood():
    table = fdrcore.load_network("categorical-4-6").sample(300).astype(object)
    child, *candidates = sorted(table)
    frequencies = table[child].value_counts(normalize=True).sort_index()
    centre = (1 - UNIFORM_SHARE) * frequencies + UNIFORM_SHARE / len(frequencies)

    def log_likelihood(parents):
        counts = pd.crosstab([table[name] for name in parents] or [np.zeros(300)], table[child]).to_numpy()
        orderings = stats.multinomial.logpmf(counts, counts.sum(axis=1), centre) - counts @ np.log(centre)
        each = [
            stats.dirichlet_multinomial.logpmf(counts, concentration * centre.to_numpy(), counts.sum(axis=1))
            - orderings
            for concentration in averaging.CONCENTRATIONS[0]
        ]
        return special.logsumexp(np.sum(each, axis=1))

    problem = problem_of(table)
    families = Families(np.array([[1, 2, 3]]), np.empty((2, 1, 8)))
    scratch = np.empty((3, 3, 1000)), np.zeros(5), np.empty((2, 256))
    dirichlet = Dirichlet(problem.test.new_counter(), averaging.CONCENTRATIONS, *scratch)
    rest = families, np.array([0]), np.empty(8), np.empty(3, int), np.zeros(1, int)
    problem.workers.call(
        lambda test, rules: score_families(test, rules, Prior(np.zeros(3), (0.0, 0.0), 1e9), dirichlet, *rest)
    )
    gains = np.array([log_likelihood(members(mask, candidates)) for mask in range(8)]) - log_likelihood([])
    expected = [special.logsumexp([gains[part] for part in range(8) if part & mask == part]) for mask in range(8)]
    assert families.totals[0, 0] == pytest.approx(expected, abs=0.02)


def test_the_chains_agree_with_summing_over_every_order():
    size, rng = 4, np.random.default_rng(0)
    candidates = np.array([[other for other in range(size) if other != child] for child in range(size)])
    weights = np.exp(rng.normal(0, 1.5, (size, 8)))
    weights[:, 0] = 1  # scores are gains over having no parent
    expected, evidence = np.zeros((size, 3)), 0.0
    holds = np.array([[mask >> bit & 1 for bit in range(3)] for mask in range(8)])
    for order in permutations(range(size)):
        before = [np.argsort(order)[candidates[child]] < order.index(child) for child in range(size)]
        possible = weights * [(holds <= allowed).all(axis=1) for allowed in before]
        weight = possible.sum(axis=1).prod()
        expected += weight * possible @ holds / possible.sum(axis=1, keepdims=True)
        evidence += weight

    totals = np.log(weights)
    for row in totals:
        sum_subsets(row, 3)
    problem = problem_of(pd.DataFrame(rng.normal(size=(50, size))))
    average = averaging._sample(problem, Families(candidates, np.array([totals, totals])), rng, sweeps=20_000)
    assert average.cold.mean(axis=0) == pytest.approx(expected / evidence, abs=0.015)
