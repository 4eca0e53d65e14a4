"""The positions of the threshold slider."""

from typing import Any

import numpy as np

from fdrcore.search.skeleton import Skeleton

STEPS = 300
Q_DECADES = 10
ROUND_VALUES = (1.0, 0.5, 0.2, 0.1, 0.05, 0.01, 1e-3, 1e-4, 1e-6, 1e-10, 1e-20, 1e-50, 1e-100, 1e-300)
NEAR_ONE = (0.99, 0.995, 0.999, 0.9999)  # where a ranking by probability keeps its weakest links
TICK_SPACING = 0.065  # of the slider's length


def slider_state(threshold: tuple[str, float], q: float) -> dict[str, Any]:
    """At a threshold t, a series without that scale stays at `q`."""
    mode, value = threshold
    return {"mode": mode, "value": value, "q": q}


def q_scale() -> dict[str, Any]:
    help_text = "Keep as many links as you can while the estimated share of false ones (the FDR) stays below q."
    return _scale("FDR level q", help_text, 1.0, Q_DECADES)


def t_scale(skeleton: Skeleton) -> dict[str, Any]:
    largest = skeleton.max_threshold
    strongest = skeleton.log_scale[np.isfinite(skeleton.log_scale)].min(initial=0.0)
    decades = float(np.clip((np.log(largest) - strongest) / np.log(10) + 1, 4, 298))
    help_text = f"Keep the links whose {skeleton.scale} is at most t, and see the FDR that this brings."
    return _scale(f"{skeleton.scale} t", help_text, largest, decades, NEAR_ONE)


def _scale(label: str, help_text: str, largest: float, decades: float, extra: tuple[float, ...] = ()) -> dict[str, Any]:
    """Even steps in log(1 + decades below the top): fine near the usual levels, and quick through tiny values."""
    values = largest * 10 ** -np.expm1(np.linspace(0, np.log1p(decades), STEPS))
    rounded = {float(f"{value:.{1 if value > 1e-6 else 0}e}") for value in values}
    stops = sorted(value for value in {*rounded, *ROUND_VALUES, *extra, largest} if values[-1] / 2 <= value <= largest)
    ticks: list[tuple[int, str]] = []
    for value in (largest, *ROUND_VALUES):
        if value in stops and (not ticks or ticks[-1][0] - stops.index(value) > TICK_SPACING * len(stops)):
            ticks.append((stops.index(value), f"{value:g}".replace("e-0", "e-")))
    return {"label": label, "help": help_text, "stops": stops, "ticks": ticks}
