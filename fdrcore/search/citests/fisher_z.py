"""Fisher's z test of the partial correlation of the raw values."""

from collections.abc import Callable

from fdrcore.kernels.citests.handles import Test
from fdrcore.search.citests.prepared import PreparedTest


class FisherZ(PreparedTest):
    sentence = "Fisher's z test of partial correlation"

    def factory(self) -> Callable[[], Test]:
        return self.new_linear_test
