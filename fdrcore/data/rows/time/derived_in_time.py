"""Two series that both only rise are each a function of the other, and neither is a copy."""

import numpy as np

from fdrcore.data.dataset import Dataset, Derived
from fdrcore.data.rows.dependence import earlier_rows, shifted, standardised, values_of
from fdrcore.data.rows.transforms import logarithms

SAME_CHANGES = 0.97  # a correlation


def despite_structure(data: Dataset, derived: tuple[Derived, ...]) -> tuple[Derived, ...]:
    """The entries that owe nothing to time."""
    structure = data.structure
    if structure is None or structure.steps is None:
        return derived
    earlier = earlier_rows(structure.groups, structure.steps, 1)

    def changes_with_source(entry: Derived) -> bool:
        if len(entry.sources) > 1 or not data.is_numeric[entry.sources[0]]:
            return True
        values = values_of(data, [entry.column, *entry.sources])
        if not data.is_numeric[entry.column]:
            return bool(
                np.count_nonzero(np.nan_to_num(values - shifted(values, earlier))[0]) > len(data.labels[entry.column])
            )
        scales = np.vstack([values, logarithms(values)])
        changes = standardised(scales - shifted(scales, earlier))
        norms = np.linalg.norm(changes, axis=1)
        return bool((np.abs(changes[::2] @ changes[1::2].T) >= SAME_CHANGES * np.outer(norms[::2], norms[1::2])).any())

    return tuple(filter(changes_with_source, derived))
