"""Where did it go wrong, and why?"""

import streamlit as st

from fdrcore.errors import InputError
from fdrcore.evaluation.error_types import FALSE_NEGATIVE_TYPES, FALSE_POSITIVE_TYPES, ErrorTypes, classify_errors
from fdrcore.evaluation.relaxed import relax, worst_max_k, worst_min_n
from fdrcore.evaluation.scoring import Evaluation
from fdrcore.fdr.result import FdrResult
from fdrcore.studies.rehearsal import rehearse
from fdrcore.views.live.scenes import claims_at_t, errors_scene
from fdrcore.views.text import wording
from fdrcore.views.text.error_table import error_table
from pages.parts.explore import checks
from pages.parts.live import View, build_view, follow_slider, show_view
from pages.parts.state.pipeline import find_evaluation, find_result
from pages.parts.state.session import current_recipe, session
from pages.parts.text import caption, data_heading, notice, tally
from pages.parts.waiting import compute

RELAXED_HELP = "Excuse a false link if the sample is too small for every test that could have removed it."

state, recipe = session(), current_recipe()


def offer_substitutes(result: FdrResult) -> Evaluation | None:
    """Without a true graph: what the page needs, and what it can do instead."""
    simulation = checks.Check(
        "Show the errors in a simulation",
        "Fits a network to the table, draws one sample of the same size, and shows what goes wrong there.",
        ("simulation", recipe.key, result),
        lambda progress: rehearse(result, progress),
    )
    calibration, stability = checks.calibration_check(recipe, result), checks.stability_check(recipe, result)
    if simulated := simulation.outcome():
        with st.container(horizontal=True, vertical_alignment="center"):
            notice("Simulated: these are the errors in a sample from a fitted network, not in your table.", "warning")
            st.button("Leave the simulation", on_click=simulation.hide)
        return simulated
    notice("Counting errors needs a true graph. If you have one, add it on the Data page. Without one you can:")
    for column, check in zip(st.columns(3, border=True), (calibration, simulation, stability), strict=True):
        with column:
            check.button(width="stretch")
            caption(check.help)
    st.page_link("pages/data.py", label="Add a reference graph", icon=":material/arrow_forward:")
    checks.show_calibration(calibration)
    if (shares := stability.outcome()) is not None:
        kept = result.select(**state.level)
        table = kept[["x", "y"]].astype(str).assign(stability=shares[: len(kept)]).sort_values("stability")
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

    eased = compute(("relaxed", recipe.key, evaluation), "Relaxing", attempt, brief=True)
    if not isinstance(eased, Evaluation):
        notice(str(eased), "warning")
        return evaluation
    data, settings = evaluation.result.skeleton.data, evaluation.result.skeleton.settings
    max_k = worst_max_k(data, settings) or 0
    caption(
        f"Relaxed: {evaluation.is_false.sum() - eased.is_false.sum()} of the {evaluation.is_false.sum()} false links "
        f"are excused. The search can test every set of up to {wording.counted(max_k, 'variable')} (worst-max-k), "
        f"which takes {wording.counted(worst_min_n(data, settings, max_k), 'row')} (worst-min-n)."
    )
    return eased


@st.fragment
def errors_at_threshold(view: View, evaluation: Evaluation, types: ErrorTypes | None) -> None:
    result = evaluation.result

    def answer() -> dict[str, object]:
        t = state.level.get("t")
        return {"claims": t is not None and claims_at_t(result, [t]), "note": wording.positive_fdr(result, state.level)}

    follow_slider(view, answer)
    if types is None:
        return
    counts = types.counts(**state.level)
    groups = {"False links": FALSE_POSITIVE_TYPES, "Missed links": FALSE_NEGATIVE_TYPES}
    for column, (title, terms) in zip(st.columns(2), groups.items(), strict=True):
        with column:
            shown = {code: term for code, term in terms.items() if counts[code] or not code.startswith("other")}
            tally(title, [(counts[code], f"{term.label} ({code})", term.help) for code, term in shown.items()])
    table = error_table(types, state.level)
    if len(table):
        st.dataframe(table, hide_index=True, key="error-table", placeholder="")
    caption("The pFDR (positive FDR) is the FDR given that some link is kept: the chance that a kept link is false.")


def errors() -> None:
    header = st.container(horizontal=True, vertical_alignment="center", key="header")
    status = st.container()
    with header:
        data_heading(recipe)
    with status:
        result = find_result(recipe, state.search)
        evaluation = result and (find_evaluation(recipe, result) or offer_substitutes(result))
        if not evaluation:
            return
        if header.toggle("Relaxed definition", key="relaxed", persist_state="session", help=RELAXED_HELP):
            evaluation = relaxed(evaluation)
        view = build_view("errors", (recipe.key, evaluation), lambda _: errors_scene(evaluation))
    if view:
        show_view(view)
        with st.container():
            key = "error-types", recipe.key, evaluation
            types = compute(key, "Finding the cause of each error", lambda job: classify_errors(evaluation, job))
        errors_at_threshold(view, evaluation, types)


errors()
