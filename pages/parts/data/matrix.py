"""The choices for a correlation or covariance matrix, which has no columns of values to look at."""

from dataclasses import replace

import streamlit as st

from fdrcore.limits import MAX_ROWS, MIN_ROWS
from fdrcore.networks.recipe import Recipe
from pages.parts import fields
from pages.parts.data.changes import revise


def show(recipe: Recipe) -> None:
    choices, data, key = recipe.choices, recipe.data, recipe.origin_key
    fields.number(
        "Observations behind the matrix",
        MIN_ROWS,
        MAX_ROWS,
        f"matrix-n-{key}",
        data.n_rows,
        lambda n: revise(choices=replace(choices, n=n)),
        width=260,
    )
    excluded = list(choices.exclude)
    st.multiselect(
        "Variables to leave out",
        [*data.names, *excluded],
        excluded,
        placeholder="None",
        select_all=False,
        **fields.bound(
            f"matrix-exclude-{key}", excluded, lambda names: revise(choices=replace(choices, exclude=names))
        ),
    )
