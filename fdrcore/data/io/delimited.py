"""From separated text to named columns. The first and last rows show where the table is, and pandas reads it."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import chain, pairwise, takewhile, zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from fdrcore.data.choices import Reading
from fdrcore.data.column_types import spelling
from fdrcore.data.column_types.cells import FEW, may_be_codes
from fdrcore.data.io.dialects import Dialect, joined, lines_of, sniff, split
from fdrcore.data.io.extra_rows import MOST_FOOTER_ROWS, Values, footer_start, without_inner_rows
from fdrcore.data.io.headers import NO_ROWS, Row, filled, find_layout, table_start
from fdrcore.data.notes import Note, plural, quoted
from fdrcore.errors import InputError
from fdrcore.limits import check_size
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import map_threads

HEAD_ROWS = 300
SHORT_TABLE = 2000  # rows
HEAD_BYTES = 1 << 19
TAIL_BYTES = 1 << 23
# A thread parses one piece. Each costs some Python for each column, and most for a column of text.
PIECE_BYTES = (1 << 22, 1 << 26)  # the least and the most
BYTES_PER_NUMBER_COLUMN, BYTES_PER_TEXT_COLUMN = 4000, 120_000
UNIT_SEPARATOR = "\x1f"  # stands in for a separator of several bytes
NULLS = {spelled for marker in spelling.MARKERS for spelled in (marker, marker.upper())} | {"NaN"}


class ParsedColumns(NamedTuple):
    """Each column is numbers, or texts that may yet turn out to be numbers."""

    names: Row
    values: list[Values]
    decimal: str
    notes: list[Note]


def read_delimited(content: bytes, reading: Reading, unwrap: bool = True) -> ParsedColumns:
    """`content` is UTF-8, with Unix line ends."""
    if declared := re.match(rb'"?sep=([ !#-~\t])"?[;,\t]*(?=\n)', content):  # a line for Excel
        reading = replace(reading, separator=reading.separator or declared[1].decode())
        content = content[declared.end() :]
    dialect = Dialect(reading.separator) if reading.separator else sniff(content, reading.skip_rows or 0)
    if not dialect.separator.isascii():
        content, dialect = content.replace(dialect.separator.encode(), UNIT_SEPARATOR.encode()), Dialect(UNIT_SEPARATOR)
    head, offsets = _head(content, dialect, reading)
    if unwrap and _holds_whole_lines(head):
        lines = "\n".join("".join(row) for row in _rows(content, dialect))
        return read_delimited(lines.encode(), replace(reading, separator=None), unwrap=False)
    if reading.variables_in_rows:
        rows = [row for row in _rows(content[offsets[min(table_start(head, reading), len(head))] :], dialect) if row]
        return read_rows(_transposed(rows), replace(reading, variables_in_rows=False, skip_rows=0), dialect.separator)
    return _read_columns(content, head, offsets, dialect, reading)


def read_rows(rows: Iterable[Sequence[object]], reading: Reading, separator: str = ",") -> ParsedColumns:
    """Cells that are already split, as in a sheet, are read as their text would be."""
    separator = "," if separator == " " else separator  # a run of spaces cannot hold an empty cell
    return read_delimited(joined(rows, separator), replace(reading, separator=separator))


def _read_columns(
    content: bytes, head: list[Row], offsets: list[int], dialect: Dialect, reading: Reading
) -> ParsedColumns:
    start, names, notes = find_layout(head, reading)
    if len(names) < 2:
        raise InputError("The table has only one column, and a link needs two. If it has more, set the separator.")
    line_count = content.count(b"\n")
    check_size(line_count - start - MOST_FOOTER_ROWS, len(names) - 1)
    sample = [row for row in head[start:] if len(row) == len(names)]
    body = content[offsets[start] : _table_end(content, offsets[start], dialect, sample, names, notes)]
    by_column = list(zip(*sample[:100], strict=True)) or [()] * len(names)
    decimal = reading.decimal or _decimal_mark(by_column[:200], dialect.separator)
    if decimal == ",":
        notes.append(Note(None, "Numbers were read with a decimal comma."))

    # Converting at once is quicker for many different numbers, and a dictionary is smaller for a few in many rows.
    fewest = FEW if line_count > SHORT_TABLE or reading.exact_labels else 0
    plain = re.compile(spelling.PLAIN_NUMBER.replace(r"\.", f"[{decimal}]"))
    measured = [_holds_measurements(cells, plain, fewest) for cells in by_column]
    gaps = {"", "NA", *NULLS.intersection(chain.from_iterable(sample))}  # any other is slower, but read the same
    if _has_a_row_on_each_line(body, dialect, len(names)):
        pieces, comments = _pieces(body, measured), []
    else:
        pieces, comments = (
            [body],
            _check_lengths(body, dialect, len(names), content.count(b"\n", 0, offsets[start]), notes),
        )
    # A word among numbers mixes a column's types, which `_joined` expects.
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        parts = map_threads(
            lambda piece: _parse(piece, dialect, decimal, measured, gaps, comments), pieces, None, Progress()
        )
    values = [_joined(column, decimal) for column in zip(*parts, strict=True)]
    _check_quotes(values, names, dialect.separator)
    values = without_inner_rows(values, names, notes)
    if not len(values[0]):
        raise InputError(NO_ROWS)
    return ParsedColumns(names, values, decimal, notes)


def _rows(content: bytes, dialect: Dialect) -> Iterator[Row]:
    return split(lines_of(content), dialect)


def _holds_whole_lines(head: list[Row]) -> bool:
    """A spreadsheet that expects another separator puts each line in one cell, and saves it like that."""
    cells = ["".join(row) for row in head if any(row)]
    return all(len(row) <= 1 for row in head) and any(all(mark in cell for cell in cells[:20]) for mark in ",;\t")


def _head(content: bytes, dialect: Dialect, reading: Reading) -> tuple[list[Row], list[int]]:
    """The first rows, and the offset of each in bytes."""
    rows, offsets, offset = [], [0], 0
    least = (reading.skip_rows or 0) + (reading.header_rows or 0) + 12

    def counted() -> Iterator[str]:
        nonlocal offset
        for line in lines_of(content):
            offset += len(line.encode())
            yield line

    for row in split(counted(), dialect):
        check_size(0, 0 if reading.variables_in_rows else len(row) - 1)
        rows.append(row)
        offsets.append(offset)
        if len(rows) >= least and (len(rows) >= least + HEAD_ROWS or offset > HEAD_BYTES):
            break
    return rows, offsets


def _transposed(rows: list[Row]) -> Iterable[Sequence[str]]:
    if len(rows) > 1 and len(rows[0]) + 1 == len(rows[1]) and rows[1][-1]:
        rows[0].insert(0, "")
    return zip_longest(*rows, fillvalue="")


def _table_end(content: bytes, start: int, dialect: Dialect, sample: list[Row], names: Row, notes: list[Note]) -> int:
    """The offset at which totals, remarks and empty rows begin."""
    end = max(start, len(content.rstrip(f"{dialect.separator} \n".encode())))  # spreadsheets add empty rows
    end += len(content[end:].splitlines(keepends=True)[0]) if end < len(content) else 0
    lines = content[max(start, end - TAIL_BYTES) : end].splitlines(keepends=True)[1:][-MOST_FOOTER_ROWS:]
    # A line with an odd number of quotes ends a cell that began above it.
    lines = list(takewhile(lambda line: line.count(b'"') % 2 == 0, reversed(lines)))[::-1]
    tail = [next(_rows(line, dialect), []) for line in lines]
    first = footer_start(tail, sample, len(names))
    if footers := [next(filter(str.strip, row)) for row in tail[first:] if filled(row)]:
        notes.append(Note(None, f"Skipped {plural(len(footers), 'row')} below the table: {quoted(footers, 2)}."))
    unfinished = len(tail) > 1 and not footers and not content.endswith(b"\n")
    if unfinished and len(tail[-2]) >= len(names) and 0 < len(tail[-1]) < len(names) - (not names[-1]):
        raise InputError(
            f"The last line has {len(tail[-1])} of {len(names)} values, so the file seems cut short. "
            "Copy it again, or remove that line."
        )
    return end - sum(map(len, lines[first:]))


def _decimal_mark(by_column: Sequence[Sequence[str]], separator: str) -> str:
    if mark := spelling.decimal_mark_in(text for cells in by_column for text in cells[:30]):
        return mark
    # All marks are now followed by three digits. Where every value has one, it is hardly a thousands mark.
    ambiguous = [[text for text in cells if spelling.is_ambiguous(text)] for cells in by_column]
    for cells, texts in zip(by_column, ambiguous, strict=True):
        if texts and len(texts) == len(cells):
            return "," if "," in texts[0] and separator != "," else "."
    return "," if separator == ";" and any("." in texts[0] for texts in ambiguous if texts) else "."


def _holds_measurements(cells: Sequence[str], plain: re.Pattern[str], fewest: int) -> bool:
    distinct = set(map(str.strip, cells)).difference(NULLS)
    return len(distinct) > fewest and all(map(plain.fullmatch, distinct)) and not may_be_codes(distinct)


def _has_a_row_on_each_line(body: bytes, dialect: Dialect, width: int) -> bool:
    separator = dialect.separator.encode()
    outline = body.translate(None, bytes(set(range(256)).difference(separator + b"\n")))
    return separator != b" " and not (outline.removesuffix(b"\n") + b"\n").replace(separator * (width - 1) + b"\n", b"")


def _pieces(body: bytes, measured: list[bool]) -> list[bytes | memoryview]:
    size = int(np.where(measured, BYTES_PER_NUMBER_COLUMN, BYTES_PER_TEXT_COLUMN).sum().clip(*PIECE_BYTES))
    cuts = {body.find(b"\n", start) + 1 for start in range(size, len(body), size)}
    return [memoryview(body)[start:end] for start, end in pairwise(sorted({0, *cuts, len(body)}))]


def _check_lengths(body: bytes, dialect: Dialect, width: int, lines_above: int, notes: list[Note]) -> list[int]:
    """Spreadsheets drop or add empty cells at the end of a row. Any other misfit is a fault, or a comment.

    Returns the comments' row numbers, from 1.
    """
    short, comments = [], []
    for place, row in enumerate(_rows(body, dialect), start=1):
        if len(row) == width or not filled(row):
            continue
        if row[0].startswith("#"):
            comments.append(place)
        elif filled(row[width:]) or (dialect.separator == " " and len(row) < width):
            raise InputError(
                f"Row {lines_above + place:,} of the file has {len(row)} values, but the table has {width} columns. "
                "Put quotes round any value that holds the separator, or set the separator."
            )
        elif len(row) < width:
            short.append(lines_above + place)
    if comments:
        notes.append(Note(None, f"Skipped {plural(len(comments), 'comment')} within the table."))
    if short:
        text = f"{plural(len(short), 'row')} ended early, first row {short[0]:,}. The absent cells counted as missing."
        notes.append(Note(None, text))
    return comments


def _parse(
    piece: bytes | memoryview, dialect: Dialect, decimal: str, measured: list[bool], gaps: set[str], skipped: list[int]
) -> list[Values]:
    # A first row of our own gives the table its width, and keeps pandas from taking the texts 038 and 38 for one.
    first = dialect.separator.join("0" if is_measured else "text" for is_measured in measured)
    keys = range(len(measured))
    try:
        table = pd.read_csv(
            BytesIO(f"{first}\n".encode() + piece),
            sep=r"\s+" if dialect.separator == " " else dialect.separator,
            quotechar=dialect.quote,
            escapechar=dialect.escape,
            skipinitialspace=True,
            decimal=decimal,
            names=keys,
            usecols=keys,
            index_col=False,
            skiprows=skipped,
            dtype={key: "category" for key in keys if not measured[key]},
            na_values={key: gaps for key in keys if measured[key]},
            keep_default_na=False,
            low_memory=len(piece) > 2 * PIECE_BYTES[1],
        )
    except pd.errors.ParserError:
        raise InputError("A quote is never closed, and swallows the rows below it. Close or remove it.") from None
    return [(column.to_numpy() if measured[key] else column.array)[1:] for key, column in table.items()]


def _joined(parts: Sequence[Values], decimal: str) -> Values:
    if isinstance(parts[0], pd.Categorical):
        return pd.api.types.union_categoricals(parts) if len(parts) > 1 else parts[0]
    cells = np.concatenate(parts)
    if cells.dtype.kind in "iuf":
        return cells
    cells[pd.isna(cells)] = ""
    return pd.Categorical([cell if type(cell) is str else str(cell).replace(".", decimal) for cell in cells])


def _check_quotes(values: list[Values], names: Row, separator: str) -> None:
    """A stray quote swallows the rows down to the next one into one cell."""
    for name, column in zip(names, values, strict=True):
        for text in column.categories.tolist() if isinstance(column, pd.Categorical) else ():
            inner = text.splitlines()[1:-1] if "\n" in text else []
            if len(inner) * len(names) > 8 and all(line.count(separator) >= len(names) - 1 for line in inner):
                raise InputError(
                    f"In the column {name!r}, the quote before {text[:20]!r} is not closed, and swallows the rows "
                    "below. Close or remove it."
                )
