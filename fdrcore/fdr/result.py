"""What every estimator returns."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from fdrcore.errors import InputError
from fdrcore.runtime.progress import Progress
from fdrcore.search.settings import Settings
from fdrcore.search.skeleton import Skeleton
from fdrcore.search.stepup import family_size
from fdrcore.vocabulary import ESTIMATORS, METHODS, STEP_UP

# A threshold copied from the link table has been through exp and log. It must still keep its own link.
_ROUNDING = 1e-12

# A posterior estimate is at least this share of the weakest link's chance of being false. Otherwise many sure links
# could carry one that is probably false past q = 0.05.
OWN_SHARE = 0.1


class Resampling(NamedTuple):
    """What an estimator needs if it simulates."""

    resamples: int
    seed: int
    threads: int | None
    progress: Progress


class Curve(NamedTuple):
    """A step function of the threshold: `values[i]` from `log_t[i]` on, and zero before the first step."""

    log_t: NDArray[np.float64]
    values: NDArray[np.float64]

    def at(self, log_t: ArrayLike) -> NDArray[np.float64]:
        return np.append(0.0, self.values)[np.searchsorted(self.log_t, log_t, side="right")]


@dataclass(frozen=True, eq=False)
class FdrResult:
    """A skeleton with its estimated FDR. Keep links by an FDR level `q` or by a threshold `t` on its scale.

    Assumed links and definitions are always kept and count in no FDR. Links that tie on the scale enter together.
    """

    skeleton: Skeleton
    estimator: str
    curve: Curve  # the estimate, before it is made monotone
    resamples: int = 0
    seed: int = 0
    seconds: float = 0.0

    def __repr__(self) -> str:
        method = self.skeleton.settings.method
        return f"FdrResult({self.count(q=0.05)} of {len(self.skeleton)} links at q = 0.05, {method}, {self.estimator})"

    @cached_property
    def _estimates(self) -> Curve:
        """The one curve behind both q and t."""
        if not ESTIMATORS[self.estimator].needs_probabilities:
            return self.curve
        return self.curve._replace(values=np.maximum(self.curve.values, OWN_SHARE * np.exp(self.curve.log_t)))

    @cached_property
    def q_values(self) -> NDArray[np.float64]:
        """For each rank, the lowest estimated FDR of any threshold that keeps the link."""
        estimates = np.minimum(self._estimates.at(self.skeleton.log_scale), 1.0)
        return np.where(self.skeleton.exempt, 0.0, np.minimum.accumulate(estimates[::-1])[::-1])

    @property
    def links(self) -> pd.DataFrame:
        table = self.skeleton.links
        table.insert(3, "q_value", self.q_values)
        return table

    def select(self, *, q: float | None = None, t: float | None = None) -> pd.DataFrame:
        """The rows of `links` that are kept."""
        return self.links.iloc[: self.count(q=q, t=t)]

    def count(self, *, q: float | None = None, t: float | None = None) -> int:
        """How many links are kept, the assumed ones among them."""
        if q is not None and t is None:
            return int(self.counts_at_q(check_level("q", q)))
        if t is not None and q is None:
            return int(self.counts_at_t(check_level("t", t)))
        raise InputError("Give exactly one of q, an FDR level, and t, a threshold.")

    def counts_at_q(self, levels: ArrayLike) -> NDArray[np.intp]:
        return np.searchsorted(self.q_values, levels, side="right")

    def counts_at_t(self, thresholds: ArrayLike) -> NDArray[np.intp]:
        return np.searchsorted(self.skeleton.log_scale, _log(thresholds), side="right")

    def estimate_at(self, t: ArrayLike) -> Any:
        """The estimated FDR of keeping the links up to `t`: a number for a number, an array for an array.

        A threshold past `skeleton.max_threshold` keeps no further link, and has the estimate of that limit.
        """
        skeleton = self.skeleton
        if np.asarray(t).dtype.kind not in "fiu" or not np.all(np.greater_equal(t, 0)):
            raise InputError(f"t must be a number from 0 to 1, not {t!r}.")
        thresholds = np.minimum(t, skeleton.max_threshold)
        if self.estimator in STEP_UP and not skeleton.method.probability:
            discoveries = self.counts_at_t(thresholds) - skeleton.exempt.sum()
            estimates = family_size(skeleton.hypotheses, self.estimator) * thresholds / np.maximum(discoveries, 1)
        else:
            estimates = self._estimates.at(_log(thresholds))
        return np.minimum(estimates, 1.0)

    def positive_estimate_at(self, t: ArrayLike) -> Any:
        """The estimated pFDR: the FDR given that some link is kept. A posterior is already conditional.

        As in Storey (2002), the FDR is divided by the chance that any link passes t. With v false links expected, none
        of those passes with chance exp(-v). Storey stops there, which puts the pFDR of R links at 1/R or more however
        strong they are. A true link that passed does so again at least half of the time, so each of the R - v halves
        the chance that none does, but for one: given that some link is kept, the first is no sign of a true one.
        """
        estimates = self.estimate_at(t)
        if ESTIMATORS[self.estimator].needs_probabilities:
            return estimates
        discoveries = np.maximum(self.counts_at_t(t) - self.skeleton.exempt.sum(), 1)
        false = np.maximum(estimates * discoveries, np.finfo(float).tiny)
        log_none = -false - np.log(2) * np.maximum(discoveries - false - 1, 0)
        return np.minimum(false / -np.expm1(log_none) / discoveries, 1.0)


def found_threshold(settings: Settings) -> float:
    """The t that keeps what a search has found. LMM and consensus also rank links that they think unlikely."""
    return 0.5 if METHODS[settings.method].probability else 1.0


def check_level(name: str, value: float) -> float:
    if not isinstance(value, Real) or not 0 <= value <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}.")
    return value


def _log(thresholds: ArrayLike) -> NDArray[np.float64]:
    with np.errstate(divide="ignore"):
        return np.log(thresholds) + _ROUNDING
