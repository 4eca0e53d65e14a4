"""Choosing the data and the search."""

from collections.abc import Hashable
from functools import partial

import streamlit as st

from fdrcore.limits import MIN_ROWS, WIDE_TABLE
from fdrcore.networks.catalogue import RANDOM_NAME
from fdrcore.networks.recipe import Recipe
from fdrcore.views.text.wording import counted
from pages.parts import fields
from pages.parts.options import SearchForm
from pages.parts.state import benchmarks
from pages.parts.state.loading import file_field, request, use, use_upload
from pages.parts.state.session import BENCHMARK, OWN, Search, current_recipe, session
from pages.parts.text import caption

EVERY_VARIABLE = -1
UPLOAD_HELP = (
    "A table (CSV, text, Excel, Parquet), a Bayesian network to sample (BIF, XMLBIF, NET, DSC, XDSL), "
    "or a saved analysis. It goes no further than the machine that runs this dashboard."
)


def choose_data() -> None:
    state = session()
    origin = fields.bound("origin", state.origin, partial(setattr, state, "origin"))
    st.segmented_control(
        "Data",
        (BENCHMARK, OWN),
        default=state.origin,
        required=True,
        width="stretch",
        label_visibility="collapsed",
        **origin,
    )
    if state.origin == BENCHMARK:
        _choose_benchmark(state.recipes[BENCHMARK])
    else:
        _choose_file(state.recipes.get(OWN))


def choose_search() -> None:
    form = SearchForm("search", lambda: session().search, _keep_search)
    form.main()
    _choose_target(current_recipe().data.names)
    with st.expander("Advanced"):
        form.advanced()


def _keep_search(search: Search) -> None:
    """The search that "Find more links" started from is only worth showing while its settings still match."""
    state = session()
    if search.settings != state.search.settings:
        state.earlier = None
    state.search = search


def _choose_benchmark(recipe: Recipe) -> None:
    def switch(name: str) -> None:
        request(lambda: use(benchmarks.benchmark(name, recipe.rows, recipe.seed)))

    size, entry = RANDOM_NAME.fullmatch(recipe.name), benchmarks.entry_of(recipe)
    chosen = size[1] if size else benchmarks.name_of(recipe)
    help_text = "A sample from a network whose true links are known, so that you can see every mistake."
    fields.choice("Network", benchmarks.CHOICES, "network", chosen, switch, help=help_text)
    if entry:
        caption(f"{entry.subject}. {entry.credit}.")
    if recipe.kind == "example":
        caption("The rows pool several experiments: a hidden cause, which makes links that the reference graph lacks.")
    if size:
        kind, variables, arcs = size[1], int(size[2]), int(size[3])

        def resize(variables: int, arcs: int) -> None:
            switch(f"{kind}-{variables}-{min(arcs, variables * (variables - 1) // 2)}")

        with st.container(horizontal=True, wrap=False):
            fields.number("Variables", 2, WIDE_TABLE, "variables", variables, lambda count: resize(count, arcs))
            fields.number("True links", 0, benchmarks.MAX_ARCS, "arcs", arcs, partial(resize, variables))
    _choose_sample(recipe)


def _choose_sample(recipe: Recipe) -> None:
    def redraw(option: str, value: int) -> None:
        request(lambda: use(recipe.revised(**{option: value})))

    if recipe.kind == "network":
        with st.container(horizontal=True, wrap=False):
            fields.number(
                "Rows", MIN_ROWS, benchmarks.MAX_SAMPLE, "rows", recipe.rows, partial(redraw, "rows"), step=500
            )
            help_text = "The random seed. Each number gives another sample."
            fields.number("Sample", 0, 10**9, "sample", recipe.seed, partial(redraw, "seed"), help=help_text)


def _choose_file(recipe: Recipe | None) -> None:
    file_field("Table, network or saved analysis", use_upload, help=UPLOAD_HELP)
    if recipe is None:
        st.page_link("pages/data.py", label="Or paste a table", icon=":material/content_paste:")
        return
    _choose_sample(recipe)
    notes = len(recipe.data.notes)
    label = f"{counted(notes, 'note')} on your file" if notes else "See how it was read"
    st.page_link("pages/data.py", label=label, icon=":material/info:")


def _choose_target(names: tuple[Hashable, ...]) -> None:
    def keep(variable: int) -> None:
        _keep_search(session().search.changed(target=None if variable == EVERY_VARIABLE else names[variable]))

    target = session().search.settings.target
    by_name = sorted(enumerate(map(str, names)), key=lambda item: item[1].casefold())
    labels = {EVERY_VARIABLE: "Every variable", **dict(by_name)}
    help_text = "Asking only for one variable's neighbours is a smaller family of tests, so it finds more of them."
    chosen = EVERY_VARIABLE if target is None else names.index(target)
    fields.choice("Links of", labels, f"target-{hash(names)}", chosen, keep, help=help_text)


def drop_unknown_target() -> None:
    state = session()
    if state.search.settings.target not in (None, *current_recipe().data.names):
        _keep_search(state.search.changed(target=None))
