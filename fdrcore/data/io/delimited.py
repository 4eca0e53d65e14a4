"""From separated text to named columns. The first rows are studied in Python, and Arrow reads the rest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fdrcore.data.choices import Reading
from fdrcore.data.column_types import spelling
from fdrcore.data.column_types.cells import FEW
from fdrcore.data.io.dialects import Dialect, joined, lines_of, sniff, split
from fdrcore.data.io.extra_rows import MOST_FOOTER_ROWS, footer_start, without_inner_rows
from fdrcore.data.io.headers import Row, filled, find_layout, table_start
from fdrcore.data.notes import Note, plural, quoted
from fdrcore.errors import InputError
from fdrcore.limits import check_size

HEAD_ROWS = 300
SHORT_TABLE = 2000  # rows
HEAD_BYTES = 1 << 19
TAIL_BYTES = 1 << 23
TEXT = pa.dictionary(pa.int32(), pa.string())
NULLS = [*{spelled for marker in spelling.MARKERS for spelled in (marker, marker.upper())}, "NaN", "None", " "]


class Columns(NamedTuple):
    """Each column is float64, or dictionary-encoded text that may yet turn out to be numbers."""

    names: Row
    values: list[pa.ChunkedArray]
    decimal: str
    notes: list[Note]


def read_delimited(content: bytes, reading: Reading, unwrap: bool = True) -> Columns:
    """`content` is UTF-8."""
    if declared := re.match(rb'"?sep=(.)"?[;,\t]*(?=[\r\n])', content):  # a line for Excel
        reading = replace(reading, separator=reading.separator or declared[1].decode())
        content = content[declared.end() :]
    dialect = Dialect(reading.separator) if reading.separator else sniff(content, reading.skip_rows or 0)
    separator = dialect.separator
    if dialect != Dialect(separator):  # unusual quotes
        return read_rows(split(lines_of(content), dialect), reading, separator)
    head, offsets = _head(content, separator, reading)
    if unwrap and _holds_whole_lines(head):
        lines = "\n".join("".join(row) for row in _rows(content, separator))
        return read_delimited(lines.encode(), replace(reading, separator=None), unwrap=False)
    if reading.variables_in_rows:
        rows = [row for row in _rows(content[offsets[min(table_start(head, reading), len(head))] :], separator) if row]
        return read_rows(_transposed(rows), replace(reading, variables_in_rows=False, skip_rows=0), separator)
    return _read_columns(content, head, offsets, replace(reading, separator=separator))


def _read_columns(content: bytes, head: list[Row], offsets: list[int], reading: Reading) -> Columns:
    separator = str(reading.separator)
    start, names, notes = find_layout(head, reading)
    if len(names) < 2:
        raise InputError("The table has only one column, and a link needs two. If it has more, set the separator.")
    sample = [row for row in head[start:] if len(row) == len(names)]
    body = pa.py_buffer(content)[offsets[start] : _table_end(content, offsets[start], separator, sample, names, notes)]
    line_count = _count_lines(content)
    check_size(line_count - start - MOST_FOOTER_ROWS, len(names))
    by_column = list(zip(*sample[:100], strict=True)) or [()] * len(names)
    decimal = reading.decimal or _decimal_mark(by_column[:200], separator)
    if decimal == ",":
        notes.append(Note(None, "Numbers were read with a decimal comma."))

    plain = re.compile(spelling.PLAIN_NUMBER.replace(r"\.", f"[{decimal}]"))
    types = [pa.float64() if _holds_measurements(cells, plain, line_count) else TEXT for cells in by_column]
    padded = separator == " " or f'{separator} "'.encode() in content[: offsets[-1]]
    values = None if padded or not separator.isascii() else _parse(body, separator, decimal, types)
    if values is None:
        lines_above = _count_lines(content[: offsets[start]])
        rows_left = _regular_rows(body.to_pybytes(), separator, len(names), lines_above, notes)
        values = _parse(pa.py_buffer(joined(rows_left)), ",", decimal, types)
    if values is None:
        raise InputError("The table has no rows of values. Check that the file is complete.")
    _check_quotes(values, names, separator)
    return Columns(names, without_inner_rows(values, names, notes), decimal, notes)


def read_rows(rows: Iterable[Sequence[object]], reading: Reading, separator: str = ",") -> Columns:
    """Cells that are already split, as in a sheet, are read as their text would be."""
    return read_delimited(joined(rows, separator), replace(reading, separator=separator))


def _rows(content: bytes, separator: str) -> Iterator[Row]:
    return split(lines_of(content), Dialect(separator))


def _holds_whole_lines(head: list[Row]) -> bool:
    """A spreadsheet that expects another separator puts each line in one cell, and saves it like that."""
    cells = ["".join(row) for row in head if any(row)]
    return all(len(row) <= 1 for row in head) and any(all(mark in cell for cell in cells[:20]) for mark in ",;\t")


def _head(content: bytes, separator: str, reading: Reading) -> tuple[list[Row], list[int]]:
    """The first rows, and the offset of each in bytes."""
    rows, offsets, offset = [], [0], 0
    least = (reading.skip_rows or 0) + (reading.header_rows or 0) + 12

    def counted() -> Iterator[str]:
        nonlocal offset
        for line in lines_of(content):
            offset += len(line.encode())
            yield line

    for row in split(counted(), Dialect(separator)):
        check_size(0, 0 if reading.variables_in_rows else len(row) - 1)
        rows.append(row)
        offsets.append(offset)
        if len(rows) >= least and (len(rows) >= least + HEAD_ROWS or offset > HEAD_BYTES):
            break
    return rows, offsets


def _count_lines(content: bytes) -> int:
    return content.count(b"\n") or content.count(b"\r")


def _transposed(rows: list[Row]) -> Iterable[Sequence[str]]:
    if len(rows) > 1 and len(rows[0]) + 1 == len(rows[1]) and rows[1][-1]:
        rows[0].insert(0, "")
    return zip_longest(*rows, fillvalue="")


def _table_end(content: bytes, start: int, separator: str, sample: list[Row], names: Row, notes: list[Note]) -> int:
    """The offset at which totals, remarks and empty rows begin."""
    end = max(start, len(content.rstrip(f"{separator} \r\n".encode())))  # spreadsheets add empty rows by the thousand
    end += len(content[end:].splitlines(keepends=True)[0]) if end < len(content) else 0
    lines = content[max(start, end - TAIL_BYTES) : end].splitlines(keepends=True)[1:][-MOST_FOOTER_ROWS:]
    # A line with an odd number of quotes ends a cell that began above it.
    lines = list(takewhile(lambda line: line.count(b'"') % 2 == 0, reversed(lines)))[::-1]
    tail = [next(_rows(line, separator), []) for line in lines]
    first = footer_start(tail, sample, len(names))
    if footers := [next(filter(str.strip, row)) for row in tail[first:] if filled(row)]:
        notes.append(Note(None, f"Skipped {plural(len(footers), 'row')} below the table: {quoted(footers, 2)}."))
    unfinished = len(tail) > 1 and not footers and not content.endswith((b"\n", b"\r"))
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
    doubtful = [[text for text in cells if spelling.is_ambiguous(text)] for cells in by_column]
    for cells, texts in zip(by_column, doubtful, strict=True):
        if texts and len(texts) == len(cells):
            return "," if "," in texts[0] and separator != "," else "."
    return "," if separator == ";" and any("." in texts[0] for texts in doubtful if texts) else "."


def _holds_measurements(cells: Sequence[str], plain: re.Pattern[str], rows: int) -> bool:
    """Converting at once is quicker for many different numbers, and a dictionary is smaller for a few in many rows."""
    distinct = set(cells).difference(NULLS)
    return len(distinct) > (FEW if rows > SHORT_TABLE else 0) and all(map(plain.fullmatch, map(str.strip, distinct)))


def _parse(
    body: pa.Buffer, separator: str, decimal: str, types: list[pa.DataType], retried: bool = False
) -> list[pa.ChunkedArray] | None:
    """None if the rows differ in length."""
    keys = list(map(str, range(len(types))))
    try:
        return pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(column_names=keys, block_size=max(1 << 22, 2000 * len(types))),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict(zip(keys, types, strict=True)), null_values=NULLS, decimal_point=decimal
            ),
        ).columns
    except pa.ArrowInvalid as error:
        misfit = re.search(r"column #(\d+):.*conversion error", str(error))
    if not misfit or pa.float64() not in types:
        return None
    # A word among numbers: that column is read again as text, and if it is not the only one, all are.
    types = [TEXT if retried or place == int(misfit[1]) else kind for place, kind in enumerate(types)]
    return _parse(body, separator, decimal, types, retried=True)


def _regular_rows(body: bytes, separator: str, width: int, lines_above: int, notes: list[Note]) -> Iterator[Row]:
    """Rows of one length. Spreadsheets drop or add empty cells at the end of a row; any other misfit is a fault."""
    short, comments = [], 0
    for line, row in enumerate(_rows(body, separator), start=lines_above + 1):
        if len(row) == width:
            yield row
        elif row and row[0].startswith("#"):
            comments += 1
        elif filled(row):
            if filled(row[width:]) or (separator == " " and len(row) < width):
                raise InputError(
                    f"Row {line:,} of the file has {len(row)} values, but the table has {width} columns. "
                    "Put quotes round any value that holds the separator, or set the separator."
                )
            if len(row) < width:
                short.append(line)
            yield (row + [""] * width)[:width]
    if comments:
        notes.append(Note(None, f"Skipped {plural(comments, 'comment')} within the table."))
    if short:
        text = f"{plural(len(short), 'row')} ended early, first row {short[0]:,}. The absent cells counted as missing."
        notes.append(Note(None, text))


def _check_quotes(values: list[pa.ChunkedArray], names: Row, separator: str) -> None:
    """A quote that is never closed swallows the rows below it into one cell."""
    for name, column in zip(names, values, strict=True):
        if column.type != TEXT:
            continue
        texts = pa.chunked_array([chunk.dictionary for chunk in column.chunks], pa.string())
        for text in texts.filter(pc.match_substring(texts, "\n")).to_pylist():
            inner = text.splitlines()[1:-1]
            if len(inner) * len(names) > 8 and all(line.count(separator) >= len(names) - 1 for line in inner):
                raise InputError(
                    f"In the column {name!r}, the quote before {text[:20]!r} is not closed, and swallows the rows "
                    "below. Close or remove it."
                )
