"""From the data and a search's settings to a result. Each step is a job, so it is done once and can be cancelled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from fdrcore.evaluation.scoring import Evaluation, evaluate
from fdrcore.fdr.estimation import RESAMPLING, estimate_fdr
from fdrcore.fdr.result import FdrResult
from fdrcore.limits import WIDE_TABLE
from fdrcore.networks.recipe import Recipe
from fdrcore.runtime.progress import Progress
from fdrcore.search.learning import run_search
from fdrcore.search.skeleton import Skeleton
from fdrcore.views.live.layout import Positions, lay_out_result
from fdrcore.vocabulary import ESTIMATORS, METHODS
from pages.parts.state.compiling import LOADING
from pages.parts.state.jobs import Key
from pages.parts.state.session import Search, session
from pages.parts.text import notice
from pages.parts.waiting import compute

QUICK = 0.2  # seconds


def find_result(recipe: Recipe, search: Search) -> FdrResult | None:
    """None while the page shows progress, or the reason that there is no result."""
    if len(recipe.data.names) > WIDE_TABLE:
        notice(f"{len(recipe.data.names):,} variables are too many to draw. Choose at most {WIDE_TABLE:,} of them.")
        st.page_link("pages/data.py", label="Narrow the table on the Data page", icon=":material/arrow_forward:")
        return None
    label = f"Searching with {METHODS[search.settings.method].label}"
    skeleton = compute(_search_key(recipe, search), label, partial(_search, recipe, search))
    if skeleton is None:
        return None
    return compute(estimate_key(recipe, search), ESTIMATORS[search.estimator].label, estimation(skeleton, search))


def _search(recipe: Recipe, search: Search, progress: Progress) -> Skeleton:
    """Loading or compiling code is no part of a search's time. A quick search is simply timed again."""
    before = LOADING.seconds
    skeleton = run_search(recipe.data, search.settings, progress=progress)
    own_time = skeleton.seconds - (LOADING.seconds - before)
    if own_time < min(QUICK, skeleton.seconds):
        return run_search(recipe.data, search.settings, progress=progress)
    return replace(skeleton, seconds=own_time)


def _search_key(recipe: Recipe, search: Search) -> Key:
    return "search", recipe.key, search.settings


def estimate_key(recipe: Recipe, search: Search) -> Key:
    return search.estimator, recipe.key, search.settings, search.resamples if search.estimator in RESAMPLING else None


def estimation(skeleton: Skeleton, search: Search) -> Callable[[Progress], FdrResult]:
    options = {"resamples": search.resamples, "seed": search.settings.seed}
    return lambda progress: estimate_fdr(skeleton, search.estimator, **options, progress=progress)


def keep_result(recipe: Recipe, search: Search, result: FdrResult) -> None:
    """Take a saved result as it is, with no new search."""
    for key, value in ((_search_key(recipe, search), result.skeleton), (estimate_key(recipe, search), result)):
        session().jobs.keep(key, value)


def find_evaluation(recipe: Recipe, result: FdrResult) -> Evaluation | None:
    """None without a true graph, or with one that does not fit the data, which the page then says."""
    if recipe.truth is None:
        return None
    key = "evaluation", recipe.key, result, recipe.truth
    return compute(key, "Comparing with the true graph", lambda _: evaluate(result, recipe.truth), brief=True)


def find_positions(recipe: Recipe, evaluation: Evaluation | None, *results: FdrResult) -> Positions | None:
    names = evaluation.truth.names if evaluation else recipe.data.names
    own = session().arrangement
    if own and own.names == recipe.data.names and len(own.positions) == len(names):
        return own.positions
    # The estimator is left out of the key, so that choosing another one moves nothing.
    key = "layout", recipe.key, recipe.truth, *(result.skeleton for result in results)
    return compute(key, "Laying out the graph", lambda _: lay_out_result(results[0], evaluation, *results[1:]))
