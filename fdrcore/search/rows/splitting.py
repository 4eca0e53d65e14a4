"""Turns a table of dependent rows into the plain tables that any search can take."""

from dataclasses import replace

import numpy as np

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.dependence import earlier_rows, values_of
from fdrcore.data.rows.structure import RowStructure
from fdrcore.data.rows.totals import without_common_factor, without_total
from fdrcore.data.rows.transforms import normal_scores, on_additive_scale
from fdrcore.search.rows.between import between_groups
from fdrcore.search.rows.inner import Inner
from fdrcore.search.rows.pooling import discounted_rows, pooled_rows
from fdrcore.search.rows.scope import Scope
from fdrcore.search.rows.within import within_groups


def split_rows(data: Dataset) -> list[Inner]:
    """The table within groups, which is the only one if there are no groups, and the table between them.

    A composition doubles them. Another column may follow a share as it is, whereas two shares can only be compared
    once they are freed from their total.
    """
    structure = data.structure
    assert structure is not None
    data = replace(data, structure=None, notes=())
    names = set(structure.composition)
    parts = [variable for variable, name in enumerate(data.names) if name in names]
    scope = Scope(composition=frozenset(parts if len(parts) > 2 else ()))
    inners = []
    if len(scope.composition) < len(data.names):
        for pooled in pooled_rows(data, structure):
            if own := pooled.scope.independent - scope.composition - scope.taken:
                inners.append(
                    pooled._replace(scope=scope._replace(pooled=True, independent=own, fixed=pooled.scope.fixed))
                )
                scope = scope._replace(taken=scope.taken | own)
        inners = _levels(data, structure, scope) + inners
    if scope.composition:
        numbers = data.numbers.copy()
        numbers[data.slots[parts]] = without_total(numbers[data.slots[parts]])
        derived = tuple(each for each in data.derived if each.twin or {each.column, *each.sources}.isdisjoint(parts))
        inners += _levels(replace(data, numbers=numbers, derived=derived), structure, scope._replace(ratios=True))
    return inners


def _levels(data: Dataset, structure: RowStructure, scope: Scope) -> list[Inner]:
    scaled = _scaled(data, structure)
    if not structure.has_within_level:
        levels = [discounted_rows(scaled, structure)]
    else:
        within = within_groups(scaled, structure)
        levels = [inner for inner in (within, between_groups(scaled, structure, within)) if inner is not None]
    return [inner._replace(scope=scope._replace(fixed=inner.scope.fixed)) for inner in levels]


def _scaled(data: Dataset, structure: RowStructure) -> Dataset:
    """With the continuous variables as they are to be tested."""
    design = structure.within_design if structure.has_within_level else structure.nuisance
    earlier = earlier_rows(structure.groups, structure.steps, 1) if structure.steps is not None else None
    if design:
        data = replace(data, numbers=on_additive_scale(data.numbers, design, earlier if structure.lags else None))
    if not structure.common_factor:
        return data
    ordered = np.array([kind != "categorical" for kind in data.kinds])
    if ordered.sum() < 3:
        return data
    return replace(
        data,
        kinds=tuple("numeric" if own else kind for own, kind in zip(ordered, data.kinds, strict=True)),
        labels=tuple(() if own else labels for own, labels in zip(ordered, data.labels, strict=True)),
        codes=data.codes[data.slots[~ordered]],
        numbers=without_common_factor(normal_scores(values_of(data, np.flatnonzero(ordered).tolist()))),
    )
