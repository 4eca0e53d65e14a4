"""The variables whose rows are independent once a few others are given, and the table that tests them on all rows.

A test is valid if either end's residual is independent from row to row. Such a variable needs no group means and no
past, which would only throw away what the other end's levels say.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.adjustment import with_adjusted
from fdrcore.data.rows.dependence import (
    Positions,
    Values,
    critical_z,
    earlier_rows,
    intraclass,
    lagged_correlations,
    sampled_variables,
    standardised,
    tamed,
    values_of,
    variance_ratios,
)
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.structure import RowStructure
from fdrcore.data.rows.transforms import normal_scores
from fdrcore.search.rows.inner import WITHIN, Inner
from fdrcore.search.rows.scope import Scope
from fdrcore.search.rows.within import changing_groups

MOST_FEATURES = 600
MOST_INDICATORS = 12  # of one variable
MOST_PREDICTORS = 6
FEWEST_GROUPS = 20
LEVEL = 0.02  # lenient, since to overlook dependence is the costly mistake
PERSISTENT, MIMICKED = 0.75, 0.7  # autocorrelations
FEWEST_ROWS = 100  # that can show a residual to be independent
SURE = 1e-5  # a p-value, for predictors that were picked from many


def pooled_rows(data: Dataset, structure: RowStructure) -> Iterator[Inner]:
    """First for the variables that need only the user's adjustment, then for those that need the shared design."""
    groups = structure.groups if structure.groups is not None and structure.groups.max() >= FEWEST_GROUPS else None
    if structure.common_factor or len(data.names) > MOST_FEATURES or (groups is None and data.n_rows < FEWEST_ROWS):
        return
    memory = np.zeros(len(data.names))  # each variable's autocorrelation
    if structure.steps is not None:
        plain = tamed(values_of(data))
        memory = lagged_correlations(plain, earlier_rows(structure.groups, structure.steps, 1), None).r.diagonal()
    if groups is None and structure.lags and memory.max() <= PERSISTENT:
        return  # the past takes little from a cause that forgets quickly
    shared = structure.within_design if groups is None else structure.shared_design
    asked = Nuisance.empty(data.n_rows)
    for values, continuous in zip(structure.adjusted_values, structure.continuous, strict=True):
        asked = with_adjusted(asked, values, continuous)
    designs = [asked] * (shared.rank > asked.rank and not structure.composition)
    for design in designs + [shared] * (groups is not None or structure.lags > 0):
        if independent := _independent(data, structure, groups, memory, design, shared):
            inner = _all_rows(data, structure, design or None)
            yield inner._replace(scope=inner.scope._replace(independent=frozenset(independent)))


def _independent(
    data: Dataset, structure: RowStructure, groups: Positions | None, memory: Values, design: Nuisance, shared: Nuisance
) -> set[int]:
    features, owners = _features(data, design)
    residuals, predictors = _residuals(features, owners)
    dependent = _is_dependent(residuals, features, structure, groups is not None)
    independent = set(owners.tolist()) - set(owners[dependent].tolist()) - {entry.column for entry in data.derived}
    independent -= set(np.flatnonzero(memory > MIMICKED).tolist())  # a few slow series can mimic another
    if groups is None and structure.lags:
        independent &= {
            int(owners[own]) for own, causes in enumerate(predictors) if (memory[owners[causes]] > PERSISTENT).any()
        }
    if design is not shared:
        for own in np.flatnonzero(np.isin(owners, list(independent))).tolist():
            if not _needs_no_design(features[own], features[predictors[own]], shared):
                independent.discard(int(owners[own]))
    return independent


def _needs_no_design(target: Values, predictors: Values, design: Nuisance) -> bool:
    """The design adds nothing to the predictors, whereas they add to it, and so are not merely standing in for it."""
    from scipy.special import fdtrc

    rows = np.flatnonzero(target)
    design, count = design.take(rows), len(predictors)
    free = len(rows) - design.rank - count - 1
    if not count or not design.rank or free < len(rows) / 2:
        return False
    own, *others = design.residuals(np.vstack([target[rows], predictors[:, rows]]))
    given, plain = np.array(others).T, predictors[:, rows].T
    both = np.sum((own - given @ np.linalg.lstsq(given, own)[0]) ** 2)
    alone = np.sum((target[rows] - plain @ np.linalg.lstsq(plain, target[rows])[0]) ** 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        adds_design = fdtrc(design.rank, free, max(alone / both - 1, 0) * free / design.rank)
        add_predictors = fdtrc(count, free, max(own @ own / both - 1, 0) * free / count)
    return bool(adds_design > LEVEL and add_predictors < SURE)


def discounted_rows(data: Dataset, structure: RowStructure) -> Inner:
    """For groups that are mostly single rows: Kish's design effect for the average pair of residuals."""
    assert structure.groups is not None
    features, owners = _features(data.select(sampled_variables(data)), structure.shared_design)
    ratios, _, sizes = variance_ratios(_residuals(features, owners)[0], structure.groups)
    likeness = np.mean(intraclass(ratios, sizes)) ** 2
    effect = 1 + (np.bincount(structure.groups)[structure.groups].mean() - 1) * likeness
    return _all_rows(data, structure, replace(structure.shared_design, design_effect=float(effect)))


def _all_rows(data: Dataset, structure: RowStructure, design: Nuisance | None) -> Inner:
    rows = np.arange(data.n_rows) if structure.targets is None else np.flatnonzero(structure.targets)
    columns, level, scope = np.arange(len(data.names)), "", Scope()
    if structure.groups is not None:
        fixed = changing_groups(values_of(data), structure.groups) == 0
        level, scope = WITHIN, Scope(fixed=frozenset(columns[fixed].tolist()))
    if design is not None:
        data = replace(data, numbers=normal_scores(data.numbers).copy(order="C"), nuisance=design)
    return Inner(data.take(rows), columns, np.zeros_like(columns), level, rows, scope=scope)


def _features(data: Dataset, design: Nuisance) -> tuple[Values, NDArray[np.intp]]:
    """Normal scores and indicators, given the design, and the variable that each belongs to."""
    blocks = []
    for variable, values in enumerate(values_of(data)):
        if data.kinds[variable] == "categorical":
            codes, counts = np.unique(values[~np.isnan(values)], return_counts=True)
            common = codes[np.argsort(-counts, kind="stable")][: 1 if len(codes) <= 2 else MOST_INDICATORS]
            blocks.append(np.where(np.isnan(values), np.nan, values == common[:, None]))
        else:
            blocks.append(normal_scores(values[None]))
    owners = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
    return standardised(design.residuals(np.vstack(blocks))), owners


def _residuals(features: Values, owners: NDArray[np.intp]) -> tuple[Values, list[list[int]]]:
    """Of each feature, given the features of other variables that forward selection picks by BIC; and those."""
    gram, rows = features @ features.T, features.shape[1]
    least = (np.log(rows) + np.log(len(features))) / rows
    residuals, picked = features.copy(), []
    for target in range(len(features)):
        products, squares = gram[target].copy(), gram.diagonal().copy()
        chosen: list[int] = []
        basis = np.empty((0, len(features)))
        while len(chosen) < MOST_PREDICTORS:
            usable = (owners != owners[target]) & (squares > 1e-4 * rows)
            gains = np.where(usable, products**2 / np.maximum(squares, 1e-12), 0.0)
            if gains.max() <= least * max(squares[target], 1e-6):
                break
            chosen.append(best := int(gains.argmax()))
            basis = np.vstack([basis, (gram[best] - basis[:, best] @ basis) / np.sqrt(squares[best])])
            products -= basis[-1] * basis[-1, target]
            squares -= basis[-1] ** 2
        picked.append(chosen)
        present = np.flatnonzero(features[target])
        predictors = features[chosen][:, present]
        weights = np.linalg.lstsq(predictors @ predictors.T, predictors @ features[target, present])[0]
        residuals[target, present] -= weights @ predictors
    return standardised(np.where(features == 0, np.nan, residuals)), picked


def _is_dependent(residuals: Values, features: Values, structure: RowStructure, grouped: bool) -> NDArray[np.bool_]:
    dependent = np.count_nonzero(residuals, axis=1) == 0
    if grouped:
        assert structure.groups is not None
        _, p_values, _ = variance_ratios(residuals, structure.groups)
        dependent |= p_values < LEVEL
    if structure.steps is None:
        return dependent
    for lag in range(1, max(structure.lags, 1) + 1):
        earlier = earlier_rows(structure.groups, structure.steps, lag)
        dependent |= lagged_correlations(residuals, earlier, None).z.diagonal() > critical_z(lag * lag, 2 * LEVEL)
        z = lagged_correlations(residuals, earlier, None, features).z
        dependent |= (np.abs(z) > critical_z(len(features) * lag, LEVEL)).any(axis=1)
    return dependent
