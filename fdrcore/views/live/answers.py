"""What a live view asks for after a gesture: why a pair is linked or not, and all that depends on the threshold."""

from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

import numpy as np

from fdrcore.evaluation.truth import Pair, ordered
from fdrcore.fdr.result import FdrResult
from fdrcore.search.explain.explanation import Explanation, explain, explain_links
from fdrcore.views.analysis import Analysis
from fdrcore.views.overlays import end_marks
from fdrcore.views.text import wording

Answer = dict[str, str]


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
        reasons = [note.text for note in skeleton.data.notes if str(note.column).casefold() == str(absent).casefold()]
        reason = " ".join(reasons) or "No column in use has that name."
        sentence = f"{absent} is in the true graph, but not among the variables searched. {reason}"
        return _answer(analysis, Explanation("not searched", sentence, None), None, pair)
    ranks = np.flatnonzero(np.isin(skeleton.pairs, pair).all(axis=1))
    q_value = analysis.result.q_values[ranks[0]] if len(ranks) else None
    return _answer(analysis, explain(skeleton, names[pair[0]], names[pair[1]]), q_value, pair)


def link_answers(analysis: Analysis) -> list[Answer]:
    result = analysis.result
    links = zip(explain_links(result.skeleton), result.q_values, result.skeleton.pairs.tolist(), strict=True)
    return [_answer(analysis, explanation, q_value, pair) for explanation, q_value, pair in links]


def _answer(analysis: Analysis, explanation: Explanation, q_value: float | None, pair: Pair) -> Answer:
    sentences = [explanation.sentence]
    if explanation.verdict == "linked" and q_value:
        enough = Context(prec=2, rounding=ROUND_CEILING).plus(Decimal(q_value))  # so that typing it keeps the link
        sentences.append(f"It is kept from q = {wording.probability(float(enough))}.")
    if analysis.evaluation and explanation.verdict != "not searched":
        linked = ordered(*pair) in analysis.evaluation.truth.links
        sentences.append(f"The true graph has {'this' if linked else 'no such'} link.")
    return {"verdict": f"{explanation.verdict.capitalize()}.", "sentence": " ".join(sentences)}
