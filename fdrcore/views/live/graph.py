"""The graph of a live view: its nodes and links, built by PyVis, and what each kind of line means."""

import hashlib
import json
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fdrcore.evaluation.truth import Pair
from fdrcore.views.live.layout import Positions
from fdrcore.views.style import AMBER, BLUE, GREEN, GREY, ORANGE, PINK, SKY, VIOLET

LINK_LENGTH = 100  # in the canvas's units

OPTIONS = {
    "physics": False,
    "layout": {"improvedLayout": False},
    "nodes": {"shape": "dot", "size": 14, "borderWidth": 0, "chosen": False},  # the size that answers to a click
    "interaction": {"keyboard": {"enabled": True, "bindToWindow": False, "autoFocus": False}},
}


class Look(NamedTuple):
    """One kind of line. Kinds differ by more than colour: by dashes, a mark in the middle or a halo."""

    label: str
    help: str
    colour: str
    dashes: tuple[float, ...] = ()
    width: float | None = None  # None shows the link's strength
    mark: str = ""
    halo: bool = False


LOOKS = {
    "link": Look("Link", "A dependence that no tested set of other variables explains. Thicker is stronger.", BLUE),
    "lagged": Look("Lagged", "One variable's past bears on the other, beyond that one's own past.", VIOLET),
    "between": Look("Between groups", "Groups that differ in one variable differ in the other.", SKY, (10, 4)),
    "true": Look("True", "Kept, and in the true graph. Thicker is stronger.", BLUE),
    "false": Look("False", "Kept, but not in the true graph.", ORANGE, (6, 3), 2.2, "cross"),
    "added": Look("Added", "Kept now, and not by the first search.", GREEN, halo=True),
    "added false": Look("Added, false", "Added, but not in the true graph.", ORANGE, (6, 3), 2.2, "cross", True),
    "dropped": Look("Dropped", "Kept by the first search, but not now.", PINK, (8, 3, 2, 3), 1.4),
    "assumed": Look("Assumed", "Required by your prior knowledge, and not tested.", AMBER, (12, 3), 2.2),
    "derived": Look(
        "Definition", "One column is computed from the other. It counts in no FDR.", GREY, (), 1.0, "equals"
    ),
    "missed": Look("Missed", "In the true graph, but not kept.", GREY, (2, 3), 1.2),
}

# Marks that the legend explains but does not count.
NOTES = {
    "plus": Look("Rise together", "When one rises, so does the other.", GREY, mark="plus"),
    "minus": Look("Opposed", "When one rises, the other falls.", GREY, mark="minus"),
    "dot": Look("Aware end", "The variable at a dot conditions on the other end in its tests.", AMBER, mark="dot"),
    "arrow": Look("Not the other way", "The variable at the head does not cause the other.", GREY, mark="arrow"),
    "cause": Look("Causes", "A hidden cause of both is ruled out too.", GREY, mark="cause"),
    "both": Look("Hidden cause", "Neither causes the other: something unmeasured causes both.", GREY, mark="both"),
    "later": Look("Comes later", "The variable at the head follows the other in time.", GREY, mark="later"),
    "cross": Look("False", "Not in the true graph.", ORANGE, width=0, mark="cross"),
}


class Edge(NamedTuple):
    """A line that may be drawn. It has a rank in each series that can keep it, and None in the others."""

    pair: Pair
    kind: str = ""
    ranks: tuple[int | None, ...] = ()
    strength: float = 0.3
    sign: int = 0
    lane: int = 0  # to the left of the straight line, where a pair has several links

    @property
    def width(self) -> float:
        return round(0.9 + 3.3 * float(np.nan_to_num(self.strength)), 2)


def graph_spec(
    names: Sequence[Hashable],
    positions: Positions,
    edges: Sequence[Edge],
    looks: dict[str, Look],
    notes: Sequence[str] = (),
    merged: Iterable[int] = (),
) -> dict[str, Any]:
    """`merged` are the variables that share another's node, and are drawn only when they are picked."""
    from pyvis.network import Network  # slow to import

    network = Network(directed=True)  # the undirected kind takes quadratic time
    network.options = OPTIONS
    for node, (x, y) in enumerate((LINK_LENGTH * positions).round().tolist()):  # vis-network drops fractions
        network.add_node(node, x=x, y=y)
    for number, edge in enumerate(edges):
        network.add_edge(
            *edge.pair,
            id=number,
            kind=edge.kind,
            ranks=edge.ranks,
            width=edge.width,
            sign=edge.sign,
            lane=edge.lane,
            arrows="",
        )
    nodes, links, *_, options = network.get_network_data()

    labels = [str(name) for name in names]
    degrees = np.bincount([end for edge in edges for end in edge.pair], minlength=len(names))
    signs = {edge.sign for edge in edges}
    shown = [*(["plus"] if 1 in signs else []), *(["minus"] if -1 in signs else []), *notes]
    return {
        "key": layout_key(labels, positions),
        "names": labels,
        "nodes": [{field: node[field] for field in ("id", "x", "y")} for node in nodes],
        "merged": dict.fromkeys(map(str, merged), True),
        "edges": links,
        "options": json.loads(options),
        "link_length": LINK_LENGTH,
        "false_colour": ORANGE,
        "dot_colour": NOTES["dot"].colour,
        "label_order": np.argsort(-degrees, kind="stable").tolist(),
        "looks": {name: look._asdict() for name, look in looks.items()},
        "notes": [NOTES[mark]._asdict() for mark in shown],
    }


def layout_key(labels: list[str], positions: Positions) -> str:
    """Graphs with the same key have the same variables in the same places, so zoom and selection carry over."""
    return hashlib.sha256(json.dumps(labels).encode() + positions.tobytes()).hexdigest()[:16]


def awareness_marks(aware: Sequence[Sequence[bool]]) -> dict[int, list[str]]:
    return {link: ["dot" if end else "" for end in ends] for link, ends in enumerate(aware)}
