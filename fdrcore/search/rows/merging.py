"""Searches each plain table of a table of dependent rows, and ranks all their links together under one FDR."""

import math
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.search.problem import position_of
from fdrcore.search.rows.inner import Inner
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
    started = perf_counter()
    if settings.target is not None:
        position_of(data, settings.target)
    return replace(search_inners(data, split_rows(data), settings, search), seconds=perf_counter() - started)


def search_inners(
    data: Dataset, inners: list[Inner], settings: Settings, search: Callable[[Dataset], Skeleton]
) -> Skeleton:
    """Every method's scale means the same in any table, so the rankings merge, and the hypotheses add up."""
    parts, hypotheses = [], 0
    shown: set[frozenset[int]] = set()
    sources = {entry.column: entry.sources for entry in data.derived}
    for inner in inners:
        if settings.target is not None and settings.target not in inner.data.names:
            continue
        found = search(inner.data)
        part = Part(found, inner.columns, inner.lags, inner.level, np.full(len(found), -1), inner.rows, inner.scope)
        ends = np.take_along_axis(found.pairs, _earlier_first(part), axis=1)
        for rank, ((x, y), lag) in enumerate(zip(inner.columns[ends].tolist(), inner.lags[ends[:, 0]], strict=True)):
            if lag and x in sources.get(y, ()):
                continue  # a total's own past, by way of a part
            # A definition, or a required link, is shown once.
            if part.scope.covers(x, y, lag) and not (found.exempt[rank] and frozenset((x, y)) in shown):
                part.ranks[rank] = 0
                shown.update([frozenset((x, y))] if found.exempt[rank] else [])
        parts.append(part)
        share = (
            part.scope.share_of(set(inner.columns.tolist()), bool(inner.lags.any())) if settings.target is None else 1.0
        )
        hypotheses += math.ceil((found.hypotheses + inner.ruled_out * (settings.target is None)) * share - 1e-9)
    merged = _merged(data, settings, parts)
    return replace(merged, hypotheses=max(hypotheses, len(merged) - int(merged.exempt.sum())))


def _earlier_first(part: Part) -> NDArray[np.intp]:
    return np.argsort(-part.lags[part.skeleton.pairs], axis=1, kind="stable")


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
        earlier_first = own[:, None], _earlier_first(part)[own]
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
