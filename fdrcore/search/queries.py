"""Performs chosen tests, in the kernels' numbering."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.outcome import Outcome
from fdrcore.kernels.citests.queries import answer_queries
from fdrcore.runtime.threads import batches, map_threads
from fdrcore.search.problem import Problem

Query = tuple[int, int, Sequence[int]]

BATCH = 256


def ask(
    problem: Problem, queries: Sequence[Query], thorough: bool = False, **changes: Any
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each test's value, as a search would see it, and a row with the fields of its Outcome."""
    width = max((len(given) for _, _, given in queries), default=0)
    rows = [(x, y, len(given), *given, *[0] * (width - len(given))) for x, y, given in queries]
    stored, out = np.array(rows, np.int64).reshape(-1, 3 + width), np.empty((len(rows), 1 + len(Outcome._fields)))

    def answer(part: slice) -> None:
        workers.call(
            lambda test, rules: answer_queries(test, rules, stored[part], thorough, out[part]),
            ceiling=np.inf,
            **changes,
        )

    parts = batches(len(rows), BATCH)
    workers = problem.workers
    problem.progress.begin("Testing links", len(parts))
    map_threads(answer, parts, problem.threads, problem.progress)
    return out[:, 0], out[:, 1:]
