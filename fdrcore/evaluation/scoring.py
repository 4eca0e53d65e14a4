"""Realised FDR, power and ROC of a result whose true graph is known."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.errors import check_result
from fdrcore.evaluation.truth import Pair, Truth, align, as_graph, ordered
from fdrcore.fdr.result import FdrResult
from fdrcore.networks.network import Network
from fdrcore.networks.reference import ReferenceGraph


@dataclass(frozen=True)
class Outcome:
    """How one threshold fared. `kept` is `true + false + assumed + derived`."""

    kept: int
    true: int
    false: int
    assumed: int
    missed: int
    realised_fdr: float
    power: float
    false_positive_rate: float
    derived: int = 0


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Each array has one value for each rank: that of keeping the link and all that rank or tie with it.

    Assumed links and definitions were not discovered, so they count in no rate.
    """

    result: FdrResult
    truth: Truth
    is_true: NDArray[np.bool_]
    is_false: NDArray[np.bool_]  # the opposite of is_true, except that an exempt link is never false
    matches: tuple[Pair | None, ...]  # the true link that each link stands for, unless a stronger one already does

    def __repr__(self) -> str:
        return f"Evaluation(AUC {self.auc:.3f}; at q = 0.05: {self.at(q=0.05)})"

    def at(self, *, q: float | None = None, t: float | None = None) -> Outcome:
        kept = self.result.count(q=q, t=t)
        true, false = int(self.true_counts[kept]), int(self.false_counts[kept])
        return Outcome(
            kept=kept,
            true=true,
            false=false,
            assumed=int(self.result.skeleton.assumed.sum()),
            derived=int(self.result.skeleton.derived.sum()),
            missed=self.positives - true,
            realised_fdr=float(self.fdr_of(kept)),
            power=float(self.power_of(kept)),
            false_positive_rate=false / max(self.negatives, 1),
        )

    def fdr_of(self, kept: Any) -> Any:
        """The realised FDR of the first `kept` links, which is zero for none. Takes arrays too."""
        return self.false_counts[kept] / np.maximum(kept - self._exempt, 1)

    def power_of(self, kept: Any) -> Any:
        return self.true_counts[kept] / max(self.positives, 1)

    @cached_property
    def true_counts(self) -> NDArray[np.int64]:
        """True discoveries among the first 0, 1, 2, ... links."""
        return np.append(0, np.cumsum([match in self._sought for match in self.matches], dtype=np.int64))

    @cached_property
    def false_counts(self) -> NDArray[np.int64]:
        return np.append(0, np.cumsum(self.is_false))

    @cached_property
    def positives(self) -> int:
        """True links that there were to discover."""
        return len(self._sought)

    @property
    def negatives(self) -> int:
        return self.truth.pair_count - self._exempt - self.positives

    @property
    def realised_fdr(self) -> NDArray[np.float64]:
        return self.fdr_of(self._kept)

    @property
    def power(self) -> NDArray[np.float64]:
        return self.power_of(self._kept)

    @property
    def false_positive_rate(self) -> NDArray[np.float64]:
        return self.false_counts[self._kept] / max(self.negatives, 1)

    @property
    def precision(self) -> NDArray[np.float64]:
        return 1 - self.realised_fdr

    @property
    def average_precision(self) -> float:
        """The area under the precision-recall steps. True links that no threshold keeps add nothing."""
        return float(np.diff(self.power, prepend=0) @ self.precision)

    @property
    def auc(self) -> float:
        """The area under the ROC curve. The pairs that the search dropped tie for last place."""
        return float(np.trapezoid(np.r_[0, self.power, 1], np.r_[0, self.false_positive_rate, 1]))

    @property
    def links(self) -> pd.DataFrame:
        return self.result.links.assign(is_true=self.is_true, realised_fdr=self.realised_fdr, power=self.power)

    @cached_property
    def never_found(self) -> list[Pair]:
        """True links that no threshold keeps, as positions in `truth.names`."""
        return sorted(self._sought.difference(self.matches))

    @cached_property
    def _exempt(self) -> int:
        return int(self.result.skeleton.exempt.sum())

    @cached_property
    def _sought(self) -> frozenset[Pair]:
        """The true links, less the exempt ones and those between columns that share a node."""
        skeleton = self.result.skeleton
        exempt = {ordered(x, y) for x, y in skeleton.pairs[skeleton.exempt].tolist()}
        nodes = skeleton.nodes
        return frozenset((x, y) for x, y in self.truth.links - exempt if nodes.get(x, x) != nodes.get(y, y))

    @cached_property
    def _kept(self) -> NDArray[np.intp]:
        log_scale = self.result.skeleton.log_scale
        return np.searchsorted(log_scale, log_scale, side="right")


def evaluate(result: FdrResult, truth: Any) -> Evaluation:
    """Measure a result against a true graph, whose variables are matched by name.

    A link is true if any column that its ends may be (`x_also`, `y_also`) has it. Assumed links and definitions
    count in no rate. True links of a variable that is not in the data count as missed.

    Parameters
    ----------
    result : FdrResult
        The result of `estimate_fdr`.
    truth : Network, ReferenceGraph, name, path, NetworkX graph or list of arcs
        Directions play no part in the scores.

    Returns
    -------
    Evaluation
        `at(q=...)` gives the realised FDR and the power of one threshold, and `links` has them for every rank.

    Examples
    --------
    >>> import fdrcore
    >>> network = fdrcore.load_network("child")
    >>> result = fdrcore.estimate_fdr(fdrcore.learn(network.sample(2000, seed=0)))
    >>> outcome = fdrcore.evaluate(result, network).at(q=0.05)
    >>> outcome.power > 0.7, outcome.true + outcome.missed
    (True, 25)
    """
    check_result(result, FdrResult, "evaluate", "estimate_fdr")
    return scored(result, as_graph(truth), np.ones(len(result.skeleton), bool))


def scored(result: FdrResult, truth: Network | ReferenceGraph, may_be_true: NDArray[np.bool_]) -> Evaluation:
    """A graph has no lags or levels, so a link is true at any of them unless `may_be_true` knows better."""
    skeleton = result.skeleton
    aligned = align(truth, skeleton)
    is_true, matches, unmatched = np.zeros(len(skeleton), bool), list[Pair | None](), set(aligned.links)
    for rank in range(len(skeleton)):
        true = [ordered(x, y) for x, y in product(*skeleton.ends(rank)) if ordered(x, y) in aligned.links]
        true = true if may_be_true[rank] else []
        is_true[rank] = bool(true)
        matches.append(next((pair for pair in true if pair in unmatched), None))
        unmatched.discard(matches[-1])
    return Evaluation(result, aligned, is_true, ~is_true & ~skeleton.exempt, tuple(matches))
