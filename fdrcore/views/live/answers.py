"""What a live view asks for after a gesture: why a pair is linked or not, and all that depends on the threshold."""

from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

import numpy as np

from fdrcore.errors import InputError
from fdrcore.evaluation.truth import Pair, ordered
from fdrcore.fdr.result import FdrResult
from fdrcore.search.explain.explanation import Explanation, explain, explain_links
from fdrcore.views.analysis import Analysis
from fdrcore.views.overlays import DIRECTIONS, dot_sizes, end_marks
from fdrcore.views.text import wording
from fdrcore.views.text.rows import role_notes

Answer = dict[str, Any]


def threshold_cue(analysis: Analysis) -> dict[str, Any]:
    """What a scene cannot hold for every threshold: the claims at a typed t, and marks that follow the threshold."""
    cue: dict[str, Any] = {}
    if (t := analysis.level.get("t")) is not None:
        # An earlier search has a scale t of its own.
        series = [analysis.result, *([None] if analysis.before else []), *analysis.other_estimates]
        cue["claims"] = [result and claims_at_t(result, [t])[0] for result in series]
    overlays = analysis.shown_overlays
    if any(overlay.follows_threshold for overlay in overlays):
        cue["ends"] = end_marks(analysis, overlays)
    if (sizes := dot_sizes(analysis)) is not None:
        cue["sizes"] = sizes.round(2).tolist()
    return cue | {"note": " ".join(overlay.note for overlay in overlays if overlay.note)}


def claims_at_t(result: FdrResult, thresholds: list[float]) -> list[tuple[str, str]]:
    """An estimate can rise with t between one link and the next, so these cannot be looked up by the count."""
    counts, estimates = result.counts_at_t(thresholds).tolist(), result.estimate_at(np.array(thresholds)).tolist()
    return [wording.claim(result, kept, fdr) for kept, fdr in zip(counts, estimates, strict=True)]


def pair_answer(analysis: Analysis, pair: Pair) -> Answer:
    """The pair is numbered as in the graph, which also holds the true variables that the data lack."""
    skeleton = analysis.result.skeleton
    names = skeleton.data.names
    if max(pair) >= len(names):
        absent = analysis.names[max(pair)]
        reason = unsearched(analysis).get(str(absent).lower(), "No column in use has that name.")
        sentence = f"{absent} is in the true graph, but not among the variables searched. {reason}"
        return _answer(analysis, Explanation("not searched", sentence, None), None, pair)
    ranks = np.flatnonzero(np.isin(skeleton.pairs, pair).all(axis=1))
    q_value = analysis.result.q_values[ranks[0]] if len(ranks) else None
    return _answer(analysis, explain(skeleton, names[pair[0]], names[pair[1]]), q_value, pair)


def unsearched(analysis: Analysis) -> dict[str, str]:
    """Why each column that is no variable was not searched, by its name in lower case."""
    data = analysis.result.skeleton.data
    reasons: dict[str, list[str]] = {}
    searched = set(data.names)
    for column, text in (*data.notes, *role_notes(data)):
        if column is not None and column not in searched:
            reasons.setdefault(str(column).lower(), []).append(text)
    for column in analysis.recipe.choices.exclude if analysis.recipe else ():
        reasons.setdefault(str(column).lower(), ["You left it out on the Data page."])
    return {name: " ".join(texts) for name, texts in reasons.items()}


def link_answers(analysis: Analysis) -> list[Answer]:
    result = analysis.result
    links = zip(explain_links(result.skeleton), result.q_values, result.skeleton.pairs.tolist(), strict=True)
    return [_answer(analysis, explanation, q_value, pair) for explanation, q_value, pair in links]


def _answer(analysis: Analysis, explanation: Explanation, q_value: float | None, pair: Pair) -> Answer:
    sentences = [explanation.sentence]
    if explanation.verdict == "linked" and q_value:
        sentences.append(f"It is kept from q = {_enough(q_value)}.")
    if explanation.verdict in ("linked", "assumed") and DIRECTIONS in analysis.overlays:
        sentences.append(_direction(analysis, pair))
    if analysis.evaluation and explanation.verdict != "not searched":
        evaluation = analysis.evaluation
        ranks = np.flatnonzero(np.isin(analysis.result.skeleton.pairs, pair).all(axis=1))
        linked = evaluation.is_true[ranks[0]] if len(ranks) else ordered(*pair) in evaluation.truth.links
        sentences.append(f"The true graph has {'this' if linked else 'no such'} link.")
    return {"verdict": f"{explanation.verdict.capitalize()}.", "sentence": " ".join(sentences)}


def _enough(q_value: float) -> str:
    """Rounded up, so that typing it keeps the finding."""
    return wording.probability(float(Context(prec=2, rounding=ROUND_CEILING).plus(Decimal(q_value))))


def _direction(analysis: Analysis, pair: Pair) -> str:
    arrow = next((arrow for arrow in analysis.arrows.ranked if {arrow.x, arrow.y} == set(pair)), None)
    if arrow is None:
        return "The data do not settle which way it points."
    claim = analysis.arrows.sentence(arrow, max(analysis.claimed_fdr, arrow.q_value))
    return f"From q = {_enough(arrow.q_value)} it has an arrow. {claim}" if arrow.q_value else claim


def pair_pictures(analysis: Analysis, pair: Pair) -> list[dict[str, str]]:
    """These show the data. There are none where the pair has no rows to draw."""
    from fdrcore.views.charts.pair_picture import picture  # it builds on the figure, which builds on the live view

    try:
        drawn = picture(analysis.result, *(analysis.names[end] for end in pair))
    except InputError:
        return []
    held = [len(panel.held) for panel in drawn.data.panels[1:]]
    labels = ["As it is", *(["Adjusted"] if len(held) == 1 else [f"{count} fixed" for count in held])]
    return [{"label": label, "svg": svg, "alt": alt} for label, (svg, alt) in zip(labels, drawn.panels, strict=True)]
