"""All that the user has made of one table, as one immutable value. A change makes a new one."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from fdrcore import __version__
from fdrcore.data.choices import Choices
from fdrcore.fdr.estimation import RESAMPLES, estimators_for
from fdrcore.fdr.result import FdrResult
from fdrcore.networks.recipe import Recipe
from fdrcore.search.settings import Settings, default_method
from fdrcore.views.analysis import DEFAULT_Q
from fdrcore.vocabulary import ESTIMATORS, METHODS
from pages.parts.state.jobs import Key

QUICK_METHOD, THOROUGH_METHOD = "mmpc", "consensus"
HEAVY_CELLS = 500_000  # a larger table is read again when it comes back on show, and not held in memory meanwhile

Places = Mapping[Hashable, Sequence[float]]  # an (x, y) for each variable's name


@dataclass(frozen=True)
class Search:
    """Everything but the data that decides a result."""

    settings: Settings = field(default_factory=lambda: Settings(method=QUICK_METHOD))
    estimator: str = METHODS[QUICK_METHOD].estimator
    resamples: int = RESAMPLES

    @classmethod
    def of(cls, result: FdrResult) -> "Search":
        return cls(result.skeleton.settings, result.estimator, result.resamples or RESAMPLES)

    @property
    def scale(self) -> str:
        return METHODS[self.settings.method].scale

    def changed(self, **changes: Any) -> "Search":
        """Takes the fields of Settings too. A new method brings its own default estimator."""
        own = {name: changes.pop(name) for name in ("estimator", "resamples") if name in changes}
        settings = replace(self.settings, **changes)
        estimator = own.pop("estimator", self.estimator if settings.method == self.settings.method else None)
        suitable = estimators_for(settings.method)
        return replace(self, settings=settings, estimator=estimator if estimator in suitable else suitable[0], **own)


def default_search(recipe: Recipe, test: str = Settings.test) -> Search:
    """A table gets what `learn` would give it. A network opens with the method that the FDR was first studied on."""
    return Search().changed(
        test=test, method=QUICK_METHOD if recipe.kind == "network" else default_method(test, recipe.data)
    )


class OnScale(NamedTuple):
    """A threshold t, which means something only on the scale where it was set."""

    scale: str
    value: float


@dataclass(frozen=True, eq=False)
class Work:
    table: str  # tells this table from the tab's others: a benchmark's name, or the number of an upload
    recipe: Recipe
    search: Search = field(default_factory=Search)
    earlier: Search | None = None  # the search that "Find more links" adds to
    contenders: tuple[Search, ...] = (Search(), Search().changed(method=THOROUGH_METHOD))
    q: float = DEFAULT_Q
    t: OnScale | None = None  # overrules q
    overlays: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    relaxed: bool = False
    places: Places = field(default_factory=dict)  # the layout, once the user has dragged or saved it
    pinned: Places = field(default_factory=dict)  # the variables that were dragged
    checks: Mapping[Key, Any] = field(default_factory=dict)  # those asked for: each one's outcome, or None so far
    reopened: Mapping[Key, Any] = field(default_factory=dict)  # results from a file, which are not searched for again
    release: str = __version__  # of the fdrcore that found those

    @property
    def is_own(self) -> bool:
        """An upload. A saved analysis is one too, whatever its data."""
        return self.table.isdecimal()

    @property
    def is_edited(self) -> bool:
        """Whether anything was chosen on the Data page."""
        recipe = self.recipe
        return bool(recipe.choices != Choices() or recipe.knowledge or recipe.reference)

    def threshold(self, search: Search | None = None) -> tuple[str, float]:
        scale = (search or self.search).scale
        return ("t", self.t.value) if self.t and self.t.scale == scale else ("q", self.q)

    def changed(self, **changes: Any) -> "Work":
        """With these fields, and without what they make stale. It is this very value if nothing differs."""
        if all(_same(value, getattr(self, name)) for name, value in changes.items()):
            return self
        new = replace(self, **changes)
        if new.search.settings.target not in (None, *new.recipe.data.names):
            new = replace(new, search=new.search.changed(target=None), earlier=None)
        elif new.search.settings != self.search.settings and "earlier" not in changes:
            new = replace(new, earlier=None)
        # A finished check stays, in case its search comes back. An unfinished one is only for the search on show.
        checks = {
            key: outcome
            for key, outcome in new.checks.items()
            if new.recipe.key in key and (outcome is not None or key == new.check_key(str(key[0])))
        }
        reopened = {key: result for key, result in new.reopened.items() if new.recipe.key in key}
        return replace(new, checks=checks, reopened=reopened)

    def lightened(self) -> "Work":
        """For a value that leaves the screen."""
        return replace(self, recipe=replace(self.recipe)) if self.is_heavy and not self.reopened else self

    @property
    def is_heavy(self) -> bool:
        data = vars(self.recipe).get("data")
        return data is not None and data.n_rows * len(data.names) > HEAVY_CELLS

    def search_key(self, search: Search) -> Key:
        return "search", self.recipe.key, search.settings

    def estimate_key(self, search: Search) -> Key:
        resamples = search.resamples if ESTIMATORS[search.estimator].resamples else None
        return search.estimator, self.recipe.key, search.settings, resamples

    def check_key(self, name: str) -> Key:
        """A check that is named after an estimator is that estimate."""
        if name in ESTIMATORS:
            return self.estimate_key(replace(self.search, estimator=name))
        return name, *self.estimate_key(self.search)

    @property
    def wanted_jobs(self) -> set[Key]:
        searches = [self.search, *self.contenders, *filter(None, [self.earlier])]
        return {*map(self.search_key, searches), *map(self.estimate_key, searches), *self.checks}


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, Recipe):
        return one.key == other.key and one.reference == other.reference
    if isinstance(one, Mapping):  # of places, or of outcomes, which may be arrays or tables that == does not compare
        return one.keys() == other.keys() and all(
            value is other[key] or (isinstance(value, list) and value == other[key]) for key, value in one.items()
        )
    return bool(one == other)
