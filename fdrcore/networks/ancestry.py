"""Directed graphs, as the parents of each variable."""

from collections.abc import Collection, Iterable, Mapping, Sequence

Parents = tuple[tuple[int, ...], ...]


def ancestors(parents: Sequence[Collection[int]] | Mapping[int, Collection[int]], variables: Iterable[int]) -> set[int]:
    """The variables and all their ancestors."""
    found = set(variables)
    waiting = list(found)
    while waiting:
        for parent in parents[waiting.pop()]:
            if parent not in found:
                found.add(parent)
                waiting.append(parent)
    return found
