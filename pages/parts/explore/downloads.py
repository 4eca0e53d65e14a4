"""Buttons that take an analysis away. Each file is made on the click, from the work of that moment."""

import re
from typing import Any

import streamlit as st

from fdrcore.views.analysis import Analysis
from fdrcore.views.export.exports import FORMATS, render
from pages.parts.state.pipeline import as_viewed
from pages.parts.state.session import session


def download(label: str, suffix: str, analysis: Analysis, **options: Any) -> None:
    state = session()
    stem = re.sub(r"\W+", "-", state.work.recipe.name.rsplit(".", 1)[0]).strip("-")

    def make() -> bytes:
        return render(as_viewed(analysis, state.work), suffix)

    st.download_button(label, make, f"{stem}-links.{suffix}", FORMATS[suffix].mime, on_click="ignore", **options)


def download_menu(analysis: Analysis) -> None:
    with st.popover("Export"), st.container(gap="xxsmall", width="content"):
        for suffix, file_format in FORMATS.items():
            download(file_format.label, suffix, analysis, type="tertiary", icon=":material/download:")
