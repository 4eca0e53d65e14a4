"""Splitting text into rows of cells, and joining them again."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, TextIOWrapper
from typing import NamedTuple

from fdrcore.data.io.headers import Row
from fdrcore.errors import InputError

SEPARATORS = ",;\t| "
SNIFFED_LINES = 60
SNIFFED_BYTES = 12_000


class Dialect(NamedTuple):
    separator: str = ","  # a space stands for any run of spaces
    quote: str = '"'
    escape: str | None = None


def sniff(content: bytes, skipped: int = 0) -> Dialect:
    from clevercsv import Sniffer

    lines = content[: 1 << 19].decode(errors="ignore").splitlines()[skipped:][:SNIFFED_LINES]
    # The last of these lines are the likeliest to be below any titles. Padding would pass for empty cells.
    sample = re.sub(" +", " ", "\n".join(line.strip(" ")[: SNIFFED_BYTES // 4] for line in lines if line.strip()))
    if len(sample) > SNIFFED_BYTES:
        sample = sample[-SNIFFED_BYTES:].partition("\n")[2]
    if not (found := sample and Sniffer().sniff(sample, delimiters=SEPARATORS)):
        return Dialect()
    return Dialect(
        found.delimiter or ",", "'" if found.quotechar == "'" else '"', "\\" * (found.escapechar == "\\") or None
    )


def lines_of(content: bytes) -> TextIOWrapper:
    return TextIOWrapper(BytesIO(content), encoding="utf-8", newline="")


def split(lines: Iterable[str], dialect: Dialect) -> Iterator[Row]:
    reader = csv.reader(
        (line.strip().replace("\t", " ") + "\n" for line in lines) if dialect.separator == " " else lines,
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


def joined(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    file = BytesIO()
    with TextIOWrapper(file, encoding="utf-8", newline="") as text:
        csv.writer(text, delimiter=separator).writerows(rows)
        text.flush()
        return file.getvalue()
