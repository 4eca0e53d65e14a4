"""A study's results, with one panel for each network. Six of the charts are the report's figures."""

from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fdrcore.evaluation.error_types import FALSE_NEGATIVE_TYPES, FALSE_POSITIVE_TYPES
from fdrcore.networks.catalogue import CATALOGUE
from fdrcore.studies.published import beside_published
from fdrcore.studies.summary import StudyResult
from fdrcore.views.charts.curves import GUIDE
from fdrcore.views.style import BLUE, GREEN, GREY, ORANGE, PINK, label, series_line, styled
from fdrcore.vocabulary import METHODS, STEP_UP

Trace = dict[str, Any]

PANEL_HEIGHT = 175
AXIS_TITLES = {"q": "FDR asked for, q", "t": "Threshold, t"}
TYPE_STYLES = ((BLUE, ""), (ORANGE, "/"), (GREEN, "."), (PINK, "-"), (GREY, "x"))


class Chart(NamedTuple):
    title: str
    reading: str  # how to read it
    y_title: str
    axis: str = ""  # of the curves: "q" or "t". Empty for bars.
    measure: str = ""
    logarithmic: bool = False
    published: tuple[str, ...] = ()  # the table of the report that gives the curve's mean, less any second one


# fmt: off
CHARTS = {
    "control": Chart("Does the FDR hold?", "It holds where a curve stays under the dotted line.",
                     "Share of kept links that are false", "q", "fdr"),
    "power": Chart("How much is found?", "Higher is better, but only where the FDR holds.",
                   "Share of true links found", "q", "power", published=("B.8",)),
    "4": Chart("Figure 4: bias of the estimate", "Below zero, the estimate claims fewer false links than there are.",
               "Estimated less realised FDR", "t", "bias", True, ("B.5", "B.4")),
    "5": Chart("Figure 5: bias of the control", "Below zero, more of the kept links are false than was asked for.",
               "q less the realised FDR", "q", "bias", True, ("B.7", "B.6")),
    "6": Chart("Figure 6: FDR at each threshold", "A curve that starts high has false links that no threshold removes.",
               "Realised FDR", "t", "fdr", True, ("C.10",)),
    "8": Chart("Figure 8: false links by cause", "Only those due to bad luck have a p-value that can be trusted.",
               "False links in a sample"),
    "10": Chart("Figure 10: missed links by cause", "More rows cure all but the unfaithful ones.",
                "Missed links in a sample"),
    "11": Chart("Figure 11: ROC", "The circle is where the search stops. The pairs that it dropped tie for last place.",
                "Share of true links found", "t", "power"),
}
# fmt: on
ERROR_CHARTS = {"8": FALSE_POSITIVE_TYPES, "10": FALSE_NEGATIVE_TYPES}


def network_title(name: str) -> str:
    return CATALOGUE[name].title if name in CATALOGUE else PurePath(name).name


def variant_title(method: str, estimator: str) -> str:
    words = [STEP_UP[word].short if word in STEP_UP else word for word in estimator.split("-")]
    return f"{METHODS[method].label if method in METHODS else method}, {' '.join(words)}"


def study_figure(result: StudyResult, name: str, n: int | None = None, awaited: Sequence[str] = ()) -> go.Figure:
    """A curve for each method and estimator at sample size `n`, or without one, a curve for each size too.

    The `awaited` networks get their panels at once, so that the layout stays still while a study runs.
    """
    chart, networks = CHARTS[name], sorted({*awaited, *result.summary.network})
    traces = list(_bars(result, name, n) if name in ERROR_CHARTS else _curves(result, name, n))
    x_axis: dict[str, Any] = {"type": "category"}
    x_title = "Rows" if n is None else "Method"
    if chart.axis:
        x_axis = {"type": "log", "exponentformat": "power"} if chart.logarithmic else {"tickformat": ".0%"}
        x_title = "Share of absent links reported" if name == "11" else AXIS_TITLES[chart.axis]
    y_axis = {"rangemode": "tozero"} | ({"tickformat": ".3~%"} if chart.axis else {})
    return _panels(networks, traces, x_axis, y_axis | ({"range": [0, 1.03]} if chart.measure == "power" else {}),
                   x_title, chart.y_title)  # fmt: skip


def _curves(result: StudyResult, name: str, n: int | None) -> Iterator[tuple[str, Trace]]:
    chart, curves = CHARTS[name], result.curves
    curves = curves[(curves.axis == chart.axis) & (n is None or curves.n == n)]
    if name != "11":
        curves = curves[(curves.level > 0) & (chart.axis == "t" or curves.level <= 0.1)]
    styles = {
        key: index for index, key in enumerate(sorted(set(zip(curves.method, curves.estimator, curves.n, strict=True))))
    }
    means = _published_means(result, chart)
    for network in curves.network.unique():
        if name in ("control", "11") or chart.measure == "bias":
            ends = [0, 1] if name == "11" else [curves.level.min(), curves.level.max()]
            guide = {"x": ends, "y": [0, 0] if chart.measure == "bias" else ends, "line": GUIDE}
            yield network, guide | {"mode": "lines", "hoverinfo": "skip"}
    for (network, method, estimator, size), rows in curves.groupby(["network", "method", "estimator", "n"]):
        title = f"{size:,} rows" if n is None else label(variant_title(method, estimator))
        line, points = series_line(styles[method, estimator, size]), rows[rows.measure == chart.measure]
        x, y, error = points.level.to_numpy(), points.value.to_numpy(), points.se.fillna(0).to_numpy()
        mark = {"legendgroup": title, "mode": "markers", "marker": {"color": line["color"], "size": 9}}
        if name == "11":
            x = rows.value[rows.measure == "false_positive_rate"].to_numpy()
            yield network, mark | {"x": x[-1:], "y": y[-1:], "marker_symbol": "circle-open", "name": title}
            x, y = np.r_[0, x, 1], np.r_[0, y, 1]
        else:
            band = {"x": np.r_[x, x[::-1]], "y": np.r_[y + error, (y - error)[::-1]], "fillcolor": line["color"]}
            yield (
                network,
                band | {"fill": "toself", "mode": "none", "opacity": 0.18, "legendgroup": title, "hoverinfo": "skip"},
            )
        yield (
            network,
            {"x": x, "y": y, "line": line, "mode": "lines", "name": title, "legendgroup": title, "showlegend": True},
        )
        if (mean := means.get((network, method, estimator, size))) is not None:
            place = {"x": [0.05 if chart.axis == "q" else 0.025], "y": [mean], "marker_symbol": "diamond"}
            yield network, mark | place | {"name": f"The report's mean, {title}"}
    if means and len(curves):
        key = {"x": [None], "y": [None], "mode": "markers", "marker": {"symbol": "diamond", "color": GREY, "size": 9}}
        yield curves.network.iloc[0], key | {"name": "The report's mean", "showlegend": True}


def _published_means(result: StudyResult, chart: Chart) -> dict[Any, float]:
    """The report prints no curve's values, but its tables give each one's mean over q to 0.1, or over t to 0.05."""
    cells = beside_published(result)
    cells = cells[cells.table.isin(chart.published)]
    signed = cells.published.where(cells.table.isin(chart.published[:1]), -cells.published)
    return signed.groupby([cells.network, cells.method, cells.estimator, cells.n]).sum().to_dict()


def _bars(result: StudyResult, name: str, n: int | None) -> Iterator[tuple[str, Trace]]:
    """The counts are of all that a search finds, so they are the same under every estimator."""
    summary = result.summary.drop_duplicates(["network", "n", "method", "measure"])
    summary = summary[summary.n == n] if n else summary
    for (code, term), (colour, pattern) in zip(ERROR_CHARTS[name].items(), TYPE_STYLES, strict=True):
        counts = summary[summary.measure == code]
        title = f"{term.label} ({code})"
        for network, rows in counts.groupby("network") if counts.value.any() else ():
            x = [f"{size:,}" for size in rows.n] if n is None else [label(method) for method in rows.method]
            marker = {"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay", "size": 5}}
            bar = {"type": "bar", "x": x, "y": rows.value.to_numpy(), "marker": marker}
            yield network, bar | {"name": title, "legendgroup": title, "showlegend": True}


def _panels(
    networks: list[str], traces: list[tuple[str, Trace]], x_axis: Trace, y_axis: Trace, x_title: str, y_title: str
) -> go.Figure:
    columns = min(len(networks), 2 if len(networks) == 4 else 3)
    rows = ceil(len(networks) / columns)
    suffixes = {network: str(place + 1) if place else "" for place, network in enumerate(networks)}
    named, data = set(), []
    for network, trace in traces:
        listed = trace.get("showlegend", False) and trace["name"] not in named
        named |= {trace["name"]} if listed else set()
        data.append(trace | {"xaxis": f"x{suffixes[network]}", "yaxis": f"y{suffixes[network]}", "showlegend": listed})
    # Plotly draws no axes for a panel without a trace.
    data += [{"x": [], "y": [], "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for suffix in suffixes.values()]
    notes = [
        {"text": f"<b>{label(network_title(network))}</b>", "xref": f"x{suffix} domain", "yref": f"y{suffix} domain"}
        | {"x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
        for network, suffix in suffixes.items()
    ]
    paper = {"xref": "paper", "yref": "paper"}
    notes.append(paper | {"text": x_title, "x": 0.5, "y": 0, "yanchor": "top", "yshift": -26})
    notes.append(paper | {"text": y_title, "x": 0, "y": 0.5, "xanchor": "right", "xshift": -48, "textangle": -90})
    layout = {
        "grid": {"rows": rows, "columns": columns, "pattern": "independent", "xgap": 0.2, "ygap": 0.36},
        "annotations": [note | {"showarrow": False} for note in notes],
        "height": max(rows * PANEL_HEIGHT, 280) + 70,
        "margin": {"l": 74, "r": 18, "t": 58, "b": 52},
        "barmode": "stack",
        "hoverlabel": {"namelength": -1},
    }
    for suffix in suffixes.values():
        layout |= {f"xaxis{suffix}": x_axis | {"nticks": 5}, f"yaxis{suffix}": y_axis | {"nticks": 5}}
    return styled(go.Figure(data, layout)).update_layout(legend={"yref": "container", "y": 1, "yanchor": "top"})


def published_figure(cells: pd.DataFrame, logarithmic: bool = False) -> go.Figure:
    """Rows of `beside_published`, ours against the report's. Those that agree lie on the dotted line."""
    figure = go.Figure()
    values = cells[["published", "value"]].to_numpy()
    ends = [values.min(), values.max()]
    figure.add_scatter(x=ends, y=ends, mode="lines", line=GUIDE, showlegend=False, hoverinfo="skip")
    for index, (variant, rows) in enumerate(cells.groupby(["method", "estimator"], sort=False)):
        figure.add_scatter(
            x=rows.published,
            y=rows.value,
            error_y={"array": rows.se, "width": 0, "thickness": 1},
            text=[
                f"{label(network_title(network))}, {n:,} rows" for network, n in zip(rows.network, rows.n, strict=True)
            ],
            name=label(variant_title(*variant)),
            mode="markers",
            marker={"color": series_line(index)["color"], "symbol": index, "size": 8},
            hovertemplate="%{text}<br>The report: %{x:.3g}<br>Here: %{y:.3g}<extra></extra>",
        )
    kind = "log" if logarithmic else "linear"
    figure.update_layout(xaxis={"title": "The report", "type": kind}, yaxis={"title": "Here", "type": kind})
    return styled(figure).update_layout(margin={"l": 56, "r": 12, "t": 30, "b": 44})
