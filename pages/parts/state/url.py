"""A benchmark view's settings live in the address, so that it can be shared. A user's own data never do."""

from collections.abc import Mapping
from dataclasses import asdict
from math import inf
from time import monotonic
from typing import Any

import streamlit as st

from fdrcore.errors import InputError
from fdrcore.fdr.result import check_level
from pages.parts.options import MAX_RESAMPLES
from pages.parts.state import benchmarks
from pages.parts.state.loading import request, use
from pages.parts.state.session import BENCHMARK, Search, Session, session

LETTERS = "abcd"  # of the searches on the Compare page
IN_FLIGHT = 2.0  # seconds


def read_url() -> None:
    """Follow an address that this tab did not write itself: a shared link, or the browser's Back button."""
    state, params = session(), st.query_params.to_dict()
    # A request that the browser sent before it heard of the latest address still carries an earlier one.
    overtaken = state.memory.pop("polled", False) or monotonic() - state.memory.get("url written", -inf) < IN_FLIGHT
    if params and params != state.memory.get("url") and not overtaken:
        state.memory["url"] = params
        request(lambda: _follow(params))


def write_url() -> None:
    state = session()
    params = _describe(state) if state.origin == BENCHMARK else {}
    if page := state.memory.get("page"):
        params |= {
            "Compare": _describe_contenders(state),
            "Lessons": {"lesson": str(state.memory.get("lesson", 1))},
        }.get(page, {})
    if params != state.memory.get("url"):
        state.memory["url"], state.memory["url written"] = params, monotonic()
    if params != st.query_params.to_dict():
        st.query_params.from_dict(params)


def _describe(state: Session) -> dict[str, str]:
    recipe = state.recipes[BENCHMARK]
    params = {"network": benchmarks.name_of(recipe), "rows": str(recipe.rows), "sample": str(recipe.seed)}
    mode, value = state.threshold
    return params | _describe_search(state.search) | {mode: str(value)}


def _describe_contenders(state: Session) -> dict[str, str]:
    return {
        f"{letter}.{name}": value
        for letter, search in zip(LETTERS, state.contenders, strict=False)
        for name, value in ({"method": search.settings.method} | _describe_search(search)).items()
    }


def _options(search: Search) -> dict[str, Any]:
    return asdict(search.settings) | {"estimator": search.estimator, "resamples": search.resamples}


def _describe_search(search: Search) -> dict[str, str]:
    usual = _options(Search().changed(method=search.settings.method)) | {"method": Search().settings.method}
    changed = {name: value for name, value in _options(search).items() if value != usual[name]}
    return {name: str(value) if name == "target" else str(value).lower() for name, value in changed.items()}


def _follow(params: Mapping[str, str]) -> None:
    state = session()
    try:
        search = _parse_search(params)
        contenders = tuple(_parse_search(params, f"{letter}.") for letter in LETTERS if f"{letter}.method" in params)
        mode = "t" if "t" in params else "q"
        threshold = mode, check_level(mode, float(params.get(mode, 0.05)))
        lesson = int(params.get("lesson", state.memory.get("lesson", 1)))
        rows, seed = int(params.get("rows", benchmarks.DEFAULT_ROWS)), int(params.get("sample", 0))
        recipe = benchmarks.benchmark(params["network"], rows, seed) if "network" in params else None
    except ValueError as error:
        reason = error if isinstance(error, InputError) else "One of its numbers is not a number."
        raise InputError(f"This link's settings were not used. {reason}") from error
    state.contenders, state.memory["lesson"] = contenders or state.contenders, lesson
    if recipe or not state.recipes:
        state.search, state.earlier, state.threshold = search, None, threshold
    if recipe:
        # The same sample keeps whatever was chosen for it on the Data page.
        old = state.recipes.get(BENCHMARK)
        same = old and (benchmarks.name_of(old), old.rows, old.seed) == (benchmarks.name_of(recipe), rows, seed)
        use(old if old and same else recipe)


def _parse_search(params: Mapping[str, str], prefix: str = "") -> Search:
    changes: dict[str, Any] = {}
    for name, default in _options(Search()).items():
        if (text := params.get(prefix + name)) is None:
            continue
        if isinstance(default, str) or name == "target":
            changes[name] = text
        elif isinstance(default, bool):
            changes[name] = text == "true"
        else:
            changes[name] = None if (name, text) == ("max_k", "none") else type(default)(text)
    if not 1 <= changes.get("resamples", 1) <= MAX_RESAMPLES:
        raise InputError(f"resamples must be from 1 to {MAX_RESAMPLES}.")
    return Search().changed(**changes)
