"""Changing the data. A widget asks, and the next run does the work under a spinner, or says why it cannot."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from fdrcore.errors import InputError
from fdrcore.fdr.estimation import RESAMPLES
from fdrcore.networks.recipe import Recipe
from pages.parts.state.benchmarks import benchmark
from pages.parts.state.pipeline import keep_result
from pages.parts.state.session import BENCHMARK, Arrangement, Search, Session, current_recipe, session, set_recipe
from pages.parts.text import notice


def request(load: Callable[[], object]) -> None:
    session().memory["request"] = load


def file_field(label: str, load: Callable[[str, bytes], object], **options: Any) -> None:
    """An uploader that empties itself, which frees Streamlit's copy and lets the same file be chosen again."""
    memory = session().memory
    key = f"{label}-{memory.setdefault(label, 0)}"

    def take() -> None:
        if file := st.session_state[key]:
            memory[label] += 1
            request(partial(load, file.name, file.getvalue()))

    st.file_uploader(label, key=key, on_change=take, **options)


def load_requested() -> None:
    state = session()
    if "request" in state.memory or BENCHMARK not in state.recipes:
        # A click starts a new run at once, while this one may still be reading.
        with st.spinner("Preparing the data", show_time=True), state.loading:
            _load(state)
    if problem := state.memory.get("problem"):
        with st.container(horizontal=True, vertical_alignment="center"):
            notice(problem, "error")
            if state.rejected:
                st.page_link("pages/data.py", label="Reading options")
            st.button("Dismiss", on_click=state.memory.pop, args=("problem", None))


def _load(state: Session) -> None:
    """A request outlives a run that is interrupted, so the next run takes it up."""
    if load := state.memory.get("request"):
        try:
            load()
        except InputError as error:
            state.memory["problem"] = str(error)
        except MemoryError:
            state.memory["problem"] = "This machine ran out of memory. Try fewer rows or columns."
        except Exception:
            del state.memory["request"]
            raise
        if state.memory["request"] is load:
            del state.memory["request"]
    if BENCHMARK not in state.recipes:
        set_recipe(benchmark())


def use(recipe: Recipe) -> None:
    set_recipe(recipe)
    session().memory.pop("problem", None)


def use_upload(name: str, content: bytes) -> None:
    """A table, a network to sample, or a saved analysis."""
    from fdrcore.data.io.sources import is_analysis

    recipe = None
    try:
        if is_analysis(content):
            _reopen(content)
        else:
            use(recipe := Recipe.of_upload(name, content))
    except InputError as error:
        session().rejected = recipe if recipe and recipe.kind == "table" else None
        raise InputError(f"{name} was not loaded. {error}") from error


def _reopen(content: bytes) -> None:
    from fdrcore.views.export.saving import open_analysis

    analysis, state = open_analysis(content), session()
    assert analysis.recipe
    use(analysis.recipe)
    result = analysis.result
    state.search = Search(result.skeleton.settings, result.estimator, result.resamples or RESAMPLES)
    state.earlier, state.threshold = None, analysis.threshold
    keep_result(current_recipe(), state.search, result)
    if analysis.positions is not None:
        state.arrangement = Arrangement(result.skeleton.data.names, analysis.positions, {})
