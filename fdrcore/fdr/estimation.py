"""The one entry point to every FDR estimator."""

from time import perf_counter

from fdrcore.errors import InputError, check_result
from fdrcore.fdr.result import FdrResult, Resampling
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import run_interruptibly
from fdrcore.search.settings import check_count
from fdrcore.search.skeleton import Skeleton
from fdrcore.vocabulary import ESTIMATORS, METHODS, check_choice
from fdrcore.vocabulary.terms import load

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
    """Estimate the false discovery rate at every rank of a search's links.

    Parameters
    ----------
    skeleton : Skeleton
        The result of `learn`.
    estimator : {"posterior", "bh", "by", "bootstrap", "permutation"}, optional
        By default the method's own: the posterior for consensus and LMM, and BH for the others.
    resamples, seed : int
        How many simulated tables the bootstrap and permutation estimators search, and their seed.
    threads : int, optional
        All cores by default. It never changes the result.
    progress : Progress, optional
        To watch or cancel resampling from another thread.

    Returns
    -------
    FdrResult
        `links` has a q-value for each link, and `select(q=0.05)` gives those kept at an FDR of 5%.

    Examples
    --------
    >>> import fdrcore
    >>> skeleton = fdrcore.learn(fdrcore.load_network("asia").sample(1000), method="mmpc")
    >>> result = fdrcore.estimate_fdr(skeleton, "by")
    >>> bool(result.select(q=0.05).q_value.max() <= 0.05)
    True
    """
    check_result(skeleton, Skeleton, "estimate_fdr", "learn")
    estimator = choose_estimator(skeleton.settings.method, estimator)
    check_resampling("resamples", resamples, seed, threads)
    started = perf_counter()
    curve_of, resampling = (
        load(ESTIMATORS[estimator].curve),
        Resampling(resamples, seed, threads, progress or Progress()),
    )
    if not ESTIMATORS[estimator].resamples:
        return FdrResult(skeleton, estimator, curve_of(skeleton, resampling), seconds=perf_counter() - started)
    with one_blas_thread():
        curve = run_interruptibly(lambda: curve_of(skeleton, resampling), resampling.progress)
    return FdrResult(skeleton, estimator, curve, resamples, seed, perf_counter() - started)


def check_resampling(name: str, count: int, seed: int, threads: int | None) -> None:
    check_count(name, count, least=1)
    if count > MAX_RESAMPLES:
        raise InputError(f"{name} must be at most {MAX_RESAMPLES:,}, not {count:,}.")
    check_count("seed", seed, least=0)
    if threads is not None:
        check_count("threads", threads, least=1)


def estimators_for(method: str) -> list[str]:
    """The estimators that suit a method, its default first."""
    suitable = [
        name for name, each in ESTIMATORS.items() if METHODS[method].probability or not each.needs_probabilities
    ]
    return sorted(suitable, key=lambda name: name != METHODS[method].estimator)


def choose_estimator(method: str, estimator: str | None) -> str:
    """The method's default for None. Any other choice is checked."""
    if estimator is None:
        return METHODS[method].estimator
    check_choice("estimator", estimator, ESTIMATORS)
    if estimator not in estimators_for(method):
        raise InputError(
            f"The {estimator} estimator needs a probability for each link, which {METHODS[method].label} does not "
            f"give. Choose one of: {', '.join(estimators_for(method))}."
        )
    return estimator
