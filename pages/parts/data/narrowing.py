"""Choosing some of a table's columns."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import streamlit as st

from fdrcore.data.narrowing import listed_columns, most_variable
from fdrcore.limits import WIDE_TABLE
from fdrcore.networks.recipe import Recipe
from pages.parts.state.loading import request
from pages.parts.state.tables import use
from pages.parts.text import notice

USUAL_COUNT = 200


def offer_if_wide(recipe: Recipe) -> None:
    if len(recipe.data.names) > WIDE_TABLE:
        notice(
            f"The dashboard draws up to {WIDE_TABLE:,} variables, and this table has {len(recipe.data.names):,}. "
            "Choose some here, or run the whole table with “fdrcore learn”.",
            "warning",
        )
        with st.container(border=True):
            _controls(recipe)


def menu(recipe: Recipe) -> None:
    if len(recipe.data.names) <= WIDE_TABLE:
        with st.popover("Narrow", key=f"narrow-{recipe.key}"), st.container(width=460):
            _controls(recipe)


def _controls(recipe: Recipe) -> None:
    columns, typed = recipe.table.columns, st.session_state
    most = min(len(columns), WIDE_TABLE)

    def only(names: Sequence[Hashable]) -> Recipe:
        return recipe.revised(choices=replace(recipe.choices, only=names))

    def button(label: str, pick: Callable[[], Sequence[Hashable]], submit: bool = True) -> None:
        make = st.form_submit_button if submit else st.button
        make(label, on_click=request, args=(lambda: use(only(pick())),))

    with st.form("narrowing", border=False, enter_to_submit=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.number_input("How many", 2, most, min(USUAL_COUNT, most), key="narrow-count", width=110)
            button("Keep the most variable", lambda: most_variable(only(()).data, typed["narrow-count"]))
            button("Keep the first", lambda: columns[: typed["narrow-count"]].tolist())
        st.text_area("Or list the columns, one on each line", key="narrow-names", height=80)
        button("Keep these", lambda: listed_columns(typed["narrow-names"], columns))
    if recipe.choices.only:
        button(f"Use all {len(columns):,} columns again", tuple, submit=False)
