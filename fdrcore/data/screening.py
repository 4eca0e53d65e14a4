"""The last step of preparing: dropping columns that cannot be linked, and naming those that repeat others."""

from collections.abc import Collection, Hashable
from dataclasses import replace

import numpy as np

from fdrcore.data.dataset import Dataset, Derived
from fdrcore.data.notes import LEFT_OUT, Note, quoted
from fdrcore.data.redundancy.derived import find_derived
from fdrcore.data.redundancy.dummies import merge_dummies
from fdrcore.data.rows.time.derived_in_time import despite_structure

GLANCE = 256  # rows that settle most columns


def screen(data: Dataset, *, factors: bool = False, keep: Collection[Hashable] = ()) -> Dataset:
    """With `factors`, indicator columns become the factor that they mark, other than those named in `keep`."""
    data = _with_derived(without_constants(data))
    if factors and (merged := merge_dummies(data, keep)) is not data:
        data = _with_derived(merged)
    return replace(data, notes=(*data.notes, *(_note(data, entry) for entry in data.derived)))


def without_constants(data: Dataset) -> Dataset:
    varies = _varies(data, GLANCE)
    if data.n_rows > GLANCE and not varies.all():
        varies[~varies] = _varies(data.select(np.flatnonzero(~varies)), data.n_rows)
    if varies.all():
        return data
    dropped = np.flatnonzero(~varies).tolist()
    notes = [
        Note(data.names[variable], LEFT_OUT + ("it never varies." if data.present(variable).any() else "it is empty."))
        for variable in dropped
    ]
    constants = [(data.names[variable], len(data.labels[variable])) for variable in dropped]
    kept = data.select(np.flatnonzero(varies))
    return replace(kept, notes=(*data.notes, *notes), constants=(*data.constants, *constants))


def _with_derived(data: Dataset) -> Dataset:
    return replace(data, derived=despite_structure(data, find_derived(data)) if len(data.names) > 1 else ())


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
        text = f"It repeats {sources}. The data cannot tell which of them has a link, so they share one node."
    else:
        text = f"It follows exactly from {sources}. It has a link of its own only where it explains the link best."
    return Note(data.names[entry.column], text)
