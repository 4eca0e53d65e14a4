"""The table as it was read, the options that change that, and pasted text."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fdrcore.data.io.reading import first_lines
from fdrcore.data.io.workbooks import sheet_names
from fdrcore.networks.recipe import Recipe
from fdrcore.views.export.spreadsheets import csv_bytes
from pages.parts import fields
from pages.parts.state.loading import request
from pages.parts.state.tables import reread, use_upload
from pages.parts.text import caption

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 200
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces", ":": "Colon"}
LAYOUTS = {None: "Automatic", False: "Columns", True: "Rows"}
DECIMALS = {".": "Point: 1.5", ",": "Comma: 1,5"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "mac-roman": "Western (old Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}


def show(recipe: Recipe) -> None:
    if recipe.kind == "table":
        _options(recipe)
    table = recipe.table
    corner = table.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    # As text, so that the grid neither rounds a number nor refuses a column of mixed objects.
    texts = corner.astype(object).map(_as_text, na_action="ignore").rename(columns=str, index=str)
    st.dataframe(texts, hide_index=isinstance(table.index, pd.RangeIndex), placeholder="", height=340)
    with st.container(horizontal=True, vertical_alignment="center"):
        caption(f"{len(corner):,} of {len(table):,} rows, {len(corner.columns):,} of {len(table.columns):,} columns.")
        st.download_button("Download the table (CSV)", partial(csv_bytes, table), "table.csv", on_click="ignore")


def _as_text(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def show_rejected(recipe: Recipe) -> None:
    """The reason is in the message above it, and dismissing that closes this too."""
    with st.container(border=True):
        caption(f"Other reading options may suit {recipe.name}.")
        _options(recipe, "rejected")
        if lines := first_lines(recipe.content or b"", recipe.reading.encoding):
            caption("The file starts like this:")
            st.code(lines, language=None, line_numbers=True, height=130)


def paste() -> None:
    def take() -> None:
        request(partial(use_upload, "pasted.txt", st.session_state.pasted.encode(errors="replace")))

    with st.form("paste", border=False):
        hint = "Copy the cells from your spreadsheet, with their header."
        st.text_area("Pasted table", placeholder=hint, key="pasted", height=240, label_visibility="collapsed")
        st.form_submit_button("Use this table", on_click=take, type="primary")


def _options(recipe: Recipe, name: str = "reading") -> None:
    def bound(option: str) -> tuple[str, Any, fields.Apply]:
        key, value = f"{name}-{option}", getattr(recipe.reading, option)
        return key, value, lambda value: request(partial(reread, recipe, **{option: value}))

    def choice(label: str, option: str, labels: Mapping[str, str]) -> None:
        key, value, apply = bound(option)
        own = {} if value is None else {value: str(value)}  # a saved analysis may hold any value
        fields.choice(label, {"": "Automatic", **own, **labels}, key, value or "", lambda new: apply(new or None))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if sheets := sheet_names(recipe.content or b""):
            choice("Sheet", "sheet", dict(zip(sheets, sheets, strict=True)))
        else:
            choice("Separator", "separator", SEPARATORS)
            choice("Encoding", "encoding", ENCODINGS)
        choice("Decimal mark", "decimal", DECIMALS)
        fields.choice("Variables are in", LAYOUTS, *bound("variables_in_rows"))
        for label, option in (("Rows above the header", "skip_rows"), ("Header rows", "header_rows")):
            st.number_input(label, 0, None, None, placeholder="Automatic", **fields.bound(*bound(option)))
    with st.container(horizontal=True, gap="medium"):
        help_text = "“NA” and “?” are then labels and not gaps, and “yes” differs from “Yes”."
        fields.toggle("Take labels exactly as written", *bound("exact_labels"), help=help_text)
