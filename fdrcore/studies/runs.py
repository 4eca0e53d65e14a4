"""What a study keeps of each result: counts on fixed grids, so that replicates can be averaged."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fdrcore.evaluation.scoring import Evaluation

# The report averages over q from 0.001 to 0.1 in steps of 0.001. The coarser rest is for calibration plots.
CONTROL_LEVELS = np.arange(1, 101) / 1000
Q_GRID = np.r_[CONTROL_LEVELS, np.arange(11, 31) / 100]

# It averages over t from 0 to alpha in 100 steps, and draws 50 values from 1e-8 to 0.1.
EVEN_STEPS = 101
DRAWN_THRESHOLDS = np.logspace(-8, -1, 50)

COUNTS = ("kept", "true", "false")
TOTALS = ("auc", "tests", "search_seconds", "estimate_seconds")


def t_grid(max_threshold: float) -> NDArray[np.float64]:
    """The even steps, then the drawn thresholds."""
    return np.r_[np.linspace(0, max_threshold, EVEN_STEPS), DRAWN_THRESHOLDS]


@dataclass(frozen=True)
class Run:
    """One method and estimator on one sample. It holds only what JSON can."""

    method: str
    estimator: str
    positives: int
    negatives: int
    max_threshold: float
    by_t: dict[str, list[float]]  # kept, true, false and estimate on t_grid
    by_q: dict[str, list[float]]  # kept, true and false on Q_GRID
    totals: dict[str, float]  # TOTALS, and any count of each error type, worst-max-k or score of arrows


def record(evaluation: Evaluation, method: str, estimator: str, extras: Mapping[str, float]) -> Run:
    result, skeleton = evaluation.result, evaluation.result.skeleton
    thresholds = t_grid(skeleton.max_threshold)

    def counts(kept: NDArray[np.intp]) -> dict[str, list[float]]:
        return {
            "kept": (kept - skeleton.exempt.sum()).tolist(),
            "true": evaluation.true_counts[kept].tolist(),
            "false": evaluation.false_counts[kept].tolist(),
        }

    totals = evaluation.auc, int(skeleton.test_count), skeleton.seconds, result.seconds
    return Run(
        method=method,
        estimator=estimator,
        positives=evaluation.positives,
        negatives=evaluation.negatives,
        max_threshold=skeleton.max_threshold,
        by_t=counts(result.counts_at_t(thresholds)) | {"estimate": result.estimate_at(thresholds).round(8).tolist()},
        by_q=counts(result.counts_at_q(Q_GRID)),
        totals=dict(zip(TOTALS, totals, strict=True)) | dict(extras),
    )
