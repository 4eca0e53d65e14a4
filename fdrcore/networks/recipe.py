"""Where a Dataset comes from: a file, a network or an example, with everything that the user chose."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import pandas as pd

from fdrcore.data.choices import Choices, Reading
from fdrcore.data.dataset import Dataset
from fdrcore.data.io.reading import read_table
from fdrcore.data.knowledge import Knowledge
from fdrcore.data.names import Names
from fdrcore.data.preparation import prepare
from fdrcore.networks.catalogue import load_example, load_network
from fdrcore.networks.formats.detection import is_network
from fdrcore.networks.network import Network
from fdrcore.networks.reference import ReferenceGraph
from fdrcore.runtime.caching import cached_property

# Each cached step, and the fields that it depends on.
_ORIGIN = {"kind", "name", "content"}
_TABLE = _ORIGIN | {"rows", "seed", "reading"}
_DATA = _TABLE | {"choices", "knowledge"}
_STEPS = {"origin_key": _ORIGIN, "network": _ORIGIN, "table": _TABLE, "data": _DATA, "key": _DATA}


@dataclass(frozen=True, eq=False)
class Recipe:
    """Nothing is read until it is asked for, and then any attribute may raise InputError."""

    kind: Literal["table", "network", "example"]
    name: str  # of the file, network or example
    content: bytes | None = field(default=None, repr=False)  # of the file
    rows: int = 1000  # of a sample from a network
    seed: int = 0
    reading: Reading = field(default_factory=Reading)
    choices: Choices = field(default_factory=Choices)
    knowledge: Knowledge = field(default_factory=Knowledge)
    reference: ReferenceGraph | Network | None = None

    @classmethod
    def of_upload(cls, name: str, content: bytes) -> "Recipe":
        return cls("network" if is_network(content) else "table", name, content)

    def revised(self, **changes: Any) -> "Recipe":
        """A copy with other fields, which keeps the work that they do not affect."""
        changed = {name for name, value in changes.items() if value != getattr(self, name)}
        kept = {step: value for step, value in vars(self).items() if step in _STEPS and not _STEPS[step] & changed}
        return replace(self, **changes).knowing(**kept)

    def fitted_to_table(self) -> "Recipe":
        """After a change of reading: without what the user said about columns that are gone."""
        columns = set(self.table.columns)
        names = Names(columns)
        known = any(names.find(name) is not None for name in self.knowledge.names)
        graph = self.reference if self.reference and len(names.matches(self.reference.names)) > 1 else None
        knowledge = self.knowledge if known else Knowledge()
        return self.revised(choices=self.choices.within(columns), knowledge=knowledge, reference=graph)

    def knowing(self, **steps: Any) -> "Recipe":
        """This recipe, told the outcome of steps that were done elsewhere."""
        vars(self).update(steps)
        return self

    @cached_property
    def network(self) -> Network | None:
        return load_network(self.name if self.content is None else self.content) if self.kind == "network" else None

    @cached_property
    def table(self) -> pd.DataFrame:
        if self.network:
            return self.network.sample(self.rows, self.seed)
        if self.kind == "example":
            return load_example(self.name)[0]
        return read_table(self.content or b"", **vars(self.reading))

    @cached_property
    def data(self) -> Dataset:
        return prepare(self.table, knowledge=self.knowledge or None, **vars(self.choices))

    @cached_property
    def truth(self) -> Network | ReferenceGraph | None:
        return self.reference or self.network or (load_example(self.name)[1] if self.kind == "example" else None)

    @cached_property
    def origin_key(self) -> str:
        """Changes only with the file, network or example."""
        digest = hashlib.sha256(repr((self.kind, self.name)).encode())
        digest.update(self.content or b"")
        return digest.hexdigest()[:32]

    @cached_property
    def key(self) -> str:
        """Changes with anything that can change `data`."""
        parts = self.origin_key, self.rows, self.seed, self.reading, self.choices, self.knowledge
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
