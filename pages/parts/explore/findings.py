"""Arrows, differences between groups and the table of variables, on the Explore page."""

import re
import weakref
from base64 import b64encode
from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import streamlit as st

from fdrcore.fdr.result import FdrResult
from fdrcore.findings.arrows.directions import Arrows, find_arrows
from fdrcore.findings.groups.differences import compare_groups, group_columns
from fdrcore.findings.variables import variable_table
from fdrcore.views.analysis import DIFFERENCES, Analysis
from fdrcore.views.charts.pair_picture import picture
from fdrcore.views.export.groups_figure import groups_figure
from fdrcore.views.export.spreadsheets import csv_bytes, flat
from fdrcore.views.live.answers import pair_pictures
from fdrcore.views.overlays import DIRECTIONS
from fdrcore.views.text.findings import differences_in_words, differences_sentence, variables_in_words
from pages.parts import fields
from pages.parts.data.changes import revise
from pages.parts.explore.checks import Check
from pages.parts.explore.downloads import download
from pages.parts.state.session import change, session, work
from pages.parts.text import caption
from pages.parts.waiting import compute

# Only a suggestion, which the user confirms or changes.
OFTEN_FIRST = re.compile(r"age|sex|gender|female|male|race|ethnicity|treat(ment)?|trt|arm", re.IGNORECASE)


def arrows_of(result: FdrResult, slot: str = "") -> Arrows | None:
    """None while the page shows the progress. Each result on one page needs a slot of its own."""
    saved = work().checks.get(work().check_key(DIRECTIONS))
    if saved and result.skeleton in work().reopened.values():
        return saved
    key = f"{DIRECTIONS}{slot}", work().recipe.key, result
    return compute(key, "Finding directions", lambda progress: find_arrows(result, progress=progress))


def with_overlays(analysis: Analysis) -> Analysis:
    """The graph is drawn without arrows until they are ready."""
    overlays = work().overlays
    if DIRECTIONS in overlays and (arrows := arrows_of(analysis.result)):
        return analysis.viewed(overlays=overlays, checks={**analysis.checks, DIRECTIONS: arrows})
    return analysis.viewed(overlays=overlays - {DIRECTIONS})


def ask_what_came_first(analysis: Analysis) -> None:
    """The one question that helps arrows most."""
    recipe = work().recipe
    if DIRECTIONS not in work().overlays or recipe.knowledge.tiers or recipe.kind == "network":
        return
    names = recipe.data.names
    with st.container(horizontal=True, vertical_alignment="bottom", key="came-first"):
        first = st.multiselect(
            "Which columns were fixed first, such as age, sex or a treatment? No other can cause them.",
            names,
            [name for name in names if OFTEN_FIRST.fullmatch(str(name))],
            format_func=str,
            key=f"first-{hash(names)}",
            width="stretch",
        )
        tiers = tuple(first), tuple(name for name in names if name not in first)
        use = partial(revise, knowledge=replace(recipe.knowledge, tiers=tiers))
        st.button("These came first", on_click=use, disabled=not all(tiers))


def _comparison(by: Hashable) -> Check:
    return Check(
        f"{DIFFERENCES} by {by}",
        "Comparing the groups",
        "",
        lambda result, progress: compare_groups(result.skeleton, by, progress=progress),
        note=lambda analysis: f"{differences_sentence(analysis)} The groups are drawn below.",
    )


def comparisons() -> dict[Hashable, Check]:
    """The one that was asked for, if any, by its column."""
    checks = {by: _comparison(by) for by in group_columns(work().recipe.data)} if work().checks else {}
    return {by: check for by, check in checks.items() if check.is_asked}


def choose_groups() -> None:
    def apply(by: Hashable) -> None:
        others = {key: outcome for key, outcome in work().checks.items() if not str(key[0]).startswith(DIFFERENCES)}
        change(checks=others if by is None else {**others, work().check_key(_comparison(by).name): None})

    if columns := group_columns(work().recipe.data):
        labels = {None: "No groups", **{name: str(name) for name in columns}}
        fields.choice("Compare the groups of", labels, "compare-groups", next(iter(comparisons()), None), apply)
        caption("Tests whether each link differs between them, at the same FDR.")


def pictures_of(analysis: Analysis, pair: list[int]) -> list[dict[str, str]]:
    """The last pair's are kept, since each move of the slider asks again."""
    memory, key = session().memory, (weakref.ref(analysis.result), *pair)
    if memory.get("pictures", (None,))[0] != key:
        known = max(pair) < len(analysis.result.skeleton.data.names)
        memory["pictures"] = key, pair_pictures(analysis, (pair[0], pair[1])) if known else []
    return memory["pictures"][1]


def offer_picture(analysis: Analysis, selected: list[int]) -> None:
    if len(selected) == 2 and pictures_of(analysis, selected):
        x, y = (analysis.names[end] for end in selected)
        with st.container(horizontal=True):
            for suffix in ("svg", "png"):
                name = f"pair.{suffix}"
                st.download_button(
                    f"This pair's picture as {suffix.upper()}",
                    lambda name=name: picture(analysis.result, x, y).render(name),  # type: ignore[misc]
                    name,
                    on_click="ignore",
                    type="tertiary",
                    icon=":material/download:",
                )


def show_groups(analysis: Analysis, _: list[int]) -> None:
    if (found := analysis.differences) is None:
        return
    with st.container(border=True, key="group-comparison"):
        st.subheader("Differences between groups", anchor=False)
        caption(f"{differences_sentence(analysis)} A shift in a variable's mean or spread alone is no difference.")
        figure = b64encode(groups_figure(analysis)[0].encode()).decode()
        style = "max-width: 100%; border-radius: 6px"
        st.html(f'<img alt="The links in each group" style="{style}" src="data:image/svg+xml;base64,{figure}">')
        st.dataframe(differences_in_words(analysis), hide_index=True)
        with st.container(horizontal=True):
            st.download_button(
                "Differences as CSV", lambda: csv_bytes(flat(found.table)), "differences.csv", on_click="ignore"
            )
            for suffix in ("svg", "png"):
                download(f"Groups as {suffix.upper()}", suffix, analysis, content={"groups": True})


def show_variables(analysis: Analysis, _: list[int]) -> None:
    box = st.expander("Variables", key="variable-table", on_change="rerun")
    if box.open:
        with box:
            caption("How much of each variable its neighbours predict, in rows that they were not fitted to.")
            share = st.column_config.ProgressColumn(format="%d", min_value=0, max_value=100, color="blue")
            st.dataframe(variables_in_words(analysis), hide_index=True, column_config={"Explained, %": share})
            table = partial(variable_table, analysis.result.skeleton, analysis.kept)
            st.download_button("Variables as CSV", lambda: csv_bytes(flat(table())), "variables.csv", on_click="ignore")
