"""The figures that Armen and Tsamardinos (2014) published, and a study's own beside them."""

from dataclasses import asdict
from functools import cache
from pathlib import PurePath

import pandas as pd

from fdrcore.paths import ASSETS
from fdrcore.studies.design import report_settings
from fdrcore.studies.summary import StudyResult
from fdrcore.vocabulary import METHODS, STEPS

TABLES = {
    "5": "Area under the ROC curve",
    "B.1": "0.05 less the realised FDR at q = 0.05",
    "B.2": "Power at q = 0.05",
    "B.4": "Underestimation",
    "B.5": "Overestimation",
    "B.6": "Undercontrol",
    "B.7": "Overcontrol",
    "B.8": "Power",
    "B.9": "Seconds to estimate",
    "B.10": "worst-max-k",
    "B.13": "Undercontrol by the relaxed definition",
    "C.10": "Mean FDR up to alpha",
    "C.11": "Mean power up to alpha",
    "C.17": "Seconds to search",
}
# Settings that can change a result of the report's searches.
DECISIVE = ("test", "reliability", "alpha", "max_k", "power_size", "target", *STEPS)


@cache
def published_values() -> pd.DataFrame:
    """One row for each cell: table, measure, method, estimator, network, n, published."""
    return pd.read_csv(ASSETS / "report_tables.csv", dtype={"table": str})


def beside_published(result: StudyResult) -> pd.DataFrame:
    """The rows of `result.summary` that the report has too, with its table and value. Only its own set-up counts.

    The report's tenth network is matched when it is given as a file named powerplant.
    """
    methods = {
        label: settings["method"]
        for label, settings in result.conditions["methods"].items()
        if _is_report_setup(settings) and not result.conditions["missing"]
    }
    ours = result.summary[result.summary.method.isin(list(methods))]
    ours = ours.assign(
        search=[methods[label] for label in ours.method], stem=[PurePath(name).stem.lower() for name in ours.network]
    )
    theirs = published_values().rename(columns={"method": "search", "network": "stem"})
    both = theirs.merge(ours.astype({"search": str, "stem": str}), on=["measure", "search", "estimator", "stem", "n"])
    return both[["table", "measure", "method", "estimator", "network", "n", "published", "value", "se"]]


def _is_report_setup(settings: dict[str, object]) -> bool:
    wanted = asdict(report_settings())
    names = DECISIVE + METHODS[str(settings["method"])].options
    return all(settings.get(name) == wanted[name] for name in names)
