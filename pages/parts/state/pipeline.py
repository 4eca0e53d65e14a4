"""From the work to the analysis on show. Each step is a job, so it is done once and can be cancelled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from fdrcore.evaluation.scoring import Evaluation, evaluate
from fdrcore.fdr.estimation import estimate_fdr
from fdrcore.fdr.result import FdrResult
from fdrcore.limits import WIDE_TABLE
from fdrcore.networks.recipe import Recipe
from fdrcore.runtime.progress import Progress
from fdrcore.search.learning import run_search
from fdrcore.search.skeleton import Skeleton
from fdrcore.views.analysis import Analysis
from fdrcore.views.live.layout import Positions, lay_out_result, placed
from fdrcore.vocabulary import ESTIMATORS, METHODS
from pages.parts.state.compiling import LOADING
from pages.parts.state.session import Message, change, session
from pages.parts.state.work import Search, Work
from pages.parts.text import notice, page_link
from pages.parts.waiting import compute

QUICK = 0.2  # seconds


def find_analysis(work: Work) -> Analysis | None:
    """The results for `work`, or None while the page shows progress or the reason that there are none.

    After "Find more links" the earlier search stays on show until the new one is done.
    """
    before = find_result(work, work.earlier) if work.earlier else None
    if work.earlier and not before:
        return None
    result = find_result(work, work.search, on_cancel=_return_to_last_result)
    if result:
        session().memory["last result"] = work.recipe.key, work.search, work.earlier
    elif before:
        result, before = before, None
    else:
        return None
    analysis = Analysis(result, work.recipe, truth=work.recipe.truth, before=before)
    vars(analysis)["evaluation"] = find_evaluation(work.recipe, result)
    if any(result.skeleton is saved for saved in work.reopened.values()):
        return analysis.viewed(release=work.release)
    return analysis


def as_viewed(analysis: Analysis, work: Work) -> Analysis:
    """With the parts of the work that change in a gesture, and need no job."""
    mode, value = work.threshold(Search.of(analysis.result))
    positions = analysis.positions
    if positions is not None and work.pinned:
        positions = placed(analysis.names, {**dict(zip(analysis.names, positions, strict=True)), **work.pinned})
    return analysis.viewed(
        threshold=(mode, min(value, analysis.result.skeleton.max_threshold) if mode == "t" else value),
        last_q=work.q,
        positions=positions,
        hidden=work.hidden,
    )


def _return_to_last_result() -> None:
    """So that after Cancel the settings on show are those of the graph on show."""
    state = session()
    key, search, earlier = state.memory.get("last result", (None, None, None))
    if state.work.earlier:
        search, earlier = state.work.earlier, None
    elif key != state.work.recipe.key or search == state.work.search:
        return
    change(search=search, earlier=earlier)
    state.message = Message("Cancelled. The settings are back as they were.", "info")


def find_result(work: Work, search: Search, on_cancel: Callable[[], None] | None = None) -> FdrResult | None:
    recipe, search_key, estimate_key = work.recipe, work.search_key(search), work.estimate_key(search)
    if len(recipe.data.names) > WIDE_TABLE:
        notice(f"{len(recipe.data.names):,} variables are too many to draw. Choose at most {WIDE_TABLE:,} of them.")
        page_link("data", "Narrow the table on the Data page", icon=":material/arrow_forward:")
        return None
    if result := work.reopened.get(estimate_key) or work.checks.get(estimate_key):
        return result
    skeleton = work.reopened.get(search_key)
    if skeleton is None:
        label = f"Searching with {METHODS[search.settings.method].label}"
        skeleton = compute(search_key, label, partial(_search, recipe, search), on_cancel=on_cancel)
    if skeleton is None:
        return None
    return compute(estimate_key, ESTIMATORS[search.estimator].label, estimation(skeleton, search), on_cancel=on_cancel)


def _search(recipe: Recipe, search: Search, progress: Progress) -> Skeleton:
    """Loading or compiling code is no part of a search's time. A quick search is simply timed again."""
    run = partial(run_search, recipe.data, search.settings, progress=progress)
    before = LOADING.seconds
    skeleton = run()
    own_time = skeleton.seconds - (LOADING.seconds - before)
    return run() if own_time < min(QUICK, skeleton.seconds) else replace(skeleton, seconds=own_time)


def estimation(skeleton: Skeleton, search: Search) -> Callable[[Progress], FdrResult]:
    return lambda progress: estimate_fdr(
        skeleton, search.estimator, resamples=search.resamples, seed=search.settings.seed, progress=progress
    )


def find_evaluation(recipe: Recipe, result: FdrResult) -> Evaluation | None:
    """None without a true graph, or with one that does not fit the data, which the page then says."""
    if recipe.truth is None:
        return None
    key = "evaluation", recipe.key, result, recipe.truth
    return compute(key, "Comparing with the true graph", lambda _: evaluate(result, recipe.truth), brief=True)


def find_positions(work: Work, evaluation: Evaluation | None, *results: FdrResult) -> Positions | None:
    """The layout, without the variables that were dragged."""
    recipe = work.recipe
    names = evaluation.truth.names if evaluation else recipe.data.names
    if any(name in work.places for name in names):
        return placed(names, work.places)
    # The estimator is left out of the key, so that choosing another one moves nothing.
    key = "layout", recipe.key, recipe.truth, *(result.skeleton for result in results)
    return compute(key, "Laying out the graph", lambda _: lay_out_result(results[0], evaluation, *results[1:]))
