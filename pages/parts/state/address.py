"""The address is a function of the work, so that a view can be shared and Back returns to it.

Of a user's own table it holds only a number that means something in this tab, and never a name.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fdrcore.data.notes import quoted
from fdrcore.errors import InputError
from fdrcore.fdr.estimation import choose_estimator
from fdrcore.fdr.result import check_level
from fdrcore.views.analysis import DEFAULT_Q, UNLINKED
from fdrcore.views.live.graph import LOOKS
from fdrcore.views.overlays import OVERLAYS
from fdrcore.vocabulary import STEPS
from pages.parts.options import MAX_RESAMPLES
from pages.parts.state import benchmarks
from pages.parts.state.loading import request
from pages.parts.state.session import Message, Session, session
from pages.parts.state.tables import benchmark_work
from pages.parts.state.work import OnScale, Search, Work, default_search

LETTERS = "abcd"  # of the searches on the Compare page
EARLIER = "from."
LESSON_COUNT = 8
NOT_CARRIED = "A link does not carry a table of one's own. Upload the table, or a saved analysis, to see it here."
NOT_EDITED = "Whoever made this link had changed the data on the Data page. A link does not carry those changes."

Params = dict[str, str]


def read_address() -> None:
    """Follow a link, or the browser's Back button. Any other request may carry an address that is out of date."""
    state, params, context = session(), st.query_params.to_dict(), get_script_run_ctx()
    arrived = not st.session_state.get("arrived")
    st.session_state.arrived = True
    navigated = arrived or st.context.url is None or (context and context.is_history_navigation)
    if navigated and params and params != state.memory.get("address"):
        is_first = "address" not in state.memory
        request(lambda: _follow(state, params, is_first))


def write_address() -> None:
    state = session()
    params = describe(state.work)
    if state.memory["page"] == "Compare":
        for letter, search in zip(LETTERS, state.work.contenders, strict=False):
            params |= _describe_search(search, f"{letter}.")
    if state.memory["page"] == "Lessons":
        params["lesson"] = str(state.memory.get("lesson", 1))
    if params != state.memory.get("address") or params != st.query_params.to_dict():
        state.memory["address"] = params
        st.query_params.from_dict(params)


def describe(work: Work) -> Params:
    recipe, (mode, value) = work.recipe, work.threshold()
    if work.is_own:
        params = {"table": work.table}
    else:
        params = {"network": benchmarks.name_of(recipe), "rows": str(recipe.rows), "sample": str(recipe.seed)}
    params |= _describe_search(work.search, usual_method=default_search(recipe).settings.method)
    params |= _describe_search(work.earlier, EARLIER) if work.earlier else {}
    if not work.is_own and work.search.settings.target is not None:
        params["target"] = str(work.search.settings.target)
    optional = {
        "q": str(work.q) * (mode == "q" or work.q != DEFAULT_Q),
        "t": str(value) * (mode == "t"),
        "show": ",".join(sorted(work.overlays)),
        "hide": ",".join(sorted(work.hidden)),
        "relaxed": "true" * work.relaxed,
        "edited": "true" * (work.is_edited and not work.is_own),
    }
    return params | {name: text for name, text in optional.items() if text}


def _options(search: Search) -> dict[str, Any]:
    options = asdict(search.settings) | {"estimator": search.estimator, "resamples": search.resamples}
    return {name: value for name, value in options.items() if name != "target"}


def _describe_search(search: Search, prefix: str = "", usual_method: str | None = None) -> Params:
    usual = _options(Search().changed(method=search.settings.method)) | {"method": usual_method}
    return {prefix + name: str(value).lower() for name, value in _options(search).items() if value != usual[name]}


def _follow(state: Session, params: Mapping[str, str], is_first: bool) -> None:
    greeting = state.message
    unread = dict(params)  # each parameter is taken out as it is read
    try:
        lesson = _take(unread, "lesson", _whole, state.memory.get("lesson", 1))
        if not 1 <= lesson <= LESSON_COUNT:
            raise InputError(f"The lessons go from 1 to {LESSON_COUNT}.")
        contenders = [_take_search(unread, f"{letter}.") for letter in LETTERS if f"{letter}.method" in unread]
        edited = _take(unread, "edited", _flag, False)
        if "table" in unread and unread["table"] not in state.tables:
            state.message, state.awaits_upload = state.message or Message(NOT_CARRIED, "warning"), True
            return
        work = _take_view(unread, _take_table(unread, state)) if unread else state.work
        state.commit(work.changed(contenders=tuple(contenders) or work.contenders))
    except InputError as error:
        raise InputError(f"This link's settings were not used. {error}") from error
    state.memory["lesson"] = lesson
    if is_first:
        state.history.past.clear()
        state.message = greeting
    if unread:
        state.message = Message(f"This link has settings that mean nothing here: {quoted(unread)}.", "warning")
    elif edited and not work.is_edited:
        state.message = state.message or Message(NOT_EDITED, "warning")


def _take_table(params: Params, state: Session) -> Work:
    if "table" in params:
        return state.tables[params.pop("table")]
    name = params.pop("network", benchmarks.DEFAULT_NETWORK)
    rows, seed = _take(params, "rows", _whole, benchmarks.DEFAULT_ROWS), _take(params, "sample", _whole, 0)
    return benchmark_work(name, rows, seed)


def _take_view(params: Params, work: Work) -> Work:
    target = work.search.settings.target if work.is_own else params.pop("target", None)
    if target not in (None, *work.recipe.data.names):
        raise InputError(f"There is no variable called {quoted([target])}.")
    search = _take_search(params, usual=default_search(work.recipe)).changed(target=target)
    earlier = _take_search(params, EARLIER).changed(target=target) if f"{EARLIER}method" in params else None
    t = _take(params, "t", float, None)
    return work.changed(
        search=search,
        earlier=earlier,
        q=check_level("q", _take(params, "q", float, DEFAULT_Q)),
        t=None if t is None else OnScale(search.scale, check_level("t", t)),
        overlays=_take(params, "show", _some_of(OVERLAYS), frozenset()),
        hidden=_take(params, "hide", _some_of([*LOOKS, UNLINKED]), frozenset()),
        relaxed=_take(params, "relaxed", _flag, False),
    )


def _take_search(params: Params, prefix: str = "", usual: Search | None = None) -> Search:
    usual = usual or Search()
    readers: dict[type, Callable[[str], Any]] = {bool: _flag, int: _whole, float: float, str: str}
    changes: dict[str, Any] = {}
    for name, default in _options(usual).items():
        if (name, params.get(prefix + name)) == ("max_k", "none"):
            changes[name] = _take(params, prefix + name, lambda _: None, None)
        elif prefix + name in params:
            changes[name] = _take(params, prefix + name, _flag if name in STEPS else readers[type(default)], None)
    if not 1 <= changes.get("resamples", 1) <= MAX_RESAMPLES:
        raise InputError(f"resamples must be from 1 to {MAX_RESAMPLES}.")
    search = usual.changed(**changes)
    choose_estimator(search.settings.method, changes.get("estimator"))  # refuses one that does not suit
    return search


def _take(params: Params, name: str, read: Callable[[str], Any], default: Any) -> Any:
    if (text := params.pop(name, None)) is None:
        return default
    try:
        return read(text)
    except ValueError:
        raise InputError(f"{name} can't be {quoted([text])}.") from None


def _whole(text: str) -> int:
    if not 0 <= int(text) <= benchmarks.MAX_SEED:
        raise ValueError(text)
    return int(text)


def _flag(text: str) -> bool:
    return bool(("false", "true").index(text.lower()))


def _some_of(names: Collection[str]) -> Callable[[str], frozenset[str]]:
    def read(text: str) -> frozenset[str]:
        if not (chosen := frozenset(text.split(","))) <= set(names):
            raise ValueError(text)
        return chosen

    return read
