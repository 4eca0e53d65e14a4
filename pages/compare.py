"""Which method or estimator?"""

from functools import partial

import streamlit as st

from fdrcore.views.charts.curves import Series
from fdrcore.views.comparison import comparison_table
from fdrcore.views.live.scenes import compare_scene
from fdrcore.views.text import wording
from fdrcore.vocabulary import METHODS
from pages.parts.live import View, build_view, follow_slider, show_view
from pages.parts.options import REPORT, SearchForm
from pages.parts.state.pipeline import find_evaluation, find_positions, find_result
from pages.parts.state.session import Search, current_recipe, session
from pages.parts.state.url import LETTERS
from pages.parts.text import caption, data_heading

state, recipe = session(), current_recipe()


def name_of(index: int) -> str:
    search = state.contenders[index]
    method = "Report's set-up" if search == REPORT else wording.search_name(search.settings)
    return f"{LETTERS[index].upper()}: {method}, {wording.SHORT_ESTIMATORS[search.estimator]}"


def contender(index: int) -> Search:
    return state.contenders[min(index, len(state.contenders) - 1)]


def replace_contender(index: int, *searches: Search) -> None:
    state.contenders = (*state.contenders[:index], *searches, *state.contenders[index + 1 :]) or state.contenders


def add_contender() -> None:
    used = {search.settings.method for search in state.contenders}
    method = next(method for method in ("consensus", *METHODS) if method not in used)
    state.contenders = (*state.contenders, Search().changed(method=method))[: len(LETTERS)]


def choose_contenders() -> None:
    for index in range(len(state.contenders)):
        with st.expander(name_of(index), key=f"contender-{index}"):
            form = SearchForm(f"contender-{index}", partial(contender, index), partial(replace_contender, index))
            form.main()
            with st.expander("Advanced", key=f"advanced-{index}"):
                form.advanced()
            alone = len(state.contenders) == 1
            st.button("Remove", f"remove-{index}", on_click=replace_contender, args=(index,), disabled=alone)
    full = len(state.contenders) == len(LETTERS)
    st.button("Add a search", icon=":material/add:", on_click=add_contender, disabled=full, width="stretch")


@st.fragment
def table_at_threshold(view: View, series: list[Series]) -> None:
    follow_slider(view)
    st.dataframe(comparison_table(series, state.threshold[1]), hide_index=True, key="comparison")
    if series[0].evaluation is None:
        caption("With a reference graph, added on the Data page, you also get ROC, precision and the realised FDR.")


def compare() -> None:
    with st.sidebar:
        choose_contenders()
    data_heading(recipe)
    series: list[Series] = []
    with st.container():
        for index, search in enumerate(state.contenders):
            if (result := find_result(recipe, search)) is None:
                return
            evaluation = find_evaluation(recipe, result) if not series or series[0].evaluation else None
            series.append(Series(name_of(index), result, evaluation, style=index))
        positions = find_positions(recipe, series[0].evaluation, *(one.result for one in series))
        if positions is None:
            return
        view = build_view(
            "compare", (recipe.key, positions.tobytes(), *series), lambda _: compare_scene(series, positions)
        )
    if view:
        show_view(view)
        table_at_threshold(view, series)


compare()
