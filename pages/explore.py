"""Which links can I trust?"""

from functools import partial
from typing import Any

import streamlit as st

from fdrcore.views.analysis import Analysis
from fdrcore.views.live.answers import pair_answer, threshold_cue
from fdrcore.views.live.scales import slider_state
from fdrcore.views.live.scenes import explore_scene
from fdrcore.views.overlays import OVERLAYS
from fdrcore.views.text import wording
from pages.parts import fields
from pages.parts.explore import checks, findings
from pages.parts.explore.downloads import download, download_menu
from pages.parts.explore.panels import NOTICES, PANELS
from pages.parts.header import work_header
from pages.parts.live import View, build_view, converse, keep_gestures, moved, show_view
from pages.parts.state.pipeline import as_viewed, find_analysis, find_positions
from pages.parts.state.session import change, work
from pages.parts.state.work import THOROUGH_METHOD
from pages.parts.text import caption


def more_button() -> None:
    """Each button names the work that it leads to, so a second click on it changes nothing."""
    search, earlier = work().search, work().earlier
    if earlier:
        label = f"Back to {wording.search_name(earlier.settings)}"
        st.button(label, on_click=partial(change, search=earlier, earlier=None))
    elif search.settings.method != THOROUGH_METHOD:
        help_text = "Average over many plausible networks (consensus), and show what that adds."
        find_more = partial(change, search=search.changed(method=THOROUGH_METHOD), earlier=search)
        st.button("Find more links", on_click=find_more, type="primary", help=help_text)


def overlay_menu(analysis: Analysis) -> None:
    def switch(name: str, is_on: bool) -> None:
        change(overlays=work().overlays | {name} if is_on else work().overlays - {name})

    with st.popover("Show"), st.container(width=300, gap="xxsmall"):
        for name, overlay in OVERLAYS.items():
            if overlay.applies(analysis.result) and not overlay.draws:
                fields.toggle(overlay.label, f"show-{name}", name in work().overlays, partial(switch, name))
                caption(overlay.help)
        findings.choose_groups()
        if work().places:
            st.button("Lay the graph out afresh", on_click=partial(change, places={}, pinned={}), type="tertiary")


@st.fragment
def follow_gestures(view: View, drawn: Analysis, offered: list[checks.Check]) -> None:
    analysis = as_viewed(drawn, work())
    cue: dict[str, Any] = threshold_cue(analysis) | {
        "threshold": slider_state(analysis.threshold, analysis.q),
        "moved": moved(analysis.names),
        "hidden": sorted(analysis.hidden),
    }
    notes = [check.note(analysis) for check in offered if check.note and check.name in analysis.checks]
    cue["note"] = " ".join([cue["note"], *notes]).strip()
    if len(pair := view.selected) == 2:
        cue["answer"] = {"pair": pair, **pair_answer(analysis, (pair[0], pair[1]))}
        cue["answer"]["pictures"] = findings.pictures_of(analysis, pair)
    scale = analysis.result.skeleton.scale
    converse(view, cue, partial(keep_gestures, scale=scale, names=drawn.names, positions=drawn.positions))
    for panel in PANELS:
        panel(analysis, view.selected)


def explore() -> None:
    header, status = work_header(), st.container()
    offered = checks.offered(work().search)
    with header, st.container(width="content"):
        more_button()
    with status:
        if (analysis := find_analysis(work())) is None:
            return
        asked = [*offered, *findings.comparisons().values()]
        analysis = findings.with_overlays(checks.with_checks(analysis, [*asked, checks.SIMULATION]))
        for show_notice in NOTICES:
            show_notice(analysis)
        checks.show_panels(analysis, offered)
        # More links move no variable.
        if (positions := find_positions(work(), analysis.evaluation, analysis.before or analysis.result)) is None:
            return
        analysis = analysis.viewed(positions=positions)
        key = analysis.result, analysis.evaluation, analysis.before, analysis.overlays, *analysis.checks
        view = build_view(
            "explore", (*work().check_key("scene"), positions.tobytes(), *key), lambda _: explore_scene(analysis)
        )
    with header:
        checks.menu(offered)
        overlay_menu(analysis)
        download_menu(analysis)
    if view is None:
        return
    show_view(view)
    follow_gestures(view, analysis, asked)
    with st.container(horizontal=True, vertical_alignment="center"):
        caption("A link is a dependence that no tested set of other variables explains. It is not proof of cause.")
        download("Download these links (CSV)", "csv", analysis)


explore()
