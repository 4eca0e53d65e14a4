"""Scores arrows against a true graph. Its variables that the data lack are hidden causes."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from fdrcore.evaluation.scoring import Evaluation
from fdrcore.evaluation.truth import Truth
from fdrcore.findings.arrows.directions import Arrow, Arrows
from fdrcore.networks.ancestry import ancestors
from fdrcore.search.skeleton import Skeleton


class CausalTruth:
    """What the maximal ancestral graph over the variables in the data says (Richardson and Spirtes 2002)."""

    def __init__(self, truth: Truth, skeleton: Skeleton) -> None:
        assert truth.parents is not None
        parents = self._parents = truth.parents
        self._truth, self._observed = truth, len(skeleton.data.names)
        self._ancestors: Callable[[int], set[int]] = cache(lambda variable: set(ancestors(parents, [variable])))

    def is_arc(self, x: int, y: int) -> bool:
        return x in self._parents[y]

    def linked(self, x: int, y: int) -> bool:
        """No set of observed variables separates them."""
        if x in self._parents[y] or y in self._parents[x]:
            return True
        given = [z for z in (self._ancestors(x) | self._ancestors(y)) - {x, y} if z < self._observed]
        return not self._truth.separates(x, y, given)

    def arrow(self, x: int, y: int) -> bool:
        return y not in self._ancestors(x) and self.linked(x, y)

    def cause(self, x: int, y: int) -> bool:
        return x in self._ancestors(y) and self.linked(x, y) and not self._hidden_causes(x) & self._hidden_causes(y)

    def hidden_cause(self, x: int, y: int) -> bool:
        return self.arrow(x, y) and x not in self._ancestors(y)

    def _hidden_causes(self, variable: int) -> set[int]:
        """Those that reach it through hidden variables alone."""
        found: set[int] = set()
        layer = {variable}
        while layer := {p for child in layer for p in self._parents[child] if p >= self._observed} - found:
            found |= layer
        return found


class ArrowScore(NamedTuple):
    kept: int
    false: tuple[tuple[Arrow, str], ...]  # each with what is wrong with it
    arcs_found: int
    arcs: int

    @property
    def realised_fdr(self) -> float:
        return len(self.false) / max(self.kept, 1)

    @property
    def power(self) -> float:
        return self.arcs_found / max(self.arcs, 1)


def can_score(evaluation: Evaluation | None) -> bool:
    """Only a true graph that is a DAG says what causes what."""
    return evaluation is not None and evaluation.truth.parents is not None


def score_arrows(arrows: Arrows, evaluation: Evaluation, q: float) -> ArrowScore:
    """Known arrows were not discovered, so they count in no rate. An end may be any column that it could be."""
    skeleton = evaluation.result.skeleton
    truth, false, found = CausalTruth(evaluation.truth, skeleton), [], set()
    kept = [arrow for arrow in arrows.kept(q) if not arrow.known]
    for arrow in kept:
        tails, heads = sorted(skeleton.ends(arrow.rank), key=lambda ends: ends[0] != arrow.x)
        pairs = [(x, y) for x in tails for y in heads]
        found |= set([pair for pair in pairs if truth.is_arc(*pair)][:1])
        if not any(truth.arrow(*pair) for pair in pairs):
            false.append(
                (arrow, "points the wrong way" if any(truth.linked(*pair) for pair in pairs) else "no such link")
            )
    known = {(arrow.x, arrow.y) for arrow in arrows.ranked if arrow.known and truth.is_arc(arrow.x, arrow.y)}
    return ArrowScore(len(kept), tuple(false), len(found), len(evaluation.truth.links) - len(known))
