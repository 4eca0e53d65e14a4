"""Names in the prior knowledge or the reference graph that match no variable."""

from fdrcore.data.names import Names
from fdrcore.data.notes import quoted
from fdrcore.networks.recipe import Recipe


def knowledge_mismatches(recipe: Recipe) -> list[str]:
    data = recipe.data
    sentences = [text for column, text in data.notes if column is None and text.startswith("The knowledge")]
    if unused := sorted(data.knowledge.names - set(data.names), key=str):
        sentences.append(f"The knowledge about {quoted(unused, 10)} was not used: no such variable is searched.")
    return sentences


def reference_mismatches(recipe: Recipe) -> list[str]:
    if recipe.truth is None:
        return []
    found = Names(recipe.data.names).matches(recipe.truth.names)
    absent = [name for name in recipe.truth.names if name not in found]
    sentence = (
        f"In the reference graph, but not among the variables: {quoted(absent, 10)}. Their links count as missed."
    )
    return [sentence] if absent else []


def mismatches(recipe: Recipe) -> list[str]:
    """Of what the user gave. A benchmark's own graph may name a variable that is constant in the sample."""
    return knowledge_mismatches(recipe) + (reference_mismatches(recipe) if recipe.reference else [])
