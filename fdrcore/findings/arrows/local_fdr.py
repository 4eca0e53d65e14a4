"""From predictors to each claim's local FDR. `python -m benchmarks.findings.fit_directions` writes the weights."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fdrcore.findings.arrows.predictors import possible

CALIBRATION = Path(__file__).with_name("calibration.json")

# A q-value is at least this share of the claim's own local FDR, so that many sure claims cannot carry a doubtful one.
OWN_SHARE = 0.2


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(CALIBRATION.read_text(encoding="utf-8"))


def local_fdr(claim: str, predictors: Mapping[str, NDArray[np.float64]]) -> NDArray[np.float64]:
    log_odds = np.sum([weight * predictors[name] for name, weight in _weights()[claim].items()], axis=0)
    return np.where(possible(claim, predictors), np.exp(-np.logaddexp(0.0, log_odds)), 1.0)


def q_values(local: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean local FDR of the claims that are at least as sure."""
    ranked = np.sort(local)
    means = np.cumsum(ranked) / np.arange(1, len(local) + 1)
    return np.maximum(means[np.searchsorted(ranked, local, side="right") - 1], OWN_SHARE * local)
