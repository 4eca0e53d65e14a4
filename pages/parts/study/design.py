"""The Study page's sidebar: a preset, and the design that it fills in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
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
from pages.parts import fields
from pages.parts.options import MAX_RESAMPLES
from pages.parts.state.allowance import allowance
from pages.parts.state.benchmarks import MAX_SEED
from pages.parts.state.loading import file_field
from pages.parts.text import caption

RANDOM_NETWORKS = (
    "gaussian-50-100",
    "categorical-50-75",
    "mixed-30-45",
    "gaussian-15-15-groups",
    "gaussian-15-15-series",
)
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
    "arrows": False,
    "relaxed": False,
    "seed": 0,
}
REPORT = _search_widgets(report_settings()) | {"estimators": ["by"], "resamples": REPORT_RESAMPLES}
SMALL = {"networks": ["alarm", "insurance", "win95pts"], "sizes": ["1000"], "replicates": 10}
BY_CAUSE = {"error_types": True, "replicates": 5}
RESAMPLED = {"estimators": ["by", "bootstrap", "permutation"], "replicates": 3}

PRESETS = {
    "Does MMPC hold?": Preset({}),
    "Does consensus hold?": Preset({"methods": ["consensus"], "sizes": ["100", "1000"], "replicates": 5}),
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


@dataclass(frozen=True, eq=False)
class Design:
    """What the sidebar holds."""

    preset: str = next(iter(PRESETS))
    options: Mapping[str, Any] = field(default_factory=DEFAULTS.copy)
    own_networks: Mapping[str, Network] = field(default_factory=dict)  # by the names of their files
    chart: str = "control"

    def study(self) -> Study:
        options = dict(self.options)
        networks, sizes, methods = (options.pop(name) for name in ("networks", "sizes", "methods"))
        for chosen, noun in (
            (networks or self.own_networks, "network"),
            (sizes, "number of rows"),
            (methods, "method"),
        ):
            if not chosen:
                raise InputError(f"Choose at least one {noun}.")
        search = {name: options.pop(name) for name in _search_widgets(Settings())}
        base = report_settings() if search == _search_widgets(report_settings()) else Settings(**search)
        study = Study(
            networks={name: load_network(name) for name in networks} | dict(self.own_networks)
            if self.own_networks
            else tuple(networks),
            sizes=sorted(map(_row_count, sizes)),
            methods={method: replace(base, method=method) for method in methods},
            estimators=options.pop("estimators") or (None,),
            missing=options.pop("missing") / 100,
            **options,
        )
        if max(study.sizes) * max(len(one.names) for one in study.sources.values()) > allowance().sample_cells:
            raise InputError(
                f"This server draws samples of at most {allowance().sample_cells:,} cells. Use fewer rows."
            )
        return study


class DesignForm:
    """Shows `design()`, and passes each change to `keep`."""

    def __init__(self, design: Callable[[], Design], keep: Callable[[Design], None]) -> None:
        self.design, self.keep = design, keep

    def show(self) -> None:
        help_text = "The figures and tables are those of Armen and Tsamardinos (2014), with their settings."
        presets = {name: name for name in PRESETS}
        fields.choice("Start from", presets, "study-preset", self.design().preset, self._start_from, help=help_text)
        help_text = "Each has a known graph. A random network's name gives its kind, variables and links."
        networks = {name: network_title(name) for name in (*CATALOGUE, *RANDOM_NETWORKS)}
        self._several("Networks", networks, "networks", help=help_text)
        sizes = {size: size for size in (*SIZES, *self.design().options["sizes"])}
        self._several("Rows in a sample", sizes, "sizes", accept_new_options=True, help="Or type any.")
        fields.number("Samples of each", 1, MOST_REPLICATES, *self._field("replicates"), help="The report used 100.")
        self._several("Methods", {name: term.label for name, term in METHODS.items()}, "methods")
        estimators = {name: term.label for name, term in ESTIMATORS.items()}
        self._several("Estimators", estimators, "estimators", placeholder="Each method's own")
        with st.expander("Advanced"):
            self._advanced()
            self._own_networks()

    def _advanced(self) -> None:
        fields.term("Test", TESTS, *self._field("test"))
        fields.term("Tests with few rows", RELIABILITY_RULES, *self._field("reliability"))
        fields.number("Search level α", 0.0001, 0.5, *self._field("alpha"), step=0.01, format="%g")
        sizes = {size: str(size) for size in range(11)} | {None: "No limit"}
        fields.choice("Largest conditioning set", sizes, *self._field("max_k"))
        fields.number("Resamples", 1, MAX_RESAMPLES, *self._field("resamples"), help="For bootstrap and permutation.")
        fields.number("Values missing, %", 0, 90, *self._field("missing"), step=5)
        fields.number("Seed", 0, MAX_SEED, *self._field("seed"))
        fields.toggle("Count errors by cause", *self._field("error_types"))
        fields.toggle("Also score arrows", *self._field("arrows"))
        help_text = "Excuses the false links that no reliable test could have removed."
        fields.toggle("Also score the relaxed FDR", *self._field("relaxed"), help=help_text)

    def _own_networks(self) -> None:
        def keep(networks: Mapping[str, Network]) -> None:
            self.keep(replace(self.design(), own_networks=networks))

        def add(name: str, content: bytes) -> None:
            keep({**self.design().own_networks, name: load_network(content)})

        file_field("Networks of your own", add, accept_multiple_files=True)
        own = self.design().own_networks
        for name in own:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                caption(name)
                others = {other: network for other, network in own.items() if other != name}
                st.button("Remove", f"remove-{name}", on_click=keep, args=(others,), type="tertiary")

    def _field(self, name: str) -> tuple[str, Any, fields.Apply]:
        def apply(value: Any) -> None:
            self.keep(replace(self.design(), options={**self.design().options, name: value}))

        return f"study-{name}", self.design().options[name], apply

    def _several(self, label: str, labels: Mapping[str, str], name: str, **options: Any) -> None:
        key, value, apply = self._field(name)
        st.multiselect(
            label, labels, value, lambda one: labels.get(one, one), **fields.bound(key, value, apply), **options
        )

    def _start_from(self, name: str) -> None:
        preset = PRESETS[name]
        self.keep(replace(self.design(), preset=name, options=DEFAULTS | preset.changes, chart=preset.chart))


def _row_count(text: str) -> int:
    digits = text.replace(",", "").replace(" ", "")
    if not digits.isdecimal():
        raise InputError(f"A number of rows must be a whole number, not {text!r}.")
    return int(digits)
