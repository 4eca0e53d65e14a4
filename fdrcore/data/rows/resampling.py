"""Resamples that keep dependent rows together."""

from dataclasses import replace

import numpy as np

from fdrcore.data.dataset import Dataset
from fdrcore.limits import MIN_ROWS

FEWEST_GROUPS = 2 * MIN_ROWS  # so that a resample has enough of them to search between


def resampled(data: Dataset, rng: np.random.Generator, repeats: bool) -> Dataset:
    """A bootstrap sample of whole groups, of blocks of time, or of rows. Without `repeats`, each comes once at most."""
    structure = data.structure

    def draw(count: int) -> np.ndarray:
        drawn = rng.integers(count, size=count)
        return drawn if repeats else np.unique(drawn)

    if structure is not None and structure.groups is not None and structure.groups.max() + 1 >= FEWEST_GROUPS:
        sizes = np.bincount(structure.groups)
        members = np.split(np.argsort(structure.groups, kind="stable"), np.cumsum(sizes)[:-1])
        chosen = draw(len(sizes))
        sample = data.take(np.concatenate([members[group] for group in chosen]))
        assert sample.structure is not None
        groups = np.repeat(np.arange(len(chosen)), sizes[chosen])  # a group that is drawn twice is two groups
        return replace(sample, structure=replace(sample.structure, groups=groups))
    if structure is None or structure.steps is None:
        return data.take(draw(data.n_rows))
    # The rows that are not drawn stay, as the past of those that are.
    periods = np.unique(structure.steps, return_inverse=True)[1]
    blocks = periods // max(int((periods.max() + 1) ** (1 / 3)), 1)
    return replace(data, structure=replace(structure, targets=np.isin(blocks, draw(blocks.max() + 1))))
