"""A few contrasts in place of a variable's many indicators, whose tests would cost the cube of their number.

Other variables meet such a variable only through their means in its levels. So the principal directions of those means
carry all that a linear test can use, and are exact where there are no more other columns than directions.
"""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import MISSING

MOST_CONTRASTS = 48
MOST_WITNESSES = 2000  # columns


def level_contrasts(
    codes: NDArray[np.uint8], columns: NDArray[np.float32], others: list[NDArray[np.uint8]]
) -> NDArray[np.float64]:
    """Centred scores for each code, a row for each contrast. `others` are the other variables with many levels."""
    from scipy.sparse import csr_array

    rows = len(codes)
    counts = np.bincount(codes, minlength=MISSING + 1)[:MISSING]
    levels = np.flatnonzero(counts)
    roots = np.sqrt(counts[levels])
    members = csr_array((np.ones(rows, np.float32), (codes, np.arange(rows))), (MISSING + 1, rows))[levels]
    columns = columns[:MOST_WITNESSES].T
    # A column is 0 where it is missing.
    means = members @ columns / np.maximum(members @ (columns != 0), 1)
    blocks = [roots[:, None] * means / np.maximum(columns.std(axis=0), 1e-12)]
    for other in others:
        table = np.bincount(codes.astype(np.intp) << 8 | other, minlength=1 << 16).reshape(256, 256)[levels, :MISSING]
        blocks.append(table / roots[:, None] * np.sqrt(rows / np.maximum(table.sum(axis=0), 1)))
    profile, constant = np.hstack(blocks), roots / np.linalg.norm(roots)
    profile -= np.outer(constant, constant @ profile)
    variances, directions = np.linalg.eigh(profile @ profile.T)
    count = np.clip(np.count_nonzero(variances > 1e-9 * variances[-1]), 1, MOST_CONTRASTS)
    scores = np.zeros((count, MISSING + 1))
    scores[:, levels] = (directions[:, : -count - 1 : -1] * np.sqrt(rows) / roots[:, None]).T
    return scores
