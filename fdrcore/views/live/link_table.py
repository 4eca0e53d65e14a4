"""The table under the graph: one row for each rank, as text, with the values to sort by."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fdrcore.views.charts.curves import Series
from fdrcore.views.text.wording import from_log, probability

SIGNS = {1: "+", -1: "−", 0: ""}


def link_table(main: Series, rivals: Sequence[Series], stability: NDArray[np.float64] | None) -> list[dict[str, Any]]:
    """`rivals` are other estimates for the same skeleton."""
    skeleton = main.result.skeleton
    names = np.array([str(name) for name in skeleton.data.names], dtype=object)
    columns = [
        _column("Rank", "The strongest evidence comes first.", np.arange(len(skeleton)) + 1, str),
        _words("Variable", "One end of the link.", names[skeleton.pairs[:, 0]]),
        _words("Linked to", "The other end. The order says nothing about cause.", names[skeleton.pairs[:, 1]]),
        _column("p-value", "The largest p-value of all the tests of this pair.", skeleton.log_p, from_log),
    ]
    if skeleton.scale != "p-value":
        chance = -np.expm1(skeleton.log_scale)
        name = skeleton.scale.removeprefix("1 − ")
        columns.append(_column(name[0].upper() + name[1:], "How likely the link is.", chance, "{:.3f}".format))
    for one in (main, *rivals):
        name = f"q-value, {one.name}" if rivals else "q-value"
        columns.append(_column(name, "The lowest FDR level that keeps the link.", one.result.q_values, probability))
    help_text = "From 0 to 1, in the deciding test. For two numbers it is the partial correlation."
    columns.append(_column("Strength", help_text, skeleton.strength, "{:.2f}".format))
    if skeleton.sign.any():
        columns.append(_column("Sign", "Whether the two rise together.", skeleton.sign, SIGNS.__getitem__))
    if stability is not None:
        help_text = "How often the search finds the link again in a random part of the rows."
        columns.append(_column("Stability", help_text, stability, "{:.0%}".format))
    if main.evaluation or skeleton.assumed.any():
        known = np.where(main.evaluation.is_true, "true", "false") if main.evaluation else ""
        verdicts = np.where(skeleton.assumed, "assumed", known)
        columns.append(_words("Status", "By the true or reference graph, or your prior knowledge.", verdicts))
    return columns


def _column(label: str, help_text: str, values: ArrayLike, show: Callable[[Any], str]) -> dict[str, Any]:
    text = ["" if np.isnan(value) else show(value) for value in np.asarray(values).tolist()]
    return {"label": label, "help": help_text, "numeric": True, "text": text, "order": _order(values)}


def _words(label: str, help_text: str, words: NDArray[Any]) -> dict[str, Any]:
    order = _order([word.casefold() for word in words])
    return {"label": label, "help": help_text, "numeric": False, "text": words.tolist(), "order": order}


def _order(values: ArrayLike) -> list[int]:
    return np.unique(values, return_inverse=True)[1].tolist()
