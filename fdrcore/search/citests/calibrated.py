"""The default test: contingency tables among categorical variables, and a linear model of normal scores elsewhere."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.binding import MixedTest, bind
from fdrcore.kernels.citests.handles import Test
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.caching import cached_property
from fdrcore.search.citests.contingency import table_test_factory
from fdrcore.search.citests.features import Features, linear_test_factory, scored_features
from fdrcore.search.citests.prepared import PreparedTest

# Shares of the variables, in a network that is scored by tables.
LEAST_CATEGORICAL = 0.25
MOST_CONTINUOUS = 0.12


class Calibrated(PreparedTest):
    @property
    def sentence(self) -> str:
        if self.data.from_matrix:
            return "Fisher's z test of the partial correlations in a matrix"
        tables = "the larger p-value of the G test and a moment-matched Pearson test among categorical variables"
        linear = "a likelihood-ratio test on normal scores, with terms for curves, where an ordered variable took part"
        latent = " (conditioning on an ordinal variable both as observed and, by polychoric correlation, as latent)"
        linear += latent * ("ordinal" in self.data.kinds and self.data.nuisance is None)
        return ", and ".join([tables] * bool(self.in_tables.any()) + [linear] * (not self.tables_only))

    @cached_property
    def in_tables(self) -> NDArray[np.bool_]:
        """A table would waste an order, and cannot hold a nuisance design fixed."""
        return (np.array(self.data.kinds)[self.order] == "categorical") & (self.data.nuisance is None)

    @property
    def scored_by_tables(self) -> bool:
        """A line misses the rules and interactions among categories. It wins where ordered variables abound."""
        return bool(self.data.is_numeric.mean() <= MOST_CONTINUOUS and self.in_tables.mean() >= LEAST_CATEGORICAL)

    @property
    def is_flexible(self) -> bool:
        return len(self.data.codes) > 0 or len(self.features.features) > len(self.order)

    @cached_property
    def features(self) -> Features:
        with one_blas_thread():
            return scored_features(self.data, self.order, self.threads, self.progress)

    @cached_property
    def new_linear_test(self) -> Callable[[], Test]:
        return linear_test_factory(self.data, self.features, self.largest_set, calibrated=not self.data.from_matrix)

    def factory(self) -> Callable[[], Test]:
        data = self.data
        if self.in_tables.sum() < 2 and not self.tables_only:
            return self.new_linear_test
        new_tables = table_test_factory(self.new_counter, data.n_rows, calibrated=True)
        if self.tables_only:
            return new_tables
        new_linear = self.new_linear_test
        return lambda: bind(MixedTest(new_tables(), new_linear(), self.in_tables))
