"""Slower checks of a result. Once asked for, a check is part of the work, and so of its exports and saved file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from fdrcore.fdr.estimation import estimators_for
from fdrcore.fdr.result import FdrResult
from fdrcore.fdr.stability import stability
from fdrcore.runtime.progress import Progress
from fdrcore.studies.calibration import CAVEAT, check_calibration
from fdrcore.studies.rehearsal import rehearse
from fdrcore.views.analysis import Analysis
from fdrcore.views.charts.calibration_charts import claim_figure, found_figure, verdict
from fdrcore.views.text.checks import stability_sentence
from fdrcore.vocabulary import ESTIMATORS
from pages.parts import plots
from pages.parts.state.pipeline import estimation
from pages.parts.state.session import change, session, work
from pages.parts.state.work import Search
from pages.parts.text import caption
from pages.parts.waiting import compute


class Check(NamedTuple):
    name: str  # of its outcome in `Analysis.checks`, which must be a value that the saved schema can hold
    label: str
    help: str
    run: Callable[[FdrResult, Progress], Any]
    panel: Callable[[Analysis], None] | None = None  # shows the outcome above the graph
    note: Callable[[Analysis], str] | None = None  # or says it beside the headline, at each threshold

    @property
    def is_asked(self) -> bool:
        return work().check_key(self.name) in work().checks

    def button(self, **options: Any) -> None:
        label, act = (f"Hide: {self.label}", self.hide) if self.is_asked else (self.label, self.ask)
        st.button(label, f"{act.__name__}-{self.name}", on_click=act, **options)

    def ask(self) -> None:
        change(checks={work().check_key(self.name): None, **work().checks})
        close_menu()

    def hide(self) -> None:
        change(checks={key: outcome for key, outcome in work().checks.items() if key != work().check_key(self.name)})
        close_menu()

    def outcome(self, result: FdrResult) -> Any:
        """None unless it was asked for and has finished. Until then the page shows its progress."""
        key = work().check_key(self.name)
        if key in work().checks and work().checks[key] is None:
            outcome = compute(key, self.label, partial(self.run, result), slow=True, on_cancel=self.hide)
            if outcome is not None and key in work().checks:
                session().amend(checks={**work().checks, key: outcome})
        return work().checks.get(key)


def _show_calibration(analysis: Analysis) -> None:
    calibration = analysis.checks[CALIBRATION.name]
    with st.container(border=True, key="calibration"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**On data like yours.** {verdict(calibration)}", width="stretch")
            st.button("Close", on_click=CALIBRATION.hide)
        left, right = st.columns(2)
        with left:
            plots.show(claim_figure(calibration), "claimed", height=270)
        with right:
            plots.show(found_figure(calibration), "found", height=270)
        caption(
            f"Means of {calibration.replicates} samples of each size from a fitted network; bars are two standard "
            f"errors. {CAVEAT}"
        )


def _simulate(result: FdrResult, progress: Progress) -> Analysis:
    evaluation = rehearse(result, progress)
    return Analysis(evaluation.result, truth=evaluation.truth.source)


CALIBRATION = Check(
    "calibration",
    "Check this on data like mine",
    "Fits a network to the table, and counts this method's mistakes in samples from it.",
    lambda result, progress: check_calibration(result, seed=result.skeleton.settings.seed, progress=progress),
    panel=_show_calibration,
)
STABILITY = Check(
    "stability",
    "Stability",
    "How often each link comes back in random parts of the rows. Joins the link table.",
    lambda result, progress: stability(result.skeleton, seed=result.skeleton.settings.seed, progress=progress),
    note=lambda analysis: f"Stability: {stability_sentence(analysis)}",
)
SIMULATION = Check(
    "simulation",
    "Show the errors in a simulation",
    "Fits a network to the table, draws one sample of the same size, and shows what goes wrong there.",
    _simulate,
)
MENU = [CALIBRATION, STABILITY]  # on Explore, before the other estimators


def offered(search: Search) -> list[Check]:
    others = [name for name in estimators_for(search.settings.method) if name != search.estimator]
    return [*MENU, *(_estimate(search.changed(estimator=name)) for name in others)]


def _estimate(search: Search) -> Check:
    term = ESTIMATORS[search.estimator]
    return Check(
        search.estimator,
        term.label,
        f"{term.help} Joins the FDR chart.",
        lambda result, progress: estimation(result.skeleton, search)(progress),
    )


def with_checks(analysis: Analysis, checks: list[Check]) -> Analysis:
    """With the outcome of each of these that has finished."""
    result = analysis.result
    if result.skeleton.settings != work().search.settings:  # an earlier search, on show until the new one is done
        return analysis
    outcomes = {check.name: outcome for check in checks if (outcome := check.outcome(result)) is not None}
    for name, outcome in outcomes.items():
        if isinstance(outcome, FdrResult):  # its search may have been done again since, with the same links
            outcomes[name] = (
                outcome if outcome.skeleton is result.skeleton else replace(outcome, skeleton=result.skeleton)
            )
    return analysis.viewed(checks=outcomes)


def show_panels(analysis: Analysis, checks: list[Check]) -> None:
    for check in checks:
        if check.panel and check.name in analysis.checks:
            check.panel(analysis)


def menu(checks: list[Check]) -> None:
    key = f"checks-{session().memory.get('menu')}"
    with st.popover("Check", key=key), st.container(width=430, gap="xsmall"):
        for check in checks:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                check.button(width=165, wrap=True)
                caption(check.help)


def close_menu() -> None:
    """A menu with a new key starts closed, and so does not cover the progress bar."""
    session().memory["menu"] = uuid4().hex
