"""How the rows depend on one another: what was found, and the controls that overrule it."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fdrcore.data.choices import COMMON_FACTOR
from fdrcore.data.rows.description import row_summary, suggests_common_factor
from fdrcore.networks.recipe import Recipe
from fdrcore.views.analysis import Analysis
from fdrcore.views.overlays import ONLY
from pages.parts import fields
from pages.parts.data.changes import revise
from pages.parts.state.session import change, current_recipe, work
from pages.parts.text import caption, notice

OFFERED_LAGS = range(7)
MOST_OFFERED = 2000  # columns
FOUND, ALL = "Find it from the data", "All links"
# A column may be called None, False or 0, so the menus hold these keys and not the values.
SPECIAL: dict[str, dict[str, tuple[Any, str]]] = {
    "group": {"auto": (None, FOUND), "off": (False, "No groups")},
    "time": {"auto": (None, FOUND), "off": (False, "No time or batches"), "order": (True, "The order of the rows")},
    "counts": {"auto": (None, FOUND), "off": (False, "Each row counts once")},
}
ROLES = {
    "group": ("Group", "An ID that several rows share, such as a patient, a school or a country."),
    "time": ("Time", "A date, year, wave or visit."),
    "counts": ("Counts", "How many rows each row stands for, as in a frequency table."),
}


def show(recipe: Recipe) -> None:
    """The Data page's tab."""
    if recipe.data.from_matrix:
        caption("A matrix has no rows to group, order or adjust.")
        return
    notice(row_summary(recipe.data) or "The rows are taken as independent.")
    with st.container(width=560):
        _controls(recipe)


def say_what_was_done(analysis: Analysis) -> None:
    """Above the graph: one sentence with its override, and a choice among the kinds of link."""
    recipe = work().recipe
    summary, choices = row_summary(recipe.data), recipe.choices
    if not summary and any(each is False for each in (choices.group, choices.time)):
        summary = "The rows are taken as independent, as you chose."
    if summary:
        with st.container(horizontal=True, vertical_alignment="center", key="row-summary"):
            with st.container(width="stretch"):
                notice(summary)
            with st.popover("Change"), st.container(width=320):
                _controls(recipe)
    if suggests_common_factor(recipe.data) and COMMON_FACTOR not in (choices.adjust or ()):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width="stretch"):
                notice("One hidden thing seems to drive nearly every column, and would link them all.")
            st.button("Adjust for it", on_click=partial(_set, "adjust", [*(choices.adjust or ()), COMMON_FACTOR]))
    _choose_kind(analysis)


def _choose_kind(analysis: Analysis) -> None:
    kinds = {name: overlay.label for name, overlay in ONLY.items() if overlay.applies(analysis.result)}
    if kinds:
        labels, shown = {ALL: ALL} | kinds, next((name for name in kinds if name in work().overlays), ALL)
        st.pills(
            "Links to draw",
            list(labels),
            default=shown,
            required=True,
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            **fields.bound(
                "link-kind", shown, lambda name: change(overlays=work().overlays - {*ONLY} | {name} - {ALL})
            ),
        )


def _controls(recipe: Recipe) -> None:
    choices, key = recipe.choices, recipe.origin_key
    chosen = [*choices.roles.values(), *(name for name in choices.adjust or () if name != COMMON_FACTOR)]
    names = list(dict.fromkeys([*recipe.table.columns[:MOST_OFFERED], *chosen]))
    columns: dict[str, tuple[Hashable, str]] = {f"column {at}": (name, str(name)) for at, name in enumerate(names)}

    def role(option: str) -> None:
        (label, help_text), menu, value = ROLES[option], SPECIAL[option] | columns, getattr(choices, option)
        if option in choices.roles:
            now = f"column {names.index(value)}"
        else:
            now = next(own for own, (meaning, _) in SPECIAL[option].items() if meaning is value)
        labels = {own: text for own, (_, text) in menu.items()}
        fields.choice(
            label, labels, f"rows-{option}-{key}", now, lambda new: _set(option, menu[new][0]), help=help_text
        )

    role("group")
    role("time")
    steps = {-1: FOUND} | {count: str(count) for count in sorted({*OFFERED_LAGS, choices.lags or 0})}
    fields.choice(
        "Steps back that a link may reach",
        steps,
        f"rows-lags-{key}",
        -1 if choices.lags is None else choices.lags,
        lambda count: _set("lags", None if count < 0 else count),
    )
    adjusted = list(choices.adjust or ())
    st.multiselect(
        "Adjust for",
        [*names, COMMON_FACTOR],
        adjusted,
        format_func=str,
        placeholder="Nothing",
        select_all=False,
        help="Every test is conditioned on these, such as site, batch or age. They get no links.",
        **fields.bound(f"rows-adjust-{key}", adjusted, partial(_set, "adjust")),
    )
    structure = recipe.data.structure
    if choices.adjust is False or (not adjusted and structure is not None and structure.composition):
        is_on = choices.adjust is not False
        label = "Allow for the total of shares or counts"
        fields.toggle(label, f"rows-total-{key}", is_on, lambda on: _set("adjust", () if on else False))
    role("counts")


def _set(option: str, value: Any) -> None:
    changes: dict[str, Any] = {option: value} | ({"lags": None} if option == "time" and value is False else {})
    revise(choices=replace(current_recipe().choices, **changes))
