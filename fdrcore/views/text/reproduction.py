"""The lines of Python that reproduce an analysis."""

from dataclasses import fields
from typing import Any

from fdrcore.networks.recipe import Recipe
from fdrcore.views.analysis import Analysis
from fdrcore.views.overlays import DIRECTIONS


def python_lines(analysis: Analysis) -> str:
    result, recipe = analysis.result, analysis.recipe
    groups = analysis.differences
    resampling = {"resamples": result.resamples, "seed": result.seed} if result.resamples else {}
    choices = changed_fields(recipe.choices) if recipe else {}
    search = {"method": result.skeleton.settings.method} | changed_fields(result.skeleton.settings)
    lines = ["import fdrcore", "", _table_line(recipe)]
    if knowledge := result.skeleton.data.knowledge:
        parts = {
            name: sorted(part, key=str) if isinstance(part, frozenset) else part
            for name, part in changed_fields(knowledge).items()
        }
        lines.append(f"knowledge = {_call('fdrcore.Knowledge', **parts)}")
    return "\n".join(
        [
            *lines,
            f"data = {_call('fdrcore.prepare', 'table', *['knowledge=knowledge'] * bool(knowledge), **choices)}",
            f"skeleton = {_call('fdrcore.learn', 'data', **search)}",
            f"result = {_call('fdrcore.estimate_fdr', 'skeleton', estimator=result.estimator, **resampling)}",
            f"links = {_call('result.select', **analysis.level)}",
            *(
                [f"arrows = {_call('fdrcore.directions', 'result', q=analysis.claimed_fdr)}"]
                * (DIRECTIONS in analysis.overlays)
            ),
            *([f"differing = {_call('fdrcore.differences', 'result', by=groups.by)}"] if groups else []),
        ]
    )


def _table_line(recipe: Recipe | None) -> str:
    if recipe is None:
        return "table = ...  # your DataFrame; pass your own choices to prepare as well"
    if recipe.kind == "network":
        return f"table = fdrcore.load_network({recipe.name!r}).sample({recipe.rows}, seed={recipe.seed})"
    if recipe.kind == "example":
        return f"table, reference = fdrcore.load_example({recipe.name!r})"
    return f"table = {_call('fdrcore.read_table', repr(recipe.name), **changed_fields(recipe.reading))}"


def changed_fields(options: Any) -> dict[str, Any]:
    """The fields of a dataclass that differ from their defaults."""
    defaults = vars(type(options)())
    return {
        field.name: value
        for field in fields(options)
        if (value := getattr(options, field.name)) != defaults[field.name]
    }


def _call(function: str, *code: str, **options: Any) -> str:
    return f"{function}({', '.join([*code, *(f'{name}={value!r}' for name, value in options.items())])})"
