"""Putting a live view on a page.

It is two components. The scene is large and stays outside any fragment, so it is sent only when it changes.
The cue is small: it brings the user's gestures to Python, and the state of the work back, with Python's answers.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from fdrcore.runtime.progress import Progress
from fdrcore.views.live.layout import Positions
from fdrcore.views.live.scenes import Scene
from pages.parts.header import refresh_undo
from pages.parts.state.address import write_address
from pages.parts.state.jobs import Key
from pages.parts.state.session import change, session, work
from pages.parts.state.work import OnScale
from pages.parts.waiting import compute

# Streamlit takes a script of one line for a path.
SCRIPT = """const module = await import(new URL("libraries/live.js", document.baseURI));
export default module.default;"""

Gestures = dict[str, Any]  # any of "threshold", "moved" and "hidden"


class View(NamedTuple):
    """`slot` names the place in the browser that keeps the view's zoom and selection."""

    slot: str
    id: str
    scene: Scene

    @property
    def selected(self) -> list[int]:
        """The variables that the user has picked in this view's graph."""
        report = session().memory.get(("report", self.slot), {})
        return report["selected"] if self.is_subject_of(report) else []

    def is_subject_of(self, report: dict[str, Any]) -> bool:
        return "graph" in self.scene and report.get("graph") == self.scene["graph"]["key"]


def build_view(slot: str, key: Key, build: Callable[[Progress], Scene], label: str = "Drawing") -> View | None:
    return compute((f"view-{slot}", *key), label, lambda progress: View(slot, uuid4().hex, build(progress)))


def show_view(view: View) -> None:
    _component()(key=f"scene-{view.slot}", data=view._asdict())


def converse(view: View, cue: dict[str, Any], keep: Callable[[Gestures], None]) -> None:
    """Call this in a fragment. The view takes on the state in `cue`, and what the user does to it goes to `keep`."""
    memory, key = session().memory, f"cue-{view.slot}"

    def hear() -> None:
        report = memory["report", view.slot] = st.session_state[key]["report"]
        gestures = report["gestures"]
        keep({part: value for part, value in gestures.items() if part != "moved" or view.is_subject_of(report)})

    write_address()
    heard = memory.get(("report", view.slot), {}).get("serial")
    data = {"slot": view.slot, "cue": {"scene": view.id, "heard": heard, **cue}}
    _component()(key=key, data=data, on_report_change=hear)
    refresh_undo()


def keep_gestures(
    gestures: Gestures, scale: str = "", names: Sequence[Hashable] = (), positions: Positions | None = None
) -> None:
    """Make them part of the work. `scale` is that of t, and `names` are drawn at `positions` unless dragged."""
    changes: dict[str, Any] = {}
    if threshold := gestures.get("threshold"):
        t = OnScale(scale, threshold["value"]) if threshold["mode"] == "t" else None
        changes |= {"q": threshold["q"], "t": t}
    if "hidden" in gestures:
        changes["hidden"] = frozenset(gestures["hidden"])
    if "moved" in gestures and positions is not None:
        elsewhere = {name: place for name, place in work().pinned.items() if name not in names}
        changes["pinned"] = elsewhere | {names[int(variable)]: place for variable, place in gestures["moved"].items()}
        changes["places"] = {**work().places, **dict(zip(names, positions.tolist(), strict=True))}
    change(**changes)


def moved(names: Sequence[Hashable]) -> dict[int, Sequence[float]]:
    pinned = work().pinned
    return {variable: pinned[name] for variable, name in enumerate(names) if name in pinned}


def _component() -> Any:
    return st.components.v2.component("live_view", js=SCRIPT, isolate_styles=False)
