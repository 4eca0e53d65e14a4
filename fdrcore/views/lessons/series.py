"""Two unrelated series look linked until time is allowed for."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fdrcore.data.preparation import prepare
from fdrcore.search.explain.tracing import Trial, test_pair
from fdrcore.search.rows.splitting import split_rows
from fdrcore.views.lessons.conditioning import LOG_ALPHA, MARGIN
from fdrcore.views.style import BLUE, ORANGE, styled

STEPS = 200
PAIRS = 40


class Walks(NamedTuple):
    series: go.Figure
    scatter: go.Figure
    trial: Trial  # of the pair that is drawn
    alarms: int  # of all PAIRS, those with p < 0.05


def two_walks(number: int, allow_for_time: bool) -> Walks:
    """Each pair is two random walks, drawn apart from one another."""
    walks = np.random.default_rng(3).standard_normal((PAIRS, 2, STEPS)).cumsum(axis=2)
    trials = [_test(pair, allow_for_time) for pair in walks]
    series, scatter, pair = go.Figure(), go.Figure(), walks[number % PAIRS]
    for name, values, colour, dash in zip("XY", pair, (BLUE, ORANGE), ("solid", "dot"), strict=True):
        series.add_scatter(y=values, name=name, line={"color": colour, "dash": dash}, hoverinfo="skip")
    x, y = np.diff(pair) if allow_for_time else pair
    scatter.add_scatter(x=x, y=y, mode="markers", marker={"color": BLUE, "opacity": 0.7, "size": 5}, hoverinfo="skip")
    axis, what = {"showticklabels": False, "fixedrange": True}, "Change in " * allow_for_time
    series.update_layout(xaxis={"title": "Time", **axis}, yaxis=axis, margin=MARGIN)
    scatter.update_layout(xaxis={"title": f"{what}X", **axis}, yaxis={"title": f"{what}Y", **axis}, margin=MARGIN)
    alarms = sum(trial.log_p < LOG_ALPHA for trial in trials)
    return Walks(styled(series), styled(scatter), trials[number % PAIRS], alarms)


def _test(pair: np.ndarray, allow_for_time: bool) -> Trial:
    table = pd.DataFrame({"X": pair[0], "Y": pair[1]})
    if allow_for_time:
        return test_pair(split_rows(prepare(table, time=True, lags=1))[0].data, 0, 1)
    return test_pair(prepare(table, time=False), 0, 1)
