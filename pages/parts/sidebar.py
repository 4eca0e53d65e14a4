"""Choosing the data and the search."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import streamlit as st

from fdrcore.data.notes import plural, summarise
from fdrcore.limits import MIN_ROWS, WIDE_TABLE
from fdrcore.networks.catalogue import RANDOM_NAME
from fdrcore.networks.recipe import Recipe
from fdrcore.views.text.wording import distinct_labels
from pages.parts import fields
from pages.parts.data.changes import revise
from pages.parts.options import SearchForm
from pages.parts.state import benchmarks, tables
from pages.parts.state.loading import file_field, request
from pages.parts.state.session import change, session, work
from pages.parts.state.work import Search
from pages.parts.text import caption, page_link

BENCHMARK, OWN = "Benchmark", "Your data"
EVERY_VARIABLE = -1
UPLOAD_HELP = (
    "A table (CSV, text, Excel, Parquet), a Bayesian network to sample (BIF, XMLBIF, NET, DSC, XDSL), "
    "or a saved analysis. It goes no further than the machine that runs this dashboard."
)

ROW_KINDS = {"": "Independently", "groups": "In groups of 5", "series": "As one series", "panel": "As series of 20"}


def choose_data() -> None:
    state = session()
    origin = OWN if state.work.is_own or state.awaits_upload else BENCHMARK
    st.segmented_control(
        "Data",
        (BENCHMARK, OWN),
        default=origin,
        required=True,
        width="stretch",
        label_visibility="collapsed",
        **fields.bound("origin", origin, lambda new: request(partial(tables.open_latest, own=new == OWN))),
    )
    if origin == BENCHMARK:
        _choose_benchmark(state.work.recipe)
    else:
        _choose_file()


def choose_search() -> None:
    form = SearchForm("search", lambda: work().search, _keep_search)
    form.main()
    _choose_target(work().recipe.data.names)
    with st.expander("Advanced"):
        form.advanced()


def _keep_search(search: Search) -> None:
    change(search=search)


def _choose_benchmark(recipe: Recipe) -> None:
    def switch(name: str) -> None:
        request(lambda: tables.open_benchmark(name, work().recipe.rows, work().recipe.seed))

    size, entry = RANDOM_NAME.fullmatch(recipe.name), benchmarks.entry_of(recipe)
    chosen = size[1] if size else benchmarks.name_of(recipe)
    help_text = "A sample from a network whose true links are known, so that you can see every mistake."
    fields.choice("Network", benchmarks.CHOICES, "network", chosen, switch, help=help_text)
    if entry:
        caption(f"{entry.subject}. {entry.credit}.")
    if recipe.kind == "example":
        caption("The rows hold several experiments. Pooling them makes links that the reference graph lacks.")
        choices = recipe.choices
        fields.toggle(
            "Pool the experiments",
            "pool",
            choices.time is False,
            lambda pooled: revise(choices=replace(choices, time=False if pooled else None, lags=None)),
        )
    if size:
        kind, variables, arcs, rows = size[1], int(size[2]), int(size[3]), size[5] or ""

        def resize(variables: int, arcs: int, rows: str = rows) -> None:
            switch(f"{kind}-{variables}-{min(arcs, variables * (variables - 1) // 2)}-{rows}".rstrip("-"))

        with st.container(horizontal=True, wrap=False):
            fields.number("Variables", 2, WIDE_TABLE, "variables", variables, lambda count: resize(count, arcs))
            fields.number("True links", 0, benchmarks.MAX_ARCS, "arcs", arcs, partial(resize, variables))
        fields.choice("How rows are drawn", ROW_KINDS, "row-kind", rows, partial(resize, variables, arcs))
    _choose_sample(recipe)


def _choose_sample(recipe: Recipe) -> None:
    def redraw(option: str, value: int) -> None:
        request(lambda: tables.use(work().recipe.revised(**{option: value})))

    if recipe.kind == "network":
        with st.container(horizontal=True, wrap=False):
            fields.number(
                "Rows", MIN_ROWS, benchmarks.MAX_SAMPLE, "rows", recipe.rows, partial(redraw, "rows"), step=500
            )
            help_text = "The random seed. Each number gives another sample."
            fields.number(
                "Sample", 0, benchmarks.MAX_SEED, "sample", recipe.seed, partial(redraw, "seed"), help=help_text
            )


def _choose_file() -> None:
    file_field("Table, network or saved analysis", tables.use_upload, help=UPLOAD_HELP)
    if not work().is_own:
        page_link("data", "Or paste a table", icon=":material/content_paste:")
        return
    recipe = work().recipe
    _choose_table()
    _choose_sample(recipe)
    notes = len(summarise(recipe.data.notes))
    label = f"{plural(notes, 'note')} on your file" if notes else "See how it was read"
    page_link("data", label, icon=":material/info:")


def _choose_table() -> None:
    own = sorted((one for one in session().tables.values() if one.is_own), key=lambda one: int(one.table))
    if len(own) < 2:
        return
    titles = {one.table: ", ".join(map(str, filter(None, [one.recipe.name, one.recipe.reading.sheet]))) for one in own}
    repeats = Counter(titles.values())
    labels = {table: f"{title} ({table})" if repeats[title] > 1 else title for table, title in titles.items()}
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
        key = f"table-{hash(tuple(labels.items()))}"
        fields.choice(
            "Your tables", labels, key, work().table, lambda table: request(partial(tables.open_table, table))
        )
        st.button("Close", f"close-{work().table}", on_click=request, args=(tables.close_table,), type="tertiary")


def _choose_target(names: tuple[Hashable, ...]) -> None:
    def keep(variable: int) -> None:
        _keep_search(work().search.changed(target=None if variable == EVERY_VARIABLE else names[variable]))

    target = work().search.settings.target
    by_name = sorted(enumerate(distinct_labels(names, width=24).values()), key=lambda item: item[1].casefold())
    labels = {EVERY_VARIABLE: "Every variable", **dict(by_name)}
    help_text = "Asking only for one variable's neighbours is a smaller family of tests, so it finds more of them."
    chosen = EVERY_VARIABLE if target is None else names.index(target)
    fields.choice("Links of", labels, f"target-{hash(names)}", chosen, keep, help=help_text)
