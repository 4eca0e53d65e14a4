"""What a search needs of a test of independence."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.tables.counting import Counter
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.caching import cached_property
from fdrcore.runtime.progress import Progress
from fdrcore.search.citests.contingency import binned, counter_factory
from fdrcore.search.citests.features import Features, linear_test_factory, raw_features
from fdrcore.search.rows.own_past import given_own_past


@dataclass(eq=False)
class PreparedTest(ABC):
    """A test for one Dataset. Its arrays are made on first use, and shared by all threads."""

    data: Dataset
    order: NDArray[np.int64]  # from a kernel's number for a variable to its position in the Dataset
    largest_set: int
    threads: int | None
    progress: Progress

    @property
    @abstractmethod
    def sentence(self) -> str:
        """Completes "Conditional independence was tested by"."""

    @abstractmethod
    def factory(self) -> Callable[[], Test]:
        """Each call of the result gives a handle with its own scratch space. Refuses data that it cannot test."""

    @cached_property
    def in_tables(self) -> NDArray[np.bool_]:
        """The variables that are tested among themselves in contingency tables."""
        return np.zeros(len(self.order), bool)

    @cached_property
    def tables_only(self) -> bool:
        return bool(self.in_tables.all())

    @property
    def scored_by_tables(self) -> bool:
        """Whether contingency tables suit a network of these variables better than a linear model does."""
        return self.tables_only

    @property
    def is_flexible(self) -> bool:
        """Whether its thorough form conditions on more than its plain one: curves, steps or cells."""
        return False

    @cached_property
    def new_test(self) -> Callable[[], Test]:
        return given_own_past(self.factory(), self.data, self.order, self.largest_set)

    @cached_property
    def new_counter(self) -> Callable[[], Counter]:
        return counter_factory(self.data, self.order, self.largest_set)

    @cached_property
    def new_binned_counter(self) -> Callable[[], Counter]:
        """For scores, in which continuous variables take part too."""
        if not len(self.data.numbers):
            return self.new_counter
        return counter_factory(binned(self.data), self.order, self.largest_set)

    @cached_property
    def features(self) -> Features:
        """The columns that stand for the variables in a linear model."""
        return raw_features(self.data, self.order)

    @cached_property
    def correlations(self) -> NDArray[np.float64]:
        from fdrcore.search.citests.moments import expected_correlations  # only scores need them

        with one_blas_thread():
            return expected_correlations(self.features)

    @cached_property
    def new_linear_test(self) -> Callable[[], Test]:
        return linear_test_factory(self.data, self.features, self.largest_set, calibrated=False)
