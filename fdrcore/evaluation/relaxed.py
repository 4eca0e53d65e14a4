"""The relaxed definition of a false positive (Armen and Tsamardinos 2014, section 6.1).

A false link is excused when the sample is too small for any test that could have removed it.
"""

from dataclasses import replace
from itertools import combinations, takewhile
from math import ceil

import numpy as np

from fdrcore.data.dataset import Dataset
from fdrcore.errors import InputError, check_result
from fdrcore.evaluation.scoring import Evaluation
from fdrcore.evaluation.truth import Truth
from fdrcore.networks.ancestry import ancestors
from fdrcore.search.citests.reliability import rows_for
from fdrcore.search.settings import Settings, check_count
from fdrcore.vocabulary import TESTS


def worst_min_n(data: Dataset, settings: Settings, max_k: int) -> int:
    """The fewest rows at which every test given up to `max_k` variables is reliable (the report's definition 12).

    Parameters
    ----------
    data : Dataset
        The result of `prepare`.
    settings : Settings
        Its test and reliability rule say how many rows a test needs.
    max_k : int
        The largest conditioning set.

    Returns
    -------
    int
        0 where no test is ever skipped.

    Examples
    --------
    The heuristic rule asks for five rows in each cell, and four variables of two values have 16 cells.

    >>> import fdrcore
    >>> data = fdrcore.load_network("asia").dataset(1000)
    >>> fdrcore.worst_min_n(data, fdrcore.Settings(test="g", reliability="heuristic"), max_k=2)
    80
    """
    check_count("max_k", max_k, least=0)
    check_result(data, Dataset, "worst_min_n", "prepare")
    if not TESTS[settings.test].counts_cells:
        return 0  # no rule skips that test
    largest = sorted(map(len, data.labels), reverse=True)[: 2 + max_k]
    return ceil(rows_for(settings, largest))


def worst_max_k(data: Dataset, settings: Settings) -> int | None:
    """The size up to which the search would test every conditioning set (the report's definition 10).

    Parameters
    ----------
    data : Dataset
        The result of `prepare`.
    settings : Settings
        Its test and reliability rule say how many rows a test needs. The result is at most its `max_k`.

    Returns
    -------
    int or None
        None if some pair cannot be tested even with nothing given.

    Examples
    --------
    >>> import fdrcore
    >>> data = fdrcore.load_network("asia").dataset(100)
    >>> fdrcore.worst_max_k(data, fdrcore.Settings(test="g", reliability="heuristic"))
    2
    """
    check_result(data, Dataset, "worst_max_k", "prepare")
    most = len(data.names) - 2 if settings.max_k is None else min(settings.max_k, len(data.names) - 2)
    return max(takewhile(lambda k: worst_min_n(data, settings, k) <= data.n_rows, range(most + 1)), default=None)


def relax(evaluation: Evaluation) -> Evaluation:
    """Count as false only the links that a set of at most worst-max-k true neighbours of one end separates.

    Parameters
    ----------
    evaluation : Evaluation
        The result of `evaluate`, against a true graph with a direction on every link and no cycle.

    Returns
    -------
    Evaluation
        A false link that no feasible test could have removed is neither true nor false in it.

    Examples
    --------
    >>> import fdrcore
    >>> network = fdrcore.load_network("child")
    >>> result = fdrcore.estimate_fdr(fdrcore.learn(network.dataset(500), test="g", reliability="heuristic"))
    >>> strict = fdrcore.evaluate(result, network)
    >>> fdrcore.relax(strict).at(q=0.05).false <= strict.at(q=0.05).false
    True
    """
    check_result(evaluation, Evaluation, "relax", "evaluate")
    skeleton, truth = evaluation.result.skeleton, evaluation.truth
    if truth.parents is None:
        raise InputError("The relaxed definition needs a true graph with a direction on every link, and no cycle.")
    max_k = worst_max_k(skeleton.data, skeleton.settings)
    if max_k is None:
        needed = worst_min_n(skeleton.data, skeleton.settings, 0)
        raise InputError(f"The relaxed definition needs {needed:,} rows here, so that every pair can be tested.")
    is_false = evaluation.is_false.copy()
    for rank in np.flatnonzero(is_false):
        x, y = skeleton.pairs[rank].tolist()
        is_false[rank] = _separable(truth, x, y, max_k) or _separable(truth, y, x, max_k)
    return replace(evaluation, is_false=is_false)


def _separable(truth: Truth, x: int, y: int, max_k: int) -> bool:
    # Only ancestors of the pair help to separate it, and among those a larger set never does worse.
    assert truth.parents is not None
    useful = [
        other for other in ancestors(truth.parents, [x, y]) if x in truth.parents[other] or other in truth.parents[x]
    ]
    return truth.separates(x, y, tuple(useful)) and any(
        truth.separates(x, y, given) for given in combinations(useful, min(max_k, len(useful)))
    )
