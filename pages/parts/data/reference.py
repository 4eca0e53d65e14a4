"""A graph that the user holds to be true, which turns on ROC and the realised FDR."""

from functools import partial

import pandas as pd
import streamlit as st

from fdrcore.data.names import Names
from fdrcore.data.notes import plural, quoted
from fdrcore.errors import InputError
from fdrcore.networks.catalogue import load_truth
from fdrcore.networks.recipe import Recipe
from fdrcore.networks.reference import ReferenceGraph
from pages.parts.data.changes import graph_file, revise
from pages.parts.data.mismatches import reference_mismatches
from pages.parts.state.loading import request
from pages.parts.state.tables import use
from pages.parts.text import caption, notice


def show(recipe: Recipe) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        caption(
            "With a graph that you hold to be true, Explore marks links as true, false or missed, and Errors "
            "shows ROC and the realised FDR. The search never sees it."
        )
        graph_file("Edge list, adjacency matrix, graph file or network", partial(_load, recipe))
        with st.form("typed-graph", border=False):
            st.text_area("Or type the links", placeholder="smoking -> cancer\nage -- weight", key="typed-links")
            st.form_submit_button(
                "Use these links",
                on_click=lambda: request(partial(_load, recipe, st.session_state["typed-links"].encode())),
            )
    with right:
        _describe(recipe)


def _load(recipe: Recipe, content: bytes) -> None:
    graph = load_truth(content)
    if isinstance(graph, ReferenceGraph):
        graph = graph.for_columns(recipe.data.names, list(recipe.table))
    if len(Names(recipe.data.names).matches(graph.names)) < 2:
        raise InputError(
            f"The graph names {quoted(graph.names)}, but the table's variables are {quoted(recipe.data.names)}. "
            "Give them the same names in both."
        )
    use(recipe.revised(reference=graph))


def _describe(recipe: Recipe) -> None:
    if (truth := recipe.truth) is None:
        notice("There is no reference graph yet.")
        return
    found = Names(recipe.data.names).matches(truth.names)
    source = "Your graph" if recipe.reference else "The graph that comes with these data"
    notice(f"{source} has {plural(len(truth.links), 'link')} among {plural(len(truth.names), 'variable')}.")
    for sentence in reference_mismatches(recipe):
        notice(sentence, "warning")
    named = set(found.values())
    if unnamed := [name for name in recipe.data.names if name not in named]:
        notice(f"Not in the graph: {quoted(unnamed, 10)}. Their links count as false.", "warning")
    rows = [(str(x), "→" if place < len(truth.arcs) else "—", str(y)) for place, (x, y) in enumerate(truth.links)]
    st.dataframe(pd.DataFrame(rows, columns=["From", "Link", "To"]), hide_index=True, height=300)
    if recipe.reference:
        st.button("Remove the graph", on_click=revise, kwargs={"reference": None})
