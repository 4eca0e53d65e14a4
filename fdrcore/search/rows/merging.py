"""Searches each plain table of a table of dependent rows, and ranks all their links together under one FDR."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.search.problem import position_of
from fdrcore.search.rows.splitting import split_rows
from fdrcore.search.settings import Settings
from fdrcore.search.skeleton import Part, Skeleton

# The arrays of a Skeleton that need no translating, each with the shape and type of an empty one.
_PLAIN: dict[str, NDArray[np.generic]] = {
    "log_p": np.empty(0),
    "log_scale": np.empty(0),
    "tests": np.empty((0, 3)),
    "test_strength": np.empty(0),
    "test_sign": np.empty(0, np.int8),
    "assumed": np.empty(0, bool),
    "derived": np.empty(0, bool),
}


def search_parts(data: Dataset, settings: Settings, search: Callable[[Dataset], Skeleton]) -> Skeleton:
    """Every method's scale means the same in any table, so the rankings merge, and the hypotheses add up."""
    started = perf_counter()
    if settings.target is not None:
        position_of(data, settings.target)
    parts, hypotheses = [], 0
    shown: set[frozenset[int]] = set()
    for inner in split_rows(data):
        if settings.target is not None and settings.target not in inner.data.names:
            continue
        found = search(inner.data)
        hypotheses += found.hypotheses + inner.ruled_out * (settings.target is None)
        ends = [frozenset(pair) for pair in inner.columns[found.pairs].tolist()]
        # A variable's own past is no discovery, and a definition is shown once.
        kept = [
            len(pair) == 2 and not (exempt and pair in shown) for pair, exempt in zip(ends, found.exempt, strict=True)
        ]
        shown.update(pair for pair, exempt in zip(ends, found.exempt, strict=True) if exempt)
        ranks = np.where(np.array(kept, bool), 0, -1)
        parts.append(Part(found, inner.columns, inner.lags, inner.level, ranks, inner.rows))
    return replace(_merged(data, settings, parts), hypotheses=hypotheses, seconds=perf_counter() - started)


def _merged(data: Dataset, settings: Settings, parts: list[Part]) -> Skeleton:
    """Fills in the ranks of the parts' links that are not yet -1."""
    chosen = [np.flatnonzero(part.ranks >= 0) for part in parts]
    plain = {
        name: np.concatenate(
            [empty, *(getattr(part.skeleton, name)[own] for part, own in zip(parts, chosen, strict=True))]
        )
        for name, empty in _PLAIN.items()
    }
    order = np.argsort(plain["log_scale"], kind="stable")
    ranks, start = np.argsort(order), 0
    count = len(order)
    pairs, aware = np.empty((count, 2), np.int64), np.empty((count, 2), bool)
    given = np.full((count, max((part.skeleton.given.shape[1] for part in parts), default=0)), -1)
    also = np.full((count, 2, max((part.skeleton.also.shape[2] for part in parts), default=0)), -1)
    for part, own in zip(parts, chosen, strict=True):
        found, columns = part.skeleton, np.append(part.columns, -1)
        part.ranks[own] = places = ranks[start : start + len(own)]
        start += len(own)
        earlier_first = own[:, None], np.argsort(-part.lags[found.pairs[own]], axis=1, kind="stable")
        pairs[places], aware[places] = columns[found.pairs[earlier_first]], found.aware[earlier_first]
        also[places, :, : found.also.shape[2]] = columns[found.also[earlier_first]]
        given[places, : found.given.shape[1]] = columns[found.given[own]]
    return Skeleton(
        data,
        settings,
        pairs,
        **{name: values[order] for name, values in plain.items()},  # type: ignore[arg-type]
        given=given,
        also=also,
        aware=aware,
        hypotheses=0,
        test_count=sum(part.skeleton.test_count for part in parts),
        seconds=0.0,
        procedure=parts[0].skeleton.procedure if parts else (),
        parts=tuple(parts),
    )
