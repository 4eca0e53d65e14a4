"""A graph that the user holds to be true."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from fdrcore.data.knowledge import Arc
from fdrcore.data.names import Names
from fdrcore.errors import InputError


@dataclass(frozen=True)
class ReferenceGraph:
    """Each link is in `arcs`, from cause to effect, or in `undirected`, and never in both."""

    names: tuple[Hashable, ...]
    arcs: tuple[Arc, ...]
    undirected: tuple[Arc, ...] = ()
    by_position: bool = False  # the names only count a table's columns, as in a matrix that has none
    ids: tuple[Hashable, ...] = ()  # of each node, where `names` are its labels

    @property
    def links(self) -> tuple[Arc, ...]:
        return self.arcs + self.undirected

    @classmethod
    def of(cls, arcs: Iterable[tuple[str, str]], names: Iterable[str] = ()) -> "ReferenceGraph":
        """A link that is given in both directions is undirected. `names` may add variables that have no link."""
        given = dict.fromkeys(arc for arc in arcs if arc[0] != arc[1])
        if not given:
            raise InputError("The graph has no links. Check that the file is complete.")
        return cls(
            tuple(dict.fromkeys([*names, *(name for arc in given for name in arc)])),
            tuple((cause, effect) for cause, effect in given if (effect, cause) not in given),
            tuple((one, other) for one, other in given if (other, one) in given and one < other),
        )

    @classmethod
    def of_labelled(cls, arcs: Iterable[tuple[str, str]], labels: Mapping[str, str]) -> "ReferenceGraph":
        """For formats whose nodes have both an ID and a label. Labels are the names, if they tell the nodes apart."""
        if len(set(labels.values())) < len(labels):
            return cls.of(arcs, labels)
        graph = cls.of(((labels[cause], labels[effect]) for cause, effect in arcs), labels.values())
        return replace(graph, ids=tuple(labels))

    def for_columns(self, *candidates: Sequence[Hashable]) -> "ReferenceGraph":
        """Under its labels or its IDs, whichever name more columns. With neither, under the first list that fits."""
        if not self.by_position:
            matches = Names(candidates[0]).matches
            return self._renamed(self.ids) if len(matches(self.ids)) > len(matches(self.names)) else self
        columns = next((columns for columns in candidates if len(columns) == len(self.names)), None)
        if columns is None:
            raise InputError(
                f"The adjacency matrix has no names and {len(self.names):,} rows, but there are "
                f"{len(candidates[0]):,} variables. Put their names in its first row."
            )
        return self._renamed(columns)

    def _renamed(self, columns: Sequence[Hashable]) -> "ReferenceGraph":
        name = dict(zip(self.names, columns, strict=True))
        arcs, undirected = (tuple((name[x], name[y]) for x, y in links) for links in (self.arcs, self.undirected))
        return ReferenceGraph(tuple(columns), arcs, undirected)
