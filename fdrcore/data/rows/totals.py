"""One thing behind many columns: the total of shares or counts, or a common factor."""

import re
from collections import defaultdict

import numpy as np

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.dependence import Values, sampled_variables, standardised, tamed, values_of
from fdrcore.data.rows.transforms import logarithms

FEWEST_SHARES = 4  # the ratios of three parts cannot tell which two are linked
FEWEST_DRIVEN = 8  # columns
CONSTANT = 0.005  # the spread of a total that only rounding moves
UNEQUAL_TOTALS = 0.2  # the standard deviation of the log of the total
MOST_FITTED = 200  # columns
SAMPLE_ROWS = 500
LEAST_LOADING = 0.5
MOSTLY = 0.78  # of the continuous columns of a table of counts
NEARLY_ALL = 0.85


def find_composition(data: Dataset) -> tuple[list[int], bool]:
    """The variables that are parts of a whole, if any are, and whether they are counts with unequal totals."""
    if len(data.numbers) < FEWEST_SHARES:
        return [], False
    values = data.numbers[:, :: -(-data.n_rows // SAMPLE_ROWS)]
    usable = np.flatnonzero((np.fmin.reduce(values, axis=1) >= 0) & (np.isnan(values).mean(axis=1) < 0.2))
    values = values[usable]
    values = values[:, ~np.isnan(values).any(axis=0)]
    variables = np.flatnonzero(data.is_numeric)[usable]
    if len(values) < FEWEST_SHARES or values.shape[1] < 10 or values.max() > 1e100:
        return [], False
    for parts in _possible_parts(values, [str(data.names[variable]) for variable in variables]):
        totals = values[parts].sum(axis=0)
        spread = np.quantile(np.abs(totals - np.median(totals)), 0.9)
        if len(parts) >= FEWEST_SHARES and spread < min(
            CONSTANT * totals.mean(), 0.2 * values[parts].std(axis=1).max()
        ):
            return variables[parts].tolist(), False
    whole = np.flatnonzero((values == np.floor(values)).all(axis=1))
    fewest = max(FEWEST_DRIVEN, MOSTLY * len(data.numbers))
    if len(whole) >= fewest:
        counts = whole[_follow_their_total(values[whole])]
        if len(counts) >= fewest:
            return variables[counts].tolist(), True
    return [], False


def _possible_parts(values: Values, names: list[str]) -> list[np.ndarray]:
    """All the columns, those that least squares finds to sum to a constant, and those with one stem to their names."""
    found = [np.arange(len(values))]
    if len(values) <= min(MOST_FITTED, values.shape[1] / 2):
        scale = np.maximum(values.max(axis=1), 1e-100)
        scaled = values / scale[:, None]
        weights = np.linalg.solve(scaled @ scaled.T + 1e-9 * np.eye(len(values)), scaled.sum(axis=1)) / scale
        largest = weights[np.argmax(weights * values.mean(axis=1))]
        found.append(np.flatnonzero(np.abs(weights - largest) < 0.2 * largest))
    stems = defaultdict(list)
    for place, name in enumerate(names):
        stems[re.split(r"[\W\d_]", name)[0]].append(place)
    return found + [np.array(places) for places in stems.values() if FEWEST_SHARES <= len(places) < len(values)]


def _follow_their_total(counts: Values) -> np.ndarray:
    """Which columns are counts in proportion to a total that varies widely. None are, unless nearly all are."""
    means = counts.mean(axis=1)
    logs = np.log(counts + 0.5)
    logs -= logs.mean(axis=1, keepdims=True)
    common = np.argsort(-means, kind="stable")[: max(len(counts) // 2, FEWEST_DRIVEN)]
    level = logs[common].mean(axis=0)
    if level.std() < UNEQUAL_TOTALS:
        return np.zeros(len(counts), bool)
    # Without a column's own part of the level, which it would follow even if the columns were independent.
    others = level - np.isin(np.arange(len(logs)), common)[:, None] * logs / len(common)
    slopes = np.vecdot(logs, others) / np.maximum(np.vecdot(others, others), 1e-12)
    skewed = np.mean(standardised(counts) ** 3, axis=1) > 0.3
    follows = (slopes > 0.5) & (slopes < 1.6) & skewed
    # A rare part hardly follows anything, but is a part all the same.
    return (follows | ((means < 5) & skewed)) & (follows[common].mean() >= NEARLY_ALL)


def without_total(parts: Values) -> Values:
    """The logarithms of the parts, as they would be if the whole were not fixed (compare Friedman and Alm 2012).

    Most pairs are unlinked, so the variance of their log ratio is the sum of their own, which gives each part's.
    """
    logs = logarithms(parts)
    complete = ~np.isnan(logs).any(axis=0)
    centred = logs - np.nanmean(logs, axis=1, keepdims=True)
    sample = centred[:, complete]
    own = sample.var(axis=1)
    partners = np.argsort(own, kind="stable")[:: -(-len(sample) // MOST_FITTED)]
    ratios = own[:, None] + own[partners] - 2 * sample @ sample[partners].T / sample.shape[1]
    ratios[ratios < 1e-9 * own.max()] = np.nan
    variances = np.nan_to_num(np.nanmedian(ratios, axis=1), nan=1.0) / 2
    floor = 0.02 * np.median(variances)
    for _ in range(20):
        variances = (variances + np.fmax(np.nanmedian(ratios - variances[partners], axis=1), floor)) / 2
    return _less_factor(centred, np.ones(len(logs)), variances)


def has_common_factor(data: Dataset) -> bool:
    """Whether one factor loads on nearly every column, and explains nearly all that they share."""
    variables = [variable for variable in sampled_variables(data) if data.kinds[variable] != "categorical"]
    if len(variables) < FEWEST_DRIVEN:
        return False
    values = tamed(values_of(data, variables, slice(None, None, -(-data.n_rows // SAMPLE_ROWS))))
    shared = values @ values.T / values.shape[1]
    np.fill_diagonal(shared, 0.0)
    if np.median(np.abs(shared)) < LEAST_LOADING**2:
        return False
    loadings = _loadings(values)
    left = shared - np.outer(loadings, loadings) + np.diag(loadings**2)
    return bool(np.mean(np.abs(loadings) > LEAST_LOADING) >= NEARLY_ALL and np.sum(left**2) < 0.1 * np.sum(shared**2))


def without_common_factor(values: Values) -> Values:
    scaled = standardised(values)
    loadings = _loadings(scaled)
    return _less_factor(np.where(np.isnan(values), np.nan, scaled), loadings, 1 - loadings**2)


def _loadings(values: Values) -> Values:
    """Of one factor, by least squares on the correlations between different columns."""
    rows, squares = values.shape[1], np.vecdot(values, values)
    loadings = np.linalg.svd(values[:, :SAMPLE_ROWS], full_matrices=False)[0][:, 0] * np.sqrt(len(values) / 2)
    for _ in range(50):
        fitted = (values @ (loadings @ values) - squares * loadings) / rows
        loadings = (loadings + (fitted / np.maximum(loadings @ loadings - loadings**2, 1e-9)).clip(-0.99, 0.99)) / 2
    return loadings


def _less_factor(values: Values, loadings: Values, variances: Values) -> Values:
    """Takes out Bartlett's estimate of the factor, and puts back a stand-in for that estimate's error.

    Without it the residuals would sum to zero, and every pair would be linked through the rest.
    """
    known, weights = np.nan_to_num(values), loadings / variances
    precision = np.maximum((weights * loadings) @ ~np.isnan(values), 1e-12)
    residuals = values - np.outer(loadings, weights @ known / precision)
    error = np.empty(values.shape[1])
    # Dealt out by rank, so that the order of the rows does not matter.
    error[np.argsort((known * known).sum(axis=0).round(9), kind="stable")] = np.random.default_rng(0).normal(
        size=len(error)
    )
    if 2 * len(values) < len(error):
        basis = np.nan_to_num(residuals).T
        error -= basis @ np.linalg.lstsq(basis, error, rcond=1e-8)[0]
    return residuals + np.outer(loadings, (error - error.mean()) / error.std() / np.sqrt(precision))
