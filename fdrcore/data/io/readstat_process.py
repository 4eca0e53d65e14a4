"""Runs ReadStat in a process of its own, because a damaged file can crash it, and the dashboard with it.

Standard input holds the pickled arguments of `read`, and standard output gets its pickled result.
"""

import pickle
import sys
from io import BytesIO
from typing import Any

import pyreadstat


def read(content: bytes, reader: str, options: dict[str, Any], most_rows: int, most_cells: int) -> tuple[Any, Any]:
    """The table and its metadata. Past a limit, only the metadata: room is made for the declared rows beforehand."""
    function = getattr(pyreadstat, reader)
    if function is pyreadstat.read_sas7bcat:  # it has labels, and no rows
        return function(BytesIO(content), **options)
    empty, about = function(BytesIO(content), metadataonly=True, **options)
    most_rows = min(most_rows, most_cells // max(about.number_columns, 1))
    if (about.number_rows or 0) > most_rows:
        return empty, about
    return function(BytesIO(content), row_limit=0 if about.number_rows else most_rows + 1, **options)


if __name__ == "__main__":
    pickle.dump(read(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
