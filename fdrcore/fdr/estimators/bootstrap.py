"""The parametric bootstrap estimator (Armen and Tsamardinos 2014, section 5.1.1)."""

from itertools import product

import numpy as np

from fdrcore.fdr.result import Curve, Resampling
from fdrcore.fdr.surrogate.simulation import plausible_network, search_sample, simulated_curve
from fdrcore.runtime.threads import map_threads
from fdrcore.search.skeleton import Skeleton


def bootstrap_curve(skeleton: Skeleton, resampling: Resampling) -> Curve:
    """The mean of V(t) / max(R(t), 1) over samples from a fitted network, whose links are known."""
    resamples, seed, threads, progress = resampling
    network = plausible_network(skeleton, threads, progress)
    true_links = {frozenset(arc) for arc in network.arcs}

    def realised_fdr(resample: int) -> Curve:
        found = search_sample(skeleton, network, skeleton.data.n_rows, (seed, resample), progress)
        names, tested = found.data.names, ~found.exempt
        false = [
            true_links.isdisjoint(frozenset((names[x], names[y])) for x, y in product(*found.ends(rank)))
            for rank in np.flatnonzero(tested).tolist()
        ]
        return Curve(found.log_scale[tested], np.cumsum(false) / np.arange(1, len(false) + 1))

    progress.begin("Searching simulated samples", resamples)
    curves = map_threads(realised_fdr, range(resamples), threads, progress)
    steps = np.unique(np.concatenate([curve.log_t for curve in curves]))
    mean = Curve(steps, sum((curve.at(steps) for curve in curves), np.zeros(len(steps))) / resamples)
    return simulated_curve(skeleton, mean, resamples)
