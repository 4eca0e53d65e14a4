"""Slower checks of a result, each behind a button."""

from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from fdrcore.fdr.result import FdrResult
from fdrcore.fdr.stability import stability
from fdrcore.networks.recipe import Recipe
from fdrcore.runtime.progress import Progress
from fdrcore.studies.calibration import CAVEAT, Calibration, check_calibration
from fdrcore.views.charts.calibration_charts import claim_figure, power_figure, verdict
from fdrcore.vocabulary import ESTIMATORS
from pages.parts import plots
from pages.parts.state.jobs import Key
from pages.parts.state.pipeline import estimate_key, estimation
from pages.parts.state.session import Search, session
from pages.parts.text import caption
from pages.parts.waiting import outcome


class Check(NamedTuple):
    label: str
    help: str
    key: Key
    work: Callable[[Progress], Any]

    @property
    def is_shown(self) -> bool:
        """A result that happens to be at hand is not shown until it is asked for."""
        return session().jobs.find(self.key) in session().checks

    def button(self, **options: Any) -> None:
        label, act = (f"Hide: {self.label}", self.hide) if self.is_shown else (self.label, self._show)
        st.button(label, f"start-{self.key[0]}", on_click=act, **options)

    def outcome(self) -> Any:
        job = session().jobs.find(self.key)
        if job and job.cancelled:
            self.hide()
        return outcome(self.key, self.label) if self.is_shown else None

    def hide(self) -> None:
        state = session()
        if job := state.jobs.find(self.key):
            state.checks.discard(job)
            if job.result is None:
                state.jobs.drop(self.key)
        close_menu()

    def _show(self) -> None:
        self.hide()
        session().checks.add(session().jobs.start(self.key, self.work))


def menu_key() -> str:
    return f"checks-{session().memory.get('menu')}"


def close_menu() -> None:
    """A menu with a new key starts closed, and so does not cover the progress bar."""
    session().memory["menu"] = uuid4().hex


def estimate_check(recipe: Recipe, search: Search, result: FdrResult, estimator: str) -> Check:
    other, term = search.changed(estimator=estimator), ESTIMATORS[estimator]
    help_text = f"{term.help} Joins the FDR chart."
    return Check(term.label, help_text, estimate_key(recipe, other), estimation(result.skeleton, other))


def stability_check(recipe: Recipe, result: FdrResult) -> Check:
    skeleton = result.skeleton
    return Check(
        "Stability",
        "How often each link comes back in random parts of the rows. Joins the link table.",
        ("stability", recipe.key, skeleton),
        lambda progress: stability(skeleton, seed=skeleton.settings.seed, progress=progress),
    )


def calibration_check(recipe: Recipe, result: FdrResult) -> Check:
    return Check(
        "Check this on data like mine",
        "Fits a network to the table, and counts this method's mistakes in samples from it.",
        ("calibration", recipe.key, result),
        lambda progress: check_calibration(result, seed=result.skeleton.settings.seed, progress=progress),
    )


def show_calibration(check: Check) -> None:
    calibration: Calibration | None = check.outcome()
    if calibration is None:
        return
    with st.container(border=True, key="calibration"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**On data like yours.** {verdict(calibration)}", width="stretch")
            st.button("Close", on_click=check.hide)
        left, right = st.columns(2)
        with left:
            plots.show(claim_figure(calibration), "claimed", height=270)
        with right:
            plots.show(power_figure(calibration), "power", height=270)
        caption(
            f"Means of {calibration.replicates} samples of each size from a fitted network; bars are two standard "
            f"errors. {CAVEAT}"
        )
