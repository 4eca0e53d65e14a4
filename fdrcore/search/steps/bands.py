"""Whether a variable follows a continuous one along a curve, or only follows its bands.

The tests cannot settle this. They see the continuous variable as a line, which loses to any bands of a U shape.
"""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.normal_scores import normal_scores

DEGREE = 4


def log_odds_of_curve(data: Dataset, source: int, bands: int, y: int) -> float:
    """BIC's log Bayes factor of a polynomial in the source's rank against a mean for each band."""
    rows = data.present(source) & data.present(bands) & data.present(y)
    count, values = int(rows.sum()), data.column(y)[rows]
    if count <= DEGREE + 1:
        return 0.0
    outcomes = normal_scores(values)[:, None] if data.kinds[y] != "categorical" else _indicators(values)[:, 1:]
    _, places, counts = np.unique(data.column(source)[rows], return_inverse=True, return_counts=True)
    ranks = (2 * np.cumsum(counts) - counts)[places] / count - 1

    def log_evidence(design: NDArray[np.float64]) -> float:
        residuals = outcomes - design @ np.linalg.lstsq(design, outcomes)[0]
        spread = np.linalg.slogdet(residuals.T @ residuals / count + 1e-9 * np.eye(outcomes.shape[1])).logabsdet
        return float(-count * spread - design.shape[1] * outcomes.shape[1] * np.log(count)) / 2

    curves = (np.polynomial.legendre.legvander(ranks, degree) for degree in range(1, DEGREE + 1))
    return max(map(log_evidence, curves)) - log_evidence(_indicators(data.column(bands)[rows]))


def _indicators(codes: np.ndarray) -> NDArray[np.float64]:
    return (codes[:, None] == np.unique(codes)).astype(np.float64)
