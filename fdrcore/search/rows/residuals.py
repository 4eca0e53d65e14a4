"""The linear test's features, given a Dataset's nuisance design."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.kernels.citests.basis import FULL_WIDTH, PRESENCE, START

if TYPE_CHECKING:
    from fdrcore.search.skeleton import Skeleton


def remove_nuisance(
    data: Dataset,
    order: NDArray[np.int64],
    features: NDArray[np.floating],
    variables: NDArray[np.int64],
    presence: NDArray[np.float32],
) -> None:
    """Replaces the features by their residuals. Does nothing for independent rows.

    A continuous variable enters as it stands and not by its ranks: it has been put on a scale on which the design is
    additive, and ranks would bend that scale.
    """
    if data.nuisance is None:
        return
    values = features.astype(np.float64)
    continuous = data.is_numeric[order]
    values[variables[continuous, START]] = data.numbers[data.slots[order[continuous]]]
    values[np.repeat(presence[variables[:, PRESENCE]] == 0, variables[:, FULL_WIDTH], axis=0)] = np.nan
    values = np.nan_to_num(data.nuisance.residuals(values))
    spread = np.sqrt(np.mean(values**2, axis=1, keepdims=True))
    features[:] = values / np.where(spread > 0, spread, 1.0)


def on_residuals(skeleton: "Skeleton") -> "Skeleton":
    """With its table's design taken out of the continuous variables, and each row worth as much as before."""
    data = skeleton.data
    if data.nuisance is None:
        return skeleton
    left = replace(Nuisance.empty(data.n_rows), design_effect=1 / data.row_share)
    return replace(skeleton, data=replace(data, numbers=data.nuisance.residuals(data.numbers), nuisance=left))
