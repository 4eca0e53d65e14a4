"""Which links can be given a direction, and which cannot."""

from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np
import pandas as pd

from fdrcore.fdr.estimation import estimate_fdr
from fdrcore.findings.arrows.directions import CAUSE, directions
from fdrcore.search.learning import learn
from fdrcore.views.style import BLUE, GREY

ROWS = 3000
Q = 0.05
HIDDEN = "Hidden"

# Each variable's parents.
SHAPES = {
    "Chain": {"B": ["A"], "C": ["B"]},
    "Common cause": {"A": ["B"], "C": ["B"]},
    "Collider": {"B": ["A", "C"]},
    "Collider with an effect": {"B": ["A", "C"], "D": ["B"]},
    "Hidden cause": {"B": ["A", HIDDEN], "C": ["D", HIDDEN]},
}
UNSETTLED = "No arrow: A → B → C, A ← B ← C and A ← B → C all give the same data. Only knowledge can tell them apart."


class Lesson(NamedTuple):
    truth: str  # both as DOT
    found: str
    sentences: list[str]


def sample(shape: str) -> pd.DataFrame:
    random, parents, columns = np.random.default_rng(0), SHAPES[shape], dict[str, np.ndarray]()
    for name in TopologicalSorter(parents).static_order():
        columns[name] = random.normal(size=ROWS) + sum(columns[parent] for parent in parents.get(name, ()))
    return pd.DataFrame({name: values for name, values in sorted(columns.items()) if name != HIDDEN})


def lesson(shape: str) -> Lesson:
    result = estimate_fdr(learn(sample(shape)))
    arrows = directions(result, q=Q)
    heads = {(x, y): "normal" if kind == CAUSE else "empty" for x, y, kind in arrows[["x", "y", "kind"]].to_numpy()}
    found = [
        f"{x} -> {y} [dir=both, arrowhead={heads.get((x, y), 'none')}, arrowtail={heads.get((y, x), 'none')}]"
        for x, y in result.select(q=Q)[["x", "y"]].to_numpy()
    ]
    true = [f"{parent} -> {child}" for child, parents in SHAPES[shape].items() for parent in parents]
    true += [f"{HIDDEN} [shape=ellipse, style=dashed]"] * any(HIDDEN in arc for arc in true)
    return Lesson(_dot(true), _dot(found), arrows.reason.tolist() or [UNSETTLED])


def _dot(statements: list[str]) -> str:
    nodes = f'node [shape=circle, color="{GREY}", fontcolor="{GREY}", fontname=Helvetica]'
    return f'digraph {{ rankdir=LR; bgcolor=transparent; {nodes}; edge [color="{BLUE}"]; {"; ".join(statements)} }}'
