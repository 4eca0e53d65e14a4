"""A table, typed and encoded for the search."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from fdrcore.data.choices import Kind
from fdrcore.data.knowledge import Knowledge
from fdrcore.data.notes import Note
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.structure import RowStructure
from fdrcore.errors import InputError

MISSING = 255


class Derived(NamedTuple):
    """A column that follows from others, all given as positions in `Dataset.names`.

    A twin holds the same information as its one source, or so nearly that the data cannot tell them apart. That
    source is no twin. The sources of any other column are not derived at all.
    """

    column: int
    sources: tuple[int, ...]
    twin: bool


@dataclass(frozen=True, eq=False)
class Dataset:
    """Variables are rows of `codes` (categorical and ordinal) or `numbers`, in the order of `names`.

    Both arrays are C-ordered, writeable and have one column for each row of the table, even when
    they hold no variable. A missing value is MISSING in `codes` and NaN in `numbers`.
    """

    names: tuple[Hashable, ...]
    kinds: tuple[Kind, ...]
    labels: tuple[tuple[str, ...], ...]  # of each code, declared but unseen ones too; () for a number
    codes: NDArray[np.uint8]
    numbers: NDArray[np.float64]
    derived: tuple[Derived, ...] = ()
    notes: tuple[Note, ...] = ()
    knowledge: Knowledge = field(default_factory=Knowledge)
    structure: RowStructure | None = None  # None if the rows are independent
    nuisance: Nuisance | None = None  # what every test is given, in the tables that a structure is searched through
    dummies: tuple[tuple[Hashable, tuple[Hashable, ...]], ...] = ()  # each factor, and the columns it is made from
    constants: tuple[tuple[Hashable, int], ...] = ()  # each column that never varies, and its number of labels
    descriptions: Mapping[Hashable, str] = field(default_factory=dict)  # the variable labels of SPSS, Stata, SAS and R
    from_matrix: bool = False  # the rows are stand-ins: only their covariances and their number are real

    def __repr__(self) -> str:
        return f"Dataset({self.n_rows} rows, {len(self.names)} variables, {len(self.notes)} notes)"

    @property
    def n_rows(self) -> int:
        return self.codes.shape[1]

    def require_rows(self, purpose: str) -> None:
        if self.from_matrix:
            raise InputError(f"{purpose} needs the rows themselves, and these data are a correlation matrix.")

    @property
    def row_share(self) -> float:
        """The number of independent rows that one row is worth to a test."""
        return 1.0 if self.nuisance is None else self.nuisance.row_share

    @cached_property
    def is_numeric(self) -> NDArray[np.bool_]:
        return np.array([kind == "numeric" for kind in self.kinds], dtype=bool)

    @cached_property
    def slots(self) -> NDArray[np.int64]:
        """Each variable's row in `codes` or `numbers`."""
        return np.where(self.is_numeric, np.cumsum(self.is_numeric), np.cumsum(~self.is_numeric)) - 1

    @cached_property
    def incomplete(self) -> NDArray[np.bool_]:
        """Which variables lack a value in some row."""
        gaps = np.empty(len(self.names), bool)
        gaps[self.is_numeric] = np.isnan(self.numbers.min(axis=1))
        gaps[~self.is_numeric] = self.codes.max(axis=1) == MISSING
        return gaps

    def column(self, variable: int) -> NDArray[np.uint8] | NDArray[np.float64]:
        slot = int(self.slots[variable])
        return self.numbers[slot] if self.is_numeric[variable] else self.codes[slot]

    def present(self, variable: int) -> NDArray[np.bool_]:
        """Which rows hold a value."""
        values = self.column(variable)
        return ~np.isnan(values) if self.is_numeric[variable] else values != MISSING

    def take(self, rows: ArrayLike) -> "Dataset":
        """The same variables in the rows at these positions, which may repeat."""
        positions = np.arange(self.n_rows)[np.asarray(rows)]
        return replace(
            self,
            codes=self.codes.take(positions, axis=1),
            numbers=self.numbers.take(positions, axis=1),
            structure=None if self.structure is None else self.structure.take(positions),
            nuisance=None if self.nuisance is None else self.nuisance.take(positions),
        )

    def select(self, variables: Iterable[int]) -> "Dataset":
        """Only these variables, in this order."""
        place = {int(old): new for new, old in enumerate(variables)}
        slots, numeric = self.slots[list(place)], self.is_numeric[list(place)]
        return replace(
            self,
            names=tuple(self.names[old] for old in place),
            kinds=tuple(self.kinds[old] for old in place),
            labels=tuple(self.labels[old] for old in place),
            codes=self.codes[slots[~numeric]],
            numbers=self.numbers[slots[numeric]],
            derived=tuple(
                Derived(place[column], tuple(place[source] for source in sources), twin)
                for column, sources, twin in self.derived
                if all(old in place for old in (column, *sources))
            ),
        )

    def to_frame(self) -> pd.DataFrame:
        columns = {}
        for variable, (kind, labels) in enumerate(zip(self.kinds, self.labels, strict=True)):
            values = self.column(variable)
            if kind == "numeric":
                columns[variable] = values
            else:
                # Read as a signed byte, MISSING is -1, which is what pandas uses.
                codes = values.view(np.int8) if len(labels) < 128 else np.where(values == MISSING, np.int16(-1), values)
                columns[variable] = pd.Categorical.from_codes(codes, labels, kind == "ordinal", validate=False)
        return pd.DataFrame(columns).set_axis(pd.Index(self.names, tupleize_cols=False), axis=1)
