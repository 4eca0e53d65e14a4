"""From the options that `learn` and `check` share to a result."""

import sys
from argparse import Namespace
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from fdrcore.cli.console import say, watched
from fdrcore.cli.parser import given, given_fields
from fdrcore.data.choices import BY_COLUMN, Choices, Reading
from fdrcore.data.dataset import Dataset
from fdrcore.data.io.knowledge_files import ArcKind, read_knowledge
from fdrcore.data.io.sources import read_bytes
from fdrcore.data.knowledge import Knowledge
from fdrcore.data.names import Names
from fdrcore.data.narrowing import most_variable
from fdrcore.data.notes import summarise
from fdrcore.fdr.estimation import choose_estimator, estimate_fdr
from fdrcore.fdr.result import FdrResult
from fdrcore.networks.recipe import Recipe
from fdrcore.search.learning import run_search
from fdrcore.search.settings import Settings, check_count, default_method
from fdrcore.studies.design import report_settings


def settings_from(options: Namespace, **changes: Any) -> Settings:
    base = report_settings() if "report" in options else Settings()
    return replace(base, **given_fields(options, Settings) | changes)


def recipe_from(options: Namespace) -> Recipe:
    settings_from(options)  # a slip in these is refused before a large file is read
    choices: dict[str, Any] = {
        option: dict(values) if option in BY_COLUMN else values
        for option, values in given_fields(options, Choices).items()
    }
    recipe = Recipe(
        "table",
        Path(options.file).name,
        read_bytes(sys.stdin.buffer if options.file == "-" else options.file),
        reading=Reading(**given_fields(options, Reading)),
        choices=Choices(**choices),
        knowledge=_knowledge(options),
    )
    if "most_variable" in options:
        check_count("--most-variable", options.most_variable, least=2)
        return recipe.revised(choices=replace(recipe.choices, only=most_variable(recipe.data, options.most_variable)))
    return recipe


def _knowledge(options: Namespace) -> Knowledge:
    knowledge = read_knowledge(options.knowledge) if "knowledge" in options else Knowledge()
    for kind, path in given(options, "forbidden", "required").items():
        knowledge = knowledge.with_arcs_of(read_knowledge(path, arcs=cast(ArcKind, kind)))
    return knowledge


def analyse(options: Namespace, recipe: Recipe) -> FdrResult:
    data = recipe.data
    for line in summarise(data.notes):
        say(line)
    settings = settings_from(options, target=variable_named(options.target, data) if "target" in options else None)
    if "method" not in options:
        settings = replace(settings, method=default_method(settings.test, data))
    estimator = choose_estimator(settings.method, getattr(options, "estimator", "by" if "report" in options else None))
    with watched() as progress:
        skeleton = run_search(data, settings, progress=progress, **given(options, "threads"))
        return estimate_fdr(skeleton, estimator, progress=progress, **given(options, "resamples", "seed", "threads"))


def variable_named(text: str, data: Dataset) -> Hashable:
    """A variable's name may be a number, but the command line has only text. The search refuses an unknown one."""
    found = Names(data.names).find(text)
    return text if found is None else found
