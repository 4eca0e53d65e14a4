"""The table under the graph: one row for each rank, as text, with the values to sort by."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fdrcore.search.effects.record import SYMBOLS
from fdrcore.views.analysis import Analysis
from fdrcore.views.text.wording import from_log, probability
from fdrcore.vocabulary import ESTIMATORS

SYMBOLS_HELP = "; ".join(f"{symbol}: {kind}" for kind, symbol in SYMBOLS.items()) + "."
SIGNS = {1: "+", -1: "−", 0: ""}


def link_table(analysis: Analysis) -> list[dict[str, Any]]:
    skeleton, evaluation, others = analysis.result.skeleton, analysis.evaluation, analysis.other_estimates
    names = list(map(str, skeleton.data.names))
    ends = [[" or ".join(names[end] for end in own) for own in skeleton.ends(rank)] for rank in range(len(skeleton))]
    first, second = np.array(ends, dtype=object).reshape(-1, 2).T
    p_help = "The largest of all the pair's tests." if skeleton.method.ranks_by_tests else "Of the link's effect."
    columns = [
        _column("Rank", "The strongest evidence comes first.", np.arange(len(skeleton)) + 1, str),
        _words("Variable", "One end of the link.", first),
        _words("Linked to", "The other end. The order says nothing about cause.", second),
        _column("p-value", p_help, skeleton.shown_log_p, from_log),
    ]
    if skeleton.lag.any():
        columns.insert(3, _column("Lag", "By how many steps the first variable comes before.", skeleton.lag, str))
    if any(skeleton.level):
        columns.insert(3, _words("Level", "Within groups, or between them.", skeleton.level))
    if ranking := skeleton.method.probability:
        chance, name = -np.expm1(skeleton.log_scale), ranking.name
        columns.append(_column(name[0].upper() + name[1:], "How likely the link is.", chance, "{:.3f}".format))
    for one in (analysis.result, *others):
        name = f"q-value, {ESTIMATORS[one.estimator].short}" if others else "q-value"
        columns.append(_column(name, "The lowest FDR level that keeps the link.", one.q_values, probability))
    effects = skeleton.effects
    if any(effect.kind for effect in effects):
        help_text = "With its 95% interval, given the link's likely common causes. It sorts by strength."
        texts = [effect.brief for effect in effects]
        column = _column("Effect", f"{help_text} {SYMBOLS_HELP}", skeleton.strength, str)
        columns.append(column | {"text": texts})
    else:
        columns.append(_column("Strength", "From 0 to 1.", skeleton.strength, "{:.2f}".format))
    if skeleton.sign.any():
        columns.append(_column("Sign", "Whether the two rise together.", skeleton.sign, SIGNS.__getitem__))
    if analysis.stability is not None:
        help_text = "How often the search finds the link again in a random part of the rows."
        columns.append(_column("Stability", help_text, analysis.stability, "{:.0%}".format))
    if evaluation or skeleton.exempt.any():
        known = np.where(evaluation.is_true, "true", "false") if evaluation else ""
        verdicts = np.where(skeleton.assumed, "assumed", np.where(skeleton.derived, "definition", known))
        columns.append(
            _words("Status", "By the true graph, your prior knowledge, or how a column is computed.", verdicts)
        )
    return columns


def _column(label: str, help_text: str, values: ArrayLike, show: Callable[[Any], str]) -> dict[str, Any]:
    text = ["" if np.isnan(value) else show(value) for value in np.asarray(values).tolist()]
    return {"label": label, "help": help_text, "numeric": True, "text": text, "order": _order(values)}


def _words(label: str, help_text: str, words: NDArray[Any]) -> dict[str, Any]:
    order = _order([word.casefold() for word in words])
    return {"label": label, "help": help_text, "numeric": False, "text": words.tolist(), "order": order}


def _order(values: ArrayLike) -> list[int]:
    return np.unique(values, return_inverse=True)[1].tolist()
