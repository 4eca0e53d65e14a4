"""Marks at the ends of links that a user can switch on. A record here reaches the screen, address and exports."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.fdr.result import FdrResult

if TYPE_CHECKING:
    from fdrcore.views.analysis import Analysis


class Overlay(NamedTuple):
    label: str
    help: str
    mark: str  # "arrow" or "dot"
    ends: Callable[["Analysis"], NDArray[np.bool_]]  # for each rank: whether its x and its y are marked
    applies: Callable[[FdrResult], bool] = lambda _: True
    follows_threshold: bool = False  # then Python works the marks out after each move of the slider
    column: str = ""  # of exported links, which names the marked end
    note: str = ""  # beside the headline


def _arrowheads(analysis: "Analysis") -> NDArray[np.bool_]:
    from fdrcore.findings.orientation import orient

    directions = np.zeros(len(analysis.result.skeleton), np.int8)
    directions[: analysis.kept] = orient(analysis.result.skeleton, analysis.kept)[: analysis.kept]
    return np.column_stack([directions < 0, directions > 0])


OVERLAYS = {
    "awareness": Overlay(
        "Aware ends",
        "For LMM: a dot at each end that conditions on the other.",
        "dot",
        lambda analysis: analysis.result.skeleton.aware,
        applies=lambda result: result.skeleton.method.one_sided,
    ),
    "directions": Overlay(
        "Directions",
        "A guess from colliders and Meek's rules. The FDR covers links, not directions.",
        "arrow",
        _arrowheads,
        follows_threshold=True,
        column="arrow_at",
        note="The FDR covers links, not directions.",
    ),
}


def end_marks(analysis: "Analysis", overlays: Iterable[Overlay]) -> dict[int, list[str]]:
    """The marks at the two ends of each marked rank. A later overlay covers an earlier one."""
    marks: dict[int, list[str]] = {}
    for overlay in overlays:
        for rank, end in np.argwhere(overlay.ends(analysis)).tolist():
            marks.setdefault(rank, ["", ""])[end] = overlay.mark
    return marks
