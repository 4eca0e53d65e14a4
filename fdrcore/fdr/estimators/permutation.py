"""The permutation estimator (Armen and Tsamardinos 2014, section 5.1)."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fdrcore.fdr.result import Curve, Resampling
from fdrcore.fdr.surrogate.shuffling import Shuffler, as_graph, refreshed_features, with_normal_scores
from fdrcore.fdr.surrogate.simulation import plausible_dag, simulated_curve
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import map_threads
from fdrcore.search.links import join, match_ends
from fdrcore.search.methods.mmpc import search_ends
from fdrcore.search.problem import Problem
from fdrcore.search.rows.residuals import on_residuals
from fdrcore.search.skeleton import Skeleton, parts_of
from fdrcore.search.stepup import expected_false
from fdrcore.vocabulary import TESTS


def permutation_curve(skeleton: Skeleton, resampling: Resampling) -> Curve:
    """E[R0(t)] / max(R(t), 1): the links expected if every pair were unlinked, over the links found."""
    skeleton.data.require_rows("The permutation estimator")
    nulls = [_null_links(on_residuals(part.skeleton), *resampling) for part in parts_of(skeleton)]
    steps = np.unique(np.concatenate([np.empty(0), *(each.log_t for each in nulls)]))
    null = Curve(steps, sum((each.at(steps) for each in nulls), np.zeros(len(steps))))
    log_p, log_scale = skeleton.log_p[~skeleton.exempt], skeleton.log_scale[~skeleton.exempt]
    if skeleton.method.probability:
        # These methods don't rank by p-value, so BH's bound for any order is used, with E[R0(t)] in the place of
        # m t. The shuffled searches stop at alpha, which leaves each link beyond it to count as false.
        with np.errstate(divide="ignore"):
            log_null = np.where(log_p <= np.log(skeleton.settings.alpha), np.log(null.at(log_p)), np.inf)
        curve = Curve(log_scale, expected_false(log_null, 1) / np.arange(1, len(log_p) + 1))
    else:
        steps = np.union1d(null.log_t, log_p)
        curve = Curve(steps, null.at(steps) / np.maximum(np.searchsorted(log_p, steps, side="right"), 1))
    return simulated_curve(skeleton, curve, resampling.resamples)


def _null_links(skeleton: Skeleton, resamples: int, seed: int, threads: int | None, progress: Progress) -> Curve:
    """E[R0(t)]. One shuffle of a variable serves every pair in which it has no arc."""
    data, settings = skeleton.data, replace(skeleton.settings, method="mmpc")  # which searches the shuffles
    if TESTS[settings.test].uses_ranks and data.nuisance is None:
        data = with_normal_scores(data)  # the test sees only ranks, and lines fit these better than skewed values
    dag = as_graph(plausible_dag(skeleton, threads, progress))
    local = settings.target is not None
    variables = [data.names.index(settings.target)] if local else sorted(dag, key=lambda end: str(data.names[end]))
    arcs = dag.degree[variables[0]] if local else dag.number_of_edges()
    unlinked = skeleton.hypotheses - (arcs - skeleton.assumed.sum())
    if unlinked <= 0:
        # No pair is left to shuffle, so the null p-values are taken to be uniform, as in BH.
        log_p = np.sort(skeleton.log_p[~skeleton.exempt])
        return Curve(log_p, skeleton.hypotheses * np.exp(log_p))

    original = Problem(data, settings, threads, progress.child())
    is_plain = TESTS[settings.test].uses_ranks and not original.test.is_flexible

    def null_p_values(number: int) -> list[NDArray[np.float64]]:
        variable = variables[number]
        shuffler, adjacent = Shuffler(data, dag, variable), [*dag.pred[variable], *dag.succ[variable]]

        def search(resample: int) -> NDArray[np.float64]:
            shuffled = shuffler.shuffled((seed, resample, number))
            problem = Problem(shuffled, settings, 1, progress.child())
            if is_plain:
                problem.test.features = refreshed_features(original, shuffled, shuffler.number_slots)
            return _false_links(problem, variable, adjacent)

        # Threads share out the shuffles and not the variables, because one hub can be most of the work.
        found = map_threads(search, range(resamples), threads, progress.child())
        progress.advance()
        return found

    progress.begin("Shuffling each variable", len(variables))
    log_p = np.sort(np.concatenate([each for number in range(len(variables)) for each in null_p_values(number)]))
    trials = resamples * (1 if local else 2)  # a pair is shuffled from both of its ends
    return Curve(log_p, np.arange(1, len(log_p) + 1) / trials * skeleton.hypotheses / unlinked)


def _false_links(problem: Problem, variable: int, adjacent: list[int]) -> NDArray[np.float64]:
    """The log p-values of a variable's links by MMPC, other than those to `adjacent`. Both ends must keep a link."""
    own = problem.place[[variable]]
    ends = search_ends(problem, own)
    ends = ends.take(np.array([other not in adjacent for other in problem.order[ends.y]], bool))
    if not len(ends.y):
        return ends.log_p
    others = search_ends(problem, np.sort(ends.y))
    return match_ends(join([ends, others.take(others.y == own)]), problem.size)[0].log_p
