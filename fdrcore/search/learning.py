"""The one entry point to every search."""

from dataclasses import fields
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from fdrcore.data.dataset import Dataset
from fdrcore.errors import InputError
from fdrcore.runtime.progress import Progress
from fdrcore.search.assembly import find_links, to_skeleton
from fdrcore.search.problem import Problem
from fdrcore.search.settings import Settings, check_count
from fdrcore.search.skeleton import Skeleton

_OPTIONS = [field.name for field in fields(Settings)]


def learn(
    data: Dataset | pd.DataFrame | np.ndarray,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Skeleton:
    """Find the links of a table, strongest first. The options are the fields of Settings.

    The number of threads (all cores by default) never changes the result.
    """
    return run_search(as_dataset(data), as_settings(options), threads=threads, progress=progress)


def as_dataset(data: Dataset | pd.DataFrame | np.ndarray) -> Dataset:
    if isinstance(data, np.ndarray) and data.ndim == 2:
        data = pd.DataFrame(data)
    if isinstance(data, pd.DataFrame):
        from fdrcore.data.preparation import prepare

        return prepare(data)
    if not isinstance(data, Dataset):
        raise InputError(f"Expected a DataFrame or the result of prepare, not a {type(data).__name__}.")
    return data


def as_settings(options: dict[str, Any]) -> Settings:
    for name in options:
        if name == "knowledge":
            raise InputError("Prior knowledge goes with the data: use learn(prepare(table, knowledge=...)).")
        if name not in _OPTIONS:
            raise InputError(f"Unknown option {name!r}. Choose from: {', '.join(_OPTIONS)}.")
    return Settings(**options)


def run_search(
    data: Dataset, settings: Settings, *, threads: int | None = None, progress: Progress | None = None
) -> Skeleton:
    if threads is not None:
        check_count("threads", threads, least=1)
    started = perf_counter()
    problem = Problem(data, settings, threads, progress or Progress())
    found = problem.interruptibly(lambda: find_links(problem))
    return to_skeleton(problem, found, perf_counter() - started)
