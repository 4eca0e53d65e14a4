"""How the Data page's widgets change the recipe. A change that cannot be made leaves the recipe as it was."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from fdrcore.limits import MAX_GRAPH_BYTES
from pages.parts.state.loading import file_field, request
from pages.parts.state.session import current_recipe
from pages.parts.state.tables import use


def revise(**changes: Any) -> None:
    request(lambda: use(current_recipe().revised(**changes)))


def choose(names: Iterable[Hashable], **changes: Any) -> None:
    """Takes what `Choices.changed` does."""
    revise(choices=current_recipe().choices.changed(names, **changes))


def graph_file(label: str, load: Callable[[bytes], object]) -> None:
    file_field(label, lambda _, content: load(content), max_upload_size=MAX_GRAPH_BYTES >> 20)
