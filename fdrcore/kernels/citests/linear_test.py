"""The test of independence wherever a continuous or ordinal variable takes part."""

import math
from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.algebra import CHUNK, cross_products, dot, factorise
from fdrcore.kernels.citests.basis import (
    FULL_WIDTH,
    PRESENCE,
    START,
    UNSEEN_DF,
    WIDTH,
    Design,
    add_features,
    add_flexible_columns,
    needs_flexible_columns,
    start_work,
)
from fdrcore.kernels.citests.latent import factorise_latent, latent_moments, share_left
from fdrcore.kernels.citests.outcome import Outcome
from fdrcore.kernels.citests.tails import bounded_log_tail
from fdrcore.kernels.jit.compiler import inlined, inner

# A column is taken as determined when less than this share of its variance is left.
SINGLE_PRECISION_TOLERANCE = 3e-6
DOUBLE_PRECISION_TOLERANCE = 1e-12
FLEXIBLE_TOLERANCE = 1e-3  # splines on tied values are nearly singular, and would amplify rounding without limit


class LinearTest(NamedTuple):
    """Fisher's z or, when calibrated, Wilks's likelihood ratio between two blocks of features."""

    design: Design
    calibrated: bool
    gram: np.ndarray  # cross products of all features; empty when there are too many to store
    squares: np.ndarray  # its diagonal, which is always stored
    curved_pairs: np.ndarray  # [x, y]: y follows a curve in x; empty when no pair does
    hermite: np.ndarray  # each ordinal variable's series, and zeros for the others
    row_share: float  # the number of independent rows that one row is worth
    # The rest is one thread's scratch space.
    chosen: np.ndarray  # rows: the features of one test; 0, 1, 2, ...; the latent model's columns and their owners
    moments: np.ndarray  # four square matrices
    residuals: np.ndarray  # float32, CHUNK columns


@inlined
def append_features(chosen: np.ndarray, used: int, start: int, width: int) -> int:
    for feature in range(min(width, max(len(chosen) - used, 0))):
        chosen[used + feature] = start + feature
    return used + width


@inlined
def _end_width(test: LinearTest, end: int, other: int) -> int:
    curved = len(test.curved_pairs) > 0 and test.curved_pairs[end, other]
    return test.design.variables[end, FULL_WIDTH if curved else WIDTH]


@inner
def _whiten(factor: np.ndarray, cross: np.ndarray, given: int, middle: int, size: int) -> None:
    """From the cross products of the two ends' residuals to the correlations of their whitened forms, in place."""
    for i in range(middle, size):
        for j in range(given, middle):
            for k in range(given, j):
                cross[i, j] -= cross[i, k] * factor[j, k]
            cross[i, j] *= factor[j, j]
    for i in range(middle, size):
        for j in range(given, middle):
            for k in range(middle, i):
                cross[i, j] -= factor[i, k] * cross[k, j]
            cross[i, j] *= factor[i, i]


@inlined
def _partial_products(factor: np.ndarray, given: int, middle: int, size: int, out: np.ndarray, shift: int) -> None:
    for i in range(middle, size):
        for j in range(given, middle):
            value = factor[i, j]
            for k in range(given):
                value -= factor[i, k] * factor[j, k]
            out[i + shift, j + shift] = value


@inner
def _list_latent_columns(test: LinearTest, x: int, y: int, z: np.ndarray, first: int, given: int, size: int) -> int:
    """Lists the columns of a test less the curves of its ordinal variables. Returns how many are given."""
    variables, columns, owners = test.design.variables, test.chosen[2], test.chosen[3]
    used = 0
    for variable in z:
        ordinal = test.hermite[variable, 0] > 0.0
        for column in range(1 if ordinal else variables[variable, FULL_WIDTH]):
            columns[used], owners[used] = first + column, variable if ordinal else -1
            used += 1
        first += variables[variable, FULL_WIDTH]
    for column in range(size - given):
        columns[used + column], owners[used + column] = given + column, -1
    owners[used] = x if test.hermite[x, 0] > 0.0 else -1
    owners[used + _end_width(test, x, y)] = y if test.hermite[y, 0] > 0.0 else -1
    return used


@inlined
def _canonical_information(
    cross: np.ndarray, rest: np.ndarray, given: int, middle: int, size: int, tolerance: float
) -> float:
    """-log of Wilks's lambda, det(I - C C'), where C is the correlations of the whitened residuals."""
    information = 0.0
    for i in range(middle, size):
        for j in range(middle, i + 1):
            value = 0.0
            for k in range(given, middle):
                value -= cross[i, k] * cross[j, k]
            for k in range(middle, j):
                value -= rest[i, k] * rest[j, k] / rest[k, k] if rest[k, k] > 2.0 * tolerance else 0.0
            rest[i, j] = value
        left = max(rest[i, i], tolerance - 1.0)
        rest[i, i] = 1.0 + left
        information -= math.log1p(left)
    return information


@inner
def _spread_inflation(
    source: np.ndarray,
    chosen: np.ndarray,
    factor: np.ndarray,
    cross: np.ndarray,
    given: int,
    middle: int,
    rows: float,
    residuals: np.ndarray,
) -> float:
    """How much more the products of the residuals vary, along the observed association, than normal ones would.

    It is large when a few rows carry the association: rare levels, mostly zeros, or spreads that rise together.
    """
    size = len(chosen)
    # Each whitened residual of an end is a row of the inverse of the factor. They go above its diagonal.
    for i in range(given, size):
        for j in range(i - 1, -1, -1):
            value = 0.0
            if i < middle or not given <= j < middle:
                value = factor[i, i] * factor[i, j]
                for k in range(j + 1, i):
                    value += factor[k, i] * factor[k, j]
            factor[j, i] = -value * factor[j, j]
    observed = 0.0
    for start in range(0, source.shape[1], CHUNK):
        length = min(CHUNK, source.shape[1] - start)
        for i in range(given, size):
            out, values, scale = residuals[i], source[chosen[i], start:], np.float32(factor[i, i])
            for row in range(length):
                out[row] = values[row] * scale
            for j in range(i):
                if factor[j, i] != 0.0:
                    weight, values = np.float32(factor[j, i]), source[chosen[j], start:]
                    for row in range(length):
                        out[row] += weight * values[row]
        products = residuals[size]
        for row in range(length):
            products[row] = 0.0
        for i in range(middle, size):
            for j in range(given, middle):
                weight, first, second = np.float32(cross[i, j]), residuals[i], residuals[j]
                for row in range(length):
                    products[row] += weight * first[row] * second[row]
        observed += dot(products[:length], products[:length])
    # For normal u and v with correlations C, E (u'Cv)^2 = |C|^2 + |C|^4 + |CC'|^2 (Isserlis).
    norm = square = 0.0
    for i in range(middle, size):
        for j in range(middle, size):
            value = 0.0
            for k in range(given, middle):
                value += cross[i, k] * cross[j, k]
            square += value * value
            norm += value if i == j else 0.0
    return rows * observed / (norm + norm * norm + square) if norm > 0.0 else 1.0


@inlined
def _plainly_unrelated(test: LinearTest, x: int, y: int, ceiling: float) -> bool:
    """Whether two single columns are sure to have a log p-value above the ceiling, as most pairs of a wide table do."""
    if _end_width(test, x, y) > 1 or _end_width(test, y, x) > 1:
        return False
    features, i, j = test.design.features, test.design.variables[x, START], test.design.variables[y, START]
    product = test.gram[i, j] if len(test.gram) else dot(features[i], features[j])
    # Each statistic is below n r^2 / (1 - r^2), and the log of a normal's two tails is above -z^2 / 2 - 0.8 z.
    bound = features.shape[1] * product * product / (test.squares[i] * test.squares[j] - product * product)
    return 0.5 * bound + 0.8 * math.sqrt(bound) < -ceiling


def linear_outcome(
    test: LinearTest, x: int, y: int, z: np.ndarray, floor: float, ceiling: float, thorough: bool
) -> Outcome:
    design, chosen, variables = test.design, test.chosen[0], test.design.variables
    factor, cross = test.moments[0], test.moments[1]
    incomplete = max(variables[x, PRESENCE], variables[y, PRESENCE]) >= 0
    rows = float(design.features.shape[1])
    worth = rows * test.row_share
    if not len(z) and not incomplete and ceiling < 0.0 and _plainly_unrelated(test, x, y, ceiling):
        return Outcome(0.0, 0.0, 1.0, worth, 0.0, 0.0, worth)
    given = unseen = 0
    coarse = False
    for variable in z:
        given = append_features(chosen, given, variables[variable, START], variables[variable, FULL_WIDTH])
        incomplete |= variables[variable, PRESENCE] >= 0
        unseen += variables[variable, UNSEEN_DF]
        coarse |= test.hermite[variable, 0] > 0.0
    middle = append_features(chosen, given, variables[x, START], _end_width(test, x, y))
    size = append_features(chosen, middle, variables[y, START], _end_width(test, y, x))
    if size >= len(chosen):
        return Outcome(0.0, 0.0, 0.0, worth, 0.0, 0.0, 0.0)

    thorough = thorough and test.calibrated
    flexible = thorough and needs_flexible_columns(design, x, y, z)
    source, chosen, constant = design.features, chosen[:size], 1
    tolerance = SINGLE_PRECISION_TOLERANCE
    if incomplete or flexible:
        start_work(design, x, y, z)
        used = add_features(design.work, 1, source, chosen[:given])
        if flexible:
            used = add_flexible_columns(design, used, x, y, z, len(factor) - (size - given))
        size = add_features(design.work, used, source, chosen[given:])
        given, middle = used, used + middle - given
        source, chosen, constant = design.work, test.chosen[1, :size], 0
    if constant and len(test.gram):
        tolerance = tolerance if test.calibrated else DOUBLE_PRECISION_TOLERANCE
        for i in range(size):
            for j in range(i + 1):
                factor[i, j] = test.gram[chosen[i], chosen[j]]
    else:
        cross_products(source, chosen, factor)
        rows = rows if constant else factor[0, 0]
        worth = rows * test.row_share
    latent, latent_given = test.moments[3], 0
    if coarse and rows:
        latent_given = _list_latent_columns(test, x, y, z, 1 - constant, given, size)
        columns, owners = test.chosen[2, : latent_given + size - given], test.chosen[3]
        latent_moments(factor, columns, owners, latent_given, test.hermite, not constant, latent)

    free = worth - constant - unseen - factorise(factor, 0, given, 0, FLEXIBLE_TOLERANCE if flexible else tolerance)
    x_rank = factorise(factor, given, middle, given, tolerance)
    y_rank = factorise(factor, middle, size, given, tolerance)
    x_rank += variables[x, UNSEEN_DF] if x_rank else 0
    y_rank += variables[y, UNSEEN_DF] if y_rank else 0
    df, ranks = float(x_rank * y_rank), x_rank + y_rank
    if df == 0 or free <= ranks:
        return Outcome(0.0, 0.0, 0.0, worth, 0.0, 0.0, max(free, 0.0))
    _partial_products(factor, given, middle, size, cross, 0)
    _whiten(factor, cross, given, middle, size)
    information = _canonical_information(cross, test.moments[2], given, middle, size, tolerance)
    shift = given - latent_given
    if coarse and factorise_latent(latent, test.chosen[3, : size - shift], latent_given, middle - shift):
        _partial_products(latent, latent_given, middle - shift, size - shift, test.moments[2], shift)
        _whiten(factor, test.moments[2], given, middle, size)
        information *= share_left(cross, test.moments[2], given, middle, size)
    correlation = cross[middle, given]
    if not test.calibrated:
        statistic = (free - 2.0) * math.atanh(min(abs(correlation), 1.0 - tolerance)) ** 2
    else:
        # Bartlett's factor for two single columns. For wider blocks it is the smaller one that bounds the tail.
        statistic = (free - ranks + 0.5) * information
        if thorough:
            inflation = _spread_inflation(source, chosen, factor, cross, given, middle, rows, test.residuals)
            statistic = max(free / max(inflation, 1.0) - ranks + 0.5, 0.0) * information
    unbiased = information if df == 1 else max(information - df / free, 0.0)
    return Outcome(bounded_log_tail(statistic, df, floor, ceiling), statistic, df, worth, unbiased, correlation, free)
