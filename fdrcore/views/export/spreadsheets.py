"""Tables as CSV and Excel. A user's text is never left where a spreadsheet would run it as a formula."""

import math
import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fdrcore.data.column_types.spelling import PLAIN_NUMBER
from fdrcore.views.analysis import Analysis

BATCH_CELLS = 1 << 22
EXCEL_ROWS = 1_048_575
_FORMULA = re.compile(rf"(?!{PLAIN_NUMBER}\Z|[-+]\Z)(?:\s*[-+=@]|[\t\r])")


def flat(table: pd.DataFrame) -> pd.DataFrame:
    """With each tuple of names as one text, which is all that a cell of a file can hold."""
    listed = [name for name in table if table[name].dtype == object and name not in ("x", "y")]
    return table.assign(**{name: table[name].map(_joined) for name in listed})


def _joined(value: object) -> object:
    return "; ".join(map(str, value)) if isinstance(value, tuple) else value


def csv_text(table: pd.DataFrame) -> str:
    """Any table as CSV, without its index. Text that starts like a formula gets a leading apostrophe."""
    lines = [",".join(map(_cell, table.columns))]
    step = BATCH_CELLS // max(table.shape[1], 1) + 1
    for start in range(0, len(table), step):
        columns = [_texts(series) for _, series in table.iloc[start : start + step].items()]
        rows = pc.binary_join_element_wise(*columns, ",", null_handling="replace")
        lines.append(pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "\n")[0].as_py())
    return "\n".join([*lines, ""])


def _texts(series: pd.Series) -> pa.Array:
    if series.dtype.kind in "iuf":
        return pc.cast(pa.array(series, from_pandas=True), pa.string())
    is_category = isinstance(series.dtype, pd.CategoricalDtype)
    places, values = (series.array.codes, series.dtype.categories) if is_category else pd.factorize(series)
    return pa.array([*map(_cell, values.tolist()), ""], pa.string()).take(
        np.where(places < 0, len(values), places.astype(np.int32))
    )


def _cell(value: object) -> str:
    text = str(value)
    text = "'" + text if _FORMULA.match(text) else text
    # Where Excel expects semicolons or tabs, an unquoted one would start a new cell, which could be a formula.
    return '"' + text.replace('"', '""') + '"' if re.search('[,;\t"\r\n]', text) else text


def csv_file(analysis: Analysis) -> bytes:
    return csv_bytes(flat(analysis.links))


def csv_bytes(table: pd.DataFrame) -> bytes:
    text = csv_text(table)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # without the mark, Excel garbles accents


def excel_file(analysis: Analysis) -> bytes:
    from xlsxwriter import Workbook

    from fdrcore.views.text.checks import check_sentences
    from fdrcore.views.text.findings import finding_tables
    from fdrcore.views.text.paragraph import methods_paragraph, references
    from fdrcore.views.text.settings_table import settings_table

    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        for title, links in (("Links", analysis.links), ("All candidates", analysis.ranked_links)):
            rows = flat(links.iloc[:EXCEL_ROWS]).astype({"x": str, "y": str}).itertuples(index=False)
            _add_sheet(book, title, list(links.columns), rows, [28, 28] + [12] * (links.shape[1] - 2))
        for title, table in finding_tables(analysis).items():
            texts = flat(table).astype({name: str for name in ("x", "y", "variable") if name in table})
            widths = [110 if name == "reason" else 28 if texts[name].dtype.kind in "OT" else 12 for name in texts]
            _add_sheet(book, title, list(table.columns), texts.itertuples(index=False), widths)
        notes = [
            ("Whole table" if name is None else str(name), text) for name, text in analysis.result.skeleton.data.notes
        ]
        _add_sheet(book, "Data notes", ["Column", "Decision"], notes, [28, 110])
        about = [("Methods", methods_paragraph(analysis)), *(("Check", text) for text in check_sentences(analysis))]
        about += [("Reference", text) for text in references(analysis)]
        _add_sheet(book, "Methods", ["Setting", "Value"], [*settings_table(analysis), *about], [28, 110])
    return file.getvalue()


def _add_sheet(book: Any, title: str, header: list[str], rows: Iterable[Sequence[Any]], widths: list[int]) -> None:
    sheet = book.add_worksheet(title)
    formats = {"p_value": "0.00E+00", "q_value": "0.00E+00", "log10_p": "0.0", "strength": "0.000"}
    for column, (name, width) in enumerate(zip(header, widths, strict=True)):
        style = {"num_format": formats.get(name, "General"), "text_wrap": width > 100, "valign": "top"}
        sheet.set_column(column, column, width, book.add_format(style))
    sheet.write_row(0, 0, header, book.add_format({"bold": True, "bottom": 1}))
    sheet.freeze_panes(1, 0)
    for row, values in enumerate(rows, start=1):
        for column, value in enumerate(values):
            if isinstance(value, str):
                sheet.write_string(row, column, value)
            elif not pd.isna(value) and math.isfinite(value):
                sheet.write(row, column, value)
