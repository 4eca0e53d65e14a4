"""The one entry point to every search."""

from collections.abc import Hashable
from dataclasses import fields
from functools import partial
from time import perf_counter

import numpy as np
import pandas as pd

from fdrcore.data.dataset import Dataset
from fdrcore.data.io.sources import Source
from fdrcore.errors import refusing_unknown_options
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import run_interruptibly
from fdrcore.search.problem import Problem
from fdrcore.search.ranking import to_skeleton
from fdrcore.search.settings import Settings, check_count, default_method
from fdrcore.search.skeleton import Skeleton
from fdrcore.search.stages import find_links
from fdrcore.search.steps.hubs import hub_pool
from fdrcore.vocabulary import METHODS

QUICK_WORK = 1e9  # pairs times rows: a bounded search of this size ends within a second or so


@refusing_unknown_options
def learn(
    data: Dataset | pd.DataFrame | np.ndarray | Source,
    *,
    method: str | None = None,
    test: str = "auto",
    reliability: str = "none",
    alpha: float = 0.05,
    max_k: int | None = 3,
    seed: int = 0,
    target: Hashable | None = None,
    power_size: float = 5.0,
    effect_size: float = 0.2,
    search_q: float = 0.05,
    search_estimator: str = "bh",
    heuristic: bool = False,
    omega: float = 1e-6,
    gamma: float = 0.0,
    second_look: bool | None = None,
    hub_bound: bool | None = None,
    blind_tests: bool | None = None,
    derived_columns: bool | None = None,
    lmm_floor: bool | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Skeleton:
    """Find the pairs of variables that depend directly on one another, strongest first.

    Parameters
    ----------
    data : Dataset, DataFrame, array or path
        The result of `prepare`, or anything that it takes: a pandas or polars frame, a 2-D array or a file.
        Column types, prior knowledge, groups and time are options of `prepare`.
    method : {"consensus", "mmpc", "pc", "pc-fdr", "lmm"}, optional
        By default consensus, which finds the most links. It is MMPC with a published test, and for a table
        of more than 5,000 variables.
    test : {"auto", "g", "fisher-z"}
        The test of independence. "auto" suits any columns. The G test of categories and Fisher's z of
        numbers are as published.
    reliability : {"none", "heuristic", "thumb", "power"}
        The published rule by which a test with too few rows is skipped.
    alpha : float
        The level of each test. It is not the FDR level, which is chosen afterwards.
    max_k : int or None
        The largest conditioning set of the subset search, or None for no limit. Below 3 it also limits the
        second look, whose sets otherwise have up to 16 members. It does not limit consensus's sets of parents.
    seed : int
        Of consensus's chains.
    target : column name, optional
        Look for this variable's neighbours only, with the FDR of that smaller family of pairs.
    power_size : float
        The rows needed for each cell (heuristic) or degree of freedom (thumb).
    effect_size : float
        Cohen's w, for the POWER rule.
    search_q, search_estimator, heuristic : float, {"bh", "by"}, bool
        PC-FDR's level, its step-up procedure, and whether to run Li and Wang's heuristic variant.
    omega, gamma : float
        LMM's relaxation, which 1 turns off, and the least joint CPPD of a link, where 0 ranks links instead.
    second_look, hub_bound, blind_tests, derived_columns, lmm_floor : bool, optional
        The steps that fdrcore adds to a published search: larger sets for the links that it kept, a bound on
        the subsets at a hub, passing over tests that could not see, care for columns that follow from others,
        and a floor under LMM's local FDR. By default they run unless the test is a published one.
    threads : int, optional
        All cores by default. It never changes the result.
    progress : Progress, optional
        To watch or cancel the search from another thread.

    Returns
    -------
    Skeleton
        Its `links` is a DataFrame in rank order. Pass it to `estimate_fdr` to choose links by their FDR.

    Raises
    ------
    InputError
        With a message that names the cause and the remedy.

    Examples
    --------
    >>> import fdrcore
    >>> table = fdrcore.load_network("asia").sample(5000, seed=0)
    >>> links = fdrcore.estimate_fdr(fdrcore.learn(table)).select(q=0.05)
    >>> {"bronc", "dysp"} in [{x, y} for x, y in zip(links.x, links.y)]
    True
    """
    given = locals()
    data = as_dataset(data)
    options = {field.name: given[field.name] for field in fields(Settings)}
    if method is None:
        options["method"] = default_method(test, data)
    return run_search(data, Settings(**options), threads=threads, progress=progress)


def as_dataset(data: Dataset | pd.DataFrame | np.ndarray | Source) -> Dataset:
    if isinstance(data, Dataset):
        return data
    from fdrcore.data.preparation import prepare

    return prepare(data)


def run_search(
    data: Dataset, settings: Settings, *, threads: int | None = None, progress: Progress | None = None
) -> Skeleton:
    if threads is not None:
        check_count("threads", threads, least=1)
    if data.structure is not None:
        from fdrcore.search.rows.merging import search_parts  # most tables never need it

        with one_blas_thread():
            return search_parts(
                data, settings, partial(run_search, settings=settings, threads=threads, progress=progress)
            )
    started = perf_counter()
    problem = Problem(data, settings, threads, progress or Progress())
    # A search that may be long runs on another thread, so that Ctrl-C stops it.
    found = (
        find_links(problem) if _is_quick(problem) else run_interruptibly(lambda: find_links(problem), problem.progress)
    )
    return to_skeleton(problem, found, perf_counter() - started)


def _is_quick(problem: Problem) -> bool:
    bounded = METHODS[problem.settings.method].quick and hub_pool(problem.settings) is not None
    return bounded and problem.size * problem.size * max(problem.data.n_rows, 1000) < QUICK_WORK
