"""The last step of preparing: dropping columns that cannot be linked, and naming those that repeat others."""

from dataclasses import replace

import numpy as np

from fdrcore.data.dataset import Dataset, Derived
from fdrcore.data.notes import LEFT_OUT, Note, quoted
from fdrcore.data.redundancy.derived import find_derived

GLANCE = 256  # rows that settle most columns


def screen(data: Dataset) -> Dataset:
    varies = _varies(data, GLANCE)
    if data.n_rows > GLANCE and not varies.all():
        varies[~varies] = _varies(data.select(np.flatnonzero(~varies)), data.n_rows)
    notes = [
        Note(data.names[variable], LEFT_OUT + ("it never varies." if data.present(variable).any() else "it is empty."))
        for variable in np.flatnonzero(~varies).tolist()
    ]
    if notes:
        data = data.select(np.flatnonzero(varies))
    derived = find_derived(data) if len(data.names) > 1 else ()
    return replace(data, derived=derived, notes=(*data.notes, *notes, *(_note(data, entry) for entry in derived)))


def _varies(data: Dataset, rows: int) -> np.ndarray:
    codes, numbers = data.codes[:, :rows], data.numbers[:, :rows]
    varies = np.empty(len(data.names), bool)
    # Adding 1 wraps MISSING round to 0, where it cannot be the largest code.
    varies[~data.is_numeric] = codes.min(axis=1).astype(int) + 1 < (codes + np.uint8(1)).max(axis=1)
    varies[data.is_numeric] = np.fmin.reduce(numbers, axis=1) < np.fmax.reduce(numbers, axis=1)
    return varies


def _note(data: Dataset, entry: Derived) -> Note:
    sources = quoted([data.names[source] for source in entry.sources], 8)
    if entry.twin:
        text = f"It repeats {sources}, where their links are shown. The data cannot tell which of the two has them."
    else:
        text = f"It follows exactly from {sources}, so the links that they share are shown there."
    return Note(data.names[entry.column], text)
