"""What a pair of variables looks like: plain, and with other variables held fixed."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.errors import InputError
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.search.effects.codings import Terms
from fdrcore.search.effects.confounders import thinned
from fdrcore.search.effects.models import measure
from fdrcore.search.effects.record import Effect
from fdrcore.search.explain.explanation import explain
from fdrcore.search.problem import position_of
from fdrcore.search.rows.inner import BETWEEN
from fdrcore.search.skeleton import Part, Skeleton, parts_of

MOST_ROWS = 100_000
MOST_POINTS = 800
MOST_LABELS = 10
MOST_STEPS = 3
ROWS_PER_STRATUM = 10
CURVE_POINTS = 25
WHISKERS = (0.05, 0.25, 0.5, 0.75, 0.95)


class Scatter(NamedTuple):
    points: NDArray[np.float64]  # [point, axis], a sample of the rows
    curve: NDArray[np.float64]


class Boxes(NamedTuple):
    quantiles: NDArray[np.float64]  # [label of x, WHISKERS]
    counts: NDArray[np.int64]


class Mosaic(NamedTuple):
    shares: NDArray[np.float64]  # [label of x, label of y]


class Axis(NamedTuple):
    name: str
    labels: tuple[str, ...]  # none for a continuous one
    limits: tuple[float, float] = (0.0, 1.0)


class Panel(NamedTuple):
    held: tuple[Hashable, ...]
    shape: Scatter | Boxes | Mosaic
    effect: Effect


class PairData(NamedTuple):
    x: Axis
    y: Axis
    panels: tuple[Panel, ...]  # each holds more fixed than the one before
    linked: bool


def pair_data(skeleton: Skeleton, x: Hashable, y: Hashable, rank: int | None = None) -> PairData:
    """A link is adjusted as its effect is. Any other pair is given the set that separated it, one member at a time.

    `rank` chooses among several links of one pair, at different lags or levels.
    """
    skeleton.data.require_rows("A picture")
    ends = position_of(skeleton.data, x), position_of(skeleton.data, y)
    if ends[0] == ends[1]:
        raise InputError("Choose two different variables.")
    if rank is None:
        rank = next(iter(np.flatnonzero(np.isin(skeleton.pairs[: skeleton.believed], ends).all(axis=1)).tolist()), None)
    part, first, second = _locate(skeleton, ends, rank)
    data, effect = part.skeleton.data, None if rank is None else skeleton.effects[rank]
    if effect is not None:
        given = [data.names.index(name) for name in effect.given if name in data.names]
        steps = [given] if given or data.nuisance else []
    else:
        trial = explain(
            replace(part.skeleton, data=thinned(data, MOST_ROWS)), data.names[first], data.names[second]
        ).trial
        # The trial may be of a column that stands for an end, and so be given that end.
        given = [variable for variable in trial.given if variable not in (first, second)] if trial else []
        sizes = sorted({*range(1, min(len(given) + 1, MOST_STEPS)), len(given)})
        steps = [given[:size] for size in sizes if size or data.nuisance]
    if _is_discrete(data, second) and not _is_discrete(data, first):
        first, second = second, first
    chosen = thinned(data.select([first, second, *given]), MOST_ROWS)
    terms = Terms(chosen)
    rows = terms.rows(range(len(chosen.names)))
    if len(rows) < 3 or not all(np.ptp(chosen.column(end)[rows]) for end in (0, 1)):
        rows, steps = terms.rows((0, 1)), []
    if len(rows) < 3:
        raise InputError(f"Fewer than three rows have both {x!r} and {y!r}, so there is nothing to show.")
    pair = chosen.select([0, 1]).take(rows)
    sides = [_Side(pair, end, _units(skeleton.data, part, inner)) for end, inner in enumerate((first, second))]
    design = skeleton.data.structure.columns if skeleton.data.structure else ()
    with one_blas_thread():
        panels = [_panel(replace(pair, nuisance=None), sides, ())]
        for step in steps:
            nuisance = _holding(terms, range(2, 2 + len(step)), rows, pair.nuisance)
            held = tuple(data.names[variable] for variable in step) + (design if pair.nuisance else ())
            panels.append(_panel(replace(pair, nuisance=nuisance), sides, held or ("the order of the rows",)))
    if effect is not None and effect.kind and (steps or not effect.given):
        panels[-1] = panels[-1]._replace(effect=effect)
    return PairData(sides[0].axis, sides[1].axis, tuple(panels), effect is not None)


def _locate(skeleton: Skeleton, ends: tuple[int, int], rank: int | None) -> tuple[Part, int, int]:
    """The plain table that holds the pair, and its two variables there."""
    for part in parts_of(skeleton):
        if rank is not None and rank in part.ranks:
            first, second = part.skeleton.pairs[part.ranks == rank][0].tolist()
            return (part, first, second) if part.columns[first] == ends[0] else (part, second, first)
        inner = [np.flatnonzero((part.columns == end) & (part.lags == 0)) for end in ends]
        if rank is None and all(map(len, inner)) and part.scope.covers(*ends):
            return part, int(inner[0][0]), int(inner[1][0])
    x, y = (skeleton.data.names[end] for end in ends)
    raise InputError(f"{x!r} and {y!r} do not vary at the same level of the rows, so they cannot be compared.")


def _is_discrete(data: Dataset, variable: int) -> bool:
    return data.kinds[variable] == "categorical" or 0 < len(data.labels[variable]) <= MOST_LABELS


def _units(data: Dataset, part: Part, inner: int) -> NDArray[np.float64] | None:
    """The user's own values of a column that the search of dependent rows has put on another scale."""
    column, structure = int(part.columns[inner]), data.structure
    if structure is None or part.level == BETWEEN or part.scope.ratios or not data.is_numeric[column]:
        return None
    return data.column(column)[data.present(column)].astype(float)


def _holding(terms: Terms, given: Sequence[int], rows: NDArray[np.intp], base: Nuisance | None) -> Nuisance:
    """Categories are held fixed cell by cell where the rows allow it, and the rest along curves."""
    data, nuisance = terms.data, base or Nuisance.empty(len(rows))
    discrete = [variable for variable in given if _is_discrete(data, variable)]
    if discrete:
        codes = np.array([data.column(variable)[rows] for variable in discrete])
        cells = np.zeros(len(rows), np.int64)
        for own in codes:
            cells = np.unique(cells * 256 + own, return_inverse=True)[1]
        for factor in [cells] if cells.max() * ROWS_PER_STRATUM < len(rows) else codes:
            nuisance = nuisance.with_factor(factor)
    for variable in given:
        if variable not in discrete:
            nuisance = nuisance.with_covariates(terms[variable].terms(rows))
    return nuisance


class _Side:
    """One variable of the pair. A continuous one is adjusted as a normal score, and shown in its own units."""

    def __init__(self, pair: Dataset, end: int, units: NDArray[np.float64] | None) -> None:
        values, name = pair.column(end), str(pair.names[end])
        if _is_discrete(pair, end):
            counts = np.bincount(values)
            shown = np.sort(np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_LABELS)])
            labels = [pair.labels[end][code] for code in shown]
            self.terms = (values == shown[:, None]).astype(float)
            if not (rest := 1 - self.terms.sum(axis=0)).any():
                self.axis = Axis(name, tuple(labels))
            else:
                self.terms, self.axis = np.vstack([self.terms, rest]), Axis(name, (*labels, "(others)"))
            return
        self.terms = Terms(pair)[end].terms(slice(None))[:1]
        if pair.labels[end]:
            name += " (rank)"
        order = np.argsort(self.terms[0])
        self._scores = self.terms[0][order]
        self._values = values[order].astype(float) if units is None else np.quantile(units, ndtr(self._scores))
        low, high = np.quantile(self._values, [0.005, 0.995], method="nearest").tolist()
        if low == high:
            low, high = self._values[[0, -1]].tolist()
        self.axis = Axis(name, (), (low, high))

    def in_units(self, scores: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.interp(scores, self._scores, self._values)


def _panel(pair: Dataset, sides: list[_Side], held: tuple[Hashable, ...]) -> Panel:
    terms, (x, y) = Terms(pair), sides
    left_x, left_y = (terms.centred(side.terms, slice(None))[0] for side in sides)
    mean_x, mean_y = x.terms.mean(axis=1), y.terms.mean(axis=1)
    shape: Scatter | Boxes | Mosaic
    if y.axis.labels:
        # What independence would give, plus the covariance that is left.
        shares = np.maximum(np.outer(mean_x, mean_y) + left_x @ left_y.T / pair.n_rows, 0)
        shape = Mosaic(shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-12) * mean_x[:, None])
    elif x.axis.labels:
        # Partial residuals: the labels keep their fitted differences, and all else is taken out.
        slopes = np.linalg.lstsq(left_x.T, left_y[0], rcond=1e-8)[0]
        values = y.in_units(mean_y + left_y[0] + slopes @ (x.terms - mean_x[:, None] - left_x))
        quantiles = [np.quantile(values[own > 0], WHISKERS) for own in x.terms]
        shape = Boxes(np.array(quantiles), x.terms.sum(axis=1).astype(np.int64))
    else:
        across, up = left_x[0] + mean_x, left_y[0] + mean_y
        shown = np.random.default_rng(0).permutation(pair.n_rows)[:MOST_POINTS]
        grid, heights = _smooth(across, up)
        points = np.column_stack([x.in_units(across[shown]), y.in_units(up[shown])])
        shape = Scatter(points, np.column_stack([x.in_units(grid), y.in_units(heights)]))
    return Panel(held, shape, measure(terms, 0, 1)._replace(given=held, plain_sign=0))


def _smooth(x: NDArray[np.float64], y: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Local linear regression with a Gaussian kernel, over the middle 96% of x."""
    low, high = np.quantile(x, [0.02, 0.98]).tolist()
    grid = np.linspace(low, high, CURVE_POINTS)
    offsets = x - grid[:, None]
    weights = np.exp(-0.5 * (offsets / max(2 * x.std() * len(x) ** -0.2, 1e-9)) ** 2) + 1e-12
    weights /= weights.sum(axis=1, keepdims=True)
    centres = (weights * offsets).sum(axis=1)
    offsets -= centres[:, None]
    slopes = (weights * offsets) @ y / ((weights * offsets**2).sum(axis=1) + 1e-3 * x.var() + 1e-12)
    return grid, weights @ y - slopes * centres
