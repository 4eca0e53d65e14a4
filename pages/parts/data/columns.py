"""Each column with its picture and the decisions about it, which the user can overrule."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import partial
from html import escape

import numpy as np
import streamlit as st

from fdrcore.data.choices import KINDS, Choices
from fdrcore.data.column_types.spelling import spell, to_number
from fdrcore.data.notes import plural
from fdrcore.limits import MAX_LEVELS
from fdrcore.networks.recipe import Recipe
from fdrcore.views.charts.profiles import Profile, picture, profile
from fdrcore.views.text.rows import role_notes
from pages.parts import fields
from pages.parts.data import matrix as data_matrix
from pages.parts.data import narrowing as data_narrowing
from pages.parts.data.changes import choose, revise
from pages.parts.data.cuts import cut_points
from pages.parts.state.loading import request
from pages.parts.text import caption, notice

PAGE = 15  # columns
LEFT_OUT, AUTOMATIC = "left out", "automatic"
TYPES = {name: name.capitalize() for name in (*KINDS, LEFT_OUT)}
WIDTHS = (3.6, 2.3, 1.55, 1.75, 1.0)
HEADERS = {
    "Column": None,
    "Values": None,
    "Type": "Categorical labels have no order, ordinal labels have one, and numeric values are measurements.",
    "Codes for missing": "Values that stand for no answer, such as 0 or -99. Blanks and NA always do.",
}


def show(recipe: Recipe) -> None:
    data_narrowing.offer_if_wide(recipe)
    notes = defaultdict(list)
    for column, text in (*recipe.data.notes, *role_notes(recipe.data)):
        notes[column].append(text)
    if about_table := notes.pop(None, None):
        notice(" ".join(about_table))
    if recipe.data.from_matrix:
        data_matrix.show(recipe)
        return
    kinds = dict(zip(recipe.data.names, recipe.data.kinds, strict=True))
    kinds |= {column: "categorical" for _, columns in recipe.data.dummies for column in columns}
    names = list(recipe.choices.only or recipe.table.columns)
    groups = {
        "All": names,
        "With notes": [name for name in names if name in notes],
        "Left out": [name for name in names if name not in kinds],
    }
    names = _toolbar(recipe, groups)
    if not names:
        caption("No column matches.")
        return
    for cell, (label, help_text) in zip(
        st.container(key="column-headers").columns(WIDTHS), HEADERS.items(), strict=False
    ):
        cell.caption(label, help=help_text)
    listing = st.container(key="column-list", gap="xsmall")
    pages = math.ceil(len(names) / PAGE)
    page = st.pagination(pages, key=f"column-page-{recipe.origin_key}-{pages}") if pages > 1 else 1
    with listing:
        for name in names[(page - 1) * PAGE : page * PAGE]:
            _row(recipe, name, kinds.get(name, LEFT_OUT), notes.get(name, []))


def _toolbar(recipe: Recipe, groups: dict[str, list[Hashable]]) -> list[Hashable]:
    """The columns that the user asks to see."""
    with st.container(horizontal=True, vertical_alignment="center"):
        text = st.text_input(
            "Find a column",
            placeholder="Find a column",
            key=f"find-column-{recipe.origin_key}",
            label_visibility="collapsed",
            width=170,
        )
        group = st.segmented_control(
            "Show", list(groups), default="All", required=True, key="column-group", label_visibility="collapsed"
        )
        names = [name for name in groups[group] if (text or "").strip().casefold() in str(name).casefold()]
        with st.popover(f"Set all {len(names):,}", disabled=not names, key=f"set-all-{recipe.key}"):
            caption(f"Give one type to the {plural(len(names), 'column')} in the list.")
            for kind in (*TYPES, AUTOMATIC):
                st.button(kind.capitalize(), on_click=_set_type, args=(names, kind), type="tertiary")
        data_narrowing.menu(recipe)
        if recipe.choices != Choices():
            st.button("Reset every column", on_click=revise, kwargs={"choices": Choices()}, type="tertiary")
    return names


def _set_type(names: Sequence[Hashable], kind: str) -> None:
    if kind == LEFT_OUT:
        choose(names, exclude=True)
    elif kind in (AUTOMATIC, "numeric"):
        choose(names, exclude=False, kinds=None if kind == AUTOMATIC else kind, bins=None, order=None)
    else:
        choose(names, exclude=False, kinds=kind, order=None)


def _row(recipe: Recipe, name: Hashable, kind: str, notes: list[str]) -> None:
    place = recipe.table.columns.get_loc(name)
    key = f"{place}-{recipe.origin_key}"
    column = profile(recipe.table.iloc[:, place], recipe.data, name)
    with st.container(key=f"column-row-{place}"):
        title, values, kinds, codes, more = st.columns(WIDTHS, vertical_alignment="center")
    remarks = "".join(
        f"<small>{escape(text)}</small>" for text in [recipe.data.descriptions.get(name, ""), *notes] if text
    )
    title.html(f'<div class="column-name"><b>{escape(str(name))}</b>{remarks}</div>')
    values.html(picture(column, faded=kind == LEFT_OUT))
    with kinds:
        fields.choice(
            "Type", TYPES, f"type-{key}", kind, lambda new: _set_type([name], new), label_visibility="collapsed"
        )
    given = [spell(code) if isinstance(code, float) else str(code) for code in recipe.choices.missing.get(name, ())]
    gaps = given or column.codes
    codes.multiselect(
        "Codes for missing",
        list(dict.fromkeys([*gaps, *column.suggestions])),
        gaps,
        placeholder="None",
        accept_new_options=True,
        select_all=False,
        label_visibility="collapsed",
        **fields.bound(f"missing-{key}", gaps, lambda new: choose([name], missing=new)),
    )
    with more:
        if kind == "numeric" or name in recipe.choices.bins:
            _bins(recipe, name, key)
        elif kind != LEFT_OUT:
            _order(recipe, name, key, column)


def _bins(recipe: Recipe, name: Hashable, key: str) -> None:
    bins = recipe.choices.bins.get(name)

    def cut(new: object) -> None:
        choose([name], bins=new or None, kinds=None if new else "numeric", order=None)

    def cut_at(text: str) -> None:
        values = [to_number(str(cell), recipe.reading.decimal or ".") for cell in recipe.table[name].unique()]
        cut(cut_points(text, np.nanmin(values), np.nanmax(values)) if text.strip() else None)

    with st.popover("Bins", key=f"bins-{key}-{bins}", on_change="rerun", type="tertiary") as menu:
        if not menu.open:
            return
        caption("Bins lose detail, and a binned variable explains less, so false links can appear around it.")
        count = bins if isinstance(bins, int) else None
        st.number_input("Number of bins", 2, MAX_LEVELS, None, **fields.bound(f"count-{key}", count, cut))
        points = "" if bins is None or isinstance(bins, int) else "; ".join(map(spell, bins))
        st.text_input(
            "Or cut points",
            points,
            placeholder="18; 40; 65",
            **fields.bound(f"cuts-{key}", points, lambda text: request(partial(cut_at, text))),
        )
        st.button("No bins", on_click=cut, args=(None,), disabled=bins is None)


def _order(recipe: Recipe, name: Hashable, key: str, column: Profile) -> None:
    def keep() -> None:
        first = st.session_state[f"labels-{key}"]
        choose([name], order=list(dict.fromkeys([*first, *column.labels])), kinds=None)

    with st.popover("Order", key=f"order-{key}-{recipe.key}", on_change="rerun", type="tertiary") as menu:
        if menu.open:
            with st.form(f"order-form-{key}", border=False, width=380):
                st.multiselect("Labels from low to high", column.labels, key=f"labels-{key}", select_all=False)
                st.form_submit_button("Use this order", on_click=keep)
                caption("The column becomes ordinal. Labels that you do not pick come last.")
