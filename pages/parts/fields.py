"""Widgets that show a value kept elsewhere, so that a link, a saved analysis or a button can change it too."""

from collections.abc import Callable, Mapping
from typing import Any
from uuid import uuid4

import streamlit as st

from fdrcore.vocabulary import Term
from pages.parts.state.session import session

Apply = Callable[[Any], object]


def bound(key: str, value: Any, apply: Apply) -> dict[str, Any]:
    """Keywords that make a widget show `value`, and pass the user's change to `apply`.

    Give the widget `value` as its default too: when two runs overlap, the browser may see only the second.
    """
    memory = session().memory
    current = memory.get(("widget", key), key)
    if current in st.session_state and st.session_state[current] != value:
        # A new widget: a request already on its way holds the old one's value, and would pass for the user's change.
        current = memory["widget", key] = f"{key}-{uuid4().hex}"
    if current not in st.session_state:
        st.session_state[current] = value
    return {"key": current, "on_change": lambda: apply(st.session_state[current])}


def choice(label: str, labels: Mapping[Any, str], key: str, value: Any, apply: Apply, **options: Any) -> None:
    values = list(labels)
    options["placeholder"] = labels.get(None)  # Streamlit takes the value None for no choice
    st.selectbox(label, values, values.index(value), labels.__getitem__, **bound(key, value, apply), **options)


def toggle(label: str, key: str, value: bool, apply: Apply, **options: Any) -> None:
    st.toggle(label, value, **bound(key, value, apply), **options)


def term(label: str, terms: Mapping[str, Term], key: str, value: str, apply: Apply) -> None:
    glossary = "\n\n".join(f"**{term.label}.** {term.help}" for term in terms.values())
    choice(label, {name: term.label for name, term in terms.items()}, key, value, apply, help=glossary)


def number(label: str, low: float, high: float, key: str, value: float, apply: Apply, **options: Any) -> None:
    """A value from a link or a saved analysis widens the limits if it has to."""
    value = type(low)(value)
    if abs(value) >= 2**53:  # beyond what a browser's number box can hold
        st.text_input(label, str(value), disabled=True)
        return
    st.number_input(label, min(low, value), max(high, value), value, **bound(key, value, apply), **options)
