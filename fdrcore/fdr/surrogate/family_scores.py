"""How well a set of parents explains a variable, for fitting a DAG inside a skeleton."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from fdrcore.data.dataset import MISSING, Dataset
from fdrcore.runtime.progress import Progress
from fdrcore.search.problem import Problem
from fdrcore.search.queries import ask
from fdrcore.search.settings import Settings

EQUIVALENT_ROWS = 10  # BDeu's prior, as in Tsamardinos, Brown and Aliferis (2006)


def family_scorer(data: Dataset) -> Callable[[int, tuple[int, ...]], float]:
    """The log gain of a child's parents over none: BDeu for a table of labels, and BIC for any other table.

    With missing values it is the gain for each complete row, times all the rows.
    """
    problem = Problem(data, Settings(), 1, Progress())

    @cache
    def bic(child: int, parents: tuple[int, ...]) -> float:
        """By the chain rule, the sum of each parent's likelihood ratio given the earlier ones."""
        if not parents or len(parents) > problem.largest_set:
            return -math.inf if parents else 0.0
        *earlier, last = problem.place[list(parents)].tolist()
        _, statistic, df, rows = ask(problem, [(problem.place[child], last, earlier)])[1][0, :4]
        gain = (statistic - df * math.log(rows)) / 2 * data.n_rows / rows if df else -math.inf
        return bic(child, parents[:-1]) + gain

    return bic if len(data.numbers) else lambda child, parents: _bdeu_gain(data, child, parents)


def _bdeu_gain(data: Dataset, child: int, parents: tuple[int, ...]) -> float:
    shape = [len(data.labels[variable]) for variable in (*parents, child)]
    codes = data.codes[[*parents, child]]
    if codes.max() == MISSING:
        codes = codes[:, codes.max(axis=0) != MISSING]
    if not codes.size:
        return -math.inf
    cells = codes[0].astype(np.intp)
    for column, levels in zip(codes[1:], shape[1:], strict=True):
        cells *= levels
        cells += column
    table = np.bincount(cells, minlength=math.prod(shape)).reshape(-1, shape[-1])
    return (_bdeu(table) - _bdeu(table.sum(axis=0, keepdims=True))) * data.n_rows / codes.shape[1]


def _bdeu(table: NDArray[np.intp]) -> float:
    def log_rising(counts: NDArray[np.intp]) -> float:
        prior, seen = EQUIVALENT_ROWS / counts.size, counts[counts > 0]
        return float(gammaln(seen + prior).sum()) - len(seen) * math.lgamma(prior)

    return log_rising(table) - log_rising(table.sum(axis=1))
