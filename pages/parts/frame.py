"""The frame around every page."""

import streamlit as st

from fdrcore.paths import ASSETS
from pages.parts import sidebar, tab
from pages.parts.state.address import read_address, write_address
from pages.parts.state.loading import load_requested, show_message
from pages.parts.state.session import session
from pages.parts.text import notice

WITH_DATA = ("Explore", "Data", "Errors", "Compare")
WITH_ONE_SEARCH = ("Explore", "Errors")


def show_frame(title: str) -> None:
    st.html(ASSETS / "pages.css")
    with st.container(key="loading"):
        _catch_up(title)
    tab.keep_in_touch()
    if title in WITH_DATA:
        with st.sidebar:
            sidebar.choose_data()
            if title in WITH_ONE_SEARCH:
                sidebar.choose_search()


def _catch_up(title: str) -> None:
    state = session()
    state.memory |= {"page": title, "undo drawn": None}
    read_address()
    load_requested()
    write_address()
    show_message(title)
    if state.awaits_upload and title in WITH_DATA and title != "Data":
        notice("Upload a table in the sidebar, or paste one on the Data page. Until then, here is a benchmark.")
