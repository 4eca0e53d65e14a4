"""Moving between tables. Each keeps its own work, which is there again when the user comes back to it."""

from dataclasses import replace
from typing import Any

from fdrcore.data.matrices import SampleSizeNeeded
from fdrcore.errors import InputError
from fdrcore.networks.recipe import Recipe
from fdrcore.views.analysis import Analysis
from pages.parts.state import benchmarks
from pages.parts.state.allowance import allowance
from pages.parts.state.session import Message, change, session, work
from pages.parts.state.work import OnScale, Search, Work, default_search


class RejectedError(InputError):
    """A table that could not be read, but might be with other options."""

    def __init__(self, reason: str, recipe: Recipe) -> None:
        super().__init__(reason)
        self.recipe = recipe

    @property
    def asks_for_n(self) -> bool:
        return isinstance(self.__cause__, SampleSizeNeeded) or self.recipe.choices.n is not None


def use(recipe: Recipe) -> None:
    """The table on show, with other choices or another sample."""
    benchmarks.check_sample(recipe)
    change(recipe=recipe)


def benchmark_work(name: str, rows: int, seed: int) -> Work:
    """With whatever the user made of that benchmark before."""
    recipe = benchmarks.benchmark(name, rows, seed)
    table = benchmarks.name_of(recipe)
    if kept := session().tables.get(table):
        return kept.changed(recipe=kept.recipe.revised(rows=rows, seed=seed))
    return Work(table, recipe, default_search(recipe), contenders=work().contenders)


def open_benchmark(name: str, rows: int, seed: int) -> None:
    """The same search and view, on another network."""
    session().commit(_viewed_as_now(benchmark_work(name, rows, seed)))


def open_table(table: str) -> None:
    session().commit(session().tables[table])


def open_latest(own: bool) -> None:
    """The latest of the user's own tables, or of the benchmarks."""
    state = session()
    tables = [table for table, one in state.tables.items() if one.is_own == own]
    if tables:
        open_table(tables[-1])
    elif not own:
        state.commit(benchmark_work(benchmarks.DEFAULT_NETWORK, benchmarks.DEFAULT_ROWS, 0))
    state.awaits_upload = own and not tables


def close_table() -> None:
    """Undo brings it back."""
    state, closing = session(), work().table
    others = [table for table, one in state.shelf.items() if one.is_own]
    open_table(others[-1]) if others else open_latest(own=False)
    del state.shelf[closing]


def use_upload(name: str, content: bytes) -> None:
    """A table, a network to sample, or a saved analysis. A file that is already open comes back with its work."""
    from fdrcore.data.io.sources import is_analysis
    from fdrcore.views.export.saving import open_analysis

    state, recipe = session(), None
    try:
        if is_analysis(content):
            state.commit(_reopened(open_analysis(content)))
            return
        upload = Recipe.of_upload(name, content)
        if same := _of_same_file(upload):
            state.commit(same[0])
            state.message = Message(f"{name} was already open, so here it is as you left it.", "info")
            return
        table, recipe = _next_table(), upload
        benchmarks.check_sample(recipe)
        state.commit(_viewed_as_now(Work(table, recipe, default_search(recipe))))
    except InputError as error:
        reason = f"{name} was not loaded. {error}"
        raise (RejectedError(reason, recipe) if recipe and recipe.kind == "table" else InputError(reason)) from error


def use_matrix(recipe: Recipe, n: int) -> None:
    """An upload that was waiting for its number of observations."""
    recipe = recipe.revised(choices=replace(recipe.choices, n=n))
    try:
        session().commit(_viewed_as_now(Work(_next_table(), recipe, default_search(recipe))))
    except InputError as error:
        raise RejectedError(f"{recipe.name} was not loaded. {error}", recipe) from error
    session().message = None


def reread(recipe: Recipe, **options: Any) -> None:
    """Options that fail are kept on show, because it can take two changes to get a file right."""
    revised = recipe.revised(reading=replace(recipe.reading, **options))
    try:
        session().commit(_work_for_reading(revised))
    except InputError as error:
        raise RejectedError(f"{recipe.name} can't be read that way. {error}", revised) from error
    session().message = None


def _work_for_reading(recipe: Recipe) -> Work:
    """Another sheet or header makes another table, so that the work on the first is there when the user returns."""
    now, table = work(), recipe.table
    same_file = _of_same_file(recipe)
    matches = [one for one in same_file if one.recipe.table.equals(table)] or [
        one
        for one in same_file
        if one.recipe.reading.sheet == recipe.reading.sheet and one.recipe.table.columns.equals(table.columns)
    ]
    if matches:
        return matches[0].changed(recipe=matches[0].recipe.revised(reading=recipe.reading).knowing(table=table))
    try:
        recipe = recipe.fitted_to_table()
        _ = recipe.data
    except InputError:  # what suited one sheet may not suit another
        recipe = Recipe(recipe.kind, recipe.name, recipe.content, reading=recipe.reading).knowing(table=table)
    is_spare = now in same_file and not (now.is_edited or now.places or now.checks or now.reopened)
    return _viewed_as_now(Work(now.table if is_spare else _next_table(), recipe, default_search(recipe)))


def _of_same_file(recipe: Recipe) -> list[Work]:
    """The latest comes first."""
    return [one for one in reversed(session().tables.values()) if one.recipe.origin_key == recipe.origin_key]


def _next_table() -> str:
    state = session()
    if sum(one.is_own for one in state.tables.values()) >= allowance().tables:
        raise InputError(f"This server holds {allowance().tables} tables for each tab. Close one first.")
    state.memory["uploads"] = state.memory.get("uploads", 0) + 1
    return str(state.memory["uploads"])


def _viewed_as_now(other: Work) -> Work:
    """Settings that the user chose carry over. A variable's name and the layout belong to one table, and do not."""
    now, target = work(), other.search.settings.target
    search = now.earlier or now.search
    if search.settings.method == default_search(now.recipe, search.settings.test).settings.method:
        search = search.changed(method=default_search(other.recipe, search.settings.test).settings.method)
    view = {name: getattr(now, name) for name in ("contenders", "q", "overlays", "relaxed")}
    return other.changed(search=search.changed(target=target), earlier=None, t=None, **view)


def _reopened(analysis: Analysis) -> Work:
    assert analysis.recipe
    recipe, search, (mode, value) = analysis.recipe, Search.of(analysis.result), analysis.threshold
    benchmarks.check_sample(recipe)
    for other in analysis.other_estimates:
        search = search.changed(resamples=other.resamples or search.resamples)
    places = {} if analysis.positions is None else dict(zip(analysis.names, analysis.layout.tolist(), strict=True))
    opened = Work(
        _next_table(),
        recipe,
        search,
        earlier=Search.of(analysis.before) if analysis.before else None,
        contenders=work().contenders,
        q=analysis.q,
        t=OnScale(search.scale, value) if mode == "t" else None,
        overlays=analysis.overlays,
        hidden=analysis.hidden,
        places=places,
    )
    results: dict[Any, Any] = {}
    for result in filter(None, [analysis.result, analysis.before]):
        results[opened.search_key(Search.of(result))] = result.skeleton
        results[opened.estimate_key(Search.of(result))] = result
    checks = {opened.check_key(name): outcome for name, outcome in analysis.checks.items()}
    return replace(opened, checks=checks, reopened=results, release=analysis.release)
