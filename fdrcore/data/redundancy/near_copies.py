"""Columns that differ from another by so little that the rows cannot say which of the two has a link.

Where y follows x with correlation r, the test of y and x given a copy with correlation rho has a noncentrality of
about n (1 - rho^2) r^2 / (1 - r^2). For a moderate link, r = 0.4, that is under 3^2 until n (1 - rho^2) reaches 50.
"""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.normal_scores import normal_scores
from fdrcore.data.redundancy.comparing import count_gaps, covers, least_evidence
from fdrcore.data.rows.dependence import values_of

TELLING_ROWS = 50
UNSHARED = (0.001, 0.012)  # the bounds of 1 - rho^2: always a copy below the first, and never above the second
COMPARISONS = (64, 2048)  # pairs of rows in the screen, for the widest tables and for narrow ones
SCREEN_WORK = 1e9
LEAST_COSINE = 0.75  # a near-copy has 0.93, or 0.83 with a fifth of its rows missing
MOST_DRIFT = 0.5  # autocorrelation of their difference: with more, they are two series that share a trend
BLOCK = 1024


def find_near_copies(data: Dataset) -> dict[int, int]:
    """Each near-copy with its source: the one with fewer gaps, or else less spread, since noise adds to that."""
    pairs = _screen(data)
    if not pairs:
        return {}
    gaps, partners = count_gaps(data), dict[int, list[int]]()
    for first, second in pairs:
        partners.setdefault(first, []).append(second)
        partners.setdefault(second, []).append(first)
    values = {variable: _scale(data, variable) for variable in partners}
    most_unshared = np.clip(TELLING_ROWS / data.n_rows, *UNSHARED)
    sources: dict[int, int] = {}
    settled = set()
    for source in sorted(partners, key=lambda variable: (gaps[variable], _spread(data, variable), variable)):
        if source in settled:
            continue
        settled.add(source)
        compare = _compare_scores if data.is_numeric[source] else _compare_codes
        for column in sorted(set(partners[source]) - settled):
            both = data.present(source) & data.present(column)
            if not covers(data, source, column):
                continue
            unshared, evidence = compare(values[source][both], values[column][both])
            if unshared <= most_unshared and evidence > least_evidence(data):
                sources[column] = source
                settled.add(column)
    return sources


def _screen(data: Dataset) -> list[tuple[int, int]]:
    """Pairs of columns that nearly always agree on which of two rows is larger or, for codes, whether they differ."""
    count = int(np.clip(SCREEN_WORK / len(data.names) ** 2, *COMPARISONS))
    first, second = np.random.default_rng(0).integers(data.n_rows, size=(2, count))
    signs = np.sign(values_of(data, rows=first) - values_of(data, rows=second)).astype(np.float32)
    signs[~data.is_numeric] = np.abs(signs[~data.is_numeric])
    known = ~np.isnan(signs)
    signs[~known] = 0
    signs -= known * (signs.sum(axis=1) / np.maximum(known.sum(axis=1), 1))[:, None].astype(np.float32)
    signs /= np.maximum(np.linalg.norm(signs, axis=1, keepdims=True), 1e-6)
    pairs = []
    for members in (np.flatnonzero(data.is_numeric), np.flatnonzero(~data.is_numeric)):
        own = signs[members]
        for start in range(0, len(own), BLOCK):
            cosines = own[start : start + BLOCK] @ own[start:].T
            np.fill_diagonal(cosines, 0)
            for row in np.flatnonzero(np.abs(cosines, out=cosines).max(axis=1) > LEAST_COSINE).tolist():
                others = members[start + np.flatnonzero(cosines[row] > LEAST_COSINE)].tolist()
                pairs += [(int(members[start + row]), other) for other in others if other > members[start + row]]
    return pairs


def _scale(data: Dataset, variable: int) -> np.ndarray:
    return normal_scores(data.column(variable)) if data.is_numeric[variable] else data.column(variable)


def _spread(data: Dataset, variable: int) -> float:
    values = data.column(variable)[data.present(variable)]
    if data.is_numeric[variable]:
        return float(np.abs(values - np.median(values)).mean())
    return float(1 - np.sum((np.bincount(values) / len(values)) ** 2))


def _compare_scores(first: NDArray[np.float64], second: NDArray[np.float64]) -> tuple[float, float]:
    """1 - rho^2, and the log likelihood ratio against independence, less that of rows that share one value."""
    untied = len(first) - max(np.unique(values, return_counts=True)[1].max() for values in (first, second))
    if untied < 3:
        return 1.0, 0.0
    correlation = float(np.corrcoef(first, second)[0, 1])
    differences = first / first.std() - np.sign(correlation) * second / second.std()
    if np.diff(differences).var() < 2 * (1 - MOST_DRIFT) * differences.var():
        return 1.0, 0.0
    unshared = max(1 - correlation**2, UNSHARED[0] / 2)
    return unshared, -(untied - 2) / 2 * np.log(unshared)


def _compare_codes(first: NDArray[np.uint8], second: NDArray[np.uint8]) -> tuple[float, float]:
    """Twice Goodman and Kruskal's 1 - lambda, which for two even labels is 1 - rho^2, and the log likelihood ratio."""
    cells = np.bincount(first.astype(np.intp) * 256 + second, minlength=1 << 16).reshape(256, 256)
    errors = len(first) - min(cells.max(axis=0).sum(), cells.max(axis=1).sum())
    margins = cells.sum(axis=0), cells.sum(axis=1)
    departures = len(first) - max(margin.max() for margin in margins)
    repeats = margins[0][margins[0] > 1] - 1  # only a repeat could have disagreed
    return 2 * errors / departures if departures else 1.0, float(repeats @ np.log(repeats.sum() / repeats))
