"""Marks at the ends of links that a user can switch on. A record here reaches the screen, address and exports."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.fdr.result import FdrResult
from fdrcore.search.skeleton import Skeleton

if TYPE_CHECKING:
    from fdrcore.views.analysis import Analysis


DIRECTIONS = "directions"


class Step(NamedTuple):
    """From the level q on, this end of a link has this mark."""

    q: float
    rank: int
    end: int
    mark: str


class Overlay(NamedTuple):
    label: str
    help: str
    mark: str  # such as "arrow" or "dot", or "" for none
    ends: Callable[["Analysis"], NDArray[np.bool_]]  # for each rank: whether its x and its y are marked
    applies: Callable[[FdrResult], bool] = lambda _: True
    follows_threshold: bool = False  # then Python works the marks out after each move of the slider
    column: str = ""  # of exported links, which names the marked end
    note: str = ""  # beside the headline
    steps: Callable[["Analysis"], list[Step]] | None = None  # its marks at every q, so that they follow a drag
    legend: tuple[str, ...] = ()  # names in NOTES
    sizes: Callable[["Analysis"], NDArray[np.float64]] | None = None  # of each variable's dot, against the usual one
    draws: Callable[[Skeleton], NDArray[np.bool_]] | None = None  # for each rank. The other links are left out


def _no_ends(analysis: "Analysis") -> NDArray[np.bool_]:
    return np.zeros((len(analysis.result.skeleton), 2), bool)


def _arrow_steps(analysis: "Analysis") -> list[Step]:
    pairs, steps = analysis.result.skeleton.pairs, []
    for arrow in analysis.arrows.ranked:
        end = int(pairs[arrow.rank, 1] == arrow.y)
        marks = (arrow.q_value, "arrow"), (arrow.cause_q_value, "cause"), (arrow.hidden_q_value, "arrow")
        steps += [
            Step(q, arrow.rank, end, mark) for q, mark in marks if q <= 1 and (mark == "arrow" or q < marks[2][0])
        ]
    return sorted(steps)


def _arrowheads(analysis: "Analysis") -> NDArray[np.bool_]:
    ends = _no_ends(analysis)
    for step in _arrow_steps(analysis):
        ends[step.rank, step.end] |= step.q <= analysis.claimed_fdr and step.rank < analysis.kept
    return ends


def _explained(analysis: "Analysis") -> NDArray[np.float64]:
    from fdrcore.findings.variables import explained

    shares = explained(analysis.result.skeleton, analysis.kept)
    return np.sqrt(0.25 + 3.75 * np.pad(shares, (0, len(analysis.names) - len(shares))))


def _only(label: str, note: str, draws: Callable[[Skeleton], NDArray[np.bool_]]) -> Overlay:
    def applies(result: FdrResult) -> bool:
        return 0 < draws(result.skeleton).sum() < len(result.skeleton)

    return Overlay(label, "", "", _no_ends, applies, note=f"Only links {note} are drawn.", draws=draws)


# One kind of link at a time, for dependent rows.
ONLY = {
    "within": _only("Within groups", "within groups", lambda skeleton: skeleton.level == "within"),
    "between": _only("Between groups", "between groups", lambda skeleton: skeleton.level == "between"),
    "simultaneous": _only(
        "Same time", "at the same time", lambda found: (found.lag == 0) & (found.level != "between") & found.lag.any()
    ),
    "lagged": _only("Lagged", "from an earlier time", lambda skeleton: skeleton.lag > 0),
}
# Always shown.
LAGS = Overlay(
    "",
    "",
    "later",
    lambda analysis: np.outer(analysis.result.skeleton.lag > 0, [False, True]),
    applies=lambda result: bool(result.skeleton.lag.any()),
)

OVERLAYS = {
    **ONLY,
    "awareness": Overlay(
        "Aware ends",
        "For LMM: a dot at each end that conditions on the other.",
        "dot",
        lambda analysis: analysis.result.skeleton.aware,
        applies=lambda result: result.skeleton.method.one_sided,
    ),
    DIRECTIONS: Overlay(
        "Directions",
        "Arrows where the data settle the direction, at the same FDR. On a real table, also say what came first.",
        "arrow",
        _arrowheads,
        follows_threshold=True,
        column="arrow_at",
        note="The arrows hold the same FDR level.",
        steps=_arrow_steps,
        legend=("arrow", "cause", "both"),
    ),
    "explained": Overlay(
        "Size by share explained",
        "A larger dot for a variable that its neighbours predict better, in rows that they were not fitted to.",
        "",
        _no_ends,
        note="Larger dots are better explained by their neighbours.",
        sizes=_explained,
    ),
}


def end_marks(analysis: "Analysis", overlays: Iterable[Overlay]) -> dict[int, list[str]]:
    """The marks at the two ends of each marked rank. A later overlay covers an earlier one."""
    marks: dict[int, list[str]] = {}
    for overlay in overlays:
        for rank, end in np.argwhere(overlay.ends(analysis)).tolist():
            marks.setdefault(rank, ["", ""])[end] = overlay.mark
        for q, rank, end, mark in overlay.steps(analysis) if overlay.steps else ():
            if q <= analysis.claimed_fdr and rank < analysis.kept:
                marks[rank][end] = mark
    return marks


def dot_sizes(analysis: "Analysis") -> NDArray[np.float64] | None:
    return next((overlay.sizes(analysis) for overlay in analysis.shown_overlays if overlay.sizes), None)
