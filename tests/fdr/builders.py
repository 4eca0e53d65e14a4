"""Skeletons written out by hand, so that the arithmetic on them is tested apart from any search."""

import numpy as np

from fdrcore.data.dataset import Dataset
from fdrcore.search.settings import Settings
from fdrcore.search.skeleton import Skeleton

SPRINKLER = ("Cloudy", "Sprinkler", "Rain", "WetGrass")
TABLE_1 = [("Rain", "Cloudy", 5.324e-05), ("WetGrass", "Rain", 0.0002363), ("WetGrass", "Cloudy", 0.006238)]


def skeleton_of(names, links, *, assumed=0, scale=None, **settings):
    """`links` holds (x, y, p-value) in rank order. The first `assumed` of them come from prior knowledge."""
    count, size = len(links), len(names)
    data = Dataset(tuple(names), ("numeric",) * size, ((),) * size, np.zeros((0, 9), np.uint8), np.zeros((size, 9)))
    with np.errstate(divide="ignore"):
        log_p = np.log(np.array([p for _, _, p in links], dtype=float))
    return Skeleton(
        data=data,
        settings=Settings(**settings),
        pairs=np.array([(names.index(x), names.index(y)) for x, y, _ in links], dtype=np.int64).reshape(-1, 2),
        log_p=log_p,
        log_scale=log_p if scale is None else np.log(scale),
        given=np.full((count, 1), -1),
        tests=np.zeros((count, 3)),
        test_strength=np.zeros(count),
        test_sign=np.zeros(count, np.int8),
        assumed=np.arange(count) < assumed,
        derived=np.zeros(count, bool),
        also=np.zeros((count, 2, 0), np.int64),
        aware=np.ones((count, 2), bool),
        hypotheses=(size - 1 if "target" in settings else size * (size - 1) // 2) - assumed,
        test_count=0,
        seconds=0.0,
    )
