"""From a file to a DataFrame. The content decides the format, and the file's name plays no part."""

import re
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from fdrcore.data.choices import Reading
from fdrcore.data.column_types.cells import as_labels, as_numbers
from fdrcore.data.io import geo
from fdrcore.data.io.delimited import ParsedColumns, read_delimited, read_rows
from fdrcore.data.io.extra_rows import Values
from fdrcore.data.io.headers import distinct_names
from fdrcore.data.io.r_files import is_r_file, read_r_file
from fdrcore.data.io.readstat import SAS_CATALOGUE, read_package_file
from fdrcore.data.io.sources import Source, decode, is_analysis, read_bytes
from fdrcore.data.io.tetrad_matrices import tetrad_matrix
from fdrcore.data.io.transposed import turned_if_features_are_rows
from fdrcore.data.io.workbooks import is_workbook, read_sheet
from fdrcore.data.notes import Note, attach_notes, plural, quoted
from fdrcore.errors import InputError, refusing_unknown_options
from fdrcore.limits import MAX_BYTES, MAX_LEVELS, check_bytes, check_size

PARQUET = b"PAR1"
COMPACT_CELLS = 20_000_000  # in a larger table, whole numbers take the fewest bytes that hold them
MOST_CLEANED_LABELS = 20 * MAX_LEVELS
OTHER_FORMATS = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "an image",
    SAS_CATALOGUE.opening: "a SAS catalogue without its table",
    rb"ARROW1|FEA1": "a Feather file",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x89HDF|MATLAB 5": "an HDF5 or MATLAB file",
    rb"(?:\s|%[^\n]*+)*+(?i:@relation)\s": "an ARFF file from Weka",
    rb"SQLite format": "a database",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\s*(?i:<\?xml|<!doctype|<html|<table)": "an HTML or XML document",
    rb'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\[': "a JSON document",
    rb"\s*/knowledge": "prior knowledge for Tetrad",
    rb"\s*Graph Nodes:": "a graph from Tetrad",
}


@refusing_unknown_options
def read_table(
    source: Source,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    skip_rows: int | None = None,
    header_rows: int | None = None,
    variables_in_rows: bool | None = None,
    exact_labels: bool = False,
) -> pd.DataFrame:
    """Read a table from separated text, a workbook, Parquet, or a file of SPSS, Stata, SAS, R or GEO.

    The content decides the format, and whatever is left at None. The file may be compressed.

    Parameters
    ----------
    source : path, bytes or open file
    sheet : str or int, optional
        A workbook's sheet or an .RData file's table, by name or by number from 1.
    separator : str, optional
        One character, or "tab". A space stands for any run of spaces.
    decimal : {".", ","}, optional
    encoding : str, optional
        Such as "cp1252".
    skip_rows : int, optional
        How many rows lie above the header, empty ones included.
    header_rows : int, optional
        0 if the columns have no names.
    variables_in_rows : bool, optional
        By default true only where the names show an expression or abundance table.
    exact_labels : bool, default False
        Whether "NA", "None" and the like are labels, and letter case tells labels apart.

    Returns
    -------
    DataFrame
        Its `attrs` carry the notes on how it was read, and any variable labels, which `prepare` passes on.

    Raises
    ------
    InputError
        If the file is damaged, is no table, or is past a limit.

    Examples
    --------
    >>> import fdrcore
    >>> table = fdrcore.read_table(b"Trial of 2024\\n\\nage;weight;arm\\n31;70,5;a\\n45;82,25;b\\n58;NA;a\\n")
    >>> list(table), table.weight.tolist()
    (['age', 'weight', 'arm'], [70.5, 82.25, nan])
    """
    reading = Reading(sheet, separator, decimal, encoding, skip_rows, header_rows, variables_in_rows, exact_labels)
    content = read_bytes(source)
    notes: list[Note] = []
    if is_analysis(content):
        raise InputError("This is a saved analysis. Open it in the dashboard, or with open_analysis.")
    if (table := _read_typed(content, reading, notes)) is None:
        table = _read_cells(content, reading, notes)
    elif variables_in_rows:
        named = isinstance(table.index, pd.RangeIndex) and table.shape[1] and table.dtypes.iloc[0].kind == "O"
        table = (table.set_index(table.columns[0]) if named else table).T.infer_objects()
    if variables_in_rows is None:
        table = turned_if_features_are_rows(table, notes)
    check_size(*table.shape)
    attach_notes(table, notes)
    return table


def _read_typed(content: bytes, reading: Reading, notes: list[Note]) -> pd.DataFrame | None:
    """The formats that store each column's type."""
    if content.startswith(PARQUET):
        return _read_parquet(content)
    return (read_r_file if is_r_file(content) else read_package_file)(content, reading, notes)


def _read_cells(content: bytes, reading: Reading, notes: list[Note]) -> pd.DataFrame:
    if is_workbook(content):
        rows, remarks = read_sheet(content, reading.sheet)
        notes += remarks
        return _to_frame(read_rows(rows, reading), reading, notes)
    _refuse_other_formats(content)
    content = _as_utf8(content, reading.encoding, notes)
    if (matrix := tetrad_matrix(content)) is not None:
        return matrix
    if geo.is_geo(content) and reading.skip_rows is None:
        content = geo.table_in(content)
    return _to_frame(read_delimited(content, reading), reading, notes)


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
                f"This is {description}, which fdrcore cannot read as a table. Export the data as CSV or Excel."
            )


def _as_utf8(content: bytes, given: str | None, notes: list[Note]) -> bytes:
    text, encoding = decode(content, given)
    if not given and not text.isascii() and not encoding.lower().startswith("utf"):
        notes.append(Note(None, f"The text was read as {encoding}. If accents look wrong, set the encoding."))
    return text.encode(errors="replace")


def _read_parquet(content: bytes) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(BytesIO(content))
        metadata = file.metadata
        check_size(metadata.num_rows, metadata.num_columns)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), MAX_BYTES, unpacked=True)
        return file.read().to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, LookupError, OSError, TypeError, ValueError):
        raise InputError("The Parquet file is damaged or cut short. Save or copy it again.") from None


def _to_frame(columns: ParsedColumns, reading: Reading, notes: list[Note]) -> pd.DataFrame:
    rows = len(columns.values[0])
    notes += columns.notes
    check_size(rows, len(columns.names) - 1)
    compact = rows * len(columns.names) > COMPACT_CELLS
    names, arrays, remarks, index = [], list[Any](), [], None
    for name, column in zip(columns.names, columns.values, strict=True):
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
    empty = _empty_rows(arrays if index is None else [*arrays, index], len(table))
    if len(empty):
        table = table.take(np.delete(np.arange(rows), empty))
        table = table.reset_index(drop=True) if index is None else table
        notes.append(Note(None, f"Skipped {plural(len(empty), 'row')} with no values."))
    return table


def _convert(column: Values, decimal: str, exact: bool, compact: bool) -> tuple[Any, list[str]]:
    if not isinstance(column, pd.Categorical):
        return _whole_if_possible(column, compact), []
    texts, codes = pa.array(column.categories.to_numpy(object), pa.string()), column.codes
    counts = np.bincount(codes, minlength=len(texts))
    if not counts.all():  # rows were dropped
        seen = np.flatnonzero(counts)
        texts, codes, counts = texts.take(seen), (np.cumsum(counts > 0) - 1)[codes], counts[seen]
    numbers = as_numbers(texts, counts, decimal, exact=exact)
    if numbers and not numbers.spelled_twice:
        return _whole_if_possible(numbers.values, compact).take(codes), numbers.notes
    if len(texts) > MOST_CLEANED_LABELS:
        return pd.array(texts.take(codes).to_pandas().replace("", None)), []
    labels, places, notes = as_labels(texts.to_pylist(), counts, exact=exact)
    values = pd.Categorical.from_codes(places.astype(np.int16).take(codes), labels, validate=False)
    if numbers:  # plain text, so that `prepare` can still take them for numbers
        same = quoted(numbers.spelled_twice)
        notes.append(f"Kept as text, since {same} may be two codes. Make it categorical or numeric to settle that.")
        return np.asarray(values, object), notes
    # The category type tells `prepare` that labels are meant, so it is kept for texts that do repeat.
    return values if 2 * len(labels) <= counts[places >= 0].sum() else np.asarray(values, object), notes


def _whole_if_possible(values: NDArray[Any], compact: bool) -> NDArray[Any]:
    if not float(values[0]).is_integer():
        return values
    largest = max(float(values.max()), -float(values.min()))
    if not largest < 2**53 or (values.dtype.kind == "f" and (values != np.rint(values)).any()):
        return values
    return values.astype(np.min_scalar_type(-int(largest) - 1) if compact else np.int64, copy=False)


def _are_row_names(values: Any) -> bool:
    return values.dtype.kind != "f" and pd.Index(values).dropna().is_unique


def _empty_rows(arrays: list[Any], rows: int) -> NDArray[np.intp]:
    empty = np.arange(rows)
    for values in arrays:
        empty = empty[pd.isna(values[empty])]
        if not len(empty):
            break
    return empty
