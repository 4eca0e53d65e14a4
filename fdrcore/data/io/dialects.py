"""Splitting text into rows of cells, and joining them again."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import NamedTuple

from fdrcore.data.column_types.spelling import tidy
from fdrcore.data.io.headers import Row
from fdrcore.errors import InputError

SEPARATORS = ",;\t| "
SNIFFED_CHARACTERS = 16_000


class Dialect(NamedTuple):
    separator: str = ","  # a space stands for any run of spaces
    quote: str = '"'
    escape: str | None = None


def sniff(content: bytes, skipped: int = 0) -> Dialect:
    from clevercsv import Sniffer

    lines = lines_of(content)
    list(islice(lines, skipped))
    found = Sniffer().sniff(lines.read(SNIFFED_CHARACTERS), delimiters=SEPARATORS)
    if not found:
        return Dialect()
    # CleverCSV takes any punctuation for a possible escape, but programs write only the backslash.
    return Dialect(found.delimiter or ",", found.quotechar or '"', "\\" if found.escapechar == "\\" else None)


def lines_of(content: bytes) -> TextIOWrapper:
    return TextIOWrapper(BytesIO(content), encoding="utf-8", newline="")


def split(lines: Iterable[str], dialect: Dialect) -> Iterator[Row]:
    reader = csv.reader(
        (line.strip(" \t\n").replace("\t", " ") + "\n" for line in lines) if dialect.separator == " " else lines,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=True,
    )
    try:
        yield from reader
    except csv.Error:
        raise InputError(
            f"A cell that ends after line {reader.line_num:,} is far too long. Look for a quote that is never closed."
        ) from None


def split_rows(text: str) -> list[Row]:
    """The cells of a small file, with no header looked for and nothing converted."""
    content = text.encode()
    return list(split(lines_of(content), sniff(content)))


def filled_rows(rows: Iterable[Sequence[object]]) -> list[Row]:
    """Tidy cells, without empty rows and the empty cells that end a row."""
    cleaned = [[tidy(str(cell)) for cell in row] for row in rows]
    return [row[: max(place + 1 for place, cell in enumerate(row) if cell)] for row in cleaned if any(row)]


def joined(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    file = BytesIO()
    with TextIOWrapper(file, encoding="utf-8", newline="") as text:
        csv.writer(text, delimiter=separator).writerows(rows)
        text.flush()
        return file.getvalue().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
