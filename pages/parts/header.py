"""The top line of a page: what it shows, and Undo."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.state.history import History
from pages.parts.state.session import session
from pages.parts.text import data_heading


def header() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", key="header")


def work_header() -> DeltaGenerator:
    """A page adds its own buttons to it."""
    state = session()
    with (line := header()):
        data_heading(state.work.recipe)
        state.memory["undo drawn"] = _choices(state.history)
        undo_buttons(state.history, state.undo, state.redo)
    return line


def undo_buttons(history: History[Any], undo: Callable[[], None], redo: Callable[[], None]) -> None:
    """In a box of their own, so that the menus after them keep their places, and stay open."""
    box = st.container(horizontal=True, width="content", gap="small")
    if history.future:
        box.button("Redo", "repeat-redo", on_click=redo, icon=":material/redo:", type="tertiary")
    if history.past or history.future:
        box.button(
            "Undo", "repeat-undo", on_click=undo, icon=":material/undo:", type="tertiary", disabled=not history.past
        )


def refresh_undo() -> None:
    """For a fragment, whose change may be the first that there is to undo."""
    state = session()
    if state.memory.get("undo drawn") not in (None, _choices(state.history)):
        state.memory["undo drawn"] = None
        st.rerun()


def _choices(history: History[Any]) -> tuple[bool, bool]:
    return bool(history.past), bool(history.future)
