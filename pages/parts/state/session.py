"""What one browser tab is working on."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, NamedTuple
from weakref import WeakSet

import streamlit as st

from fdrcore.fdr.estimation import RESAMPLES, estimators_for
from fdrcore.networks.recipe import Recipe
from fdrcore.search.settings import Settings
from fdrcore.views.live.layout import Positions
from fdrcore.vocabulary import DEFAULT_ESTIMATORS
from pages.parts.state.jobs import Job, Jobs

BENCHMARK, OWN = "Benchmark", "Your data"
DEFAULT_THRESHOLD = "q", 0.05


@dataclass(frozen=True)
class Search:
    """Everything but the data that decides a result."""

    settings: Settings = field(default_factory=Settings)
    estimator: str = DEFAULT_ESTIMATORS[Settings.method]
    resamples: int = RESAMPLES

    def changed(self, **changes: Any) -> "Search":
        """Takes the fields of Settings too. A new method brings its own default estimator."""
        own = {name: changes.pop(name) for name in ("estimator", "resamples") if name in changes}
        settings = replace(self.settings, **changes)
        estimator = own.pop("estimator", self.estimator if settings.method == self.settings.method else None)
        suitable = estimators_for(settings.method)
        return replace(self, settings=settings, estimator=estimator if estimator in suitable else suitable[0], **own)


class Arrangement(NamedTuple):
    """A layout that the user has made their own, by dragging variables or by saving it."""

    names: tuple[Hashable, ...]
    positions: Positions
    moved: dict[str, list[float]]

    @property
    def final(self) -> Positions:
        positions = self.positions.copy()
        for variable, place in self.moved.items():
            positions[int(variable)] = place
        return positions


@dataclass
class Session:
    jobs: Jobs = field(default_factory=Jobs)
    checks: WeakSet[Job[Any]] = field(default_factory=WeakSet)  # the jobs of the checks on show
    loading: Lock = field(default_factory=Lock)
    origin: str = BENCHMARK
    recipes: dict[str, Recipe] = field(default_factory=dict)  # the latest from each origin
    rejected: Recipe | None = None  # the last upload, if it could not be read
    search: Search = field(default_factory=Search)
    earlier: Search | None = None  # the search that "Find more links" adds to
    contenders: tuple[Search, ...] = (Search(), Search().changed(method="consensus"))
    threshold: tuple[str, float] = DEFAULT_THRESHOLD
    arrangement: Arrangement | None = None
    memory: dict[Hashable, Any] = field(default_factory=dict)  # small things that single widgets remember

    @property
    def level(self) -> dict[str, Any]:
        """The threshold as a keyword of `select`, `count` and the like."""
        return dict([self.threshold])


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session()
    return st.session_state.session


def current_recipe() -> Recipe:
    recipes = session().recipes
    return recipes.get(session().origin) or recipes[BENCHMARK]


def set_recipe(recipe: Recipe) -> None:
    """Work on this table from now on. After an InputError the last one is still in place."""
    _ = recipe.data, recipe.truth
    state = session()
    state.origin = BENCHMARK if recipe.content is None else OWN
    old = state.recipes.get(state.origin)
    if old and old.key != recipe.key:
        state.jobs.forget(old.key)
    state.recipes[state.origin], state.rejected = recipe, None
