"""Buttons that take a result away. Each file is made on the click, at the threshold of that moment."""

import re
from typing import Any

import streamlit as st

from fdrcore.fdr.result import FdrResult
from fdrcore.networks.recipe import Recipe
from fdrcore.views.analysis import Analysis
from fdrcore.views.export.exports import FORMATS, render
from fdrcore.views.live.layout import Positions
from pages.parts.state.session import session


def download(
    label: str, suffix: str, recipe: Recipe, result: FdrResult, positions: Positions | None, **options: Any
) -> None:
    state = session()

    def make() -> bytes:
        own = state.arrangement
        drawn = own.final if own and own.positions is positions else positions
        return render(Analysis(result, recipe, state.threshold, drawn, recipe.truth), suffix)

    stem = re.sub(r"\W+", "-", recipe.name.rsplit(".", 1)[0]).strip("-")
    st.download_button(label, make, f"{stem}-links.{suffix}", FORMATS[suffix].mime, on_click="ignore", **options)


def download_menu(recipe: Recipe, result: FdrResult, positions: Positions | None) -> None:
    with st.popover("Export"), st.container(gap="xxsmall", width="content"):
        for suffix, file_format in FORMATS.items():
            download(file_format.label, suffix, recipe, result, positions, type="tertiary", icon=":material/download:")
