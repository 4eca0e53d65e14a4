"""Every pair's test with nothing given."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.skeleton.subsets import test_marginals
from fdrcore.search.problem import Problem

MAX_STORED = 1 << 25  # values: 256 MB
BLOCK_VALUES = 1 << 21  # at a time, where they don't all fit


def marginal_blocks(
    problem: Problem, targets: NDArray[np.int64], **changes: Any
) -> Iterator[tuple[NDArray[np.int64], NDArray[np.float64]]]:
    """Yields some targets with a row for each. Sorted targets that are all the variables share their tests."""
    step = problem.size if problem.size**2 <= MAX_STORED else BLOCK_VALUES // problem.size
    space = np.empty((min(step, len(targets)), problem.size))
    for start in range(0, len(targets), step):
        block = targets[start : start + step]
        yield block, _fill(problem, block, space[: len(block)], changes)


def all_marginals(problem: Problem) -> NDArray[np.float64]:
    """The whole matrix of log p-values, with no ceiling."""
    return np.concatenate([block.copy() for _, block in marginal_blocks(problem, np.arange(problem.size), ceiling=0.0)])


def _fill(
    problem: Problem, block: NDArray[np.int64], out: NDArray[np.float64], changes: dict[str, Any]
) -> NDArray[np.float64]:
    problem.workers.run(
        "Testing pairs",
        len(block),
        lambda test, rules: test_marginals(test, rules, block, out, block[:0], problem.progress.done),
        **changes,
    )
    return out
