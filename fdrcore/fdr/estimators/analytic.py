"""The estimators that need nothing but the ranking: expected false links over kept links."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.fdr.result import Curve, Resampling
from fdrcore.search.skeleton import Skeleton
from fdrcore.search.stepup import dependent_nulls, expected_false, independent_nulls


def bh_curve(skeleton: Skeleton, _: Resampling) -> Curve:
    return _step_up_curve(skeleton, independent_nulls(skeleton.hypotheses))


def by_curve(skeleton: Skeleton, _: Resampling) -> Curve:
    return _step_up_curve(skeleton, dependent_nulls(skeleton.hypotheses))


def posterior_curve(skeleton: Skeleton, _: Resampling) -> Curve:
    return _per_link(skeleton, np.cumsum(np.exp(skeleton.log_scale[~skeleton.exempt])))


def _step_up_curve(skeleton: Skeleton, family: float) -> Curve:
    return _per_link(skeleton, expected_false(skeleton.log_p[~skeleton.exempt], family))


def _per_link(skeleton: Skeleton, false: NDArray[np.float64]) -> Curve:
    return Curve(skeleton.log_scale[~skeleton.exempt], false / np.arange(1, len(false) + 1))
