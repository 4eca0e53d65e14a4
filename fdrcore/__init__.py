"""Which links in this network can I trust?"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Names load on first use, so that `fdrcore --help` does not wait for Numba and pandas.
_HOMES = {
    "Cancelled": "errors",
    "InputError": "errors",
    "Progress": "runtime.progress",
    "Dataset": "data.dataset",
    "Knowledge": "data.knowledge",
    "prepare": "data.preparation",
    "read_table": "data.io.reading",
    "read_knowledge": "data.io.knowledge_files",
    "load_network": "networks.catalogue",
    "load_example": "networks.catalogue",
    "random_network": "networks.random",
    "read_graph": "networks.formats.graph_text",
    "Settings": "search.settings",
    "Skeleton": "search.skeleton",
    "learn": "search.learning",
    "explain": "search.explain.explanation",
    "orient": "findings.orientation",
    "FdrResult": "fdr.result",
    "estimate_fdr": "fdr.estimation",
    "stability": "fdr.stability",
    "export": "views.export.exports",
    "open_analysis": "views.export.saving",
    "evaluate": "evaluation.scoring",
    "classify_errors": "evaluation.error_types",
    "relax": "evaluation.relaxed",
    "worst_max_k": "evaluation.relaxed",
    "worst_min_n": "evaluation.relaxed",
    "check_calibration": "studies.calibration",
    "Study": "studies.design",
    "report_settings": "studies.design",
    "run_study": "studies.running",
    "read_study": "studies.journal",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fdrcore' has no attribute {name!r}")
    return getattr(import_module(f"fdrcore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
