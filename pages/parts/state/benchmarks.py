"""The tables that ship with the dashboard, by the names that its chooser and its links use."""

from math import inf

from fdrcore.errors import InputError
from fdrcore.limits import WIDE_TABLE
from fdrcore.networks.catalogue import CATALOGUE, EXAMPLES, RANDOM_NAME, Entry
from fdrcore.networks.random import RANDOM_KINDS
from fdrcore.networks.recipe import Recipe
from pages.parts.state.allowance import allowance

REAL = "real-"
DEFAULT_NETWORK, DEFAULT_ROWS = "alarm", 1000
MAX_SAMPLE = 1_000_000
MAX_SEED = 10**9
MAX_ARCS = 10 * WIDE_TABLE

CHOICES = {
    **{name: f"{entry.title} ({entry.variables:,} variables)" for name, entry in CATALOGUE.items()},
    **{REAL + name: f"{entry.title} (real data)" for name, entry in EXAMPLES.items()},
    **{kind: f"Random, {kind.capitalize()}" for kind in RANDOM_KINDS},
}


def benchmark(name: str = DEFAULT_NETWORK, rows: int = DEFAULT_ROWS, seed: int = 0) -> Recipe:
    """A name can come from anyone's link, so it is never taken for a path on the server."""
    if name in RANDOM_KINDS:
        name += "-50-75"
    size = RANDOM_NAME.fullmatch(name)
    if not (name in CHOICES or (size and int(size[2]) <= WIDE_TABLE and int(size[3]) <= MAX_ARCS)):
        raise InputError(f"There is no benchmark called {name!r}. Choose one in the sidebar.")
    if name.startswith(REAL):
        return Recipe("example", name.removeprefix(REAL), rows=rows, seed=seed)
    check_sample(recipe := Recipe("network", name, rows=rows, seed=seed))
    return recipe


def check_sample(recipe: Recipe) -> None:
    if recipe.kind != "network":
        return
    if not 0 < recipe.rows <= MAX_SAMPLE:
        raise InputError(f"A sample has at most {MAX_SAMPLE:,} rows.")
    cells = allowance().sample_cells
    if cells < inf and recipe.network and recipe.rows > (most := int(cells // len(recipe.network.names))):
        raise InputError(f"This server draws at most {most:,} rows from that network.")


def name_of(recipe: Recipe) -> str:
    return REAL + recipe.name if recipe.kind == "example" else recipe.name


def entry_of(recipe: Recipe) -> Entry | None:
    entries = EXAMPLES if recipe.kind == "example" else CATALOGUE
    return entries.get(recipe.name) if recipe.content is None else None


def title_of(recipe: Recipe) -> str:
    if entry := entry_of(recipe):
        return entry.title
    return f"Random network ({recipe.name.partition('-')[0].capitalize()})" if recipe.content is None else recipe.name
