"""What a method did on data like the user's."""

import plotly.graph_objects as go

from fdrcore.studies.calibration import Calibration
from fdrcore.views.analysis import DEFAULT_Q
from fdrcore.views.charts.curves import GUIDE
from fdrcore.views.style import BLUE, series_line, styled
from fdrcore.views.text.wording import percent

MARGIN = {"l": 10, "r": 10, "t": 30, "b": 10}


def verdict(calibration: Calibration) -> str:
    sizes = calibration.at(DEFAULT_Q)
    own, largest = sizes.iloc[0], sizes.iloc[-1]
    more = f", or {largest.found:,.0f} with {largest.n:,.0f} rows" if len(sizes) > 1 else ""
    return (
        f"Asking for an FDR of {own.q:.0%} gave {percent(own.fdr)} false links, "
        f"and found {own.found:,.0f} true ones{more}."
    )


def claim_figure(calibration: Calibration) -> go.Figure:
    largest = calibration.table.q.max()
    figure = go.Figure(go.Scatter(x=[0, largest], y=[0, largest], mode="lines", name="As claimed", line=GUIDE))
    for index, (rows, curve) in enumerate(calibration.table.groupby("n")):
        figure.add_scatter(x=curve.q, y=curve.fdr, mode="lines", name=f"{rows:,} rows", line=series_line(index))
    figure.update_xaxes(title="Claimed FDR", tickformat=".0%").update_yaxes(title="Realised FDR", tickformat=".0%")
    return styled(figure).update_layout(margin=MARGIN)


def found_figure(calibration: Calibration) -> go.Figure:
    sizes = calibration.at(DEFAULT_Q)
    bars = go.Bar(
        x=[f"{rows:,} rows" for rows in sizes.n],
        y=sizes.found,
        error_y={"array": 2 * sizes.found_se},
        marker_color=BLUE,
        width=0.5,
    )
    figure = go.Figure(bars).update_yaxes(title=f"True links found at q = {DEFAULT_Q}")
    return styled(figure).update_layout(margin=MARGIN)
