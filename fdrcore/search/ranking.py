"""From the links that a search found to a Skeleton."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.notes import plural
from fdrcore.kernels.citests.independence import REQUIRED
from fdrcore.search.found import Found, Outcomes
from fdrcore.search.links import rounded
from fdrcore.search.numbering import by_name
from fdrcore.search.problem import Problem
from fdrcore.search.skeleton import Skeleton
from fdrcore.search.steps.derived import alternatives
from fdrcore.vocabulary import METHODS, RELIABILITY_RULES, STEPS
from fdrcore.vocabulary.terms import load


def strength_and_sign(
    data: Dataset, pairs: NDArray[np.int64], outcomes: Outcomes
) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
    """Linfoot's (1957) informational correlation, and the direction of the trend where both ends have an order."""
    ordered = np.array([kind != "categorical" for kind in data.kinds])
    sign = np.sign(outcomes.trend) * ordered[pairs].all(axis=1)
    return np.sqrt(-np.expm1(-outcomes.information)), sign.astype(np.int8)


def procedure(problem: Problem) -> tuple[str, ...]:
    settings = problem.settings
    terms = [f"significance level {settings.level:g}"]
    if settings.max_k is not None:
        terms.append(f"a subset search among conditioning sets of up to {plural(settings.max_k, 'variable')}")
    if settings.reliability != "none":
        terms.append(f"unreliable tests skipped by the {RELIABILITY_RULES[settings.reliability].label}")
    parts = [METHODS[settings.method].describe, *(step.describe for name, step in STEPS.items() if settings.runs(name))]
    steps = (load(describe)(problem) for describe in parts if describe)
    return f"Conditional independence was tested by {problem.test.sentence} ({'; '.join(terms)}).", *filter(None, steps)


def _first_name_first(problem: Problem, found: Found) -> Found:
    ranks = np.argsort(by_name(problem.data))[problem.order]
    turned = ranks[found.x] > ranks[found.y]
    return found._replace(x=np.where(turned, found.y, found.x), y=np.where(turned, found.x, found.y))


def to_skeleton(problem: Problem, found: Found, seconds: float) -> Skeleton:
    data, own_scale = problem.data, METHODS[problem.settings.method].probability is not None
    log_scale = found.log_scale if own_scale else rounded(found.log_scale)
    if METHODS[problem.settings.method].random:
        found = _first_name_first(problem, found)
    found = found.take(np.argsort(log_scale, kind="stable") if own_scale else np.lexsort((found.y, found.x, log_scale)))
    pairs, outcomes = problem.order[np.column_stack([found.x, found.y])], Outcomes.of(found.outcomes)
    strength, sign = strength_and_sign(data, pairs, outcomes)
    sizes = found.sets[:, :1]
    members = found.sets[:, 1 : 1 + sizes.max(initial=0)]
    exempt = found.log_scale == -np.inf
    assumed = exempt & (problem.known.status[found.x, found.y] == REQUIRED if problem.known.status.size else False)
    also = alternatives(problem, found)
    return Skeleton(
        data,
        problem.settings,
        pairs,
        log_p=np.where(assumed, np.nan, np.where(exempt | own_scale, found.log_p, np.sort(log_scale))),
        log_scale=np.sort(log_scale),
        given=np.where(np.arange(members.shape[1]) < sizes, problem.order[members], -1),
        tests=np.column_stack([outcomes.statistic, outcomes.df, outcomes.rows]),
        test_strength=strength,
        test_sign=sign,
        assumed=assumed,
        derived=exempt & ~assumed,
        also=also,
        aware=found.aware,
        hypotheses=problem.hypotheses,
        test_count=problem.workers.test_count,
        seconds=seconds,
        procedure=procedure(problem),
    )
