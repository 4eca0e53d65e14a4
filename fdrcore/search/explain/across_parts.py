"""The words that say at which level, and given which past, a pair of dependent rows' columns was tested."""

from fdrcore.data.dataset import Dataset
from fdrcore.search.skeleton import Part, Skeleton


def parts_testing(skeleton: Skeleton, x: int, y: int) -> list[tuple[Part, int, int]]:
    """The parts that decide on a pair at one time, each with its own positions of the two."""
    found = []
    for part in skeleton.parts:
        place = {column: own for own, column in enumerate(part.columns.tolist()) if not part.lags[own]}
        if x in place and y in place and part.scope.covers(x, y):
            found.append((part, place[x], place[y]))
    return found


def in_context(sentence: str, part: Part, data: Dataset) -> str:
    assert data.structure is not None
    by = "" if data.structure.group is None else f" by {data.structure.group}"
    level = f"{part.level.capitalize()} the groups{by}: " if part.level else ""
    level = level if data.structure.has_within_level else ""
    level = "Over all rows, since one end is independent from row to row: " if part.scope.pooled else level
    return level + sentence + " Each end's own past was always given." * bool(part.lags.any())
