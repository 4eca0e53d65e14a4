"""Small dense algebra for the linear test and scores."""

import math

import numpy as np

from fdrcore.kernels.jit.compiler import inlined, inner, vectorised

CHUNK = 1024  # rows summed in single precision at a time; a chunk of every column also fits the cache


@vectorised
def dot(first: np.ndarray, second: np.ndarray) -> float:
    total = np.float32(0.0)
    for row in range(len(first)):
        total += first[row] * second[row]
    return float(total)


@vectorised
def _add_block(source: np.ndarray, chosen: np.ndarray, i: int, j: int, start: int, out: np.ndarray) -> None:
    """Two rows of `out` by four columns, for one chunk. Each value that is loaded then serves several sums."""
    stop = start + CHUNK
    a, b = source[chosen[i], start:stop], source[chosen[i + 1], start:stop]
    p, q = source[chosen[j], start:stop], source[chosen[j + 1], start:stop]
    r, s = source[chosen[j + 2], start:stop], source[chosen[j + 3], start:stop]
    ap = aq = ar = as_ = bp = bq = br = bs = np.float32(0.0)
    for row in range(len(a)):
        ap, aq, ar, as_ = ap + a[row] * p[row], aq + a[row] * q[row], ar + a[row] * r[row], as_ + a[row] * s[row]
        bp, bq, br, bs = bp + b[row] * p[row], bq + b[row] * q[row], br + b[row] * r[row], bs + b[row] * s[row]
    for place, total in enumerate((ap, aq, ar, as_, bp, bq, br, bs)):
        out[i + place // 4, j + place % 4] += total


@inner
def cross_products(source: np.ndarray, chosen: np.ndarray, out: np.ndarray) -> None:
    """The lower triangle of the cross products of the chosen rows of `source`."""
    for i in range(len(chosen)):
        for j in range(i + 1):
            out[i, j] = 0.0
    for start in range(0, source.shape[1], CHUNK):
        for i in range(len(chosen)):
            # An even row and the next share their whole blocks.
            blocked = (i - i % 2 + 1) // 4 * 4 if i | 1 < len(chosen) else 0
            for j in range(0, 0 if i % 2 else blocked, 4):
                _add_block(source, chosen, i, j, start, out)
            for j in range(blocked, i + 1):
                out[i, j] += dot(source[chosen[i], start : start + CHUNK], source[chosen[j], start : start + CHUNK])


@inlined
def factorise(matrix: np.ndarray, first: int, last: int, skip_from: int, tolerance: float) -> int:
    """Rows first..last of a Cholesky factor, in place, leaving out columns skip_from..first. Returns their rank.

    The diagonal holds reciprocals. A column that the earlier ones explain to within `tolerance` gets 0 there,
    which takes it out of every later row.
    """
    rank = 0
    for i in range(first, last):
        whole = rest = matrix[i, i]
        for j in range(i):
            if skip_from <= j < first:
                continue
            value = matrix[i, j]
            for k in range(min(j, skip_from)):
                value -= matrix[i, k] * matrix[j, k]
            for k in range(first, j):
                value -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = value * matrix[j, j]
            rest -= matrix[i, j] * matrix[i, j]
        independent = rest > tolerance * whole
        matrix[i, i] = 1.0 / math.sqrt(rest) if independent else 0.0
        rank += independent
    return rank
