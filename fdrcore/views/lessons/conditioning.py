"""What holding a variable fixed does to a dependence."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.preparation import prepare
from fdrcore.search.explain.tracing import Trial, test_pair
from fdrcore.views.style import BLUE, GREY, styled
from fdrcore.views.text.wording import from_log

ROWS = 2000
WEIGHT = 1.3
LOG_ALPHA = np.log(0.05)
MARGIN = {"l": 10, "r": 10, "t": 10, "b": 10}
HUB, WEAK = "Hub", "Weak"
HUB_SAMPLES = 20


class Slice(NamedTuple):
    """X against Y in the rows whose Z is nearest its middle."""

    title: str
    figure: go.Figure
    trial: Trial  # of X and Y in those rows


def three_shapes(share: float) -> list[Slice]:
    a, b, c = np.random.default_rng(1).standard_normal((3, ROWS))
    middle = WEIGHT * a + b
    shapes = {
        "Chain: X → Z → Y": (a, WEIGHT * middle / middle.std() + c, middle),
        "Common cause: X ← Z → Y": (WEIGHT * a + b, WEIGHT * a + c, a),
        "Collider: X → Z ← Y": (a, b, WEIGHT * (a + b) + c),
    }
    return [_slice(title, *columns, share) for title, columns in shapes.items()]


def _slice(title: str, x: NDArray[np.float64], y: NDArray[np.float64], z: NDArray[np.float64], share: float) -> Slice:
    held = abs(z) <= np.quantile(abs(z), share)
    figure = go.Figure()
    for rows, colour, opacity in ((~held, GREY, 0.18), (held, BLUE, 0.7)):
        marker = {"color": colour, "opacity": opacity, "size": 4}
        figure.add_scatter(x=x[rows] / x.std(), y=y[rows] / y.std(), mode="markers", marker=marker, hoverinfo="skip")
    axis = {"range": [-3.5, 3.5], "showticklabels": False, "fixedrange": True}
    figure.update_layout(xaxis={"title": "X", **axis}, yaxis={"title": "Y", **axis}, showlegend=False, margin=MARGIN)
    return Slice(title, styled(figure), test_pair(prepare(pd.DataFrame({"X": x[held], "Y": y[held]})), 0, 1))


def hub_sample(rows: int = 200, seed: int = 3) -> Dataset:
    """A hub with four strong effects and a weak one."""
    hub, weak, *noises = np.random.default_rng(seed).standard_normal((6, rows))
    strong = {name: 0.9 * hub + noise for name, noise in zip("ABCD", noises, strict=True)}
    return prepare(pd.DataFrame({HUB: hub, WEAK: 0.5 * hub + weak, **strong}))


def weakening_figure() -> go.Figure:
    """The evidence for the weak link as more of the hub's other neighbours are held fixed.

    It is the mean over many samples, because in any one of them luck can outweigh a step.
    """
    samples = [hub_sample(seed=seed) for seed in range(HUB_SAMPLES)]
    names = samples[0].names
    sets = [tuple(range(2, size)) for size in range(2, len(names) + 1)]
    trials = [[test_pair(data, 0, 1, given) for data in samples] for given in sets]
    bars = go.Bar(
        x=[", ".join(str(names[other]) for other in given) or "nothing" for given in sets],
        y=[np.mean([trial.strength for trial in same]) for same in trials],
        text=[f"p ≈ {from_log(float(np.mean([trial.log_p for trial in same])))}" for same in trials],
        textposition="outside",
        cliponaxis=False,
        marker_color=BLUE,
        width=0.55,
    )
    figure = go.Figure(bars).update_xaxes(title="Held fixed").update_yaxes(title=f"Strength of {HUB} – {WEAK}")
    return styled(figure).update_layout(margin=MARGIN | {"t": 24})
