"""A result with all that is needed to show it again."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore import __version__
from fdrcore.errors import InputError
from fdrcore.evaluation.scoring import Evaluation, evaluate
from fdrcore.fdr.result import FdrResult
from fdrcore.runtime.caching import cached_property

if TYPE_CHECKING:
    from fdrcore.networks.network import Network
    from fdrcore.networks.recipe import Recipe
    from fdrcore.networks.reference import ReferenceGraph


@dataclass(frozen=True, eq=False)
class Analysis:
    result: FdrResult
    recipe: "Recipe | None" = None
    threshold: tuple[str, float] = ("q", 0.05)  # or ("t", 1e-4)
    positions: NDArray[np.float64] | None = None  # a row for each of `names`
    truth: "Network | ReferenceGraph | None" = None
    release: str = __version__  # of the fdrcore that found the result

    @property
    def level(self) -> dict[str, float]:
        return dict([self.threshold])

    @cached_property
    def kept(self) -> int:
        return self.result.count(**self.level)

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
    def names(self) -> tuple[Hashable, ...]:
        """The variables of the data, and then any that only the true graph has."""
        return self.evaluation.truth.names if self.evaluation else self.result.skeleton.data.names

    @cached_property
    def layout(self) -> NDArray[np.float64]:
        from fdrcore.views.live.layout import lay_out_result  # slow to import

        fits = self.positions is not None and len(self.positions) == len(self.names)
        return np.asarray(self.positions) if fits else lay_out_result(self.result, self.evaluation)

    @property
    def ranked_links(self) -> pd.DataFrame:
        links = self.result.links
        return links.assign(is_true=self.evaluation.is_true) if self.evaluation else links

    @property
    def links(self) -> pd.DataFrame:
        return self.ranked_links.iloc[: self.kept]
