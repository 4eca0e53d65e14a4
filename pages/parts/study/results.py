"""A study's charts, tables and downloads."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from fdrcore.studies.design import Study
from fdrcore.studies.journal import study_bytes
from fdrcore.studies.published import TABLES, beside_published
from fdrcore.studies.summary import StudyResult
from fdrcore.views.charts.study_charts import (
    CHARTS,
    ERROR_CHARTS,
    network_title,
    published_figure,
    study_figure,
    variant_title,
)
from fdrcore.views.export.spreadsheets import csv_bytes
from pages.parts import fields
from pages.parts.plots import show
from pages.parts.study.runs import bench
from pages.parts.text import caption, notice

HEADLINES = {
    "fdr_at_0.05": ("FDR at 5%", "The share of kept links that were false, when 5% was asked for."),
    "procpower_at_0.05": ("Power at 5%", "The share of true links kept at q = 0.05."),
    "undercontrol": ("Undercontrol", "By how much the FDR exceeds q, averaged over q from 0.001 to 0.1. Zero is best."),
    "procpower": ("Mean power", "The share of true links kept, averaged over q from 0.001 to 0.1."),
    "arrow_fdr_at_0.05": ("Wrong arrows", "The share of arrows that were wrong, when 5% was asked for."),
    "arrow_power_at_0.05": ("Arcs found", "The share of true arcs that got their arrow at q = 0.05."),
    "auc": ("AUC", "The area under the ROC curve."),
    "search_seconds": ("Seconds", "For one search, on one core."),
}

_figure = lru_cache(maxsize=8)(study_figure)


def choose_chart(result: StudyResult | None, running: Study | None) -> tuple[str, int | None]:
    """The chart, and the sample size to show when several methods or estimators leave no room for all sizes."""
    name, titles = bench().design.chart, {name: chart.title for name, chart in CHARTS.items()}
    fields.choice("Chart", titles, "study-chart", name, bench().turn_to, label_visibility="collapsed", width=280)
    if running:
        conditions, sizes = running.conditions, sorted(set(running.sizes))
    elif result and result.runs:
        conditions, sizes = result.conditions, sorted({replicate.n for replicate in result.runs})
    else:
        return name, None
    if sum(map(len, conditions["estimators"].values())) == 1 and not conditions["relaxed"]:
        return name, None
    if len(sizes) == 1:
        return name, sizes[0]
    return name, st.segmented_control(
        "Rows", sizes, default=sizes[len(sizes) // 2], format_func="{:,} rows".format, required=True,
        label_visibility="collapsed",
    )  # fmt: skip


def draw_chart(result: StudyResult, name: str, n: int | None, awaited: tuple[str, ...] = ()) -> None:
    if name in ERROR_CHARTS and not result.conditions["error_types"]:
        notice('This study did not count errors by cause. Turn on "Count errors by cause" under Advanced, and run it.')
        return
    figure = _figure(result, name, n, awaited)
    caption(CHARTS[name].reading + (" Bands are one standard error." if CHARTS[name].axis and name != "11" else ""))
    show(figure, "study-figure", figure.layout.height)


def draw_tables(result: StudyResult) -> None:
    cases = result.table[[name for name in HEADLINES if name in result.table]]
    variants = cases.groupby(["method", "estimator"])
    means = variants.mean().assign(Cases=variants.size()).reset_index()  # the relaxed FDR may not exist in all
    columns = {
        name: st.column_config.NumberColumn(title, help=text, format="%.3f")
        for name, (title, text) in HEADLINES.items()
    }
    st.subheader("Means over all cases")
    st.dataframe(_readable(means), hide_index=True, column_config=columns)
    with st.expander("Each case"):
        st.dataframe(_readable(cases.reset_index()), hide_index=True, column_config=columns)
    with st.container(horizontal=True):
        for title, file_name, content in (
            ("Table as CSV", "study.csv", lambda: csv_bytes(result.summary)),
            ("Curves as CSV", "study-curves.csv", lambda: csv_bytes(result.curves)),
            ("Study file", "study.jsonl", lambda: study_bytes(result)),
        ):
            st.download_button(title, content, file_name, on_click="ignore", icon=":material/download:")


def draw_published(result: StudyResult) -> None:
    cells = beside_published(result)
    if cells.empty:
        caption(
            "To see the values that Armen and Tsamardinos (2014) published beside these, start from one of their "
            "figures or tables. They apply only to the report's networks, sizes and set-up: the G test, the heuristic "
            "power rule, alpha 0.05, no largest conditioning set, no missing values, and its estimators, such as BY."
        )
        return
    st.subheader("Beside the report")
    tables = list(cells.table.unique())
    first = next((tables.index(table) for table in ("B.13", "B.6") if table in tables), 0)
    table = st.selectbox(
        "The report's table", tables, index=first, width=380,
        format_func=lambda table: f"Table {table}: {TABLES[table]}",
    )  # fmt: skip
    cells = cells[cells.table == table]
    chart, figures = st.columns([2, 3])
    with chart:
        show(published_figure(cells, logarithmic=cells.measure.iloc[0].endswith("seconds")), "study-published", 380)
    titles = {"published": "The report", "value": "Here", "se": "Standard error"}
    columns = {name: st.column_config.NumberColumn(title, format="%.3f") for name, title in titles.items()}
    cells = _readable(cells.drop(columns=["table", "measure"]))
    figures.dataframe(cells, hide_index=True, column_config=columns, height=380, placeholder="–")


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    variants = list(map(variant_title, table.method, table.estimator))
    table = table.assign(method=variants).drop(columns="estimator")
    if "network" in table:
        table["network"] = table.network.map(network_title)
    return table.rename(columns={"method": "Method", "network": "Network", "n": "Rows"})
