"""Rows that are no observations: totals, summaries, remarks and repeated headers."""

import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from fdrcore.data.column_types.spelling import is_number
from fdrcore.data.io.headers import Row, filled, strangers
from fdrcore.data.notes import Note, plural

MOST_FOOTER_ROWS = 40
MOST_TOTALS = 0.2  # of the rows: more often than that, "Total" is a label
_TOTAL = r"(grand |sub[- ]?)?(totals?|totale|totaal|sum|gesamt|summe|итого|合计|合計):?"
_SUMMARY = re.compile(rf"{_TOTAL}|(mean|average|avg|median|mittelwert|moyenne):?", re.IGNORECASE)
# These can be names too, so they count only below a row that is plainly no observation.
_MAYBE_SUMMARY = re.compile(r"(n|count|min(imum)?|max(imum)?|s\.?[de]\.?m?|st(an)?d.*|var(iance)?|\d\d%):?", re.I)


def footer_start(tail: Sequence[Row], sample: Sequence[Row], width: int) -> int:
    """Where the table ends among the last rows of a file. `sample` holds its first rows of values."""
    start, doubtful = len(tail), False
    for place, row in reversed(list(enumerate(tail))):
        column, text = next(((column, cell.strip()) for column, cell in enumerate(row) if cell.strip()), (0, ""))
        is_value = is_number(text) and not _MAYBE_SUMMARY.fullmatch(text)
        if not filled(row):
            start, doubtful = place, False
        elif is_value or sum(other[column : column + 1] == [text] for other in sample) > 1:
            break
        elif _SUMMARY.fullmatch(text) or (filled(row) == 1 and (width > 2 or len(row) == 1) and not doubtful):
            start, doubtful = place, False
        elif _MAYBE_SUMMARY.fullmatch(text) or _fits_nowhere(row, sample):
            doubtful = True
        else:
            break
    return start


def _fits_nowhere(row: Row, sample: Sequence[Row]) -> bool:
    among_numbers, among_labels = strangers(row, sample)
    return all(among_numbers or among_labels) and (any(among_numbers + among_labels) or filled(row) == 1)


def without_inner_rows(values: list[pa.ChunkedArray], names: Row, notes: list[Note]) -> list[pa.ChunkedArray]:
    for found, reason in ((_repeated_headers, "that repeated the header"), (_totals, "of totals within the table")):
        if (rows := found(values, names)) is not None:
            notes.append(Note(None, f"Skipped {plural(pc.sum(rows).as_py(), 'row')} {reason}."))
            values = [column.filter(pc.invert(rows)) for column in values]
    return values


def _repeated_headers(values: list[pa.ChunkedArray], names: Row) -> pa.ChunkedArray | None:
    """Files that were joined end to end repeat their header. Names that are values elsewhere prove nothing."""
    if not all(pa.types.is_dictionary(column.type) for column in values) or all(map(is_number, filter(None, names))):
        return None
    repeats, most = True, 0
    for name, column in zip(names[::-1], values[::-1], strict=True):
        matches = pc.equal(column, name)
        repeats, most = pc.and_(matches, repeats), max(most, pc.sum(matches).as_py() * bool(name))
        if not pc.any(repeats).as_py():
            return None
    return repeats if pc.sum(repeats).as_py() == most else None


def _totals(values: list[pa.ChunkedArray], _: Row) -> pa.ChunkedArray | None:
    if not pa.types.is_dictionary(values[0].type):
        return None
    totals = pa.chunked_array(
        [
            pc.match_substring_regex(chunk.dictionary, rf"^\s*({_TOTAL})\s*$", ignore_case=True).take(chunk.indices)
            for chunk in values[0].chunks
        ],
        pa.bool_(),
    )
    return totals if 0 < (pc.mean(totals).as_py() or 0) <= MOST_TOTALS else None
