"""From a file to a DataFrame. The content decides the format, and the file's name plays no part."""

import re
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from fdrcore.data.choices import Reading, checked
from fdrcore.data.column_types.cells import as_labels, as_numbers
from fdrcore.data.io.delimited import TEXT, Columns, read_delimited, read_rows
from fdrcore.data.io.headers import distinct_names
from fdrcore.data.io.sources import Source, decode, is_analysis, read_bytes
from fdrcore.data.io.workbooks import is_workbook, read_sheet
from fdrcore.data.notes import Note, attach_notes, plural
from fdrcore.errors import InputError
from fdrcore.limits import MAX_BYTES, MAX_LEVELS, check_bytes, check_size

PARQUET = b"PAR1"
COMPACT_CELLS = 20_000_000  # in a larger table, whole numbers take the fewest bytes that hold them
MOST_CLEANED_LABELS = 20 * MAX_LEVELS
OTHER_FORMATS = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "an image",
    rb"\$FL[23]@": "an SPSS file",
    rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\0": "a Stata file",
    rb"HEADER RECORD\*{7}|\0{12}\xc2\xea\x81": "a SAS file",
    rb"ARROW1|FEA1": "a Feather file",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x89HDF|MATLAB 5": "an HDF5 or MATLAB file",
    rb"(?:\s|%[^\n]*+)*+(?i:@relation)\s": "an ARFF file from Weka",
    rb"RD[AXB]\d|X\n\0\0\0": "an R data file",
    rb"SQLite format": "a database",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\s*(?i:<\?xml|<!doctype|<html|<table)": "an HTML or XML document",
    rb'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\[': "a JSON document",
    rb"\s*/knowledge": "prior knowledge for Tetrad",
    rb"\s*Graph Nodes:": "a graph from Tetrad",
}


def read_table(source: Source, **options: Any) -> pd.DataFrame:
    """Read separated text, a workbook or Parquet from a path, bytes or an open file.

    The options are the fields of Reading. The table carries notes on how it was read, which `prepare` passes on.
    """
    reading = checked(Reading, options)
    content = read_bytes(source)
    if content.startswith(PARQUET):
        return _read_parquet(content, reading)
    if is_analysis(content):
        raise InputError("This is a saved analysis. Open it in the dashboard, or with open_analysis.")
    if is_workbook(content):
        rows, notes = read_sheet(content, reading.sheet)
        columns = read_rows(rows, reading)
    else:
        _refuse_other_formats(content)
        content, notes = _as_utf8(content, reading.encoding)
        columns = read_delimited(content, reading)
    del content
    return _to_frame(columns, reading, notes + columns.notes)


def first_lines(source: Source, encoding: str | None = None, count: int = 15) -> str:
    """The start of a file that could not be read, for the user to look at. Empty unless it is text."""
    try:
        text = decode(read_bytes(source), encoding)[0]
    except InputError:
        return ""
    return "\n".join(line[:300] for line in text[: 1 << 20].splitlines()[:count])


def _refuse_other_formats(content: bytes) -> None:
    for start, description in OTHER_FORMATS.items():
        if re.match(start, content[: 1 << 14].removeprefix(b"\xef\xbb\xbf")):
            raise InputError(
                f"This is {description}, which fdrcore cannot read as a table. Give the data as CSV, Excel or Parquet."
            )


def _as_utf8(content: bytes, given: str | None) -> tuple[bytes, list[Note]]:
    if not given and content.isascii() and b"\0" not in content:  # spares two copies of a large file
        return content.removesuffix(b"\x1a"), []
    text, encoding = decode(content, given)
    guessed = not given and not encoding.lower().startswith("utf")
    notes = [Note(None, f"The text was read as {encoding}. If accents look wrong, set the encoding.")] * guessed
    return text.encode(errors="replace"), notes


def _read_parquet(content: bytes, reading: Reading) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(BytesIO(content))
        metadata = file.metadata
        check_size(metadata.num_rows, metadata.num_columns)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), MAX_BYTES, unpacked=True)
        table = file.read().to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, LookupError, OSError, TypeError, ValueError):
        raise InputError("The Parquet file is damaged or cut short. Save or copy it again.") from None
    if not reading.variables_in_rows:
        return table
    named = isinstance(table.index, pd.RangeIndex) and table.dtypes.iloc[0].kind == "O"
    return (table.set_index(table.columns[0]) if named else table).T.infer_objects()


def _to_frame(columns: Columns, reading: Reading, notes: list[Note]) -> pd.DataFrame:
    rows = len(columns.values[0])
    check_size(rows, len(columns.names) - 1)
    compact = rows * len(columns.names) > COMPACT_CELLS
    names, arrays, remarks, index = [], list[Any](), [], None
    for place, name in enumerate(columns.names):
        # Each column is released once it is converted, so that the table is never held twice.
        column, columns.values[place] = columns.values[place], None
        values, texts = _convert(column, columns.decimal, reading.exact_labels, compact)
        if not name and pd.isna(values).all():
            continue
        if not name and not arrays and index is None and any(columns.names) and _are_row_names(values):
            index = pd.Index(values)
            notes.append(Note(None, "The first column holds the names of the rows."))
            continue
        names.append(name)
        arrays.append(values)
        remarks.append(texts)
    names = distinct_names(names, notes)
    notes += [Note(name, text) for name, texts in zip(names, remarks, strict=True) for text in texts]
    table = pd.DataFrame(dict(zip(names, arrays, strict=True)), copy=rows < 1000)
    if index is not None and names:
        table.index = index
    empty = _empty_rows(arrays, len(table))
    if len(empty):
        table = table.take(np.delete(np.arange(rows), empty))
        table = table.reset_index(drop=True) if index is None else table
        notes.append(Note(None, f"Skipped {plural(len(empty), 'row')} with no values."))
    attach_notes(table, notes)
    return table


def _convert(column: pa.ChunkedArray, decimal: str, exact: bool, compact: bool) -> tuple[Any, list[str]]:
    if column.type != TEXT:
        return _whole_if_possible(np.array(column.to_numpy()), compact), []
    encoded = column.unify_dictionaries().combine_chunks()
    texts, codes = encoded.dictionary, encoded.indices.to_numpy()
    counts = np.bincount(codes, minlength=len(texts))
    if not counts.all():  # rows were dropped
        seen = np.flatnonzero(counts)
        texts, codes, counts = texts.take(seen), (np.cumsum(counts > 0) - 1)[codes], counts[seen]
    if numbers := as_numbers(texts, counts, decimal):
        return _whole_if_possible(numbers.values, compact).take(codes), numbers.notes
    if len(texts) > MOST_CLEANED_LABELS:
        return pd.array(texts.take(codes).to_pandas().replace("", None)), []
    labels, places, notes = as_labels(texts.to_pylist(), counts, exact=exact)
    values = pd.Categorical.from_codes(places.astype(np.int16).take(codes), labels, validate=False)
    # The category type tells `prepare` that labels are meant, so it is kept for texts that do repeat.
    return values if 2 * len(labels) <= counts[places >= 0].sum() else np.asarray(values, object), notes


def _whole_if_possible(values: NDArray[np.float64], compact: bool) -> NDArray[Any]:
    if not values[:1].item().is_integer() or not (np.abs(values).max() < 2**53 and (values == np.rint(values)).all()):
        return values
    return values.astype(np.min_scalar_type(-int(np.abs(values).max()) - 1) if compact else np.int64)


def _are_row_names(values: Any) -> bool:
    return values.dtype.kind != "f" and pd.Index(values).dropna().is_unique


def _empty_rows(arrays: list[Any], rows: int) -> NDArray[np.intp]:
    empty = np.arange(rows)
    for values in arrays:
        empty = empty[pd.isna(values[empty])]
        if not len(empty):
            break
    return empty
