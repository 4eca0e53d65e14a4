"""Everything that a live view can show, worked out for every position of its slider.

A scene is plain JSON. The browser counts the links that a threshold keeps, and looks up the rest by that count.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fdrcore.evaluation.scoring import Evaluation
from fdrcore.views.analysis import Analysis
from fdrcore.views.charts.curves import Series, fdr_chart, honesty_chart, legend_key, precision_chart, roc_chart
from fdrcore.views.live.answers import claims_at_t, unsearched
from fdrcore.views.live.graph import LOOKS, NOTES, Look, graph_spec
from fdrcore.views.live.layout import Positions
from fdrcore.views.live.lines import KINDS, analysis_edges, edges_of, looks_by_keepers
from fdrcore.views.live.link_table import link_table
from fdrcore.views.live.scales import q_scale, t_scale
from fdrcore.views.overlays import end_marks
from fdrcore.views.style import DASH_PATTERNS, GREY
from fdrcore.views.text import wording
from fdrcore.vocabulary import ESTIMATORS

Scene = dict[str, Any]

LOWEST = -1e300  # JSON has no infinity


def explore_scene(analysis: Analysis) -> Scene:
    """The graph, charts and link table of an analysis. It is the same whatever the threshold."""
    result, evaluation, before = analysis.result, analysis.evaluation, analysis.before
    skeleton = result.skeleton
    main = Series(ESTIMATORS[result.estimator].short, result, evaluation)
    others = [
        Series(ESTIMATORS[other.estimator].short, other, style=style)
        for style, other in enumerate(analysis.other_estimates, start=1)
    ]
    searches = [main]
    if before:
        main = main._replace(name=wording.search_name(skeleton.settings))
        searches = [main, Series(wording.search_name(before.skeleton.settings), before, style=-1)]

    edges = analysis_edges(analysis)
    used = {edge.kind for edge in edges} | ({"true", "false"} if evaluation else {"link"})
    kinds = {kind: looks for kind, looks in looks_by_keepers(analysis).items() if kind in used}
    looks = {name: look for name, look in LOOKS.items() if any(name in own for own in kinds.values())}
    steady = [overlay for overlay in analysis.shown_overlays if not overlay.follows_threshold]
    notes = [overlay.mark for overlay in steady if overlay.mark in NOTES]
    notes = list(dict.fromkeys([*notes, *(mark for overlay in analysis.shown_overlays for mark in overlay.legend)]))
    graph = graph_spec(analysis.labels, analysis.layout, edges, looks, notes, skeleton.nodes)
    graph["descriptions"] = [skeleton.data.descriptions.get(name, "") for name in skeleton.data.names]
    graph["steps"] = [step for overlay in analysis.shown_overlays if overlay.steps for step in overlay.steps(analysis)]

    series = [*searches, *others]
    t = t_scale(skeleton)
    return {
        "layout": "explore",
        "scales": {"q": q_scale(), "t": t},
        "series": [
            _series(one, t["stops"] if one.result.skeleton is skeleton else None, len(series) > 1) for one in series
        ],
        "graph": graph | {"kinds": kinds, "compared": bool(before), "ends": end_marks(analysis, steady)},
        "table": link_table(analysis),
        "unsearched": unsearched(analysis),
        "charts": [fdr_chart(series, realised=bool(evaluation)), *([roc_chart([main])] if evaluation else [])],
    }


def errors_scene(evaluation: Evaluation) -> Scene:
    series = [Series("This search", evaluation.result, evaluation)]
    t = t_scale(evaluation.result.skeleton)
    return {
        "layout": "charts",
        "scales": {"q": q_scale(), "t": t},
        "series": [_series(series[0], t["stops"], keyed=False)],
        "charts": [honesty_chart(series), roc_chart(series), precision_chart(series)],
    }


def compare_scene(series: Sequence[Series], positions: Positions | None = None) -> Scene:
    """Several results for one table at the same q, with the graph of their links if there are positions for it."""
    scored = series[0].evaluation is not None
    charts = [honesty_chart(series), precision_chart(series), roc_chart(series)] if scored else []
    scene: Scene = {
        "layout": "charts" if positions is None else "compare",
        "scales": {"q": q_scale()},
        "series": [_series(one, None, keyed=True) for one in series],
        "charts": charts if positions is None else [fdr_chart(series), *charts],
    }
    if positions is not None:
        looks, look_of = _agreement(series)
        by_keepers = [look_of(keepers) for keepers in range(1, 2 ** len(series))]
        edges = [edge._replace(sign=0) for edge in edges_of([one.result for one in series], series[0].evaluation)]
        graph = graph_spec(_names(series[0]), positions, edges, looks, ["cross"] if scored else [])
        kinds = {kind: [KINDS[kind][0] and "missed", *by_keepers] for kind in KINDS}
        scene["graph"] = graph | {"kinds": kinds, "marks": {"false": "cross"}}
    return scene


def _agreement(series: Sequence[Series]) -> tuple[dict[str, Look], Callable[[int], str]]:
    """The looks of a comparison, and the one for each set of keepers, in which bit i stands for series i."""
    looks = {"all": Look("Shared", "Every search keeps it.", GREY, width=1.8)}
    if len(series) > 2:
        looks["some"] = Look("Some", "More than one search keeps it, but not all.", GREY, (9, 3), 1.8, halo=True)
    for index, one in enumerate(series if len(series) > 1 else ()):
        line = one.line
        name = f"Only {one.name.partition(':')[0]}"
        looks[str(index)] = Look(name, f"Only {one.name} keeps it.", line["color"], DASH_PATTERNS[line["dash"]], 3.2)
    if series[0].evaluation:
        looks["missed"] = LOOKS["missed"]._replace(
            label="Missed by all", help="In the true graph, but no search keeps it."
        )

    def look_of(keepers: int) -> str:
        if keepers.bit_count() == len(series):
            return "all"
        return "some" if keepers.bit_count() > 1 else str(keepers.bit_length() - 1)

    return looks, look_of


def _names(series: Series) -> Sequence[Any]:
    return series.evaluation.truth.names if series.evaluation else series.result.skeleton.data.names


def _series(series: Series, t_stops: list[float] | None, keyed: bool) -> dict[str, Any]:
    """`t_stops` is None for a series that is not on the slider's scale t, and follows q alone."""
    result = series.result
    spec: dict[str, Any] = {
        "q": result.q_values.tolist(),
        "claims": [wording.claim(result, kept, fdr) for kept, fdr in enumerate(series.estimates.tolist())],
    }
    if keyed:
        spec["key"] = legend_key(series.name, series.line)
    if series.evaluation:
        spec["outcomes"] = [wording.outcome(series.evaluation, kept) for kept in series.counts.tolist()]
    if t_stops:
        spec["log_t"] = np.maximum(result.skeleton.log_scale, LOWEST).tolist()
        spec["claims_at_t"] = claims_at_t(result, t_stops)
    return spec
