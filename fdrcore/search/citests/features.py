"""Prepares a Dataset for the linear test: normal scores, indicators and curve terms, or raw values."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.data.dataset import MISSING, Dataset
from fdrcore.errors import InputError
from fdrcore.kernels.citests import basis
from fdrcore.kernels.citests.algebra import CHUNK
from fdrcore.kernels.citests.basis import CODES, FULL_WIDTH, ORDER, PRESENCE, START, UNSEEN_DF, WIDTH, Design
from fdrcore.kernels.citests.binding import bind
from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.latent import HERMITE_TERMS
from fdrcore.kernels.citests.linear_test import LinearTest
from fdrcore.kernels.citests.ranks import CURVE_TERMS, normal_scores
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import BATCH_VALUES, batches, map_threads
from fdrcore.search.citests.contrasts import MOST_CONTRASTS, level_contrasts
from fdrcore.search.citests.nonlinearity import add_curves, find_curves
from fdrcore.search.citests.ordinal import hermite_series
from fdrcore.search.rows.residuals import remove_nuisance

MAX_FEATURE_BYTES = 8 << 30
MAX_STORED_FEATURES = 6000  # their cross products take 288 MB
MAX_TEST_COLUMNS = 600
FLEXIBLE_COLUMNS = 96


class Features(NamedTuple):
    """What all threads share. The fields are those of Design and LinearTest."""

    features: NDArray[np.float32]
    variables: NDArray[np.int64]
    presence: NDArray[np.float32]
    order: NDArray[np.int32]
    gram: NDArray[np.float64]
    curved_pairs: NDArray[np.bool_]
    hermite: NDArray[np.float64]


def linear_test_factory(data: Dataset, shared: Features, largest_set: int, calibrated: bool) -> Callable[[], Test]:
    widths = np.sort(shared.variables[:, FULL_WIDTH])
    columns = min(int(widths[-largest_set - 2 :].sum()) + 1, MAX_TEST_COLUMNS)
    room = columns + (FLEXIBLE_COLUMNS if len(shared.order) or widths[-1] > 1 else 0)

    codes = np.require(data.codes, requirements=["C", "W"])

    squares = np.array(
        shared.gram.diagonal() if len(shared.gram) else np.vecdot(shared.features, shared.features), float
    )

    def new_test() -> Test:
        work = np.empty((room, data.n_rows), np.float32)
        parts = LinearTest(
            Design(shared.features, shared.variables, shared.presence, shared.order, codes, work),
            calibrated,
            shared.gram,
            squares,
            shared.curved_pairs,
            shared.hermite,
            data.row_share,
            chosen=np.tile(np.arange(room), (4, 1)),
            moments=np.empty((4, room, room)),
            residuals=np.empty((room + 1, CHUNK), np.float32),
        )
        return bind(parts)

    return new_test


def raw_features(data: Dataset, order: NDArray[np.int64]) -> Features:
    """Standardised values, for Fisher's z as published."""
    values = np.array([_as_numbers(data, variable) for variable in order])
    variables, presence = _describe(data, order, np.ones(len(order), np.int64))
    variables[:, CODES] = -1
    values -= np.nanmean(values, axis=1, keepdims=True)
    values /= np.maximum(np.nanmax(np.abs(values), axis=1, keepdims=True), np.finfo(float).tiny)
    np.nan_to_num(values, copy=False)
    remove_nuisance(data, order, values, variables, presence)
    no_order, no_curves = np.empty((0, data.n_rows), np.int32), np.empty((0, 0), bool)
    return Features(
        values.astype(np.float32),
        variables,
        presence,
        no_order,
        _gram(values),
        no_curves,
        np.zeros((len(order), HERMITE_TERMS)),
    )


def scored_features(data: Dataset, order: NDArray[np.int64], threads: int | None, progress: Progress) -> Features:
    """A normal score for each ordered variable, with curve terms where needed, and indicators for the others."""
    ordered = np.array([data.kinds[variable] != "categorical" for variable in order.tolist()])
    seen = {place: _levels_seen(data, order[place]) for place in np.flatnonzero(~ordered).tolist()}
    widths = np.ones(len(order), np.int64)
    widths[~ordered] = [min(max(len(levels) - 1, 1), MOST_CONTRASTS) for levels in seen.values()]
    if widths.sum() * data.n_rows * 4 > MAX_FEATURE_BYTES:
        raise InputError(
            f"Numbers mixed with {widths.sum():,} category levels over {data.n_rows:,} rows need more than "
            f"{MAX_FEATURE_BYTES >> 30} GB. Leave out the columns with the most levels, or use fewer rows."
        )
    variables, presence = _describe(data, order, widths)
    features = np.zeros((widths.sum(), data.n_rows), np.float32)
    many = {place: len(levels) - 1 for place, levels in seen.items() if len(levels) - 1 > MOST_CONTRASTS}
    for place in seen.keys() - many.keys():
        block = features[variables[place, START] :][: widths[place]]
        present = presence[variables[place, PRESENCE]]
        block[:] = data.column(order[place]) == seen[place][: widths[place], None]
        block -= block.sum(axis=1, keepdims=True) / max(present.sum(), 1) * present

    scored = np.flatnonzero(ordered)
    # Only a discrete variable can jump at a threshold, and finding the jump needs the rows in order.
    orders = np.empty((len(scored) if len(data.codes) else 0, data.n_rows), np.int32)
    variables[scored[: len(orders)], ORDER] = np.arange(len(orders))

    def score(batch: slice) -> None:
        values = _sortable(data, order[scored[batch]])
        ranked, scores = np.argsort(values, axis=1), np.empty(values.shape, np.float32)
        if data.from_matrix:
            scores[:] = values / values.std(axis=1, keepdims=True)
        else:
            normal_scores(values, ranked, _half_rank_quantiles(data.n_rows), scores)
        features[variables[scored[batch], START]] = scores
        if len(orders):
            orders[batch] = ranked

    parts = batches(len(scored), BATCH_VALUES // data.n_rows)
    progress.begin("Ranking values", len(parts))
    map_threads(score, parts, threads, progress)
    if many:
        features = _with_contrasts(data, order, features, variables, many)
    remove_nuisance(data, order, features, variables, presence)
    curved, curved_pairs = find_curves(
        features, variables, presence, scored[:0] if data.from_matrix else scored, progress
    )
    terms, hermite = curved * CURVE_TERMS, np.zeros((len(order), HERMITE_TERMS))
    # Residuals have no levels, and are continuous to the test.
    for place in np.flatnonzero(ordered & (variables[:, CODES] >= 0)).tolist() if data.nuisance is None else ():
        terms[place] = np.clip(variables[place, basis.CODE_LEVELS] - 2, 0, CURVE_TERMS)
        hermite[place] = hermite_series(data.codes[variables[place, CODES]], features[variables[place, START]])
    if terms.any():
        features = add_curves(features, variables, presence, terms)
        remove_nuisance(data, order, features, variables, presence)
    return Features(features, variables, presence, orders, _gram(features), curved_pairs, hermite)


def _with_contrasts(
    data: Dataset,
    order: NDArray[np.int64],
    features: NDArray[np.float32],
    variables: NDArray[np.int64],
    many: dict[int, int],
) -> NDArray[np.float32]:
    """Fills the blocks of the variables with many levels, given with their df. Updates `variables` to match."""
    used = ~np.repeat(np.isin(np.arange(len(order)), list(many)), variables[:, WIDTH])
    codes, narrow = {place: data.codes[data.slots[order[place]]] for place in many}, features[used]
    for place, df in many.items():
        scores = level_contrasts(codes[place], narrow, [codes[other] for other in many if other != place])
        block = slice(variables[place, START], variables[place, START] + len(scores))
        features[block], used[block] = scores[:, codes[place]], True
        variables[place, [WIDTH, FULL_WIDTH, UNSEEN_DF]] = len(scores), len(scores), df - len(scores)
    variables[:, START] = np.cumsum(variables[:, WIDTH]) - variables[:, WIDTH]
    return features[used]


def _levels_seen(data: Dataset, variable: int) -> NDArray[np.uint8]:
    """Rarest first, so that the level left without an indicator is the commonest."""
    counts = np.bincount(data.codes[data.slots[variable]], minlength=256)[:MISSING]
    return np.argsort(counts, kind="stable")[-max(int(np.count_nonzero(counts)), 1) :].astype(np.uint8)


def _describe(
    data: Dataset, order: NDArray[np.int64], widths: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Design.variables and Design.presence. The last row of presence, which -1 picks, is all ones."""
    variables = np.full((len(order), UNSEEN_DF + 1), -1)
    variables[:, UNSEEN_DF] = 0
    variables[:, START] = np.cumsum(widths) - widths
    variables[:, WIDTH] = variables[:, FULL_WIDTH] = widths
    variables[:, CODES] = np.where(data.is_numeric[order], -1, data.slots[order])
    variables[:, basis.CODE_LEVELS] = [len(data.labels[variable]) for variable in order.tolist()]
    gaps = np.empty(len(order), bool)
    gaps[data.is_numeric], gaps[~data.is_numeric] = (
        np.isnan(data.numbers.min(axis=1)),
        data.codes.max(axis=1) == MISSING,
    )
    incomplete = np.flatnonzero(gaps[order])
    variables[incomplete, PRESENCE] = np.arange(len(incomplete))
    presence = np.ones((len(incomplete) + 1, data.n_rows), np.float32)
    for row, variable in enumerate(order[incomplete]):
        column = data.column(variable)
        presence[row] = ~np.isnan(column) if data.is_numeric[variable] else column != MISSING
    return variables, presence


def _as_numbers(data: Dataset, variable: int) -> NDArray[np.float64]:
    if data.is_numeric[variable]:
        return data.numbers[data.slots[variable]]
    values = pd.to_numeric(np.array(data.labels[variable]), errors="coerce")
    if np.isnan(values).any() or (data.kinds[variable] == "categorical" and len(values) > 2):
        raise InputError(
            f"Fisher's z needs numbers, but {data.names[variable]!r} is a category. "
            "Use the calibrated test (auto), or make the column numeric."
        )
    return np.pad(values.astype(float), (0, 256 - len(values)), constant_values=np.nan)[
        data.codes[data.slots[variable]]
    ]


def _sortable(data: Dataset, variables: NDArray[np.int64]) -> NDArray[np.float64]:
    """Missing values become infinity, because NumPy's vector sort does not take NaN."""
    numeric = data.is_numeric[variables]
    if numeric.all():
        return np.fmin(data.numbers[data.slots[variables]], np.inf)
    values = np.array([data.column(variable) for variable in variables], float)
    values[~numeric[:, None] & (values == MISSING)] = np.inf
    return np.fmin(values, np.inf, out=values)


@lru_cache(maxsize=4)
def _half_rank_quantiles(rows: int) -> NDArray[np.float64]:
    from scipy.special import ndtri

    return ndtri(np.arange(2 * rows + 2) / (2 * rows + 2))


def _gram(features: NDArray[np.floating]) -> NDArray[np.float64]:
    return cross_products(features) if len(features) <= MAX_STORED_FEATURES else np.empty((0, 0))


def cross_products(features: NDArray[np.floating]) -> NDArray[np.float64]:
    parts = batches(features.shape[1], max(BATCH_VALUES // len(features), 2048))
    blocks = (features[:, rows].astype(float, copy=False) for rows in parts)
    first = next(blocks)
    return sum((block @ block.T for block in blocks), first @ first.T)
