"""A result as the user sees it. The live view, every export and the saved file are functions of this one value."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore import __version__
from fdrcore.errors import InputError
from fdrcore.evaluation.scoring import Evaluation, evaluate
from fdrcore.fdr.result import FdrResult
from fdrcore.runtime.caching import cached_property
from fdrcore.search.skeleton import Skeleton
from fdrcore.views.overlays import DIRECTIONS, LAGS, OVERLAYS, Overlay

if TYPE_CHECKING:
    from fdrcore.findings.arrows.directions import Arrow, Arrows
    from fdrcore.findings.groups.differences import GroupComparison
    from fdrcore.networks.network import Network
    from fdrcore.networks.recipe import Recipe
    from fdrcore.networks.reference import ReferenceGraph

DEFAULT_Q = 0.05
DIFFERENCES = "differences"  # opens the name of a check that compares groups
UNLINKED = "unlinked"  # among what is hidden: the variables that no drawn line reaches


def link_keys(skeleton: Skeleton) -> list[Hashable]:
    """What makes each link the same link in another search. A pair may be linked at several lags and levels."""
    links = zip(skeleton.pairs.tolist(), skeleton.lag.tolist(), skeleton.level, strict=True)
    return [(*(pair if lag else sorted(pair)), lag, level) for pair, lag, level in links]


@dataclass(frozen=True, eq=False)
class Analysis:
    result: FdrResult
    recipe: "Recipe | None" = None
    threshold: tuple[str, float] = ("q", DEFAULT_Q)  # or ("t", 1e-4)
    positions: NDArray[np.float64] | None = None  # a row for each of `names`
    truth: "Network | ReferenceGraph | None" = None
    release: str = __version__  # of the fdrcore that found the result
    overlays: frozenset[str] = frozenset()  # names in OVERLAYS
    hidden: frozenset[str] = frozenset()  # kinds of line that pictures leave out, and perhaps UNLINKED
    before: FdrResult | None = None  # an earlier search of the same data, to show what this one adds
    last_q: float = DEFAULT_Q  # the level of `before` while the threshold is a t, which it does not share
    checks: Mapping[str, Any] = field(default_factory=dict)  # the outcome of each finished check, by its name

    def viewed(self, **changes: Any) -> "Analysis":
        """The same result and truth, seen another way."""
        other = replace(self, **changes)
        vars(other)["evaluation"] = self.evaluation
        return other

    @property
    def level(self) -> dict[str, float]:
        return dict([self.threshold])

    @property
    def q(self) -> float:
        return self.level.get("q", self.last_q)

    @cached_property
    def kept(self) -> int:
        return self.result.count(**self.level)

    @property
    def tested(self) -> NDArray[np.bool_]:
        """For each kept link: whether the FDR covers it, which it does not for assumed links and definitions."""
        return ~self.result.skeleton.exempt[: self.kept]

    @property
    def fdr(self) -> float:
        """The estimate for the links that are kept."""
        scale, value = self.threshold
        return float(
            self.result.estimate_at(value) if scale == "t" else self.result.q_values[: self.kept].max(initial=0)
        )

    @cached_property
    def evaluation(self) -> Evaluation | None:
        """None without a true graph, or with one that shares no variables with the data."""
        try:
            return None if self.truth is None else evaluate(self.result, self.truth)
        except InputError:
            return None

    @property
    def other_estimates(self) -> list[FdrResult]:
        """The same links under other estimators."""
        return [outcome for outcome in self.checks.values() if isinstance(outcome, FdrResult)]

    @property
    def stability(self) -> NDArray[np.float64] | None:
        return self.checks.get("stability")

    @property
    def claimed_fdr(self) -> float:
        """The level at which arrows and differences are kept: q, or what a threshold t amounts to."""
        return self.level.get("q", self.fdr)

    @cached_property
    def arrows(self) -> "Arrows":
        from fdrcore.findings.arrows.directions import find_arrows  # slow to import

        return self.checks.get(DIRECTIONS) or find_arrows(self.result)

    @property
    def kept_arrows(self) -> list["Arrow"]:
        """Empty unless directions are shown."""
        arrows = self.arrows.kept(self.claimed_fdr) if DIRECTIONS in self.overlays else []
        return [arrow for arrow in arrows if arrow.rank < self.kept]

    @property
    def differences(self) -> "GroupComparison | None":
        return next((outcome for name, outcome in self.checks.items() if name.startswith(DIFFERENCES)), None)

    @property
    def shown_overlays(self) -> list[Overlay]:
        chosen = [each for name, each in OVERLAYS.items() if name in self.overlays]
        return [each for each in (LAGS, *chosen) if each.applies(self.result)]

    @property
    def names(self) -> tuple[Hashable, ...]:
        """The variables of the data, and then any that only the true graph has."""
        return self.evaluation.truth.names if self.evaluation else self.result.skeleton.data.names

    @property
    def labels(self) -> list[str]:
        """What every picture calls each of `names`. A node also bears the names of the twins that share it."""
        members = [[str(name)] for name in self.names]
        for twin, node in self.result.skeleton.nodes.items():
            members[node].append(members[twin][0])
        return [" = ".join(own if len(own) <= 3 else [*own[:2], f"{len(own) - 2} more"]) for own in members]

    @cached_property
    def layout(self) -> NDArray[np.float64]:
        from fdrcore.views.live.layout import lay_out_result  # slow to import

        fits = self.positions is not None and len(self.positions) == len(self.names)
        return np.asarray(self.positions) if fits else lay_out_result(self.result, self.evaluation)

    @cached_property
    def ranked_links(self) -> pd.DataFrame:
        """The result's links, with a column for everything else that the screen says of them."""
        more: dict[str, Any] = {f"q_value_{other.estimator}": other.q_values for other in self.other_estimates}
        if self.stability is not None:
            more["stability"] = self.stability
        if self.before:
            earlier = set(link_keys(self.before.skeleton)[: self.before.count(q=self.q)])
            more["added"] = np.zeros(len(self.result.skeleton), bool)
            more["added"][: self.kept] = [key not in earlier for key in link_keys(self.result.skeleton)[: self.kept]]
        for overlay in self.shown_overlays:
            if overlay.column:
                more[overlay.column] = np.array(["", "x", "y", "both"])[overlay.ends(self) @ np.array([1, 2])]
        if DIRECTIONS in self.overlays:
            surest = {arrow.rank: arrow for arrow in reversed(self.kept_arrows)}
            arrows = [surest.get(rank) for rank in range(len(self.result.skeleton))]
            more["arrow_q_value"] = np.array([arrow.q_value if arrow else np.nan for arrow in arrows])
            more["arrow_kind"] = np.array([arrow.kind(self.claimed_fdr) if arrow else "" for arrow in arrows], object)
        if self.evaluation:
            more["is_true"] = self.evaluation.is_true
        return self.result.links.assign(**more)

    @property
    def links(self) -> pd.DataFrame:
        return self.ranked_links.iloc[: self.kept]
