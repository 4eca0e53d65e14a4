"""Scenes for the player, which shows a graph one step at a time."""

import math
from collections.abc import Hashable, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from fdrcore.data.dataset import Dataset
from fdrcore.evaluation.truth import Pair, ordered
from fdrcore.networks.network import Network
from fdrcore.search.explain.walkthrough import Step, lmm_steps, mmpc_steps
from fdrcore.search.settings import Settings
from fdrcore.views.live.graph import LOOKS, Edge, Look, awareness_marks, graph_spec
from fdrcore.views.live.layout import lay_out
from fdrcore.views.live.scenes import Scene
from fdrcore.views.style import AMBER
from fdrcore.views.text.wording import from_log

KEPT = LOOKS["link"]._replace(help="Held by the search at this step.", width=2.8)
CANDIDATE = Look("Candidate", "No test has explained this dependence yet.", AMBER, (6, 4), 1.6)
UNSEEN = LOOKS["missed"]._replace(label="True link", help="In the true graph, which the search cannot see.")
LIKELY = 0.05  # LMM stops at links less likely than this, and does not go on to rank them


class Frame(NamedTuple):
    title: str
    sentence: str
    looks: dict[Pair, str]
    selected: Sequence[int] = ()
    scores: Sequence[tuple[str, str]] = ()
    aware: dict[Pair, tuple[bool, bool]] | None = None


def story(names: Sequence[Hashable], outline: Sequence[Pair], looks: dict[str, Look], frames: list[Frame]) -> Scene:
    """The graph is laid out for the links in `outline`. Every pair is lowest first."""
    pairs = sorted({pair for frame in frames for pair in frame.looks})
    notes = ["dot"] if any(frame.aware for frame in frames) else []
    graph = graph_spec(names, lay_out(len(names), outline), [Edge(pair) for pair in pairs], looks, notes)

    def step(frame: Frame) -> dict[str, Any]:
        ends = awareness_marks([(frame.aware or {}).get(pair, (False, False)) for pair in pairs])
        return frame._asdict() | {"looks": [frame.looks.get(pair) for pair in pairs], "ends": ends, "aware": None}

    return {"layout": "story", "graph": graph, "steps": [step(frame) for frame in frames]}


def mmpc_story(network: Network, data: Dataset, target: Hashable) -> Scene:
    place = data.names.index
    true_links = [ordered(place(x), place(y)) for x, y in network.arcs]
    steps = mmpc_steps(data, target)
    ceiling = math.log(Settings().alpha)
    dropped: set[Pair] = set()
    frames = []
    for number, step in enumerate(steps):
        dropped |= set(steps[number - 1].links if number else ()) - set(step.links)
        live = {pair: log_p for pair, log_p in step.scores.items() if log_p <= ceiling and pair not in dropped}
        looks = dict.fromkeys(true_links, "unseen")
        looks |= {ordered(*pair): "kept" if pair in step.links else "candidate" for pair in live}
        ranked = sorted(live.items(), key=lambda item: item[1])
        scores = [
            ("Still in", "Largest p-value"),
            *((str(data.names[other]), from_log(log_p)) for (_, other), log_p in ranked),
        ]
        frames.append(Frame(_title(number, steps), step.sentence, looks, [place(target)], scores))
    looks_used = {"kept": KEPT._replace(label="Neighbour"), "candidate": CANDIDATE, "unseen": UNSEEN}
    return story(data.names, true_links, looks_used, frames)


def lmm_story(data: Dataset) -> Scene:
    steps = list(takewhile(lambda step: step.action != "delete", lmm_steps(data, Settings(gamma=LIKELY))))
    steps.append(steps[-1]._replace(sentence="No absent link is likely. LMM now ranks these, from the weakest up."))
    frames = []
    for number, step in enumerate(steps):
        aware = {
            ordered(x, y): ends if x < y else ends[::-1] for (x, y), ends in zip(step.links, step.aware, strict=True)
        }
        scores = [(f"{data.names[x]} – {data.names[y]}", f"{score:.3f}") for (x, y), score in step.scores.items()]
        table = [("Link", "Probability (joint CPPD)"), *scores] if scores else []
        frames.append(Frame(_title(number, steps), step.sentence, dict.fromkeys(aware, "kept"), (), table, aware))
    return story(data.names, list(frames[-1].looks), {"kept": KEPT}, frames)


def _title(number: int, steps: Sequence[Step]) -> str:
    return f"Step {number + 1} of {len(steps)}"
