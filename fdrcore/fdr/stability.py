"""How often each link comes back when the rows are resampled (Armen and Tsamardinos 2014, section 7.2)."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.rows.resampling import resampled
from fdrcore.fdr.estimation import check_resampling
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import map_threads
from fdrcore.search.learning import run_search
from fdrcore.search.skeleton import HasSkeleton, Skeleton, as_skeleton


def stability(
    skeleton: Skeleton | HasSkeleton,
    *,
    resamples: int = 50,
    repeats: bool = False,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> NDArray[np.float64]:
    """For each link, the share of resamples in which the same search finds it again.

    LMM and consensus also rank unlikely links, so for them "found" means a probability of at least a half.

    Parameters
    ----------
    skeleton : Skeleton or FdrResult
        The result of `learn` or `estimate_fdr`.
    resamples, seed : int
        A resample is the distinct rows of a bootstrap sample, about 63% of all. Groups are drawn whole, and
        a series in blocks.
    repeats : bool
        Keep the repeated rows too, as the plain bootstrap does. The tests then take them for evidence, and find
        far more false links.
    threads : int, optional
        All cores by default. It never changes the result.
    progress : Progress, optional
        To watch or cancel from another thread.

    Returns
    -------
    ndarray
        A share for each row of `links`.

    Examples
    --------
    >>> import fdrcore
    >>> skeleton = fdrcore.learn(fdrcore.load_network("asia").sample(2000), method="mmpc")
    >>> len(fdrcore.stability(skeleton, resamples=5)) == len(skeleton.links)
    True
    """
    skeleton = as_skeleton(skeleton, "stability")
    skeleton.data.require_rows("Stability")
    check_resampling("resamples", resamples, seed, threads)
    job = progress or Progress()
    data, settings = skeleton.data, skeleton.settings

    def keys(found: Skeleton) -> list[tuple[int, int, int, str]]:
        pairs = np.where(found.lag[:, None] > 0, found.pairs, np.sort(found.pairs, axis=1))
        return list(zip(*pairs.T.tolist(), found.lag.tolist(), found.level.tolist(), strict=True))

    own = keys(skeleton)

    def found_again(resample: int) -> list[bool]:
        sample = resampled(data, np.random.default_rng((seed, resample)), repeats)
        found = run_search(sample, settings, threads=1, progress=job.child())
        believed = set(keys(found)[: found.believed])
        return [key in believed for key in own]

    job.begin("Searching resampled rows", resamples)
    with one_blas_thread():
        return np.mean(map_threads(found_again, range(resamples), threads, job), axis=0)
