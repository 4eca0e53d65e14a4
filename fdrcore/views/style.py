"""One look for every chart and graph.

The colours follow Okabe and Ito's colour-blind-safe hues, at a lightness that reads on white and on black.
"""

import html
from typing import Any

import plotly.graph_objects as go

BLUE = "#2f80d4"
ORANGE = "#e2671f"
GREEN = "#0f9f78"
PINK = "#c868a5"
AMBER = "#cf9400"
SKY = "#4fb0e0"
VIOLET = "#8a6fd8"
GREY = "#8793a3"
GRID = "rgba(135, 147, 163, 0.2)"

SERIES_COLOURS = (BLUE, ORANGE, GREEN, PINK, AMBER, SKY)
DASH_PATTERNS: dict[str, tuple[float, ...]] = {  # Plotly's names, and the like on a canvas
    "solid": (),
    "dash": (6, 4),
    "dot": (2, 3),
    "dashdot": (7, 3, 2, 3),
    "longdash": (10, 4),
    "longdashdot": (10, 3, 2, 3),
}
SERIES_DASHES = tuple(DASH_PATTERNS)

# Plotly's own tool bar has a button that uploads the chart.
PLOTLY_CONFIG = {"displaylogo": False, "showSendToCloud": False}


def label(text: object) -> str:
    """A user's text as a Plotly label, which would otherwise render tags."""
    return html.escape(str(text), quote=False)


def series_line(index: int) -> dict[str, Any]:
    """Each series differs from the others in dash as well as in colour."""
    index %= len(SERIES_COLOURS)
    return {"color": SERIES_COLOURS[index], "dash": SERIES_DASHES[index], "width": 2}


def styled(figure: go.Figure) -> go.Figure:
    """Apply the house style. The background is clear, so that the page's theme shows through."""
    axis = {"gridcolor": GRID, "linecolor": GRID, "zeroline": False}
    figure.update_layout(
        template="none",
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        colorway=SERIES_COLOURS,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    )
    return figure.update_xaxes(axis).update_yaxes(axis)
