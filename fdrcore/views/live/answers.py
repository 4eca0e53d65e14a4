"""What a live view asks for after a gesture: why a pair is linked or not, and which way the kept links point."""

import numpy as np

from fdrcore.evaluation.scoring import Evaluation
from fdrcore.evaluation.truth import Pair, ordered
from fdrcore.fdr.result import FdrResult
from fdrcore.findings.orientation import orient
from fdrcore.search.explain.explanation import Explanation, explain, explain_links
from fdrcore.views.text.wording import probability

Answer = dict[str, str]

ARROWS = {1: ["", "arrow"], -1: ["arrow", ""]}


def pair_answer(result: FdrResult, evaluation: Evaluation | None, pair: Pair) -> Answer:
    """The pair is numbered as in the graph, which also holds the true variables that the data lack."""
    skeleton = result.skeleton
    names = skeleton.data.names
    if evaluation and max(pair) >= len(names):
        sentence = f"{evaluation.truth.names[max(pair)]} is in the true graph, but not among the variables searched."
        return _answer(Explanation("not searched", sentence, None), None, evaluation, pair)
    ranks = np.flatnonzero(np.isin(skeleton.pairs, pair).all(axis=1))
    q_value = result.q_values[ranks[0]] if len(ranks) else None
    return _answer(explain(skeleton, names[pair[0]], names[pair[1]]), q_value, evaluation, pair)


def link_answers(result: FdrResult, evaluation: Evaluation | None) -> list[Answer]:
    links = zip(explain_links(result.skeleton), result.q_values, result.skeleton.pairs.tolist(), strict=True)
    return [_answer(explanation, q_value, evaluation, pair) for explanation, q_value, pair in links]


def _answer(explanation: Explanation, q_value: float | None, evaluation: Evaluation | None, pair: Pair) -> Answer:
    sentences = [explanation.sentence]
    if explanation.verdict == "linked" and q_value:
        sentences.append(f"It is kept from q = {probability(q_value)}.")
    if evaluation and explanation.verdict != "not searched":
        linked = ordered(*pair) in evaluation.truth.links
        sentences.append(f"The true graph has {'this' if linked else 'no such'} link.")
    return {"verdict": f"{explanation.verdict.capitalize()}.", "sentence": " ".join(sentences)}


def direction_marks(result: FdrResult, kept: int) -> dict[int, list[str]]:
    directions = orient(result.skeleton, kept).tolist()
    return {link: ARROWS[direction] for link, direction in enumerate(directions) if direction}
