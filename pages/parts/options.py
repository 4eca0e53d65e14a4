"""The widgets for a search's settings."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fdrcore.fdr.estimation import estimators_for
from fdrcore.search.settings import Settings
from fdrcore.studies.design import report_settings
from fdrcore.vocabulary import ESTIMATORS, METHODS, RELIABILITY_RULES, TESTS
from pages.parts import fields
from pages.parts.state.session import Search

MAX_RESAMPLES = 1000
REPORT = Search(report_settings(), "by")
DECIMAL: dict[str, Any] = {"format": "%g", "step": 0.01}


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
        fields.choice("Largest conditioning set", sizes, *self.field("max_k"), help=help_text, placeholder="No limit")
        if settings.method == "pc-fdr":
            self._pc_fdr()
        if settings.method == "lmm":
            self._lmm()
        help_text = "For the bootstrap and permutation estimates (B)."
        fields.number("Resamples", 1, MAX_RESAMPLES, *self.field("resamples"), help=help_text)
        fields.number("Random seed", 0, 10**9, *self.field("seed"), help="For consensus, and for resampling.")
        help_text = "MMPC as Armen and Tsamardinos ran it: G test, heuristic power rule, no max-k, and BY."
        with st.container(horizontal=True):
            st.button("Report's set-up", f"{self.name}-report", help_text, self.keep, (REPORT,))
            st.button("Defaults", f"{self.name}-defaults", None, self.keep, (Search(),))

    def field(self, option: str) -> tuple[str, Any, fields.Apply]:
        search = self.search()
        value = getattr(search.settings if hasattr(Settings, option) else search, option)
        return f"{self.name}-{option}", value, lambda new: self.keep(self.search().changed(**{option: new}))

    def _pc_fdr(self) -> None:
        help_text = "The FDR level that PC-FDR holds while it removes links."
        fields.number("Search FDR level", 1e-9, 0.99, *self.field("search_q"), **DECIMAL, help=help_text)
        procedures = {name: ESTIMATORS[name] for name in ("bh", "by")}
        fields.term("Search procedure", procedures, *self.field("search_estimator"))
        help_text = "Li and Wang's less cautious variant."
        st.toggle(
            "Heuristic variant",
            self.search().settings.heuristic,
            help=help_text,
            **fields.bound(*self.field("heuristic")),
        )

    def _lmm(self) -> None:
        help_text = "An end knows of a link unless the other end's evidence is stronger by ω. 1 makes both ends aware."
        fields.number("Relaxation ω", 0.0, 1.0, *self.field("omega"), **DECIMAL, help=help_text)
        help_text = "The least joint CPPD of a link. 0 ranks the links instead."
        fields.number("Cut-off γ", 0.0, 0.999, *self.field("gamma"), **DECIMAL, help=help_text)
