"""What speaks for or against each link that averaging or MMPC proposes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.independence import REQUIRED
from fdrcore.search.found import Found, Outcomes
from fdrcore.search.marginals import all_marginals
from fdrcore.search.methods import mmpc
from fdrcore.search.methods.consensus.averaging import average_networks
from fdrcore.search.methods.consensus.chains import Average
from fdrcore.search.methods.consensus.link_tests import best_detours, check_links
from fdrcore.search.methods.consensus.parents import shortlists
from fdrcore.search.problem import Problem

LEAST_POSTERIOR = 0.02
USUAL_ROWS, USUAL_VARIABLES = 1000, 30
SURE = 1e-3  # a posterior nearer than this to 0 or 1 says no more
MOST_EVIDENCE = 4.5  # nor does a p-value below 1e-39


class Predictors(NamedTuple):
    """One value for each link. The evidence of a p-value is log(1 - log p)."""

    posterior: NDArray[np.float64]  # as log odds
    warm_posterior: NDArray[np.float64]
    given_parents: NDArray[np.float64]  # the evidence given the child's other parents
    weakest_test: NDArray[np.float64]  # the least evidence of any check
    alone: NDArray[np.float64]  # the evidence with nothing given
    by_mmpc: NDArray[np.float64]  # its evidence, or 0 if it rejected the link
    # The rest are circumstances, which may count either way.
    information: NDArray[np.float64]  # log(-log p / n) with nothing given
    detour: NDArray[np.float64]  # the log ratio of the best two-step path's weaker step to the link itself
    detour_information: NDArray[np.float64]  # of its stronger step: an end's near copy may be the one with the link
    left_by_parents: NDArray[np.float64]  # the log share of the dependence that the child's other parents leave
    left_by_detour: NDArray[np.float64]  # the least that a detour leaves
    left_by_both: NDArray[np.float64]  # the least that a detour leaves of what those parents left
    alternatives: NDArray[np.float64]  # log(1 + the links that only the warm chains have, at the end that has more)
    triangles: NDArray[np.float64]  # log(1 + the expected common neighbours)
    fewer_links: NDArray[np.float64]  # log(1 + the expected other links of the end that has fewer)
    more_links: NDArray[np.float64]
    density: NDArray[np.float64]  # the log of the expected links of a variable
    rows: NDArray[np.float64]  # log(n / 1000), for n from 30 to 10,000
    variables: NDArray[np.float64]  # log(p / 30), for p from 5 to 200
    cells: NDArray[np.float64]  # the log of the degrees of freedom of the weakest test
    complete: NDArray[np.float64]  # the share of the rows in the test given the other parents
    categorical: NDArray[np.float64]  # how many of the ends and the best detour's middle are: a line fits them worst
    by_tables: NDArray[np.float64]  # 1 if contingency tables scored the networks
    flexible: NDArray[np.float64]  # 1 unless all variables are continuous and without curves


EVIDENCE = Predictors._fields[: Predictors._fields.index("information")]


def propose_links(problem: Problem) -> tuple[Found, Predictors]:
    """Each link comes with the check that gave it the largest p-value."""
    size, rows, by_mmpc = problem.size, problem.rules.rows, mmpc.search(problem, None).links
    marginals = all_marginals(problem)
    shortlisted = shortlists(problem, marginals)
    average = average_networks(problem, shortlisted, by_mmpc)
    arcs, warm_arcs = _as_matrix(average, average.cold), _as_matrix(average, average.warm)
    posteriors, log_p_by_mmpc = arcs + arcs.T, np.zeros((size, size), np.float32)
    log_p_by_mmpc[by_mmpc.x, by_mmpc.y] = by_mmpc.log_p
    proposed = np.triu((posteriors > LEAST_POSTERIOR) | (log_p_by_mmpc < 0))
    x, y = np.nonzero(proposed & (problem.status != REQUIRED) if problem.status.size else proposed)
    children = np.where(arcs[x, y] >= arcs[y, x], x, y)
    parents, posterior = x + y - children, posteriors[x, y].astype(float)
    middles, detours = best_detours(marginals, shortlisted[children], x, y)
    checks = check_links(problem, arcs > 0.5, children, parents, middles)
    weakest, middle = checks.weakest, middles[:, 0]
    stronger_step = np.where(middle >= 0, np.minimum(marginals[x, middle], marginals[y, middle]), 0.0)
    warm_only = warm_arcs * np.maximum(1 - posteriors, 0)
    alternatives = warm_only.sum(axis=0, dtype=float) + warm_only.sum(axis=1, dtype=float)
    degrees, near = posteriors.sum(axis=1, dtype=float), average.candidates[children]
    common = (posteriors[x[:, None], near] * posteriors[y[:, None], near] * (near >= 0)).sum(axis=1, dtype=float)
    categorical = np.append(np.array(problem.data.kinds)[problem.order] == "categorical", False).astype(float)

    def for_all(value: float) -> NDArray[np.float64]:
        return np.full(len(x), float(value))

    predictors = Predictors(
        _log_odds(posterior),
        _log_odds(warm_arcs[x, y] + warm_arcs[y, x]),
        _evidence(np.where(checks.log_p_given_parents > -np.inf, checks.log_p_given_parents, weakest.log_p)),
        _evidence(weakest.log_p),
        _evidence(np.minimum(marginals[x, y], 0.0)),
        _evidence(log_p_by_mmpc[x, y]),
        _information(marginals[x, y], rows),
        detours,
        _information(stronger_step, rows),
        _log_share(checks.excess_given_parents, checks.excess_alone),
        _log_share(checks.excess_given_detour, checks.excess_alone),
        _log_share(checks.excess_given_parents_and_detour, checks.excess_given_parents),
        np.log1p(np.maximum(alternatives[x], alternatives[y])),
        np.log1p(common),
        np.log1p(np.minimum(degrees[x], degrees[y]) - posterior),
        np.log1p(np.maximum(degrees[x], degrees[y]) - posterior),
        for_all(np.log(0.3 + degrees.mean())),
        for_all(np.log(np.clip(rows, 30, 10_000) / USUAL_ROWS)),
        for_all(np.log(np.clip(size, 5, 200) / USUAL_VARIABLES)),
        np.log(np.clip(Outcomes.of(weakest.outcomes).df, 1, 1000)),
        np.minimum(checks.rows_given_parents / rows, 1.0),
        categorical[x] + categorical[y] + categorical[middle],
        for_all(problem.test.scored_by_tables),
        for_all(problem.test.scored_by_tables or problem.test.is_flexible),
    )
    return weakest._replace(x=x, y=y), predictors


def _as_matrix(average: Average, chains: NDArray[np.float64]) -> NDArray[np.float32]:
    """[child, parent], averaged over the chains."""
    children, slots = np.nonzero(average.candidates >= 0)
    matrix = np.zeros((len(average.candidates),) * 2, np.float32)
    matrix[children, average.candidates[children, slots]] = chains.mean(axis=0)[children, slots]
    return matrix


def _log_odds(probabilities: NDArray[np.floating]) -> NDArray[np.float64]:
    clipped = np.clip(probabilities.astype(float), SURE, 1 - SURE)
    return np.log(clipped / (1 - clipped))


def _evidence(log_p: NDArray[np.floating]) -> NDArray[np.float64]:
    """Where a reliability rule skipped every test, there is none."""
    return np.minimum(np.log1p(-np.nan_to_num(log_p.astype(float), neginf=0.0)), MOST_EVIDENCE)


def _information(log_p: NDArray[np.float64], rows: int) -> NDArray[np.float64]:
    """-log p / n approaches the mutual information, which shows how nearly one variable determines another."""
    return np.log(np.clip(-log_p / rows, 0.002, 1.5))


def _log_share(part: NDArray[np.float64], whole: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of two excesses. One of about 3 arises by chance."""
    return np.clip(np.log((part + 3) / (whole + 3)), -4, 2)
