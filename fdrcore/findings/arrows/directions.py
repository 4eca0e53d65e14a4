"""The one entry point to arrows."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.errors import check_result
from fdrcore.fdr.result import FdrResult, check_level
from fdrcore.findings.arrows import local_fdr
from fdrcore.findings.arrows.predictors import Evidence, gather, turned
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import run_interruptibly
from fdrcore.search.knowledge import allowed_arcs
from fdrcore.search.settings import check_count
from fdrcore.search.skeleton import Skeleton, parts_of

ARROW, CAUSE, HIDDEN_CAUSE = "arrow", "cause", "hidden cause"
MEANINGS = {
    ARROW: "{y} does not cause {x}: either {x} causes {y}, or something that was not measured causes both.",
    CAUSE: "{x} causes {y}. The data also rule out a hidden cause of both.",
    HIDDEN_CAUSE: "Neither of {x} and {y} causes the other: something that was not measured seems to cause both.",
}
METHODS_SENTENCE = (
    "An arrow x → y claims that the link is real and that y does not cause x. Arrows were judged by averaging over "
    "Markov equivalence classes and by tests of colliders, with local false discovery rates calibrated on networks "
    "with and without hidden variables, and were kept at the same FDR as the links. They assume no feedback loops and "
    "no selection of rows."
)

LOOSEST = 0.2  # a link that is no surer than this FDR can get no arrow worth having
USUAL_LEVEL = 0.05


class Arrow(NamedTuple):
    rank: int  # of its link
    x: int  # positions in the Dataset
    y: int
    q_value: float
    cause_q_value: float  # of the further claim that x causes y, with no hidden cause of both
    hidden_q_value: float  # of the further claim that x does not cause y either
    known: bool  # it follows from prior knowledge or from time
    reason: str
    ends: tuple[Hashable, Hashable] = ("", "")  # as a sentence names them, with any lag

    def kind(self, q: float) -> str:
        return HIDDEN_CAUSE if self.hidden_q_value <= q else CAUSE if self.cause_q_value <= q else ARROW


@dataclass(frozen=True, eq=False)
class Arrows:
    ranked: tuple[Arrow, ...]  # surest first

    def kept(self, q: float) -> list[Arrow]:
        return [arrow for arrow in self.ranked if arrow.q_value <= q]

    def sentence(self, arrow: Arrow, q: float) -> str:
        meaning = MEANINGS[arrow.kind(q)].format(x=arrow.ends[0], y=arrow.ends[1])
        return f"{meaning} {arrow.reason}"

    def table(self, skeleton: Skeleton, q: float | None = None) -> pd.DataFrame:
        arrows, level = (self.ranked, USUAL_LEVEL) if q is None else (tuple(self.kept(q)), q)
        names, ranks = np.fromiter(skeleton.data.names, object), [arrow.rank for arrow in arrows]
        return pd.DataFrame(
            {
                "x": names[[arrow.x for arrow in arrows]],
                "y": names[[arrow.y for arrow in arrows]],
                "q_value": np.array([arrow.q_value for arrow in arrows], float),
                "kind": np.array([arrow.kind(level) for arrow in arrows], object),
                "known": np.array([arrow.known for arrow in arrows], bool),
                "lag": skeleton.lag[ranks],
                "level": skeleton.level[ranks],
                "reason": np.array([self.sentence(arrow, level) for arrow in arrows], object),
            }
        )


def directions(
    result: FdrResult, *, q: float | None = None, threads: int | None = None, progress: Progress | None = None
) -> pd.DataFrame:
    """Say which way links point, with a q-value for each arrow.

    An arrow x -> y claims that the link is real and that y does not cause x. That can be shown even where causes
    are hidden. A link whose direction the data cannot settle has no arrow with a small q-value.

    Parameters
    ----------
    result : FdrResult
        The result of `estimate_fdr`. Tiers, lags and required arcs count as known.
    q : float, optional
        Keep only the arrows with this q-value or less, and hold each further claim of `kind` at this FDR too.
        By default every arrow that is more likely than not is listed, and `kind` is held at 0.05.
    threads : int, optional
        All cores by default. It never changes the result.
    progress : Progress, optional
        To watch or cancel the work from another thread.

    Returns
    -------
    DataFrame
        One row for each arrow, surest first: `x`, `y`, `q_value`, `kind`, `known`, the link's `lag` and `level`, and a
        plain `reason`. `kind` is
        "arrow"; "cause" if a hidden cause is ruled out too, so that x causes y; or "hidden cause" if neither causes
        the other, and then the link has a row each way.

    Examples
    --------
    >>> import fdrcore, numpy as np, pandas as pd
    >>> rain, hose, wet, slip = np.random.default_rng(0).normal(size=(4, 2000))
    >>> wet += rain + hose
    >>> table = pd.DataFrame({"rain": rain, "hose": hose, "wet": wet, "slip": slip + wet})
    >>> arrows = fdrcore.directions(fdrcore.estimate_fdr(fdrcore.learn(table)), q=0.05)
    >>> sorted(zip(arrows.x, arrows.y))
    [('hose', 'wet'), ('rain', 'wet'), ('wet', 'slip')]
    """
    check_result(result, FdrResult, "directions", "estimate_fdr")
    if threads is not None:
        check_count("threads", threads, least=1)
    level, job = None if q is None else check_level("q", q), progress or Progress()
    return run_interruptibly(lambda: find_arrows(result, threads, job), job).table(result.skeleton, level)


def find_arrows(result: FdrResult, threads: int | None = None, progress: Progress | None = None) -> Arrows:
    arrows = []
    with one_blas_thread():
        for part in parts_of(result.skeleton):
            inner, (ranks, columns) = part.skeleton, (part.ranks.tolist(), part.columns.tolist())
            # A link that the whole does not show, such as a variable's own past, still helps to direct the others.
            link_q = np.where(part.ranks >= 0, np.append(result.q_values, 0)[part.ranks], 0.0)
            for arrow in _arrows(inner, link_q, threads, progress or Progress()):
                if ranks[arrow.rank] >= 0:
                    ends = inner.data.names[arrow.x], inner.data.names[arrow.y]
                    arrows.append(
                        arrow._replace(rank=ranks[arrow.rank], x=columns[arrow.x], y=columns[arrow.y], ends=ends)
                    )
    return Arrows(tuple(sorted(arrows, key=lambda arrow: (arrow.q_value, arrow.rank))))


def candidates(skeleton: Skeleton, q_values: NDArray[np.float64]) -> NDArray[np.intp]:
    """The ranks of the links that the evidence is gathered for."""
    return np.flatnonzero((q_values <= LOOSEST) & (np.arange(len(skeleton)) < skeleton.believed) & ~skeleton.derived)


def _arrows(
    skeleton: Skeleton, link_q: NDArray[np.float64], threads: int | None, progress: Progress
) -> Iterator[Arrow]:
    """Known arrows are as sure as their links. They stay out of the others' FDR, which they would only dilute."""
    ranks = candidates(skeleton, link_q)
    # A search for one variable's neighbours says nothing of the links among them.
    found = {}
    if len(ranks) and skeleton.settings.target is None:
        found = _from_data(skeleton, np.tile(ranks, 2), link_q, gather(skeleton, ranks, link_q, threads, progress))
    names, knowledge = skeleton.data.names, skeleton.data.knowledge
    allowed = allowed_arcs(skeleton.data) if knowledge else None
    for rank, ends in enumerate(skeleton.pairs.tolist() if allowed is not None else ()):
        for x, y in (ends, ends[::-1]):
            if allowed is not None and allowed[x, y] and not allowed[y, x] and not skeleton.derived[rank]:
                q, required = float(link_q[rank]), (names[x], names[y]) in knowledge.required_arcs
                reason = "You required this arc." if required else f"It is known that {names[x]} comes first."
                shown = found.get((x, y), Arrow(rank, x, y, q, np.inf, np.inf, True, reason))
                cause_q = q if required else shown.cause_q_value
                found[x, y] = shown._replace(q_value=q, cause_q_value=cause_q, known=True, reason=reason)
    yield from found.values()


def _from_data(
    skeleton: Skeleton, ranks: NDArray[np.intp], link_q: NDArray[np.float64], evidence: Evidence
) -> dict[tuple[int, int], Arrow]:
    arrow, cause, hidden = (
        local_fdr.local_fdr(claim, evidence.predictors) for claim in ("arrow", "cause", "hidden_cause")
    )
    known, floor = evidence.known, link_q[ranks]

    def q_values(local: NDArray[np.float64]) -> NDArray[np.float64]:
        values, likely = np.full(len(local), np.inf), local < 0.5
        values[likely] = local_fdr.q_values(local[likely])
        return np.maximum(values, floor)

    # A second arrow on a link is the claim of a hidden cause, and each kind of claim holds its own FDR.
    first = (arrow < turned(arrow)) & ~known & ~turned(known)
    hidden_q = q_values(np.where(skeleton.assumed[ranks], 1.0, hidden))
    arrow_q = np.where(known, floor, np.minimum(q_values(np.where(first, arrow, 1.0)), hidden_q))
    cause_q = np.maximum(q_values(np.where(first, np.maximum(cause, arrow), np.where(known, cause, 1.0))), arrow_q)
    found = {}
    for row in np.flatnonzero(arrow_q < np.inf).tolist():
        x, y = evidence.arcs[row].tolist()
        reason = _reason(skeleton.data.names, x, y, evidence.collides_with[row], evidence.follows_from[row])
        found[x, y] = Arrow(
            int(ranks[row]), x, y, arrow_q.item(row), cause_q.item(row), hidden_q.item(row), False, reason
        )
    return found


def _reason(names: tuple[Hashable, ...], x: int, y: int, collides_with: int, follows_from: int) -> str:
    first, second = names[x], names[y]
    if collides_with >= 0:
        return (
            f"{first} and {names[collides_with]} can be made to look independent, but not while {second} is held "
            f"fixed. That is the mark of a common effect."
        )
    if follows_from >= 0:
        return (
            f"{names[follows_from]} points into {first}, and looks independent of {second} once {first} is held "
            f"fixed. So {first} passes its influence on."
        )
    return "The networks that fit the data best have it this way round."
