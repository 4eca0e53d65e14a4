"""The table of changes: within groups, and from one time to the next."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.knowledge import Arc, Knowledge
from fdrcore.data.rows.dependence import (
    Positions,
    earlier_rows,
    innovations,
    means_by,
    standardised,
    sums_by,
    values_of,
)
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.structure import RowStructure
from fdrcore.limits import MIN_ROWS, check_size
from fdrcore.search.knowledge import allowed_arcs
from fdrcore.search.rows.design_effect import centring_effect, design_effect
from fdrcore.search.rows.inner import WITHIN, Inner, lagged_name
from fdrcore.search.rows.short_panels import without_nickell_bias

REQUIRED_LAGS = 3  # of a variable's own past. The search decides on the longer ones
FEWEST_CHANGING = 5  # groups, or else a fifth of them
PREDICTED = 1e-4  # a variable with less of its variance left, as age has given the year, tells nothing new


def within_groups(data: Dataset, structure: RowStructure) -> Inner | None:
    """Past values are variables of their own, in a closed earlier tier, and each variable's own past is required."""
    sources = _source_rows(structure, data.n_rows)
    rows = sources[0]
    if len(rows) < MIN_ROWS:
        return None
    nuisance = structure.within_design.take(rows)
    groups = None if structure.groups is None else np.unique(structure.groups[rows], return_inverse=True)[1]
    values = values_of(data)
    now, *pasts = (nuisance.residuals(values[:, own]) for own in sources[: 1 + REQUIRED_LAGS])
    known = ~np.isnan(sum(pasts, now))
    news = innovations(np.where(known, now, 0.0), [np.where(known, past, 0.0) for past in pasts])
    changing = np.vecdot(news, news) > PREDICTED * np.nansum(now**2, axis=1)
    if groups is not None:
        changing &= changing_groups(values[:, rows], groups) >= min(FEWEST_CHANGING, (groups.max() + 1) / 5)
    present = np.flatnonzero(changing)
    if len(present) < 2 or len(rows) - nuisance.rank < MIN_ROWS / 2:
        return None

    data = data.select(present)
    derived = {entry.column for entry in data.derived}
    own = [variable for variable in range(len(present)) if variable not in derived]
    steps = None if structure.steps is None else structure.steps[rows]
    effect = design_effect(standardised(news[present[own]]), groups, steps, nuisance.row_share)
    if pasts:
        fitted = 1 + min(len(nuisance.covariates), 1) if groups is None else groups.max() + 1
        effect += centring_effect(now[present[own]], pasts[0][present[own]], len(rows) / fitted)
    inner = _with_pasts(data, own, sources, replace(nuisance, design_effect=effect) or None)
    if structure.lags and groups is not None and steps is not None:
        inner = without_nickell_bias(inner, own, structure.lags, groups, steps)
    columns = np.concatenate([present, np.tile(present[own], structure.lags)])
    lags = np.repeat(np.arange(structure.lags + 1), [len(present), *[len(own)] * structure.lags])
    return Inner(inner, columns, lags, "" if groups is None else WITHIN, rows)


def changing_groups(values: NDArray[np.float64], groups: Positions) -> NDArray[np.intp]:
    """For each variable, the number of groups in which it takes two values."""
    present, values = ~np.isnan(values), standardised(values)
    means = means_by(groups, values, present)
    return np.count_nonzero(sums_by(groups, np.abs(values - means[:, groups]) * present > 1e-9), axis=1)


def _source_rows(structure: RowStructure, count: int) -> Positions:
    """For lags from 0 on, the rows that supply the values. A row needs its whole past, and another in its group."""
    sources = np.arange(count)[None]
    if structure.steps is not None:
        earlier = (earlier_rows(structure.groups, structure.steps, lag) for lag in range(1, structure.lags + 1))
        sources = np.vstack([sources, *earlier])
    sources = sources[:, (sources >= 0).all(axis=0) & (True if structure.targets is None else structure.targets)]
    if structure.groups is None or not sources.size:
        return sources
    groups = structure.groups[sources[0]]
    return sources[:, np.bincount(groups)[groups] > 1]


def _with_pasts(data: Dataset, own: list[int], sources: Positions, nuisance: Nuisance | None) -> Dataset:
    now = replace(data.take(sources[0]), nuisance=nuisance)
    lags = len(sources) - 1
    if not lags:
        return now
    check_size(now.n_rows, len(data.names) + lags * len(own))
    lagged = data.select(own)
    pasts = [lagged.take(rows) for rows in sources[1:]]
    taken = set(map(str, data.names))
    copies = {}
    for lag in range(1, lags + 1):
        for variable in own:
            name = lagged_name(data.names[variable], lag)
            while name in taken:
                name += "′"
            taken.add(name)
            copies[variable, lag] = name
    required = {(name, data.names[variable]) for (variable, lag), name in copies.items() if lag <= REQUIRED_LAGS}
    forbidden: set[Arc] = set()
    if data.knowledge:
        for cause, effect in np.argwhere(~allowed_arcs(data) & ~np.eye(len(data.names), dtype=bool)).tolist():
            causes = [data.names[cause], *(copies[cause, lag] for lag in range(1, lags + 1) if cause in own)]
            forbidden.update((name, data.names[effect]) for name in causes)
    names = tuple(copies.values())
    return replace(
        now,
        names=data.names + names,
        kinds=data.kinds + lagged.kinds * lags,
        labels=data.labels + lagged.labels * lags,
        codes=np.vstack([now.codes, *(past.codes for past in pasts)]),
        numbers=np.vstack([now.numbers, *(past.numbers for past in pasts)]),
        knowledge=Knowledge(
            frozenset(forbidden), data.knowledge.required | required, (names, data.names), frozenset({0})
        ),
    )
