"""The effects of all the links of a search."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.search.effects.codings import Terms
from fdrcore.search.effects.confounders import Adjustment
from fdrcore.search.effects.models import measure
from fdrcore.search.effects.record import Effect


class EffectModel:
    """Measures any pair of variables by one rule, given the links that a search found. See `Adjustment`."""

    def __init__(self, data: Dataset, links: NDArray[np.int64], found: int, local: bool = False) -> None:
        with one_blas_thread():
            self.adjustment = Adjustment([data], links, found, local)
        self.terms = Terms(data, np.unique(links).tolist())

    def effects(self, pairs: NDArray[np.int64]) -> tuple[Effect, ...]:
        with one_blas_thread():
            return tuple(measure(self.terms, *self.adjustment.of(x, y)) for x, y in pairs.tolist())
