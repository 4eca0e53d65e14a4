"""Recognising a browser tab after a reload. Its key stays in the tab's own storage, and never enters the address.

This module imports nothing slow, so that on a new server the browser can answer while the rest is loading.
"""

import time
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fdrcore.views.live.bundle import live_script
from pages.parts.state.seats import KEPT_SECONDS, SEATS, Seat
from pages.parts.state.warming import load_frame

GONE = (
    "The work in this tab is gone: the dashboard was restarted, or the tab was away for over "
    f"{KEPT_SECONDS // 3600} hours. If you saved a whole analysis, upload it to go on."
)
PARTING_POLLS = 10  # of 0.1 s: the page before a reload may take a moment to hang up


def is_recognised() -> bool:
    """False until the browser has said which tab it is. Without a browser there is nobody to ask."""
    seat = st.session_state.get("seat")
    if seat and seat.key not in SEATS:  # its connection came back after it was given up
        _sit(SEATS.add(seat.session, _connection()))
    elif seat and seat.connection != _connection():  # another tab took it while this one was cut off
        _sit(_new_seat())
    return seat is not None or st.context.url is None


def keep_in_touch() -> None:
    if st.context.url is None:
        return
    seat = st.session_state.get("seat")
    data = {"key": seat.key, "worked": seat.session.has_work} if seat else {}
    component = st.components.v2.component("tab", js=live_script("tab.js"), isolate_styles=False)
    component(key="tab", data=data, on_hello_change=_greet)


def _greet() -> None:
    if "seat" in st.session_state or (hello := st.session_state.tab.get("hello")) is None:
        return
    _sit(_seat_for(hello))


def _sit(seat: Seat) -> None:
    st.session_state.session = seat.session
    st.session_state.seat = seat


def _seat_for(hello: dict[str, Any]) -> Seat:
    key = str(hello.get("key"))
    for _ in range(PARTING_POLLS if key in SEATS else 0):
        if seat := SEATS.take_back(key, _connection()):
            return seat
        time.sleep(0.1)
    return _new_seat(GONE if hello.get("worked") and key not in SEATS else "")


def _new_seat(warning: str = "") -> Seat:
    load_frame()
    from pages.parts.state.session import Message, Session

    return SEATS.add(Session(message=Message(warning, "warning") if warning else None), _connection())


def _connection() -> str:
    context = get_script_run_ctx()
    assert context
    return context.session_id
