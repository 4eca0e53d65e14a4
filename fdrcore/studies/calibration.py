"""Checking a result's method on data like the user's: samples from a network fitted to their table."""

from dataclasses import dataclass

import pandas as pd

from fdrcore.errors import InputError, check_result
from fdrcore.fdr.estimation import check_resampling
from fdrcore.fdr.result import FdrResult, check_level
from fdrcore.networks.network import Network
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import map_threads
from fdrcore.studies.design import Replicate
from fdrcore.studies.rehearsal import lifelike_world, rerun
from fdrcore.studies.runs import Q_GRID, Run, record
from fdrcore.studies.summary import StudyResult

GROWTH = (2, 4)  # the larger samples, as multiples of the user's
MAX_CELLS = 20_000_000  # of a larger sample

CAVEAT = (
    "That network has no hidden cause, no dependence between rows but what was allowed for, and none of the links "
    "too weak for your data to show. "
    "So the real FDR may be higher, more rows would probably find more, and what share you have found is unknown."
)


@dataclass(frozen=True, eq=False)
class Calibration:
    """The realised FDR and the true links found at each claimed FDR, in a world where the fitted network is the truth.

    There is no power. Its denominator would lack the links that the table is too small to show, which may be most.
    """

    network: Network
    replicates: int
    table: pd.DataFrame  # n, q, fdr, fdr_se, found, found_se; the smallest n is the user's

    def at(self, q: float) -> pd.DataFrame:
        """One row for each sample size, at the measured level nearest to `q`."""
        return self.table[self.table.q == measured_level(q)].reset_index(drop=True)


def measured_level(q: float) -> float:
    """The level nearest to `q` among those measured."""
    if not Q_GRID[0] <= check_level("q", q) <= Q_GRID[-1]:
        raise InputError(f"The check covers q from {Q_GRID[0]:g} to {Q_GRID[-1]:g}, not {q:g}.")
    return float(Q_GRID[abs(Q_GRID - q).argmin()])


def check_calibration(
    result: FdrResult,
    *,
    replicates: int = 20,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Calibration:
    """Rerun a result's method and estimator on simulated tables of the same size, and two and four times as long.

    Parameters
    ----------
    result : FdrResult
        The result of `estimate_fdr`. A network is fitted to its data.
    replicates : int
        Tables of each size.
    seed : int
        Of the simulated tables.
    threads : int, optional
        All cores by default. It never changes the result.
    progress : Progress, optional
        To watch or cancel the check from another thread.

    Returns
    -------
    Calibration
        `at(q)` has a row for each size, with the realised FDR and the number of true links found.

    Examples
    --------
    >>> import fdrcore
    >>> result = fdrcore.estimate_fdr(fdrcore.learn(fdrcore.load_network("asia").sample(500)))
    >>> rows = fdrcore.check_calibration(result, replicates=3).at(q=0.05)
    >>> rows.n.tolist(), list(rows.columns)
    ([500, 1000, 2000], ['n', 'q', 'fdr', 'fdr_se', 'found', 'found_se'])
    """
    check_result(result, FdrResult, "check_calibration", "estimate_fdr")
    check_resampling("replicates", replicates, seed, threads)
    job, skeleton = progress or Progress(), result.skeleton
    world = lifelike_world(skeleton, threads, job)
    rows = skeleton.data.n_rows
    sizes = [rows, *(rows * factor for factor in GROWTH if rows * factor * len(skeleton.data.names) <= MAX_CELLS)]
    plan = [Replicate("fitted", n, number) for n in sizes for number in range(replicates)]

    def score(replicate: Replicate) -> list[Run]:
        evaluation = rerun(result, world, replicate.n, seed, replicate.number, job)
        return [record(evaluation, skeleton.settings.method, result.estimator, {})]

    job.begin("Searching simulated samples", len(plan))
    with one_blas_thread():
        runs = map_threads(score, plan, threads, job)
    curves = StudyResult({}, dict(zip(plan, runs, strict=True))).curves
    wide = curves[curves.axis == "q"].pivot(index=["n", "level"], columns="measure", values=["value", "se"])
    found = pd.DataFrame(
        [run.by_q["true"] for (run,) in runs],
        pd.Index([each.n for each in plan], name="n"),
        pd.Index(Q_GRID, name="level"),
    ).groupby("n")
    columns = {"fdr": wide["value", "fdr"], "fdr_se": wide["se", "fdr"]}
    columns |= {"found": found.mean().stack(), "found_se": found.sem().stack()}
    return Calibration(world.networks[0], replicates, pd.DataFrame(columns).rename_axis(["n", "q"]).reset_index())
