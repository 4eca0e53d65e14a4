"""A stand-in for the unknown truth: a network fitted to the data."""

from dataclasses import replace

import numpy as np

from fdrcore.fdr.result import Curve
from fdrcore.fdr.surrogate.hill_climbing import fit_dag
from fdrcore.networks.ancestry import Parents
from fdrcore.networks.fitting import fit_network
from fdrcore.networks.network import Network
from fdrcore.runtime.progress import Progress
from fdrcore.search.learning import run_search
from fdrcore.search.skeleton import Skeleton
from fdrcore.vocabulary import TESTS

LEAST_LOG_T = float(np.log(np.finfo(float).tiny))


def plausible_dag(skeleton: Skeleton, threads: int | None, progress: Progress) -> Parents:
    """The best DAG inside the skeleton. A search for one variable's neighbours is first repeated for all."""
    progress.begin("Fitting a network", 1)
    if skeleton.settings.target is not None:
        settings = replace(skeleton.settings, target=None)
        skeleton = run_search(skeleton.data, settings, threads=threads, progress=progress.child())
    return fit_dag(skeleton, progress)


def plausible_network(skeleton: Skeleton, threads: int | None, progress: Progress) -> Network:
    """The network of the report's estimators: MMHC's DAG, with its parameters."""
    return network_on(plausible_dag(skeleton, threads, progress), skeleton)


def network_on(dag: Parents, skeleton: Skeleton) -> Network:
    """Fitted to the skeleton's data. Its numbers are on the scale that the skeleton's test works on.

    Its variables are in order of name, so that the order of the columns does not change a seeded sample.
    """
    data = skeleton.data
    order = sorted(range(len(dag)), key=lambda variable: str(data.names[variable]))
    place = np.argsort(order).tolist()
    parents = [sorted(place[parent] for parent in dag[variable]) for variable in order]
    ranked = TESTS[skeleton.settings.test].uses_ranks and data.nuisance is None
    return fit_network(data.select(order), parents, normal_scores=ranked)


def simulated_curve(skeleton: Skeleton, mean: Curve, resamples: int) -> Curve:
    """The mean over resamples, with two guards for the strongest links, of which a simulation says least.

    One false link is added to the count over all resamples, so that seeing none never reads as an FDR of zero.
    And links that no floating-point threshold tells apart share one estimate: the fitted network holds the few
    strongest whether they are true or not, so an estimate for those alone would always clear them.
    """
    log_scale = skeleton.log_scale[~skeleton.exempt]
    steps = np.union1d(mean.log_t, log_scale)
    steps = np.r_[LEAST_LOG_T, steps[steps > LEAST_LOG_T]]
    found = np.searchsorted(log_scale, steps, side="right")
    values = mean.at(steps) + (found > 0) / resamples / np.maximum(found, 1)
    return Curve(np.r_[-np.inf, steps[1:]], values)
