"""What follows every search: the review of its links, the derived and assumed ones, and the ranking."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.kernels.citests.independence import REQUIRED
from fdrcore.search.links import Links, join, rounded
from fdrcore.search.methods.consensus.predictors import gather_clues
from fdrcore.search.methods.consensus.probabilities import check_width, log_doubts
from fdrcore.search.methods.lmm import least_log_doubt, lmm
from fdrcore.search.methods.mmpc import mmpc
from fdrcore.search.methods.pc import pc
from fdrcore.search.problem import Problem
from fdrcore.search.skeleton import Skeleton
from fdrcore.search.steps.derived import links_to_sources, move_to_groupings
from fdrcore.search.steps.second_look import review


class Found(NamedTuple):
    """Reviewed links. Each array has one row for each."""

    x: NDArray[np.int64]
    y: NDArray[np.int64]
    log_p: NDArray[np.float64]
    log_scale: NDArray[np.float64]
    sets: NDArray[np.int64]
    outcomes: NDArray[np.float64]
    aware: NDArray[np.bool_]

    @property
    def links(self) -> Links:
        return Links(self.x, self.y, self.log_p, self.sets)

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Found":
        return Found._make(column[rows] for column in self)


def find_links(problem: Problem, around: list[int] | None = None) -> Found:
    """With `around`, only the links of those variables are sure to be found."""
    if around is None and problem.target is not None:
        around = [problem.target]
    method = problem.settings.method
    parts = [_OWN_SCALES[method](problem) if method in _OWN_SCALES else _by_p_value(problem, around)]
    if problem.set_aside:
        move_to_groupings(problem, parts[0].links)
        parts.append(_derived(problem))
    if problem.known_status.size:
        parts.insert(0, _assumed(problem))
    found = parts[0] if len(parts) == 1 else Found(*map(np.concatenate, zip(*parts, strict=True)))
    return found if problem.target is None else found.take((found.x == problem.target) | (found.y == problem.target))


def replay(problem: Problem, around: list[int] | None) -> None:
    """Performs the tests of a search again. Those of consensus are the ones of its check by MMPC."""
    if problem.settings.method == "consensus":
        _by_p_value(problem, around)
    else:
        find_links(problem, around)


def _found(links: Links, outcomes: NDArray[np.float64]) -> Found:
    return Found(links.x, links.y, links.log_p, links.log_p, links.sets, outcomes, np.ones((len(links.x), 2), bool))


def _by_p_value(problem: Problem, around: list[int] | None) -> Found:
    settings = problem.settings
    neighbours, one_sided = (pc(problem), None) if settings.method in ("pc", "pc-fdr") else mmpc(problem, around)
    tested = neighbours.log_p > -np.inf
    if around is not None:
        tested &= np.isin(neighbours.x, around) | np.isin(neighbours.y, around)
    links = neighbours.take(tested)
    ceiling = math.log(settings.search_q if settings.method == "pc-fdr" else settings.alpha)
    outcomes = review(problem, links, neighbours, one_sided, ceiling=ceiling)
    return _found(links, outcomes).take(links.log_p <= ceiling)


def _by_lmm(problem: Problem) -> Found:
    links, log_scale, aware = lmm(problem)
    ranked, likely = links._replace(log_p=log_scale), log_scale < math.log(0.5)
    neighbours = join([ranked.take(likely), _required_links(problem)])
    outcomes = review(problem, links, neighbours, ranked.take(~likely), ceiling=math.inf)
    if problem.calibrated:
        log_scale = np.maximum(log_scale, least_log_doubt(links.log_p))
    found = _found(links, outcomes)._replace(log_scale=log_scale, aware=aware)
    return found.take(log_scale <= math.log1p(-problem.settings.gamma))


def _by_consensus(problem: Problem) -> Found:
    check_width(problem)
    suspects = gather_clues(problem, _by_p_value(problem, None).links)
    log_scale = log_doubts(problem, suspects)
    return _found(suspects.links, suspects.outcomes)._replace(log_scale=log_scale).take(log_scale < math.log(0.99))


_OWN_SCALES = {"lmm": _by_lmm, "consensus": _by_consensus}


def _required_links(problem: Problem) -> Links:
    return problem.new_links(*np.nonzero(np.triu(problem.known_status == REQUIRED)))


def _assumed(problem: Problem) -> Found:
    """Their strength is measured with nothing given. They have no p-value."""
    links = _required_links(problem)
    outcomes = review(problem, links, links.take(slice(0)), ceiling=math.inf)
    return _found(links._replace(log_p=np.full(len(links.x), -np.inf)), outcomes)


def _derived(problem: Problem) -> Found:
    links = links_to_sources(problem)
    outcomes = review(problem, links, links.take(slice(0)), ceiling=math.inf)
    found = _found(links, outcomes).take(links.log_p <= problem.rules.ceiling)
    if problem.settings.method not in _OWN_SCALES:
        return found
    # These scales are chances of being false, which Bonferroni's bound stands in for.
    return found._replace(log_scale=np.minimum(found.log_p + math.log(problem.hypotheses or 1), 0.0))


def strength_and_sign(
    data: Dataset, pairs: NDArray[np.int64], outcomes: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
    """Linfoot's (1957) informational correlation, and the direction of the trend where both ends have an order."""
    ordered = np.array([kind != "categorical" for kind in data.kinds])
    information, trend = outcomes.T[4:]
    return np.sqrt(-np.expm1(-information)), (np.sign(trend) * ordered[pairs].all(axis=1)).astype(np.int8)


def to_skeleton(problem: Problem, found: Found, seconds: float) -> Skeleton:
    data, own_scale = problem.data, problem.settings.method in _OWN_SCALES
    log_scale = found.log_scale if own_scale else rounded(found.log_scale)
    found = found.take(np.argsort(log_scale, kind="stable") if own_scale else np.lexsort((found.y, found.x, log_scale)))
    pairs = problem.order[np.column_stack([found.x, found.y])]
    strength, sign = strength_and_sign(data, pairs, found.outcomes)
    sizes = found.sets[:, :1]
    members = found.sets[:, 1 : 1 + sizes.max(initial=0)]
    assumed = found.log_scale == -np.inf
    return Skeleton(
        data,
        problem.settings,
        pairs,
        log_p=np.where(assumed, np.nan, found.log_p if own_scale else np.sort(log_scale)),
        log_scale=np.sort(log_scale),
        given=np.where(np.arange(members.shape[1]) < sizes, problem.order[members], -1),
        tests=found.outcomes[:, 1:4],
        strength=strength,
        sign=sign,
        assumed=assumed,
        aware=found.aware,
        hypotheses=problem.hypotheses,
        test_count=problem.test_count,
        seconds=seconds,
    )
