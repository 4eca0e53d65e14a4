"""Records to and from plain JSON values, by a schema. Only a schema's classes are built, so a file can run no code."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fdrcore.data.io.sources import read_bytes
from fdrcore.networks.network import Network
from fdrcore.networks.storage import pack_network, unpack_network

ALWAYS = object()
CONTAINERS: dict[str, Any] = {
    "tuple": tuple,
    "set": frozenset,
    "dict": dict,
    "table": lambda columns: pd.DataFrame({name: list(values) for name, values in columns}),
}
SHARED = ("dataset", "skeleton")  # written once, and after that as {"same": their number in the file}


class NewerFileError(Exception):
    """The file has a format, a record or a field that this release doesn't know."""


class Field(NamedTuple):
    """`key` is the name in the file, and never changes. Give `attribute` once the code calls it something else.

    A field that older files lack needs `absent`: the value that means what those files meant, which may not be the
    class's default. It may be a function of the record's earlier fields, which it gets as a dictionary by key.
    """

    key: str
    attribute: str | None = None
    absent: Any = ALWAYS

    @property
    def name(self) -> str:
        return self.attribute or self.key


class Record:
    """How one class is saved. A bare string is a field that every file has, under its attribute's name."""

    def __init__(self, key: str, kind: type, *fields: str | Field) -> None:
        self.key, self.kind = key, kind
        self.fields = [Field(each) if isinstance(each, str) else each for each in fields]

    def values(self, instance: Any) -> dict[str, Any]:
        return {each.key: getattr(instance, each.name) for each in self.fields}

    def build(self, saved: Mapping[str, Any]) -> Any:
        if set(saved) - {each.key for each in self.fields}:
            raise NewerFileError
        values = dict(saved)
        for key, _, absent in self.fields:
            if key not in values and absent is not ALWAYS:
                values[key] = absent(values) if callable(absent) else absent
        return self.kind(**{each.name: values[each.key] for each in self.fields})


@dataclass
class Packer:
    """A value is itself if JSON has it, or else {its key: its parts}. Arrays and files go into `members`, by name."""

    records: Iterable[Record]
    members: dict[str, bytes] = field(default_factory=dict)
    _numbers: dict[int, int] = field(default_factory=dict)  # of the shared records packed so far, by identity

    def pack(self, value: Any) -> Any:
        if isinstance(value, bytes | np.ndarray | Network):
            kind, content = _as_member(value)
            self.members[name := f"{len(self.members)}.{kind}"] = content
            return {kind: name}
        if record := next((each for each in self.records if type(value) is each.kind), None):
            return self._pack_record(record, value)
        if isinstance(value, pd.DataFrame):
            return {"table": [self.pack((name, column.tolist())) for name, column in value.items()]}
        if hasattr(value, "__dataclass_fields__") or hasattr(value, "_fields"):
            raise TypeError(f"{type(value).__name__} has no Record in the saved schema.")
        if isinstance(value, Mapping):
            return {"dict": [self.pack(pair) for pair in value.items()]}
        if isinstance(value, frozenset | set):
            return {"set": [self.pack(item) for item in sorted(value, key=repr)]}
        if isinstance(value, tuple | list):
            return {"tuple": [self.pack(item) for item in value]}
        value = value.item() if isinstance(value, np.generic) else value
        return value if value is None or isinstance(value, str | int | float) else str(value)  # a name may be a date

    def _pack_record(self, record: Record, value: Any) -> Any:
        if id(value) in self._numbers:
            return {"same": self._numbers[id(value)]}
        packed = {record.key: {key: self.pack(part) for key, part in record.values(value).items()}}
        if record.key in SHARED:
            self._numbers[id(value)] = len(self._numbers)
        return packed


@dataclass
class Unpacker:
    records: Iterable[Record]
    read_member: Callable[[str], bytes] = dict[str, bytes]().__getitem__
    _shared: list[Any] = field(default_factory=list)

    def unpack(self, packed: Any) -> Any:
        if not isinstance(packed, dict):
            return packed
        [(key, parts)] = packed.items()
        if key in CONTAINERS:
            return CONTAINERS[key](map(self.unpack, parts))
        if key in MEMBER_READERS:
            return MEMBER_READERS[key](self.read_member(parts))
        if record := next((each for each in self.records if each.key == key), None):
            built = record.build({name: self.unpack(part) for name, part in parts.items()})
            self._shared += [built] * (key in SHARED)
            return built
        if key == "same":
            return self._shared[parts]
        raise NewerFileError


def _as_member(value: bytes | np.ndarray | Network) -> tuple[str, bytes]:
    if isinstance(value, np.ndarray):
        file = BytesIO()
        np.save(file, value, allow_pickle=False)
        return "npy", file.getvalue()
    return ("file", value) if isinstance(value, bytes) else ("network", pack_network(value))


MEMBER_READERS: dict[str, Callable[[bytes], Any]] = {
    "file": bytes,
    "npy": lambda content: np.ascontiguousarray(np.load(BytesIO(content), allow_pickle=False)),
    "network": lambda content: unpack_network(read_bytes(content)),
}
