"""The bound on the work at hubs: it grows with the pairs of a variable's neighbours, and not with their subsets."""

from typing import TYPE_CHECKING

from fdrcore.search.settings import Settings

if TYPE_CHECKING:
    from fdrcore.search.problem import Problem

POOL = 5


def hub_pool(settings: Settings) -> int | None:
    """Of how many of a variable's neighbours every subset is tried. With no `max_k`, of all."""
    return POOL if settings.runs("hub_bound") and settings.max_k is not None else None


def describe(problem: "Problem") -> str:
    sentence = "Subsets were tried exhaustively among each variable's strongest neighbours, and greedily beyond them."
    return sentence if hub_pool(problem.settings) else ""
