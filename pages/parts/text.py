"""Text that may hold a user's names. Streamlit reads Markdown in most text, so it goes out as escaped HTML."""

from html import escape
from typing import Literal

import streamlit as st

from fdrcore.data.notes import LEFT_OUT, plural
from fdrcore.networks.recipe import Recipe
from fdrcore.paths import DASHBOARD
from pages.parts.state.benchmarks import title_of


def heading(title: str, subtitle: str = "") -> None:
    st.html(f'<header class="page-heading"><h1>{escape(title)}</h1><p>{escape(subtitle)}</p></header>')


def notice(text: str, kind: Literal["info", "warning", "error"] = "info") -> None:
    role = "status" if kind == "info" else "alert"
    st.html(f'<p class="notice {kind}" role="{role}">{escape(text)}</p>')


def caption(text: str) -> None:
    st.html(f'<p class="caption">{escape(text)}</p>')


def data_heading(recipe: Recipe) -> None:
    data = recipe.data
    rows = plural(data.n_rows, "sampled row" if recipe.kind == "network" else "row")
    left_out = len({note.column for note in data.notes if note.text.startswith(LEFT_OUT)})
    variables = plural(len(data.names), "variable") + (f" ({left_out:,} more left out)" if left_out else "")
    heading(title_of(recipe), f"{variables}, {rows}")


def tally(title: str, entries: list[tuple[int, str, str]]) -> None:
    """A total, and its parts: each a count, a name and what it means."""
    rows = "".join(
        f'<li class="{"" if count else "none"}"><b>{count:,}</b>'
        f"<span>{escape(name)}<small>{escape(meaning)}</small></span></li>"
        for count, name, meaning in entries
    )
    total = sum(count for count, _, _ in entries)
    st.html(f'<section class="tally"><h2>{escape(title)}: {total:,}</h2><ul>{rows}</ul></section>')


def page_link(page: str, label: str, icon: str | None = None) -> None:
    st.page_link(DASHBOARD / "pages" / f"{page}.py", label=label, icon=icon)
