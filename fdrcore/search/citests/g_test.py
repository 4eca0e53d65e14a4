"""The G test, as Armen and Tsamardinos (2014) use it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fdrcore.errors import InputError
from fdrcore.kernels.citests.handles import Test
from fdrcore.runtime.caching import cached_property
from fdrcore.search.citests.contingency import table_test_factory
from fdrcore.search.citests.prepared import PreparedTest


class GTest(PreparedTest):
    sentence = "the G test with adjusted degrees of freedom"

    @cached_property
    def in_tables(self) -> NDArray[np.bool_]:
        return np.ones(len(self.order), bool)

    def factory(self) -> Callable[[], Test]:
        data = self.data
        if data.nuisance is not None:
            raise InputError(
                "The G test cannot allow for rows that depend on one another, or adjust for a column. "
                "Use the calibrated test (auto), or turn off group, time and adjust."
            )
        if len(data.numbers):
            raise InputError(
                f"The G test needs categories, but {data.names[int(np.argmax(data.is_numeric))]!r} is numeric. "
                "Use the calibrated test (auto), or bin the column."
            )
        return table_test_factory(self.new_counter, data.n_rows, calibrated=False)
