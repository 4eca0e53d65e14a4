"""The columns that stand for each variable in an effect's model, and their cross products."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import MISSING, Dataset
from fdrcore.data.normal_scores import level_scores

CHUNK_VALUES = 1 << 20
SHARED_WIDTH = 400  # up to this many terms, one pass over the rows serves every link between complete variables
MOST_RESIDUALS = 1 << 25  # with a nuisance design, all rows of the terms are held at once
CURVE_DEGREE = 3

Rows = NDArray[np.intp] | slice


class Coding(NamedTuple):
    """One variable's terms. With an order: its normal score, then that score's powers. Without: indicators."""

    values: np.ndarray  # for each row, a normal score or a code
    table: NDArray[np.float64] | None  # [term, code]
    width: int
    linear: int  # how many of the terms enter a straight model
    signed: bool  # it has an order, or only two values
    compared: tuple[str, ...]  # the lower and the higher of exactly two values, or else ()

    def terms(self, rows: Rows) -> NDArray[np.float64]:
        if self.table is not None:
            return self.table.take(self.values[rows], axis=1)
        return powers(self.values[rows].astype(float), self.width)


def powers(scores: NDArray[np.float64], degree: int) -> NDArray[np.float64]:
    """Higher powers are of a bounded score, so that a few extreme rows cannot make a curve."""
    if degree == 1:
        return scores[None]
    bounded = np.clip(scores, -2.0, 2.0)
    squares = bounded * bounded
    return np.array([scores, squares, squares * bounded][:degree])


def code(data: Dataset, variable: int) -> Coding:
    values = data.column(variable)
    if data.from_matrix:  # only the covariances of its rows are real, and not their ranks
        return Coding((values - values.mean()) / values.std(), None, 1, 1, True, ())
    if data.is_numeric[variable]:
        present = data.present(variable) if data.incomplete[variable] else slice(None)
        distinct, places, counts = np.unique(values[present], return_inverse=True, return_counts=True)
        scores = np.zeros(data.n_rows, np.float32)
        scores[present] = level_scores(counts)[places]
        compared = tuple(f"{value:g}" for value in distinct) if len(distinct) == 2 else ()
        return Coding(scores, None, int(np.clip(len(distinct) - 1, 1, CURVE_DEGREE)), 1, True, compared)
    counts = np.bincount(values, minlength=MISSING + 1)[:MISSING]
    seen = np.flatnonzero(counts)
    signed = data.kinds[variable] != "categorical" or len(seen) <= 2
    if signed:
        columns = powers(level_scores(counts[seen]), int(np.clip(len(seen) - 1, 1, CURVE_DEGREE)))
    else:
        columns = np.delete(np.eye(len(seen)), counts[seen].argmax(), axis=0)
    table = np.zeros((len(columns), MISSING + 1))
    table[:, seen] = columns
    compared = tuple(data.labels[variable][level] for level in seen) if len(seen) == 2 else ()
    return Coding(values, table, len(table), 1 if signed else len(table), signed, compared)


class Moments(NamedTuple):
    """Centred cross products of some variables' terms, over the rows that are complete for all of them."""

    products: NDArray[np.float64]
    starts: dict[int, int]  # each variable's first term
    n: int
    worth: float  # the number of independent rows that they amount to


class Terms:
    """The terms of some variables of a Dataset. Each variable is coded once, when first needed."""

    def __init__(self, data: Dataset, variables: Sequence[int] = ()) -> None:
        """Many models will be fitted to `variables`, which may therefore share their cross products."""
        self.data = data
        self._common = [variable for variable in variables if not data.incomplete[variable]]
        self._codings: dict[int, Coding] = {}

    def __getitem__(self, variable: int) -> Coding:
        if variable not in self._codings:
            self._codings[variable] = code(self.data, variable)
        return self._codings[variable]

    def rows(self, variables: Sequence[int]) -> NDArray[np.intp]:
        return np.arange(self.data.n_rows)[self.complete(variables)]

    def centred(self, block: NDArray[np.float64], rows: Rows) -> tuple[NDArray[np.float64], float]:
        """Terms less their means and their fit by the Dataset's nuisance design, and what their rows are then worth."""
        nuisance, n = self.data.nuisance, block.shape[1]
        if nuisance is None or not n:
            return block - block.sum(axis=1, keepdims=True) / max(n, 1), n
        if n < self.data.n_rows:
            nuisance = nuisance.take(np.arange(self.data.n_rows)[rows])
        return nuisance.residuals(block), n * nuisance.row_share

    def complete(self, variables: Sequence[int]) -> Rows:
        masks = [self.data.present(variable) for variable in variables if self.data.incomplete[variable]]
        return np.flatnonzero(np.logical_and.reduce(masks)) if masks else slice(None)

    def linear(self, variables: Sequence[int], rows: Rows) -> NDArray[np.float64]:
        """[term, row]: a constant, and then the straight terms of each variable."""
        count = self.data.n_rows if isinstance(rows, slice) else len(rows)
        blocks = (self[variable].terms(rows)[: self[variable].linear] for variable in variables)
        return np.concatenate([np.ones((1, count)), *blocks])

    def design(self, variables: Sequence[int], rows: NDArray[np.intp]) -> NDArray[np.float64]:
        """`linear`, and then the nuisance design written out, for a model that cannot work on residuals."""
        blocks, nuisance = [self.linear(variables, rows)], self.data.nuisance
        if nuisance is not None:
            blocks += [np.unique(factor)[1:, None] == factor for factor in nuisance.factors[:, rows]]
            centred = nuisance.covariates[:, rows] - nuisance.covariates[:, rows].mean(axis=1, keepdims=True)
            blocks.append(centred / np.maximum(centred.std(axis=1, keepdims=True), 1e-12))
        return np.concatenate(blocks)

    def moments(self, variables: Sequence[int]) -> Moments:
        if self._shared and all(variable in self._shared.starts for variable in variables):
            return self._shared
        return self._sum_products(variables)

    @cached_property
    def _shared(self) -> Moments | None:
        width = sum(self[variable].width for variable in self._common)
        fits = self.data.nuisance is None or width * self.data.n_rows <= MOST_RESIDUALS
        return self._sum_products(self._common) if fits and 0 < width <= SHARED_WIDTH else None

    def _sum_products(self, variables: Sequence[int]) -> Moments:
        rows, codings = self.complete(variables), [self[variable] for variable in variables]
        *starts, width = np.cumsum([0, *(coding.width for coding in codings)]).tolist()
        n, step = self.data.n_rows if isinstance(rows, slice) else len(rows), max(CHUNK_VALUES // width, 1024)
        first_terms = dict(zip(variables, starts, strict=True))
        if self.data.nuisance is not None:
            block, worth = self.centred(np.concatenate([coding.terms(rows) for coding in codings]), rows)
            return Moments(block @ block.T, first_terms, n, worth)
        products, sums = np.zeros((width, width)), np.zeros(width)
        for start in range(0, n, step):
            part = slice(start, start + step) if isinstance(rows, slice) else rows[start : start + step]
            block = np.concatenate([coding.terms(part) for coding in codings])
            products += block @ block.T
            sums += block.sum(axis=1)
        return Moments(products - np.outer(sums, sums / max(n, 1)), first_terms, n, n)
