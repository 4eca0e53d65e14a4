"""The frame around every page."""

import streamlit as st

from fdrcore.paths import ASSETS
from fdrcore.views.live.bundle import LIVE
from pages.parts import sidebar
from pages.parts.state.loading import load_requested
from pages.parts.state.session import session
from pages.parts.state.url import read_url, write_url
from pages.parts.text import notice

WITH_DATA = ("Explore", "Data", "Errors", "Compare")
WITH_ONE_SEARCH = ("Explore", "Errors")


def show_frame(title: str) -> None:
    st.html(ASSETS / "pages.css")
    st.html(LIVE / "live.css")
    session().memory["page"] = title
    read_url()
    with st.container(key="loading"):
        load_requested()
        if title in WITH_DATA and title != "Data" and session().origin not in session().recipes:
            notice("Upload a table in the sidebar, or paste one on the Data page. Until then, here is a benchmark.")
    sidebar.drop_unknown_target()
    write_url()
    if title in WITH_DATA:
        with st.sidebar:
            sidebar.choose_data()
            if title in WITH_ONE_SEARCH:
                sidebar.choose_search()
