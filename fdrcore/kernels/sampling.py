"""Drawing from probability tables."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.jit.compiler import kernel


@kernel
def draw_codes(
    cumulative: NDArray[np.float64], strata: NDArray[np.int64], uniforms: NDArray[np.float64], codes: NDArray[np.uint8]
) -> None:
    """Invert each row's distribution function. Counting has no branch to mispredict, so it beats searching."""
    for row in range(len(codes)):
        code = 0
        for level in range(cumulative.shape[1] - 1):
            code += uniforms[row] >= cumulative[strata[row], level]
        codes[row] = code
