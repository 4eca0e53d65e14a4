"""What every search returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import starmap
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.errors import check_result
from fdrcore.runtime.caching import cached_property
from fdrcore.search.effects.record import Effect, effect_columns
from fdrcore.search.rows.inner import BETWEEN
from fdrcore.search.rows.scope import Scope
from fdrcore.search.settings import Settings
from fdrcore.vocabulary import METHODS, Method

if TYPE_CHECKING:
    from fdrcore.search.effects.link_effects import EffectModel


Value = TypeVar("Value")


class HasSkeleton(Protocol):
    @property
    def skeleton(self) -> "Skeleton": ...


def as_skeleton(found: "Skeleton | HasSkeleton", taker: str) -> "Skeleton":
    """For the calls that take the result of `learn` or of `estimate_fdr`."""
    skeleton: Any = getattr(found, "skeleton", found)
    check_result(skeleton, Skeleton, taker, "learn or estimate_fdr")
    return skeleton


class Part(NamedTuple):
    """One of the plain searches behind a Skeleton of dependent rows."""

    skeleton: "Skeleton"
    columns: NDArray[np.int64]  # for each of its variables, the position in the user's Dataset
    lags: NDArray[np.int64]  # and by how many steps it is shifted
    level: str  # "within" or "between", or empty without groups
    ranks: NDArray[np.int64]  # for each of its links, the rank in the whole, or -1, as for a variable's own past
    rows: NDArray[np.intp]  # for each of its rows, one of the user's that it came from
    scope: Scope = Scope()

    def level_of(self, x: int, y: int) -> str:
        """Of a link between two of its own variables."""
        return self.level if self.scope.fixed.isdisjoint(self.columns[[x, y]].tolist()) else BETWEEN


def parts_of(skeleton: "Skeleton") -> tuple[Part, ...]:
    """A Skeleton of independent rows is its own only part."""
    data = skeleton.data
    if data.structure is not None:
        return skeleton.parts
    columns = np.arange(len(data.names))
    return (Part(skeleton, columns, np.zeros_like(columns), "", np.arange(len(skeleton)), np.arange(data.n_rows)),)


def from_parts(skeleton: "Skeleton", values_of: Callable[[Part], Iterable[Value]]) -> list[Value]:
    """A value for each link, given one for each link of a part."""
    found = {
        rank: value
        for part in parts_of(skeleton)
        for rank, value in zip(part.ranks.tolist(), values_of(part), strict=True)
    }
    return [found[rank] for rank in range(len(skeleton))]


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Links in rank order, strongest first. Each array has one row for each link.

    A threshold t keeps the links with `log_scale <= log(t)`. Required links and definitions come first, at
    minus infinity.
    """

    data: Dataset
    settings: Settings
    pairs: NDArray[np.int64]  # two positions in data.names
    log_p: NDArray[np.float64]  # of the deciding test: the one with the largest p-value
    log_scale: NDArray[np.float64]  # never decreases
    given: NDArray[np.int64]  # the deciding test's conditioning set, as positions padded with -1
    tests: NDArray[np.float64]  # the deciding test's statistic, degrees of freedom and complete rows
    test_strength: NDArray[np.float64]  # 0 to 1, in the deciding test
    test_sign: NDArray[np.int8]
    assumed: NDArray[np.bool_]  # required by prior knowledge, and not tested
    derived: NDArray[np.bool_]  # a definition: one end follows from the other, or repeats it
    also: NDArray[np.int64]  # [link, end]: the columns that the data cannot tell from that end, padded with -1
    aware: NDArray[np.bool_]  # two ends: whether each conditions on the other (only LMM has False)
    hypotheses: int  # pairs that could have been linked, less the assumed ones
    test_count: int
    seconds: float
    procedure: tuple[str, ...] = ()  # the test and each step that ran, as sentences of a methods paragraph
    saved_effects: tuple[Effect, ...] | None = None  # an opened analysis shows these, and works out none
    parts: tuple[Part, ...] = ()  # for dependent rows, where a pair may be linked at several lags and levels

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return f"Skeleton({len(self)} links among {len(self.data.names)} variables, by {self.settings.method})"

    @property
    def method(self) -> Method:
        return METHODS[self.settings.method]

    @property
    def scale(self) -> str:
        """The name of the quantity that a threshold t applies to."""
        return self.method.scale

    @property
    def max_threshold(self) -> float:
        """The largest t that means anything: beyond it, the search has already dropped the links."""
        return 1.0 if self.method.probability else self.settings.level

    @property
    def exempt(self) -> NDArray[np.bool_]:
        """The links that were not discovered. They are always kept, and count in no FDR."""
        return self.assumed | self.derived

    @cached_property
    def lag(self) -> NDArray[np.int64]:
        """By how many steps the first end of each link comes before the second."""
        return np.array(from_parts(self, lambda part: part.lags[part.skeleton.pairs].max(axis=1)), np.int64)

    @cached_property
    def level(self) -> NDArray[np.str_]:
        """Whether each link is "within" groups or "between" them. Empty without groups."""
        return np.array(from_parts(self, lambda part: starmap(part.level_of, part.skeleton.pairs.tolist())), str)

    @property
    def nodes(self) -> dict[int, int]:
        """Each twin, with the column whose node it shares."""
        twins = (entry for entry in self.data.derived if entry.twin)
        return {entry.column: entry.sources[0] for entry in twins} if self.settings.runs("derived_columns") else {}

    def ends(self, rank: int) -> tuple[list[int], list[int]]:
        """Each end of a link, followed by the other columns that it may be."""
        x, y = (
            [end, *(other for other in others if other >= 0)]
            for end, others in zip(self.pairs[rank].tolist(), self.also[rank].tolist(), strict=True)
        )
        return x, y

    @property
    def believed(self) -> int:
        """How many links the search stands by. A method with probabilities also ranks links that it thinks unlikely."""
        return int(np.searchsorted(self.log_scale, np.log(0.5), "right")) if self.method.probability else len(self)

    @cached_property
    def effect_model(self) -> "EffectModel":
        from fdrcore.search.effects.link_effects import EffectModel  # it builds on the searches

        links, believed = self.pairs[~self.derived], self.believed - int(self.derived.sum())
        return EffectModel(self.data, links, believed, local=self.settings.target is not None)

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        """Worked out when first asked for, so that studies and resampling never pay for them."""
        if self.saved_effects is not None:
            return self.saved_effects
        if self.parts:
            adjusted = self.data.structure.adjusted if self.data.structure else ()
            effects = from_parts(self, lambda part: part.skeleton.effects)
            return tuple(effect._replace(given=(*effect.given, *adjusted)) for effect in effects)
        return self.effect_model.effects(self.pairs) if len(self) else ()

    @cached_property
    def strength(self) -> NDArray[np.float64]:
        return np.array([effect.strength for effect in self.effects], float)

    @cached_property
    def sign(self) -> NDArray[np.int8]:
        return np.array([effect.sign for effect in self.effects], np.int8)

    @property
    def shown_log_p(self) -> NDArray[np.float64]:
        """For people to read. The estimators need `log_p`, which bounds the p-value of the link's absence."""
        if self.method.ranks_by_tests:
            return self.log_p
        return np.where(self.exempt, np.nan, [effect.log_p for effect in self.effects])

    @property
    def links(self) -> pd.DataFrame:
        names = np.fromiter(self.data.names, dtype=object)
        table = pd.DataFrame(
            {
                "x": names[self.pairs[:, 0]],
                "y": names[self.pairs[:, 1]],
                "p_value": np.exp(self.shown_log_p),
                "log10_p": self.shown_log_p / np.log(10),
                "strength": self.strength,
                "sign": self.sign,
                "assumed": self.assumed,
                "derived": self.derived,
                "lag": self.lag,
                "level": self.level,
                **effect_columns(self.effects),
            }
        )
        for column, others in zip(("x_also", "y_also"), self.also.swapaxes(0, 1), strict=True):
            table[column] = np.fromiter((tuple(names[row[row >= 0]]) if len(row) else () for row in others), object)
        if self.method.probability:
            table[self.method.probability.column] = -np.expm1(self.log_scale)
        if self.method.one_sided:
            table["x_aware"], table["y_aware"] = self.aware.T
        return table
