"""Where did it go wrong, and why?"""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from fdrcore.data.notes import plural
from fdrcore.errors import InputError
from fdrcore.evaluation.arrows import can_score, score_arrows
from fdrcore.evaluation.error_types import (
    FALSE_NEGATIVE_TYPES,
    FALSE_POSITIVE_TYPES,
    RANKING_TYPES,
    ErrorTypes,
    classify_errors,
)
from fdrcore.evaluation.relaxed import relax, worst_max_k, worst_min_n
from fdrcore.evaluation.scoring import Evaluation
from fdrcore.findings.arrows.directions import Arrows
from fdrcore.views.analysis import Analysis
from fdrcore.views.live.answers import threshold_cue
from fdrcore.views.live.scales import slider_state
from fdrcore.views.live.scenes import errors_scene
from fdrcore.views.text import wording
from fdrcore.views.text.error_table import error_table, excused_table
from fdrcore.views.text.findings import score_sentence
from pages.parts import fields
from pages.parts.explore import checks
from pages.parts.explore.findings import arrows_of
from pages.parts.header import work_header
from pages.parts.live import View, build_view, converse, keep_gestures, show_view
from pages.parts.state.pipeline import as_viewed, find_analysis
from pages.parts.state.session import change, work
from pages.parts.text import caption, notice, page_link, tally
from pages.parts.waiting import compute

RELAXED_HELP = "Excuse a false link if the sample is too small for every test that could have removed it."
SUBSTITUTES = [checks.CALIBRATION, checks.SIMULATION, checks.STABILITY]


def offer_substitutes(analysis: Analysis) -> Analysis | None:
    """Without a true graph: what the page needs, and what it can do instead."""
    analysis = as_viewed(checks.with_checks(analysis, SUBSTITUTES), work())
    if simulated := analysis.checks.get(checks.SIMULATION.name):
        with st.container(horizontal=True, vertical_alignment="center"):
            notice("Simulated: these are the errors in a sample from a fitted network, not in your table.", "warning")
            st.button("Leave the simulation", on_click=checks.SIMULATION.hide)
        return simulated
    notice("Counting errors needs a true graph. If you have one, add it on the Data page. Without one you can:")
    for column, check in zip(st.columns(3, border=True), SUBSTITUTES, strict=True):
        with column:
            check.button(width="stretch")
            caption(check.help)
    page_link("data", "Add a reference graph", icon=":material/arrow_forward:")
    checks.show_panels(analysis, SUBSTITUTES)
    if analysis.stability is not None:
        table = analysis.links[["x", "y", "stability"]].astype({"x": str, "y": str}).sort_values("stability")
        share = st.column_config.ProgressColumn("Stability", format="percent", min_value=0, max_value=1, color="blue")
        caption("The kept links, least stable first.")
        st.dataframe(table, hide_index=True, column_config={"x": "Variable", "y": "Linked to", "stability": share})
    return None


def relaxed(evaluation: Evaluation) -> Evaluation:
    def attempt(_: object) -> Evaluation | str:
        try:
            return relax(evaluation)
        except InputError as error:
            return f"{error} The usual definition is shown."

    eased = compute(("relaxed", work().recipe.key, evaluation), "Relaxing", attempt, brief=True)
    if isinstance(eased, Evaluation):
        return eased
    notice(str(eased), "warning")
    return evaluation


def show_excused(usual: Evaluation, eased: Evaluation, kept: int) -> None:
    data, settings = usual.result.skeleton.data, usual.result.skeleton.settings
    excused, max_k = excused_table(usual, eased, kept), worst_max_k(data, settings) or 0
    caption(
        f"Relaxed: {len(excused):,} of the {usual.false_counts[kept]:,} false links at this threshold are excused, "
        f"which leaves {eased.false_counts[kept]:,}. The search can test every set of up to "
        f"{plural(max_k, 'variable')} (worst-max-k), which takes {plural(worst_min_n(data, settings, max_k), 'row')} "
        "(worst-min-n)."
    )
    if len(excused):
        with st.expander("The excused pairs"):
            st.dataframe(excused, hide_index=True, key="excused-table")


@st.fragment
def errors_at_threshold(
    view: View, drawn: Analysis, judged: Evaluation, types: ErrorTypes | None, arrows: Arrows | None
) -> None:
    analysis = as_viewed(drawn, work())
    result, level = analysis.result, analysis.level
    cue = threshold_cue(analysis) | {
        "threshold": slider_state(analysis.threshold, analysis.q),
        "note": wording.positive_fdr(analysis),
    }
    converse(view, cue, partial(keep_gestures, scale=result.skeleton.scale))
    if analysis.evaluation and judged is not analysis.evaluation:
        show_excused(analysis.evaluation, judged, analysis.kept)
    if types is None:
        return
    counts = types.counts(**level)
    rare = ("otherFP", "otherFN", *(() if result.skeleton.method.probability else RANKING_TYPES))
    groups = {"False links": FALSE_POSITIVE_TYPES, "Missed links": FALSE_NEGATIVE_TYPES}
    for column, (title, terms) in zip(st.columns(2), groups.items(), strict=True):
        with column:
            shown = {code: term for code, term in terms.items() if counts[code] or code not in rare}
            tally(title, [(counts[code], f"{term.label} ({code})", term.help) for code, term in shown.items()])
    table = error_table(types, level)
    if len(table):
        st.dataframe(table, hide_index=True, key="error-table", placeholder="")
    if cue["note"]:
        caption("The pFDR (positive FDR) is the FDR in those samples where the threshold keeps any link at all.")
    if arrows and analysis.evaluation:
        score, names = score_arrows(arrows, analysis.evaluation, analysis.claimed_fdr), analysis.labels
        caption(score_sentence(score))
        if score.false:
            rows = [(f"{names[arrow.x]} → {names[arrow.y]}", fault, arrow.reason) for arrow, fault in score.false]
            st.dataframe(pd.DataFrame(rows, columns=["Arrow", "Fault", "Why it was drawn"]), hide_index=True)


def errors() -> None:
    header = work_header()
    with st.container():
        analysis = find_analysis(replace(work(), earlier=None))
        if analysis and not analysis.evaluation:
            analysis = offer_substitutes(analysis)
        if not (analysis and analysis.evaluation):
            return
        with header:
            fields.toggle(
                "Relaxed definition", "relaxed", work().relaxed, lambda on: change(relaxed=on), help=RELAXED_HELP
            )
        judged = relaxed(analysis.evaluation) if work().relaxed else analysis.evaluation
        key = work().recipe.key, judged
        view = build_view("errors", key, lambda _: errors_scene(judged))
    if view:
        show_view(view)
        with st.container():
            label = "Finding the cause of each error"
            types = compute(("error-types", *key), label, lambda job: classify_errors(judged, job))
            arrows = arrows_of(analysis.result) if can_score(analysis.evaluation) else None
        errors_at_threshold(view, analysis, judged, types, arrows)


errors()
