"""Putting a live view on a page.

It is two components. The scene is large and stays outside any fragment, so it is sent only when it changes.
The cue is small: it brings the user's gestures to Python, and Python's answers back.
"""

from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from fdrcore.runtime.progress import Progress
from fdrcore.views.live.scenes import Scene
from pages.parts.state.jobs import Key
from pages.parts.state.session import DEFAULT_THRESHOLD, session
from pages.parts.state.url import write_url
from pages.parts.waiting import compute

# Streamlit takes a script of one line for a path.
SCRIPT = """const module = await import(new URL("libraries/live.js", document.baseURI));
export default module.default;"""


class View(NamedTuple):
    """`slot` names the place in the browser that keeps the view's zoom and selection."""

    slot: str
    id: str
    scene: Scene

    @property
    def report(self) -> dict[str, Any]:
        """What the user last did to this view's graph: `selected` and `moved` variables."""
        report = session().memory.get(("report", self.slot), {})
        return report if "graph" in self.scene and report.get("graph") == self.scene["graph"]["key"] else {}


def build_view(slot: str, key: Key, build: Callable[[Progress], Scene], label: str = "Drawing") -> View | None:
    return compute((f"view-{slot}", *key), label, lambda progress: View(slot, uuid4().hex, build(progress)))


def show_view(view: View) -> None:
    _component()(key=f"scene-{view.slot}", data=view._asdict())


def follow_slider(
    view: View, answer: Callable[[], dict[str, Any]] = dict, own: tuple[str, float] | None = None
) -> None:
    """Call this in a fragment. It keeps the slider and the tab's threshold in step, and sends back `answer()`.

    A view that starts at its `own` threshold leaves the tab's alone.
    """
    state, key = session(), f"cue-{view.slot}"
    on_slider, imposed = ("threshold", view.slot), ("imposed", view.slot)

    def hear() -> None:
        report = state.memory["report", view.slot] = st.session_state[key]["report"]
        if not own:
            state.threshold = state.memory[on_slider] = report["threshold"]["mode"], report["threshold"]["value"]

    if not own:
        fit_threshold(view.scene)
        write_url()
    mode, value = threshold = own or state.threshold
    if state.memory.get(on_slider) != threshold:
        state.memory[on_slider], state.memory[imposed] = threshold, uuid4().hex
    cue = {"scene": view.id, "threshold": {"mode": mode, "value": value}, "imposed": state.memory[imposed], **answer()}
    _component()(key=key, data={"slot": view.slot, "cue": cue}, on_report_change=hear)


def fit_threshold(scene: Scene) -> None:
    """A scene may lack the scale t, or end sooner on it than the last one did."""
    state = session()
    mode, value = state.threshold
    scale = scene["scales"].get(mode)
    state.threshold = (mode, min(value, scale["stops"][-1])) if scale else DEFAULT_THRESHOLD


def _component() -> Any:
    return st.components.v2.component("live_view", js=SCRIPT, isolate_styles=False)
