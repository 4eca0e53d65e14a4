"""Turns a table of dependent rows into the plain tables that any search can take."""

from dataclasses import replace

import numpy as np

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.dependence import earlier_rows, values_of
from fdrcore.data.rows.scales import normal_scores, on_additive_scale
from fdrcore.data.rows.structure import RowStructure
from fdrcore.data.rows.totals import without_common_factor, without_total
from fdrcore.search.rows.between import between_groups
from fdrcore.search.rows.inner import Inner
from fdrcore.search.rows.within import within_groups


def split_rows(data: Dataset) -> list[Inner]:
    """The table within groups, which is the only one if there are no groups, and the table between them."""
    structure = data.structure
    assert structure is not None
    scaled = _scaled(replace(data, structure=None, notes=()), structure)
    within = within_groups(scaled, structure) if structure.has_within_level else None
    return [inner for inner in (within, between_groups(scaled, structure, within)) if inner is not None]


def _scaled(data: Dataset, structure: RowStructure) -> Dataset:
    """With the continuous variables as they are to be tested."""
    design = structure.within_design if structure.has_within_level else structure.nuisance
    earlier = earlier_rows(structure.groups, structure.steps, 1) if structure.steps is not None else None
    numbers = data.numbers.copy()
    parts = [data.names.index(name) for name in structure.composition if name in data.names]
    if len(parts) > 2:
        numbers[data.slots[parts]] = without_total(numbers[data.slots[parts]])
    data = replace(data, numbers=on_additive_scale(numbers, design, earlier if structure.lags else None))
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
