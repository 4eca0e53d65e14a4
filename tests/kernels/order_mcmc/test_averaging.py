from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import fdrcore
from fdrcore.kernels.jit.elementary import softplus_of_negative
from fdrcore.kernels.order_mcmc.dirichlet import UNIFORM_SHARE
from fdrcore.kernels.order_mcmc.families import Families, Prior, sum_subsets
from fdrcore.search.methods.consensus import chains
from fdrcore.search.methods.consensus.chains import sample_arcs
from fdrcore.search.methods.consensus.scores import CONCENTRATIONS, LinearScores, TableScores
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
            for concentration in CONCENTRATIONS[0]
        ]
        return special.logsumexp(np.sum(each, axis=1))

    problem = problem_of(table)
    scores = TableScores(problem, 3, 3)
    scores.prior = Prior(np.zeros(3), 1e9)
    # The second update reuses the sets of the candidates that stay.
    scores.update(np.array([[1, -1, -1]] + [[-1] * 3] * 3))
    families = scores.update(np.array([[2, 1, 3]] + [[-1] * 3] * 3))
    gains = np.array([log_likelihood(members(mask, candidates)) for mask in range(8)]) - log_likelihood([])
    expected = [special.logsumexp([gains[part] for part in range(8) if part & mask == part]) for mask in range(8)]
    assert families.totals[0, 0] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(("least_influence", "error"), [(0.0, 0.015), (chains.LEAST_INFLUENCE, 0.04)])
def test_the_chains_agree_with_summing_over_every_order(monkeypatch, least_influence, error):
    monkeypatch.setattr(chains, "LEAST_INFLUENCE", least_influence)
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
        sum_subsets(row, 3, np.empty(8))
    problem = problem_of(pd.DataFrame(rng.normal(size=(50, size))))
    average = sample_arcs(problem, Families(candidates, np.array([totals, totals])), rng, chains=8, sweeps=20_000)
    assert average.cold.mean(axis=0) == pytest.approx(expected / evidence, abs=error)


def test_linear_scores_are_those_of_least_squares():
    """Likelihood ratios from regressions on the rows, less the stated penalty for each coefficient."""
    rng, rows = np.random.default_rng(1), 2000
    site, a, b = rng.choice(list("pqr"), rows), *rng.normal(size=(2, rows))
    b += a + (site == "q")
    table = pd.DataFrame({"a": a + (site == "p") + rng.normal(size=rows), "b": a, "c": site, "d": b})
    problem = problem_of(table)
    scores = LinearScores(problem, 3, 3)
    scores.prior = Prior(np.zeros(3), 1e9)
    totals = scores.update(np.array([[1, 2, 3]] + [[-1] * 3] * 3)).totals[1, 0]
    numbers = table[["a", "b", "d"]].rank().div(rows + 1).apply(stats.norm.ppf)
    blocks = [numbers[["b"]], pd.get_dummies(site, drop_first=True), numbers[["d"]]]

    def gain(mask):
        design = np.column_stack([np.ones(rows), *members(mask, blocks)]).astype(float)
        left = np.var(numbers.a - design @ np.linalg.lstsq(design, numbers.a)[0]) / np.var(numbers.a)
        widths = [block.shape[1] for block in members(mask, blocks)]
        return -rows / 2 * np.log(left) - sum(df / 2 * np.log(1 + rows / df) for df in widths)

    expected = [special.logsumexp([gain(part) for part in range(8) if part & mask == part]) for mask in range(8)]
    assert totals == pytest.approx(expected, abs=0.8)
    assert max(expected) > 500


def test_correlations_are_recovered_where_values_are_missing_for_a_reason():
    """Whether b is recorded depends on a, which shrinks their correlation in the complete rows."""
    rng = np.random.default_rng(0)
    a, noise, c = rng.normal(size=(3, 20_000))
    b = 0.8 * a + 0.6 * noise
    table = pd.DataFrame({"a": a, "b": np.where((a > 0) & (c > 0), np.nan, b), "c": rng.permutation(c)})
    problem = Problem(fdrcore.prepare(table), fdrcore.Settings(method="mmpc", test="fisher-z"), 1, fdrcore.Progress())
    assert problem.test.correlations[0, 1] == pytest.approx(np.corrcoef(a, b)[0, 1], abs=0.006)


def test_the_fast_softplus_agrees_with_numpy():
    from numba import njit

    values, softplus = np.r_[np.linspace(0, 50, 501), 1e30], njit(lambda value: softplus_of_negative(value))
    assert list(map(softplus, values)) == pytest.approx(np.logaddexp(0, -values), abs=1e-6)
