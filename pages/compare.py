"""Which method or estimator?"""

from collections.abc import Hashable, Sequence
from functools import partial

import streamlit as st

from fdrcore.findings.arrows.directions import Arrows
from fdrcore.views.charts.curves import Series
from fdrcore.views.comparison import comparison_table
from fdrcore.views.live.layout import Positions
from fdrcore.views.live.scales import slider_state
from fdrcore.views.live.scenes import compare_scene
from fdrcore.views.text import wording
from fdrcore.views.text.reproduction import changed_fields
from fdrcore.vocabulary import ESTIMATORS, METHODS
from pages.parts.explore.findings import arrows_of
from pages.parts.header import work_header
from pages.parts.live import Gestures, View, build_view, converse, keep_gestures, moved, show_view
from pages.parts.options import REPORT, SearchForm
from pages.parts.state.address import LETTERS
from pages.parts.state.pipeline import find_evaluation, find_positions, find_result
from pages.parts.state.session import change, work
from pages.parts.state.work import THOROUGH_METHOD, Search
from pages.parts.text import caption


def name_of(index: int, search: Search) -> str:
    """It holds every setting that is not a default, so different searches never share one."""
    estimator = ESTIMATORS[search.estimator]
    if search.settings == REPORT.settings:
        parts = ["Report's set-up", estimator.short]
    else:
        others = {
            name: value for name, value in changed_fields(search.settings).items() if name not in ("method", "test")
        }
        parts = [wording.search_name(search.settings), estimator.short]
        parts += [f"{name.replace('_', '-')} {'any' if value is None else value}" for name, value in others.items()]
    if estimator.resamples:
        parts.append(f"{search.resamples} resamples")
    return f"{LETTERS[index].upper()}: {', '.join(parts)}"


def contender(index: int) -> Search:
    return work().contenders[min(index, len(work().contenders) - 1)]


def with_contender(index: int, *searches: Search) -> tuple[Search, ...]:
    return (*work().contenders[:index], *searches, *work().contenders[index + 1 :])


def keep_contender(index: int, search: Search) -> None:
    change(contenders=with_contender(index, search))


def choose_contenders() -> None:
    """The keys hold the number of searches, so that a late click cannot reach the search that has moved up."""
    contenders = work().contenders
    for index, search in enumerate(contenders):
        name = f"contender-{index}-of-{len(contenders)}"
        with st.expander(name_of(index, search), key=name):
            form = SearchForm(name, partial(contender, index), partial(keep_contender, index))
            form.main()
            with st.expander("Advanced", key=f"advanced-{name}"):
                form.advanced()
            remove = partial(change, contenders=with_contender(index))
            st.button("Remove", f"remove-{name}", on_click=remove, disabled=len(contenders) == 1)
    used = {search.settings.method for search in contenders}
    method = next(method for method in (THOROUGH_METHOD, *METHODS) if method not in used)
    add = partial(change, contenders=(*contenders, Search().changed(method=method)))
    full = len(contenders) == len(LETTERS)
    st.button("Add a search", icon=":material/add:", on_click=add, disabled=full, width="stretch")


@st.fragment
def table_at_threshold(
    view: View, series: list[Series], names: Sequence[Hashable], positions: Positions, arrows: list[Arrows | None]
) -> None:
    def keep(gestures: Gestures) -> None:
        gestures.pop("hidden", None)  # this legend is the page's own
        keep_gestures(gestures, names=names, positions=positions)

    q = work().q
    converse(view, {"threshold": slider_state(("q", q), q), "moved": moved(names)}, keep)
    st.dataframe(comparison_table(series, q, arrows), hide_index=True, key="comparison")
    if series[0].evaluation is None:
        caption("With a reference graph, added on the Data page, you also get ROC, precision and the realised FDR.")


def compare() -> None:
    with st.sidebar:
        choose_contenders()
    work_header()
    recipe = work().recipe
    series: list[Series] = []
    with st.container():
        for index, search in enumerate(work().contenders):
            if (result := find_result(work(), search)) is None:
                return
            evaluation = find_evaluation(recipe, result) if not series or series[0].evaluation else None
            series.append(Series(name_of(index, search), result, evaluation, style=index))
        evaluation = series[0].evaluation
        if (positions := find_positions(work(), evaluation, *(one.result for one in series))) is None:
            return
        view = build_view(
            "compare", (recipe.key, positions.tobytes(), *series), lambda _: compare_scene(series, positions)
        )
    if view:
        show_view(view)
        with st.container():
            arrows = [arrows_of(one.result, str(index)) for index, one in enumerate(series)]
        table_at_threshold(view, series, evaluation.truth.names if evaluation else recipe.data.names, positions, arrows)


compare()
