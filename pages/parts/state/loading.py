"""Changes that take time or may fail. A widget asks, and the next run does it under a spinner, or says why not."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from fdrcore.data.matrices import SampleSizeNeeded
from fdrcore.errors import InputError
from fdrcore.limits import MAX_ROWS, MIN_ROWS
from fdrcore.networks.recipe import Recipe
from pages.parts.state.session import Message, Session, session
from pages.parts.state.tables import RejectedError, use_matrix
from pages.parts.text import notice, page_link


def request(load: Callable[[], object]) -> None:
    session().memory.setdefault("requests", []).append(load)


def file_field(label: str, load: Callable[[str, bytes], object], **options: Any) -> None:
    """An uploader that empties itself, which frees Streamlit's copy and lets the same file be chosen again."""
    memory = session().memory
    key = f"{label}-{memory.setdefault(label, 0)}"

    def take() -> None:
        if chosen := st.session_state[key]:
            memory[label] += 1
            for file in chosen if isinstance(chosen, list) else [chosen]:
                request(partial(load, file.name, file.getvalue()))

    st.file_uploader(label, key=key, on_change=take, **options)


def load_requested() -> None:
    state = session()
    if state.memory.get("requests") or "data" not in vars(state.work.recipe):
        # A click starts a new run at once, while this one may still be reading.
        with st.spinner("Preparing the data", show_time=True), state.loading:
            _load(state)


def _load(state: Session) -> None:
    """A request outlives a run that is interrupted, so the next run takes it up."""
    requests = state.memory.get("requests", [])
    while requests:
        try:
            requests[0]()
        except RejectedError as error:
            is_question = isinstance(error.__cause__, SampleSizeNeeded)
            state.message = Message(str(error), "info" if is_question else "error", error.recipe, error.asks_for_n)
        except InputError as error:
            state.message = Message(str(error))
        except MemoryError:
            state.message = Message("This machine ran out of memory. Try fewer rows or columns.")
        except Exception:
            del requests[0]
            raise
        del requests[0]
    _ = state.work.recipe.data


def show_message(page: str) -> None:
    state = session()
    if message := state.message:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            notice(message.text, message.kind)
            if message.rejected and page != "Data":
                page_link("data", "Reading options")
            st.button("Dismiss", on_click=setattr, args=(state, "message", None))
        if message.rejected and message.asks_for_n:
            _ask_for_n(message.rejected)


def _ask_for_n(matrix: Recipe) -> None:
    def take() -> None:
        if n := st.session_state["matrix-n"]:
            request(partial(use_matrix, matrix, n))

    with st.form("matrix", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("Observations behind the matrix", MIN_ROWS, MAX_ROWS, None, key="matrix-n", width=260)
        st.form_submit_button("Analyse the matrix", on_click=take, type="primary")
