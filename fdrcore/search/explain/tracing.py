"""Which tests a pair was given. A search keeps no such record, so it is replayed with the pair watched."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.kernels.citests.independence import SKIPPED, TRACE_HEAD, TRACED
from fdrcore.runtime.progress import Progress
from fdrcore.search.explain.across_parts import parts_testing
from fdrcore.search.found import Outcomes
from fdrcore.search.problem import Problem
from fdrcore.search.queries import ask
from fdrcore.search.ranking import strength_and_sign
from fdrcore.search.settings import Settings
from fdrcore.search.skeleton import Part, Skeleton
from fdrcore.search.stages import replay

Pair = tuple[int, int]

FEW_PAIRS = 4  # for these, only the neighbourhood is searched again


class Trial(NamedTuple):
    """One test that was considered. Variables are positions in the Dataset."""

    x: int
    y: int
    given: tuple[int, ...]
    performed: bool  # False when a reliability rule skipped it
    log_p: float
    statistic: float
    df: float  # 0 when the rows could not show a dependence
    n: int
    strength: float
    sign: int


def deciding(trials: Iterable[Trial]) -> Trial | None:
    """The performed test with the largest p-value."""
    return max((trial for trial in trials if trial.performed), key=lambda trial: trial.log_p, default=None)


def trace_pairs(skeleton: Skeleton, pairs: Sequence[Pair], progress: Progress | None = None) -> dict[Pair, list[Trial]]:
    """Each pair's tests, with the lower position first in each key. For dependent rows, those at one time."""
    if skeleton.data.structure is not None:
        return _trace_parts(skeleton, pairs, progress)
    problem = Problem(skeleton.data, skeleton.settings, None, progress or Progress())
    around = problem.place[np.ravel(pairs)].tolist() if 0 < len(pairs) <= FEW_PAIRS else None
    trials: dict[Pair, list[Trial]] = {(min(pair), max(pair)): [] for pair in pairs}
    # Threads finish in any order.
    for trial in sorted(set(watch(problem, pairs, lambda: replay(problem, around))), key=lambda t: (len(t.given), t)):
        trials[min(trial.x, trial.y), max(trial.x, trial.y)].append(trial)
    return trials


def _trace_parts(skeleton: Skeleton, pairs: Sequence[Pair], progress: Progress | None) -> dict[Pair, list[Trial]]:
    trials: dict[Pair, list[Trial]] = {(min(pair), max(pair)): [] for pair in pairs}
    firsts = [found[0] for pair in trials if (found := parts_testing(skeleton, *pair))]
    for part in skeleton.parts:
        own = [(x, y) for each, x, y in firsts if each is part]
        for trial in chain.from_iterable(trace_pairs(part.skeleton, own, progress).values()):
            trial = in_users_terms(trial, part)
            trials[min(trial.x, trial.y), max(trial.x, trial.y)].append(trial)
    return trials


def in_users_terms(trial: Trial, part: Part) -> Trial:
    """With positions in the user's Dataset, where a past value has that of its column."""
    x, y, *given = part.columns[[trial.x, trial.y, *trial.given]].tolist()
    return trial._replace(x=x, y=y, given=tuple(dict.fromkeys(each for each in given if each not in (x, y))))


def watch(problem: Problem, pairs: Sequence[Pair], search: Callable[[], object]) -> list[Trial]:
    """The tests of these pairs during `search`, in order within each thread."""
    if not len(pairs):
        return []
    ends = np.sort(problem.place[np.array(pairs)], axis=1)
    capacity = 64 * len(pairs) + 1024
    while True:
        problem.watch(np.unique(ends[:, 0] * problem.size + ends[:, 1]), capacity)
        search()
        counts = [int(rules.tally[TRACED]) for rules in problem.workers.records]
        if max(counts) <= capacity:
            break
        capacity = 2 * sum(counts)
    rows = np.concatenate([rules.trace[:count] for rules, count in zip(problem.workers.records, counts, strict=True)])
    given = rows[:, TRACE_HEAD:].astype(np.int64)
    given = np.where(given < 0, -1, problem.order[given])
    pair_of_row = problem.order[rows[:, :2].astype(np.int64)]
    return _trials(problem.data, pair_of_row, given, rows[:, 2] > 0, rows[:, 3:TRACE_HEAD])


def test_pair(data: Dataset, x: int, y: int, given: Sequence[int] = (), settings: Settings | None = None) -> Trial:
    """One test of independence, as a search with these settings performs it."""
    problem = Problem(data, settings or Settings(), 1, Progress(), largest_set=len(given))
    values, outcomes = ask(problem, [(problem.place[x], problem.place[y], problem.place[list(given)].tolist())])
    return _trials(data, np.array([[x, y]]), np.array([given], np.int64), values != SKIPPED, outcomes)[0]


def link_trials(skeleton: Skeleton) -> list[Trial]:
    """The deciding test of each link."""
    statistic, df, rows = skeleton.tests.T
    columns = (skeleton.log_p, statistic, df, rows.astype(int), skeleton.test_strength, skeleton.test_sign)
    return _zipped(skeleton.pairs, skeleton.given, ~skeleton.assumed, columns)


def _trials(
    data: Dataset,
    pairs: NDArray[np.int64],
    given: NDArray[np.int64],
    performed: NDArray[np.bool_],
    outcomes: NDArray[np.float64],
) -> list[Trial]:
    tests = Outcomes.of(outcomes)
    columns = (tests.log_p, tests.statistic, tests.df, tests.rows.astype(int), *strength_and_sign(data, pairs, tests))
    return _zipped(pairs, given, performed, columns)


def _zipped(
    pairs: NDArray[np.int64], given: NDArray[np.int64], performed: NDArray[np.bool_], columns: Sequence[np.ndarray]
) -> list[Trial]:
    sets = [tuple(row[:size]) for row, size in zip(given.tolist(), (given >= 0).sum(axis=1).tolist(), strict=True)]
    fields = (*pairs.T.tolist(), sets, performed.tolist(), *(column.tolist() for column in columns))
    return [Trial(*row) for row in zip(*fields, strict=True)]
