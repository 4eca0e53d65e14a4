"""The table with one row for each group."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import MISSING, Dataset
from fdrcore.data.rows.dependence import Positions, Values, sums_by, values_of
from fdrcore.data.rows.nuisance import Nuisance, is_constant_within
from fdrcore.data.rows.structure import RowStructure
from fdrcore.data.rows.transforms import on_additive_scale
from fdrcore.data.screening import screen
from fdrcore.limits import MIN_ROWS
from fdrcore.search.rows.inner import BETWEEN, Inner
from fdrcore.search.rows.within import changing_groups

LEAST_RELIABILITY = 0.25
GROUPS_FOR_A_VARIABLE = 4
SHOWN = 2.0  # a z that leaves a pair to the search
ECHO = 0.5  # by how much of a z the links within groups must have raised a pair's


def between_groups(data: Dataset, structure: RowStructure, within: Inner | None) -> Inner | None:
    """A fixed variable stands as it is, one with an order as its mean, and any other as its commonest label."""
    groups = structure.groups
    if groups is None or groups.max() + 1 < MIN_ROWS:
        return None
    values = values_of(data)
    varies = changing_groups(values, groups) > 0
    ordered = np.array(
        [kind != "categorical" or len(own) <= 2 for kind, own in zip(data.kinds, data.labels, strict=True)]
    )
    averaged = data.is_numeric | (varies & ordered)
    row_design, design = _designs(structure.shared_design, groups)
    values[varies & ordered] = row_design.residuals(values[varies & ordered])
    means = _means(values[averaged], groups).round(10)
    table = Dataset(
        names=data.names,
        kinds=tuple("numeric" if own else kind for own, kind in zip(averaged, data.kinds, strict=True)),
        labels=tuple(() if own else labels for own, labels in zip(averaged, data.labels, strict=True)),
        codes=np.array([_commonest(own, groups) for own in values[~averaged]], np.uint8).reshape(-1, groups.max() + 1),
        numbers=means if design is None else on_additive_scale(means, design),
        nuisance=design,
    )
    # A label that hardly repeats among the groups is another name for them.
    labels = [0 if own else len(np.unique(table.column(variable))) for variable, own in enumerate(averaged)]
    table = screen(table.select(np.flatnonzero(2 * np.array(labels) <= table.n_rows)))
    if len(table.names) < 2:
        return None
    place = {name: variable for variable, name in enumerate(data.names)}
    columns = np.array([place[name] for name in table.names])
    if not table.derived:
        table = replace(table, derived=data.select(columns).derived)
    knowledge, echoes = data.knowledge, np.empty((0, 2), np.intp)
    if within is not None:
        inside = set(within.data.names)
        knowledge = replace(knowledge, required=frozenset(arc for arc in knowledge.required if not inside >= set(arc)))
        echoes = np.argwhere(_echoes(table, values[columns], (varies & ~ordered)[columns], varies[columns], structure))
    arcs = {(table.names[x], table.names[y]) for x, y in echoes.tolist()}
    arcs -= {*knowledge.required, *((effect, cause) for cause, effect in knowledge.required)}
    table = replace(table, notes=(), knowledge=replace(knowledge, forbidden=knowledge.forbidden | arcs))
    firsts = np.unique(groups, return_index=True)[1]
    return Inner(
        table, columns, np.zeros(len(columns), np.int64), BETWEEN, firsts, len(arcs - knowledge.forbidden) // 2
    )


def _designs(nuisance: Nuisance, groups: Positions) -> tuple[Nuisance, Nuisance | None]:
    """The factors that change within groups, which go before the means are taken, and what is left for the means."""
    fixed = np.array([is_constant_within(groups, factor) for factor in nuisance.factors], bool)
    firsts = np.unique(groups, return_index=True)[1]
    means = _means(nuisance.covariates, groups)
    left = Nuisance(
        nuisance.factors[fixed][:, firsts], means[means.var(axis=1) > 1e-6 * nuisance.covariates.var(axis=1)]
    )
    return Nuisance(nuisance.factors[~fixed], nuisance.covariates[:0]), left or None


def _means(values: Values, groups: Positions) -> Values:
    counts = sums_by(groups, (~np.isnan(values)).astype(float))
    return sums_by(groups, np.nan_to_num(values)) / np.where(counts > 0, counts, np.nan)


def _commonest(codes: Values, groups: Positions) -> NDArray[np.uint8]:
    present = ~np.isnan(codes)
    cells, counts = np.unique(groups[present] * 256 + codes[present].astype(np.int64), return_counts=True)
    cells = cells[np.argsort(counts, kind="stable")]
    commonest = np.full(groups.max() + 1, MISSING, np.uint8)
    commonest[cells // 256] = cells % 256
    return commonest


def _echoes(
    table: Dataset, values: Values, unordered: NDArray[np.bool_], varies: NDArray[np.bool_], structure: RowStructure
) -> NDArray[np.bool_]:
    """The pairs whose means are correlated only because their rows are.

    The covariance of the means is that of the groups' true levels plus that of the rows over n (Muthén 1994). A pair
    is ruled out where the second term makes it look dependent, with nothing given or with everything.
    """
    groups, size = structure.groups, len(values)
    assert groups is not None
    count = groups.max() + 1
    means = _means(values, groups)
    centred = (table.nuisance or Nuisance.empty(count)).residuals(means)
    scale = np.sqrt(np.maximum(np.nansum(centred**2, axis=1) / count, 1e-12))[:, None]
    centred = np.nan_to_num(centred) / scale
    errors = _errors_of_means(values - means[:, groups], structure) / scale
    total, noise = centred @ centred.T / count, errors @ errors.T / count
    compared = [(total, total - noise, np.ones(size))]
    if count >= GROUPS_FOR_A_VARIABLE * size:
        variances, axes = np.linalg.eigh(total + 1e-6 * np.eye(size))
        whiten = axes / np.sqrt(variances)
        shares, directions = np.linalg.eigh(whiten.T @ noise @ whiten)
        basis = whiten @ directions
        reliabilities = np.clip(1 - shares, LEAST_RELIABILITY, 1)
        plain, true, spread = (basis / reliabilities**power @ basis.T for power in range(3))
        compared.append((plain / np.sqrt(np.outer(plain.diagonal(), plain.diagonal())), true, spread.diagonal()))
    echoes = np.outer(unordered, varies) | np.outer(varies, unordered)
    for plain, true, variances in compared:
        plain_z, true_z = np.abs(plain) * np.sqrt(count), np.abs(true) * np.sqrt(count / np.outer(variances, variances))
        echoes |= (true_z < SHOWN) & (plain_z > true_z + ECHO)
    echoes &= varies[:, None] | varies  # two fixed variables have no single rows to echo
    np.fill_diagonal(echoes, False)
    return echoes | echoes.T


def _errors_of_means(deviations: Values, structure: RowStructure) -> Values:
    """Columns whose cross products add up to those of the errors of all the groups' means."""
    groups, steps = structure.groups, structure.steps
    assert groups is not None
    sizes = np.bincount(groups)
    if structure.lags and steps is not None:
        # Rows in time are not exchangeable, but the means of a group's two halves nearly are.
        late = steps > (np.bincount(groups, steps) / sizes)[groups]
        return np.nan_to_num(_means(np.where(late, deviations, np.nan), groups))
    return np.nan_to_num(deviations) * np.sqrt(np.sum(1 / sizes) / max(len(groups) - len(sizes), 1))
