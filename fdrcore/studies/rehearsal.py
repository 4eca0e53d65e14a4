"""One run of a result's method where the truth is known: on a sample from a network fitted to the user's table."""

from fdrcore.evaluation.scoring import Evaluation, scored
from fdrcore.fdr.estimation import RESAMPLES, estimate_fdr
from fdrcore.fdr.result import FdrResult
from fdrcore.fdr.surrogate.sampled_dag import sampled_dag
from fdrcore.fdr.surrogate.simulation import network_on, plausible_network
from fdrcore.fdr.surrogate.world import World
from fdrcore.networks.network import Network
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import run_interruptibly
from fdrcore.search.problem import Problem
from fdrcore.search.settings import Settings
from fdrcore.search.skeleton import Skeleton
from fdrcore.vocabulary import METHODS


def rehearse(result: FdrResult, progress: Progress) -> Evaluation:
    skeleton = result.skeleton
    world = lifelike_world(skeleton, None, progress)
    progress.begin("Searching a simulated sample", 1)
    return rerun(result, world, skeleton.data.n_rows, skeleton.settings.seed, 0, progress)


def lifelike_world(skeleton: Skeleton, threads: int | None, progress: Progress) -> World:
    return World.like(skeleton, lambda plain: _lifelike_network(plain, threads, progress))


def _lifelike_network(skeleton: Skeleton, threads: int | None, progress: Progress) -> Network:
    """Fitted on the order sampler's DAG. Among a weaker method's own links, it would hold only what that finds."""
    data, settings = skeleton.data, skeleton.settings
    if len(data.names) > (METHODS["consensus"].max_variables or 0):
        return plausible_network(skeleton, threads, progress)
    sampling = Settings(method="consensus", test=settings.test, seed=settings.seed)
    problem = Problem(data, sampling, threads, progress)
    return network_on(run_interruptibly(lambda: sampled_dag(problem), progress), skeleton)


def rerun(result: FdrResult, world: World, n: int, seed: int, number: int, progress: Progress) -> Evaluation:
    """The result's search and estimator on one numbered sample from the world, on this thread alone."""
    found = world.search(n, (seed, n, number), progress)
    resampling = {"resamples": result.resamples or RESAMPLES, "seed": seed + number}
    again = estimate_fdr(found, result.estimator, **resampling, threads=1, progress=progress.child())
    return scored(again, world.truth, world.is_true(found))
