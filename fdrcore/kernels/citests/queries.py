"""Tests that Python asks for by name, outside any search."""

import numpy as np

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import SKIPPED, Rules, consider
from fdrcore.kernels.jit.compiler import kernel
from fdrcore.kernels.skeleton.subsets import stored_set


@kernel
def answer_queries(test: Test, rules: Rules, queries: np.ndarray, thorough: bool, out: np.ndarray) -> None:
    """A query is x, y and a stored set. Its row of `out` receives the test's value, then its Outcome."""
    for row in range(len(queries)):
        query = queries[row]
        out[row, 0], result = consider(test, rules, query[0], query[1], stored_set(query[2:]), SKIPPED, thorough)
        for field in range(len(result)):
            out[row, 1 + field] = result[field]
