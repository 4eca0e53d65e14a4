"""Buttons that take an analysis away. Each file is made on the click, from the work of that moment."""

import re
from typing import Any

import streamlit as st

from fdrcore.views.analysis import Analysis
from fdrcore.views.export.exports import FORMATS, render
from pages.parts.state.pipeline import as_viewed
from pages.parts.state.session import session


def download(
    label: str, suffix: str, analysis: Analysis, content: dict[str, bool] | None = None, **options: Any
) -> None:
    state = session()
    stem = re.sub(r"\W+", "-", state.work.recipe.name.rsplit(".", 1)[0]).strip("-")

    def make() -> bytes:
        return render(as_viewed(analysis, state.work), suffix, **content or {})

    st.download_button(
        label,
        make,
        f"{stem}-{next(iter(content or ()), 'links')}.{suffix}",
        FORMATS[suffix].mime,
        on_click="ignore",
        **options,
    )


def download_menu(analysis: Analysis) -> None:
    with st.popover("Export"), st.container(gap="xxsmall", width="content"):
        for suffix, file_format in FORMATS.items():
            download(file_format.label, suffix, analysis, type="tertiary", icon=":material/download:")
            if file_format.with_pictures and not analysis.result.skeleton.data.from_matrix:
                label, pictures = f"{file_format.label}, with pictures of the data", {"pictures": True}
                download(label, suffix, analysis, pictures, type="tertiary", icon=":material/download:")
