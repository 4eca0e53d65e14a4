"""The parametric bootstrap estimator (Armen and Tsamardinos 2014, section 5.1.1)."""

import numpy as np

from fdrcore.fdr.result import Curve, Resampling
from fdrcore.fdr.surrogate.simulation import plausible_network, simulated_curve
from fdrcore.fdr.surrogate.world import World
from fdrcore.runtime.threads import map_threads
from fdrcore.search.skeleton import Skeleton


def bootstrap_curve(skeleton: Skeleton, resampling: Resampling) -> Curve:
    """The mean of V(t) / max(R(t), 1) over samples from a fitted network, whose links are known."""
    resamples, seed, threads, progress = resampling
    world = World.like(skeleton, lambda plain: plausible_network(plain, threads, progress))

    def realised_fdr(resample: int) -> Curve:
        found = world.search(skeleton.data.n_rows, (seed, resample), progress)
        tested = ~found.exempt
        false = ~world.is_true(found)[tested]
        return Curve(found.log_scale[tested], np.cumsum(false) / np.arange(1, len(false) + 1))

    progress.begin("Searching simulated samples", resamples)
    curves = map_threads(realised_fdr, range(resamples), threads, progress)
    steps = np.unique(np.concatenate([curve.log_t for curve in curves]))
    mean = Curve(steps, sum((curve.at(steps) for curve in curves), np.zeros(len(steps))) / resamples)
    return simulated_curve(skeleton, mean, resamples)
