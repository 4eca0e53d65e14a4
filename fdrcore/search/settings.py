"""The options of a search, checked once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING

from fdrcore.errors import InputError
from fdrcore.vocabulary import METHODS, RELIABILITY_RULES, STEP_UP, STEPS, TESTS, check_choice

if TYPE_CHECKING:
    from fdrcore.data.dataset import Dataset


@dataclass(frozen=True)
class Settings:
    """Every keyword of `learn` that can change its result, as one value. `learn` describes them.

    With no table to choose by, the method is MMPC unless it is named.

    Examples
    --------
    >>> import fdrcore
    >>> fdrcore.Settings(test="g", second_look=True).runs("second_look")
    True
    """

    method: str = "mmpc"
    test: str = "auto"
    reliability: str = "none"
    alpha: float = 0.05
    max_k: int | None = 3
    seed: int = 0
    target: Hashable | None = None  # look for this variable's neighbours only
    power_size: float = 5.0  # heuristic rule and rule of thumb: rows for each cell or degree of freedom
    effect_size: float = 0.2  # POWER: Cohen's w
    search_q: float = 0.05  # PC-FDR: the level held during the search
    search_estimator: str = "bh"  # PC-FDR: "bh" or "by"
    heuristic: bool = False  # PC-FDR: Li and Wang's heuristic variant
    omega: float = 1e-6  # LMM: 1 turns the relaxation off
    gamma: float = 0.0  # LMM: the least joint CPPD of a link; 0 ranks links instead
    # The STEPS. None runs a step unless the test is a published one.
    second_look: bool | None = None
    hub_bound: bool | None = None
    blind_tests: bool | None = None
    derived_columns: bool | None = None
    lmm_floor: bool | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("test", self.test, TESTS)
        check_choice("reliability", self.reliability, RELIABILITY_RULES)
        check_choice("search_estimator", self.search_estimator, STEP_UP)
        for step in STEPS:
            if getattr(self, step) not in (None, True, False):
                raise InputError(f"{step} must be True, False or None, not {getattr(self, step)!r}.")
        if self.max_k is not None:
            check_count("max_k", self.max_k, least=0)
        check_count("seed", self.seed, least=0)
        for name in ("alpha", "search_q"):
            self._require(name, "above 0 and below 1", lambda value: 0 < value < 1)
        for name in ("power_size", "effect_size"):
            self._require(name, "above 0", lambda value: 0 < value < float("inf"))
        self._require("omega", "from 0 to 1", lambda value: 0 <= value <= 1)
        self._require("gamma", "at least 0 and below 1", lambda value: 0 <= value < 1)

    def runs(self, step: str) -> bool:
        chosen = getattr(self, step)
        return step in METHODS[self.method].steps and (not TESTS[self.test].published if chosen is None else chosen)

    @property
    def level(self) -> float:
        """The p-value above which the method removes a link."""
        return getattr(self, METHODS[self.method].level)

    def _require(self, name: str, rule: str, holds: Callable[[float], bool]) -> None:
        value = getattr(self, name)
        if not isinstance(value, Real) or not holds(float(value)):
            raise InputError(f"{name} must be a number {rule}, not {value!r}.")


def default_method(test: str, data: "Dataset | None" = None) -> str:
    """Consensus, which finds the most links, unless the test is a published one or the table is too wide for it."""
    check_choice("test", test, TESTS)
    too_wide = data is not None and len(data.names) > (METHODS["consensus"].max_variables or 0)
    return "mmpc" if TESTS[test].published or too_wide else "consensus"


def check_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
