"""The Study page's sidebar: a preset, and the design that it fills in."""

from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from fdrcore.errors import InputError
from fdrcore.fdr.estimation import RESAMPLES
from fdrcore.networks.catalogue import CATALOGUE, load_network
from fdrcore.networks.network import Network
from fdrcore.search.settings import Settings
from fdrcore.studies.design import REPORT_NETWORKS, REPORT_RESAMPLES, REPORT_SIZES, Study, report_settings
from fdrcore.views.charts.study_charts import CHARTS, ERROR_CHARTS, network_title
from fdrcore.vocabulary import ESTIMATORS, METHODS, RELIABILITY_RULES, TESTS

RANDOM_NETWORKS = ("gaussian-50-100", "categorical-50-75", "mixed-30-45")
SIZES = ("100", "300", "1000", "3000", "10000")
MOST_REPLICATES = 1000


class Preset(NamedTuple):
    changes: dict[str, Any]  # to the widgets of DEFAULTS
    chart: str = "control"


def _search_widgets(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in ("test", "reliability", "alpha", "max_k")}


DEFAULTS = _search_widgets(Settings()) | {
    "networks": list(REPORT_NETWORKS),
    "sizes": list(map(str, REPORT_SIZES)),
    "replicates": 20,
    "methods": ["mmpc"],
    "estimators": [],
    "resamples": RESAMPLES,
    "missing": 0,
    "error_types": False,
    "relaxed": False,
    "seed": 0,
}
REPORT = _search_widgets(report_settings()) | {"estimators": ["by"], "resamples": REPORT_RESAMPLES}
SMALL = {"networks": ["alarm", "insurance", "win95pts"], "sizes": ["1000"], "replicates": 10}
BY_CAUSE = {"error_types": True, "replicates": 5}
RESAMPLED = {"estimators": ["by", "bootstrap", "permutation"], "replicates": 3}

PRESETS = {
    "Does the default hold?": Preset({}),
    "Methods side by side": Preset(SMALL | {"methods": list(METHODS)}, "power"),
    "Estimators side by side": Preset(SMALL | {"estimators": ["bh", "by", "bootstrap", "permutation"]}),
    **{
        CHARTS[name].title: Preset(REPORT | (BY_CAUSE if name in ERROR_CHARTS else {}), name)
        for name in ("4", "5", "6", "8", "10", "11")
    },
    "Tables B.1, B.2: PC and PC-FDR": Preset(REPORT | {"methods": ["pc", "pc-fdr"]}),
    "Tables B.4 to B.9: estimators": Preset(REPORT | RESAMPLED),
    "Tables B.10, B.13: relaxed FDR": Preset(REPORT | {"relaxed": True}),
}


def kept(name: str) -> dict[str, Any]:
    """The keywords of a widget on this page, which keeps its value while other pages are open."""
    return {"key": f"study-{name}", "persist_state": "session"}


def choose_design() -> Study:
    """Draws every widget, and only then raises an InputError if they make no study."""
    if "study-networks" not in st.session_state:
        _apply_preset()
    presets_help = "The figures and tables are those of Armen and Tsamardinos (2014), with their settings."
    st.selectbox("Start from", list(PRESETS), on_change=_apply_preset, help=presets_help, **kept("preset"))
    networks = st.multiselect(
        "Networks",
        [*CATALOGUE, *RANDOM_NETWORKS],
        format_func=network_title,
        help="Each has a known graph. A random network's name gives its kind, variables and links.",
        **kept("networks"),
    )
    sizes = st.multiselect("Rows in a sample", SIZES, accept_new_options=True, help="Or type any.", **kept("sizes"))
    replicates = st.number_input(
        "Samples of each", 1, MOST_REPLICATES, help="The report used 100.", **kept("replicates")
    )
    methods = st.multiselect("Methods", list(METHODS), format_func=lambda name: METHODS[name].label, **kept("methods"))
    estimators = st.multiselect(
        "Estimators",
        list(ESTIMATORS),
        format_func=lambda name: ESTIMATORS[name].label,
        placeholder="Each method's own",
        **kept("estimators"),
    )
    with st.expander("Advanced"):
        search, extras = _search_options(), _extras()
        files = st.file_uploader("Networks of your own", accept_multiple_files=True, key="study-files")

    own = {file.name: _read_network(file.getvalue()) for file in files}
    for chosen, noun in ((networks or own, "network"), (sizes, "number of rows"), (methods, "method")):
        if not chosen:
            raise InputError(f"Choose at least one {noun}.")
    base = report_settings() if search == _search_widgets(report_settings()) else Settings(**search)
    return Study(
        networks={name: load_network(name) for name in networks} | own if own else tuple(networks),
        sizes=sorted(map(_row_count, sizes)),
        replicates=replicates,
        methods={method: replace(base, method=method) for method in methods},
        estimators=estimators or (None,),
        **extras,
    )


def _search_options() -> dict[str, Any]:
    rules = RELIABILITY_RULES
    return {
        "test": st.selectbox("Test", list(TESTS), format_func=lambda name: TESTS[name].label, **kept("test")),
        "reliability": st.selectbox(
            "Skipping", list(rules), format_func=lambda name: rules[name].label, **kept("reliability")
        ),
        "alpha": st.number_input("Level of each test, alpha", 0.0001, 0.5, step=0.01, format="%g", **kept("alpha")),
        "max_k": st.number_input("Largest conditioning set", 0, 30, None, placeholder="No limit", **kept("max_k")),
    }


def _extras() -> dict[str, Any]:
    relaxed_help = "Excuses the false links that no reliable test could have removed."
    return {
        "resamples": st.number_input("Resamples", 1, 1000, help="For bootstrap and permutation.", **kept("resamples")),
        "missing": st.number_input("Values missing, %", 0, 90, step=5, **kept("missing")) / 100,
        "seed": st.number_input("Seed", 0, **kept("seed")),
        "error_types": st.toggle("Count errors by cause", **kept("error_types")),
        "relaxed": st.toggle("Also score the relaxed FDR", help=relaxed_help, **kept("relaxed")),
    }


def _apply_preset() -> None:
    preset = PRESETS[st.session_state.get("study-preset", next(iter(PRESETS)))]
    for name, value in (DEFAULTS | preset.changes | {"chart": preset.chart}).items():
        st.session_state[f"study-{name}"] = value


def _row_count(text: str) -> int:
    digits = text.replace(",", "").replace(" ", "")
    if not digits.isdecimal():
        raise InputError(f"A number of rows must be a whole number, not {text!r}.")
    return int(digits)


@st.cache_resource(max_entries=8, show_spinner=False, scope="session")
def _read_network(content: bytes) -> Network:
    return load_network(content)
