"""Data frames and matrices in R's .rds and .RData files. Nothing in a file is run."""

import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fdrcore.data.choices import Reading
from fdrcore.data.io.labelled import Labelled, labelled_table
from fdrcore.data.io.workbooks import chosen_sheet
from fdrcore.data.notes import LEFT_OUT, Note, quoted
from fdrcore.errors import InputError
from fdrcore.limits import check_size

if TYPE_CHECKING:
    from rdata.parser import RObject

Convert = Callable[["RObject"], Any]
TIME_UNITS = {"Date": "D", "POSIXct": "s"}


def is_r_file(content: bytes) -> bool:
    return bool(re.match(rb"RD[AXB][23]\n|X\n\0\0\0[\2\3]|A\r?\n[23]\r?\n\d{6}\r?\n", content))


def read_r_file(content: bytes, reading: Reading, notes: list[Note]) -> pd.DataFrame:
    """Of several tables, the one that `sheet` names, or else the largest."""
    from rdata import conversion, parser

    sequences = {name: partial(_within_limit, expand) for name, expand in parser.DEFAULT_ALTREP_MAP.items()}
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = parser.parse_data(content, altrep_constructor_dict=sequences)
            encoding = reading.encoding or parsed.extra.encoding or "utf-8"
            convert = partial(conversion.convert, constructor_dict={}, default_encoding=encoding)
            objects = _saved_objects(parsed.object, convert) if content.startswith(b"RD") else [("", parsed.object)]
            sizes = {name: (size, found) for name, found in objects if (size := _cell_count(found, convert))}
            if not sizes:
                raise InputError("The R file holds no data frame or matrix. Save one with saveRDS(as.data.frame(x)).")
            largest = max(sizes, key=lambda name: sizes[name][0])
            name = largest if reading.sheet is None else chosen_sheet(reading.sheet, list(sizes))
            if others := [other for other in sizes if other != name]:
                notes.append(Note(None, f"Read {quoted([name])}. Set the sheet to read {quoted(others)} instead."))
            return _table(sizes[name][1], convert, notes)
    except InputError:
        raise
    except Exception:  # rdata checks a file with assertions, and lets NumPy's and Python's own errors through
        raise InputError("The R file is damaged or cut short. Save or copy it again.") from None


def _within_limit(expand: Callable[["RObject"], Any], state: "RObject") -> Any:
    """R stores 1:n as its length, its start and its step."""
    if isinstance(state.value, np.ndarray):
        check_size(int(state.value[0]), 1)
    return expand(state)


def _saved_objects(pairs: "RObject", convert: Convert) -> Iterator[tuple[str, "RObject"]]:
    while pairs.tag is not None:
        yield str(convert(pairs.tag)), pairs.value[0]
        pairs = pairs.value[1]


def _attributes(found: "RObject", convert: Convert, *wanted: str) -> dict[str, Any]:
    named = _saved_objects(found.attributes, convert) if found.attributes else ()
    return {name: convert(value) for name, value in named if name in wanted}


def _cell_count(found: "RObject", convert: Convert) -> int:
    """0 for anything but a table."""
    attributes = _attributes(found, convert, "class", "dim")
    if "data.frame" in attributes.get("class", ()):
        return sum(len(column.value) for column in found.value)
    return len(found.value) if len(attributes.get("dim", ())) == 2 and "class" not in attributes else 0


def _table(found: "RObject", convert: Convert, notes: list[Note]) -> pd.DataFrame:
    attributes = _attributes(found, convert, "names", "row.names", "dim", "dimnames")
    if "dim" in attributes:
        row_names, names = _listed(attributes.get("dimnames", (None, None)))
        matrix = _vector(found, convert).reshape(attributes["dim"], order="F")
        columns = [
            Labelled("" if names is None else str(names[place]), values) for place, values in enumerate(matrix.T)
        ]
    else:
        row_names, columns = attributes["row.names"], []
        for name, column in zip(map(str, attributes["names"]), found.value, strict=True):
            if column.info.type.name == "VEC" or _attributes(column, convert, "dim").get("dim", [1])[-1] > 1:
                notes.append(Note(None, f"{LEFT_OUT}{quoted([name])}, which holds lists or other structures."))
            else:
                columns.append(_column(name, column, convert))
    table = labelled_table(columns, notes)
    return table.set_axis(row_names.tolist()) if row_names is not None and row_names.dtype.kind == "U" else table


def _listed(values: Any) -> list[Any]:
    return list(values.values() if isinstance(values, dict) else values)


def _vector(found: "RObject", convert: Convert) -> Any:
    """Without its attributes, and with NA as NaN."""
    values = convert(replace(found, attributes=None))
    values = values.astype(float).filled(np.nan) if np.ma.is_masked(values) else np.asarray(values)
    return np.where(np.isnan(values), np.nan, values) if values.dtype.kind == "f" else values  # R's own NaN signals


def _column(name: str, found: "RObject", convert: Convert) -> Labelled:
    attributes = _attributes(found, convert, "class", "levels", "label", "na_values", "na_range")
    values, classes = _vector(found, convert), attributes.get("class", ())
    description = next(map(str, attributes.get("label", ())), None)
    if "factor" in classes:
        levels = ["NA" if level is None else str(level) for level in attributes["levels"]]
        codes = np.nan_to_num(values).astype(int) - 1
        return Labelled(name, pd.Categorical.from_codes(codes, levels, "ordered" in classes), description)
    if unit := next((TIME_UNITS[kind] for kind in classes if kind in TIME_UNITS), None):
        return Labelled(name, pd.to_datetime(values, unit=unit, errors="coerce"), description)
    if "integer64" in classes:  # stored in the bits of a double, with the least value for NA
        integers = convert(replace(found, attributes=None)).astype("=f8").view(np.int64)
        return Labelled(name, pd.arrays.IntegerArray(integers, integers == np.iinfo(np.int64).min), description)
    # The haven package keeps SPSS's and Stata's labels and missing values as attributes.
    labels = dict(_saved_objects(found.attributes, convert)).get("labels") if found.attributes else None
    texts = _attributes(labels, convert, "names").get("names", ()) if labels else ()
    value_labels = dict(zip(_vector(labels, convert).tolist(), map(str, texts), strict=False)) if labels else None
    ranges = [(code, code) for code in attributes.get("na_values", ())]
    ranges += [tuple(attributes["na_range"])] if "na_range" in attributes else []
    return Labelled(name, values, description, value_labels, ranges)
