"""The widgets for a search's settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from fdrcore.fdr.estimation import estimators_for
from fdrcore.search.settings import Settings
from fdrcore.studies.design import report_settings
from fdrcore.vocabulary import ESTIMATORS, METHODS, RELIABILITY_RULES, STEP_UP, STEPS, TESTS
from pages.parts import fields
from pages.parts.state.benchmarks import MAX_SEED
from pages.parts.state.session import current_recipe
from pages.parts.state.work import Search, default_search

MAX_RESAMPLES = 1000
REPORT = Search(report_settings(), "by")
DECIMAL: dict[str, Any] = {"format": "%g", "step": 0.01}
# The options that only some methods read: a label, the help, and a number's limits.
OWN_OPTIONS: dict[str, tuple[str, str, tuple[float, float]]] = {
    "search_q": ("Search FDR level", "The FDR level that PC-FDR holds while it removes links.", (1e-9, 0.99)),
    "omega": (
        "Relaxation ω",
        "An end knows of a link unless the other end's evidence is stronger by ω. 1 makes both ends aware.",
        (0.0, 1.0),
    ),
    "gamma": ("Cut-off γ", "The least joint CPPD of a link. 0 ranks the links instead.", (0.0, 0.999)),
}


class SearchForm:
    """Shows `search`, and passes each change to `keep`. `name` tells its widgets from those of other forms."""

    def __init__(self, name: str, search: Callable[[], Search], keep: Callable[[Search], None]) -> None:
        self.name, self.search, self.keep = name, search, keep

    def main(self) -> None:
        fields.term("Method", METHODS, *self.field("method"))
        suitable = {name: ESTIMATORS[name] for name in estimators_for(self.search().settings.method)}
        fields.term("FDR estimate", suitable, *self.field("estimator"))

    def advanced(self) -> None:
        settings = self.search().settings
        fields.term("Test", TESTS, *self.field("test"))
        fields.term("Tests with few rows", RELIABILITY_RULES, *self.field("reliability"))
        if settings.reliability in ("heuristic", "thumb"):
            help_text = "The heuristic power size: rows for each cell, or for each degree of freedom."
            fields.number("Rows needed", 0.1, 1000.0, *self.field("power_size"), format="%g", step=1.0, help=help_text)
        if settings.reliability == "power":
            fields.number("Effect size w", 0.01, 2.0, *self.field("effect_size"), **DECIMAL, help="Cohen's w.")
        help_text = "The significance level α: a pair is dropped at its first test with a larger p-value."
        fields.number("Search level α", 1e-9, 0.99, *self.field("alpha"), **DECIMAL, help=help_text)
        sizes = {size: str(size) for size in sorted({*range(7), settings.max_k or 0})} | {None: "No limit"}
        help_text = "max-k: the most variables that one test holds fixed."
        fields.choice("Largest conditioning set", sizes, *self.field("max_k"), help=help_text)
        method = METHODS[settings.method]
        for option in method.options:
            self._own_option(option)
        for name in method.steps:
            key = f"{self.name}-{name}"
            fields.toggle(
                STEPS[name].label, key, settings.runs(name), partial(self._switch, name), help=STEPS[name].help
            )
        help_text = "For the bootstrap and permutation estimates (B)."
        fields.number("Resamples", 1, MAX_RESAMPLES, *self.field("resamples"), help=help_text)
        fields.number("Random seed", 0, MAX_SEED, *self.field("seed"), help="For consensus, and for resampling.")
        help_text = "MMPC as Armen and Tsamardinos ran it: G test, heuristic power rule, no max-k, and BY."
        with st.container(horizontal=True):
            st.button("Report's set-up", f"{self.name}-report", help_text, self.keep, (REPORT,))
            st.button("Defaults", f"{self.name}-defaults", None, self.keep, (default_search(current_recipe()),))

    def field(self, option: str) -> tuple[str, Any, fields.Apply]:
        search = self.search()
        value = getattr(search.settings if hasattr(Settings, option) else search, option)
        return f"{self.name}-{option}", value, lambda new: self.keep(self.search().changed(**{option: new}))

    def _switch(self, step: str, is_on: bool) -> None:
        """A step that is set as it would be anyway goes back to following the test."""
        usual = self.search().changed(**{step: None})
        self.keep(usual if usual.settings.runs(step) == is_on else usual.changed(**{step: is_on}))

    def _own_option(self, option: str) -> None:
        if option == "search_estimator":
            fields.term("Search procedure", STEP_UP, *self.field(option))
        elif option == "heuristic":
            fields.toggle("Heuristic variant", *self.field(option), help="Li and Wang's less cautious variant.")
        else:
            label, help_text, (low, high) = OWN_OPTIONS[option]
            fields.number(label, low, high, *self.field(option), **DECIMAL, help=help_text)
