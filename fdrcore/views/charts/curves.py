"""The charts that follow the slider. A curve has one point for each number of links kept, from none."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from fdrcore.evaluation.scoring import Evaluation
from fdrcore.fdr.result import FdrResult
from fdrcore.views.style import AMBER, BLUE, DASH_PATTERNS, GREEN, GREY, ORANGE, PINK, SKY, styled

Chart = dict[str, Any]

MARGIN = {"l": 48, "r": 14, "t": 8, "b": 36}
# Orange is kept for what is false, and dots for what is missed.
LINES = ((BLUE, "solid"), (GREEN, "dash"), (PINK, "dashdot"), (AMBER, "longdash"), (SKY, "longdashdot"), (GREY, "dash"))
GUIDE = {"color": GREY, "dash": "dot", "width": 1.2}


class Series(NamedTuple):
    """A result that the slider moves along."""

    name: str
    result: FdrResult
    evaluation: Evaluation | None = None
    style: int = 0

    @property
    def line(self) -> dict[str, Any]:
        colour, dash = LINES[self.style]
        return {"color": colour, "dash": dash, "width": 2}

    @property
    def counts(self) -> NDArray[np.int64]:
        return np.arange(len(self.result.skeleton) + 1)

    @property
    def estimates(self) -> NDArray[np.float64]:
        return np.append(0.0, self.result.q_values)

    @property
    def scored(self) -> Evaluation:
        assert self.evaluation
        return self.evaluation


def fdr_chart(series: Sequence[Series], realised: bool = False) -> Chart:
    """`realised` adds the first series' actual share of false links."""
    traces = [_curve(series, index, one.counts, one.estimates, realised) for index, one in enumerate(series)]
    if realised:
        first = series[0]
        actual = _curve(series, 0, first.counts, first.scored.fdr_of(first.counts), True)
        traces.append(actual.update(name="Actual", line={"color": ORANGE, "dash": "dash"}))
        if len(series) == 1:
            traces[0].name = "Estimated"
    help_text = "The false discovery rate (FDR): the share of the kept links that are false."
    title = "Share false" if realised else "Estimated share false"
    return _chart(title, help_text, traces, _axis("Links kept", traces, "x", False), _axis("FDR", traces, "y"))


def roc_chart(series: Sequence[Series]) -> Chart:
    traces = [
        _curve(series, index, one.scored.false_counts / max(one.scored.negatives, 1), one.scored.power_of(one.counts))
        for index, one in enumerate(series)
    ]
    x_axis = _axis("False positive rate", traces, "x")
    title = f"ROC, area {series[0].scored.auc:.2f}" if len(series) == 1 else "ROC"
    help_text = "True links found, against the share of absent links reported. Up and to the left is better."
    guess = _guide("Guessing", [0, 1], [0, 1])
    return _chart(title, help_text, [guess, *traces], x_axis, _whole_axis("True links"))


def precision_chart(series: Sequence[Series]) -> Chart:
    traces = [
        _curve(series, index, one.scored.power_of(one.counts), 1 - one.scored.fdr_of(one.counts))
        for index, one in enumerate(series)
    ]
    first = series[0].scored
    chance = first.positives / max(first.positives + first.negatives, 1)
    guess = _guide("Guessing", [0, 1], [chance, chance])
    axes = _whole_axis("True links found (recall)"), _whole_axis("Kept links that are true")
    return _chart("Precision and recall", "Up and to the right is better.", [guess, *traces], *axes)


def honesty_chart(series: Sequence[Series]) -> Chart:
    traces = [_curve(series, index, one.estimates, one.scored.fdr_of(one.counts)) for index, one in enumerate(series)]
    help_text = "Below the dotted line the estimate is cautious. Above it, more links are false than it claims."
    x, y = _axis("Estimated FDR", traces, "x"), _axis("Realised FDR", traces, "y")
    x["range"] = y["range"] = max(x["range"], y["range"], key=max)  # so that "Equal" is the diagonal
    return _chart("Claimed and actual", help_text, [_guide("Equal", [0, 1], [0, 1]), *traces], x, y)


def legend_key(name: str, line: Any) -> dict[str, Any]:
    return {"label": name, "colour": line["color"], "dashes": DASH_PATTERNS[line["dash"]]}


def _curve(
    series: Sequence[Series], index: int, x: NDArray[Any], y: NDArray[Any], in_legend: bool = False
) -> go.Scatter:
    return go.Scatter(
        x=np.round(x, 7).tolist(),
        y=np.round(y, 5).tolist(),
        mode="lines",
        name=series[index].name,
        line=series[index].line,
        showlegend=in_legend,
        meta={"series": index},
    )


def _guide(name: str, x: list[float], y: list[float]) -> go.Scatter:
    return go.Scatter(x=x, y=y, mode="lines", name=name, line=GUIDE, showlegend=True, hoverinfo="skip")


def _axis(title: str, traces: Sequence[go.Scatter], along: str, share: bool = True) -> dict[str, Any]:
    """The range is fixed here, because the cursors are placed without asking Plotly."""
    largest = max(max(trace[along]) for trace in traces) or (0.1 if share else 1)
    if share and along == "y":
        largest = max(largest, 0.1)
    steps = {"tickformat": ".2~p"} if share else {"tickformat": ",d", "dtick": 1 if largest < 6 else None}
    return {
        "title": {"text": title, "standoff": 4},
        "range": [-0.02 * largest, 1.04 * largest],
        "nticks": 5,
        "tickangle": 0,
        **steps,
    }


def _whole_axis(title: str) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 4}, "range": [-0.02, 1.04], "tickformat": ".0%", "nticks": 6}


def _chart(title: str, help_text: str, traces: Sequence[go.Scatter], x: dict[str, Any], y: dict[str, Any]) -> Chart:
    fixed = {"fixedrange": True, "automargin": False}
    layout = {"xaxis": x | fixed, "yaxis": y | fixed, "margin": MARGIN, "showlegend": False}
    keys = [legend_key(trace.name, trace.line) for trace in traces if trace.showlegend]
    return {"title": title, "help": help_text, "keys": keys, "figure": styled(go.Figure(traces, layout)).to_dict()}
