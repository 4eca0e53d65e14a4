"""Which links can I trust?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from fdrcore.evaluation.scoring import Evaluation
from fdrcore.fdr.estimation import estimators_for
from fdrcore.fdr.result import FdrResult
from fdrcore.runtime.progress import Progress
from fdrcore.views.live import answers
from fdrcore.views.live.layout import Positions
from fdrcore.views.live.scenes import Scene, claims_at_t, explore_scene
from fdrcore.views.text import wording
from pages.parts.explore import checks
from pages.parts.explore.downloads import download, download_menu
from pages.parts.live import View, build_view, follow_slider, show_view
from pages.parts.state.pipeline import find_evaluation, find_positions, find_result
from pages.parts.state.session import DEFAULT_THRESHOLD, Arrangement, Search, current_recipe, session
from pages.parts.text import caption, data_heading

state, recipe = session(), current_recipe()


def find_more() -> None:
    state.earlier, state.search = state.search, state.search.changed(method="consensus")
    if state.threshold[0] == "t":  # the two searches have only q in common
        state.threshold = DEFAULT_THRESHOLD


def go_back() -> None:
    state.earlier, state.search = None, state.earlier or state.search


def more_button() -> None:
    if state.earlier:
        st.button(f"Back to {wording.search_name(state.earlier.settings)}", on_click=go_back)
    elif state.search.settings.method != "consensus":
        help_text = "Average over many plausible networks (consensus), and show what that adds."
        st.button("Find more links", on_click=find_more, type="primary", help=help_text)


def marks_menu(result: FdrResult) -> tuple[bool, bool]:
    with st.popover("Show"), st.container(width=300, gap="xxsmall"):
        directions = st.toggle("Directions", key="directions", persist_state="session")
        caption("A guess from colliders and Meek's rules. The FDR covers links, not directions.")
        is_lmm = result.skeleton.settings.method == "lmm"
        awareness = st.toggle("Aware ends", key="awareness", persist_state="session", disabled=not is_lmm)
        caption("For LMM: a dot at each end that conditions on the other.")
    return directions, awareness and is_lmm


def check_menu(offered: list[checks.Check]) -> None:
    with st.popover("Check", key=checks.menu_key()), st.container(width=430, gap="xsmall"):
        for check in offered:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                check.button(width=165, wrap=True)
                caption(check.help)


def answer(
    view: View, result: FdrResult, evaluation: Evaluation | None, estimates: list[FdrResult | None], directions: bool
) -> dict[str, Any]:
    """What the view needs for the threshold and the pair that the user stopped at."""
    cue: dict[str, Any] = {}
    if len(pair := view.report.get("selected", ())) == 2:
        cue["answer"] = {"pair": pair, **answers.pair_answer(result, evaluation, tuple(pair))}
    if (t := state.level.get("t")) is not None:
        cue["claims"] = [one and claims_at_t(one, [t])[0] for one in estimates]
    if directions:
        cue["ends"] = answers.direction_marks(result, result.count(**state.level))
        cue["note"] = "The FDR covers links, not directions."
    return cue


@st.fragment
def converse(view: View, positions: Positions, reply: Callable[[], dict[str, Any]]) -> None:
    follow_slider(view, reply)
    if (moved := view.report.get("moved")) is not None:
        was_moved = state.arrangement and state.arrangement.moved
        if moved or was_moved:
            state.arrangement = Arrangement(recipe.data.names, positions, moved)


def result_on_show() -> tuple[Search, FdrResult | None, FdrResult | None]:
    """The search, its result, and the result that it adds to. The first stays on show until the second is done."""
    if state.earlier is None:
        return state.search, find_result(recipe, state.search), None
    before = find_result(recipe, state.earlier)
    result = before and find_result(recipe, state.search)
    return (state.search, result, before) if result else (state.earlier, before, None)


def explore() -> None:
    header = st.container(horizontal=True, vertical_alignment="center", key="header")
    status = st.container()
    with header:
        data_heading(recipe)
        more_button()
    with status:
        search, result, before = result_on_show()
        if result is None:
            return
        others = [name for name in estimators_for(search.settings.method) if name != search.estimator]
        estimate_checks = [checks.estimate_check(recipe, search, result, name) for name in others]
        stability_check = checks.stability_check(recipe, result)
        calibration_check = checks.calibration_check(recipe, result)
        rivals = [rival for check in estimate_checks if (rival := check.outcome())]
        stability = stability_check.outcome()
        checks.show_calibration(calibration_check)
        evaluation = find_evaluation(recipe, result)
        positions = find_positions(recipe, evaluation, before or result)  # more links move no variable
    with header:
        check_menu([calibration_check, stability_check, *estimate_checks])
        directions, awareness = marks_menu(result)
        download_menu(recipe, result, positions)
    if positions is None:
        return

    def scene(_: Progress) -> Scene:
        return explore_scene(
            result, evaluation, positions, rivals=rivals, before=before, stability=stability, awareness=awareness
        )

    key = recipe.key, result, evaluation, positions.tobytes(), before, stability is None, awareness, *rivals
    with status:
        view = build_view("explore", key, scene)
    if view is None:
        return
    show_view(view)
    on_scale = [result, *([None] if before else []), *rivals]  # an earlier search has a scale t of its own
    converse(view, positions, partial(answer, view, result, evaluation, on_scale, directions))
    with st.container(horizontal=True, vertical_alignment="center"):
        caption("A link is a dependence that no tested set of other variables explains. It is not proof of cause.")
        download("Download these links (CSV)", "csv", recipe, result, positions)


explore()
