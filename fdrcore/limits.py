"""The largest inputs that are accepted."""

from fdrcore.errors import InputError

MAX_BYTES = 2 * 1024**3  # of a table or saved analysis, after decompression
MAX_GRAPH_BYTES = 64 * 1024**2  # of a network, reference graph or knowledge file
MAX_EXPANSION = 200  # times the size of a compressed file, once it passes FREE_EXPANSION
FREE_EXPANSION = 128 * 1024**2
MAX_ROWS = 10_000_000
MAX_VARIABLES = 65_000  # the probes of a whole-genome array, or every annotated human gene
MAX_CELLS = 250_000_000
MAX_LEVELS = 254  # a code is one byte
MAX_PARAMETERS = 50_000_000  # in the tables of one network
MAX_ARCS = 5_000_000  # in a reference graph or in prior knowledge
MIN_ROWS = 10
WIDE_TABLE = 1500  # variables; the dashboard asks to narrow a wider table before it draws it


def check_size(rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_VARIABLES, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table has more than the limit of {limit:,} {unit}. Use fewer rows or columns.")


def room_to_expand(packed_bytes: int, limit: int) -> int:
    """How far a compressed file may expand. Real tables stay far below the ratio, so a refusal comes quickly."""
    return min(max(MAX_EXPANSION * packed_bytes, FREE_EXPANSION), limit)


def check_bytes(size: int, limit: int, *, unpacked: bool = False) -> None:
    if size > limit:
        verb = "expands past" if unpacked else "is larger than"
        raise InputError(f"The file {verb} the limit of {limit / 1024**2:,.0f} MB. Keep fewer rows or columns in it.")
