"""The one entry point to every FDR estimator."""

from time import perf_counter

import numpy as np

from fdrcore.errors import InputError, check_result
from fdrcore.fdr.result import Curve, FdrResult
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import run_interruptibly
from fdrcore.search.settings import check_count
from fdrcore.search.skeleton import SCALES, Skeleton
from fdrcore.search.stepup import expected_false
from fdrcore.vocabulary import DEFAULT_ESTIMATORS, ESTIMATORS, METHODS, check_choice

RESAMPLING = ("bootstrap", "permutation")
RESAMPLES = 20
MAX_RESAMPLES = 100_000


def estimate_fdr(
    skeleton: Skeleton,
    estimator: str | None = None,
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> FdrResult:
    """Estimate the FDR at every rank of a skeleton, by default with its method's own estimator.

    `resamples`, `seed`, `threads` and `progress` concern the bootstrap and permutation estimators only.
    """
    check_result(skeleton, Skeleton, "estimate_fdr", "learn")
    estimator = choose_estimator(skeleton.settings.method, estimator)
    check_resampling("resamples", resamples, seed, threads)
    started = perf_counter()
    if estimator not in RESAMPLING:
        return FdrResult(skeleton, estimator, _rank_curve(skeleton, estimator), seconds=perf_counter() - started)
    # Imported here so that the usual estimators don't wait for the network and graph libraries.
    from fdrcore.fdr.estimators.bootstrap import bootstrap_curve
    from fdrcore.fdr.estimators.permutation import permutation_curve

    job, simulate = progress or Progress(), bootstrap_curve if estimator == "bootstrap" else permutation_curve
    with one_blas_thread():
        curve = run_interruptibly(lambda: simulate(skeleton, resamples, seed, threads, job), job)
    return FdrResult(skeleton, estimator, curve, resamples, seed, perf_counter() - started)


def check_resampling(name: str, count: int, seed: int, threads: int | None) -> None:
    check_count(name, count, least=1)
    if count > MAX_RESAMPLES:
        raise InputError(f"{name} must be at most {MAX_RESAMPLES:,}, not {count:,}.")
    check_count("seed", seed, least=0)
    if threads is not None:
        check_count("threads", threads, least=1)


def estimators_for(method: str) -> list[str]:
    """The estimators that suit a method, its default first. Only LMM and consensus give probabilities."""
    suitable = [name for name in ESTIMATORS if name != "posterior" or method in SCALES]
    return sorted(suitable, key=lambda name: name != DEFAULT_ESTIMATORS[method])


def choose_estimator(method: str, estimator: str | None) -> str:
    """The method's default for None. Any other choice is checked."""
    if estimator is None:
        return DEFAULT_ESTIMATORS[method]
    check_choice("estimator", estimator, ESTIMATORS)
    if estimator not in estimators_for(method):
        raise InputError(
            f"The {estimator} estimator needs a probability for each link, which {METHODS[method].label} does not "
            f"give. Choose one of: {', '.join(estimators_for(method))}."
        )
    return estimator


def _rank_curve(skeleton: Skeleton, estimator: str) -> Curve:
    """Expected false links over kept links, for the estimators that need nothing but the ranking."""
    tested = ~skeleton.assumed
    log_scale = skeleton.log_scale[tested]
    if estimator == "posterior":
        false = np.cumsum(np.exp(log_scale))
    else:
        false = expected_false(skeleton.log_p[tested], skeleton.hypotheses, estimator)
    return Curve(log_scale, false / np.arange(1, len(false) + 1))
