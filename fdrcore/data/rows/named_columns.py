"""The columns of a table as it came, since an ID or a date may never become a variable."""

from collections.abc import Hashable, Iterator, Mapping

import pandas as pd

from fdrcore.data.rows.dependence import Positions


class Columns(Mapping[Hashable, pd.Series]):
    """A table's columns under their distinct names, each fetched only when it is asked for."""

    def __init__(self, table: pd.DataFrame, places: dict[Hashable, int], rows: Positions | None = None) -> None:
        self.table, self.places, self.rows = table, places, rows

    def __getitem__(self, name: Hashable) -> pd.Series:
        return self.table.iloc[slice(None) if self.rows is None else self.rows, self.places[name]]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)

    @property
    def datetimes(self) -> set[Hashable]:
        kinds = [dtype.kind for dtype in self.table.dtypes]
        return {name for name, place in self.places.items() if kinds[place] == "M"}

    def take(self, rows: Positions) -> "Columns":
        return Columns(self.table, self.places, rows if self.rows is None else self.rows[rows])

    def without(self, names: set[Hashable]) -> "Columns":
        return Columns(self.table, {name: place for name, place in self.places.items() if name not in names}, self.rows)
