"""`fdrcore study`."""

import logging
from argparse import Namespace
from itertools import count
from typing import Any

from fdrcore.cli.analysing import settings_from
from fdrcore.cli.console import check_outputs, print_table, save, say, watched
from fdrcore.cli.parser import given, given_fields
from fdrcore.errors import InputError
from fdrcore.search.settings import Settings
from fdrcore.studies.design import Study
from fdrcore.studies.journal import default_path
from fdrcore.studies.running import run_study


def run(options: Namespace) -> None:
    study = _design(options)
    path = getattr(options, "output", None) or default_path(study.conditions)
    if path.lower().endswith(".csv"):
        raise InputError("--output names the study's own .jsonl file. The CSV table goes to standard output.")
    check_outputs(list(given(options, "curves").values()), [path, *study.networks])
    if "cluster" in options:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for the failures that end in a message of ours
    new = count()

    def announce(_: object) -> None:
        if next(new) == 0:
            say(f"Finished replicates go to {path}. If this is stopped, the same command resumes it.")

    with watched() as progress:
        result = run_study(study, path=path, progress=progress, watch=announce, **given(options, "threads", "cluster"))
    if reused := len(result.runs) - next(new):
        say(f"{reused:,} of the {len(result.runs):,} replicates were already in {path}.")
    if "curves" in options:
        save(options.curves, result.curves)
    print_table(result.table.reset_index() if "wide" in options else result.summary)


def _design(options: Namespace) -> Study:
    design: dict[str, Any] = {"estimators": ["by"]} if "report" in options else {}
    design |= given_fields(options, Study)
    design["methods"] = {name: settings_from(options, method=name) for name in design.get("methods", [Settings.method])}
    return Study(**design)
