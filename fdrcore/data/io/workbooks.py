"""The sheets of Excel and OpenDocument workbooks, as rows of cells."""

import re
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO
from typing import TYPE_CHECKING

from fdrcore.data.io.sources import DAMAGE, ZIP, read_bytes
from fdrcore.data.notes import Note, quoted
from fdrcore.errors import InputError
from fdrcore.limits import check_size

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

MOST_BLANK_CELLS = 1_000_000  # in the empty rows and columns between a sheet's first cell and its last
MOST_BLANK_COLUMNS = 1000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DECLARED_CORNER = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_CELL_WITH_VALUE = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, _OLD_EXCEL))


def sheet_names(content: bytes) -> list[str]:
    """Empty unless this is a workbook that can be opened."""
    try:
        return _open(read_bytes(content)).sheet_names if is_workbook(content) else []
    except InputError:
        return []


def read_sheet(content: bytes, sheet: str | int | None) -> tuple[Iterator[list[object]], list[Note]]:
    """By default the first sheet, unless it is a mere cover or key beside a much larger one."""
    from python_calamine import CalamineError

    workbook = _open(content)
    names = workbook.sheet_names
    try:
        wanted = [chosen_sheet(sheet, names)] if sheet is not None else names
        merges = b"application/vnd.oasis" not in content[:200]  # the reader knows them only in Excel's formats
        sheets = {name: workbook.get_sheet_by_name(name, load_merged_cells=merges) for name in wanted}
    except CalamineError as error:
        raise _unreadable(error) from None
    sizes = {name: found.height * found.width for name, found in sheets.items()}
    name = next((name for name, size in sizes.items() if size and 5 * size >= max(sizes.values())), None)
    if name is None:
        raise InputError("The sheet is empty. Choose another.")
    others = [other for other in names if other != name]
    notes = [Note(None, f"Read the sheet {quoted([name])}, and not {quoted(others)}.")] if others else []
    rows = sheets[name].to_python(skip_empty_area=False)
    # A cell that is merged with those below it holds the value of each of those rows.
    for (top, left), (bottom, right) in sheets[name].merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1] if left == right < len(rows[0]) else ():
            row[left] = rows[top][left]
    if any(type(cell) is timedelta for row in rows[:100] for cell in row):
        notes.append(Note(None, "Durations were read as seconds."))
    return ([_plain(cell) for cell in row] for row in rows), notes


def _plain(cell: object) -> object:
    """A sheet stores every number as a float, and 2024.0 makes a poor name or label."""
    cell = cell.total_seconds() if type(cell) is timedelta else cell
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 2**53 else cell


def chosen_sheet(sheet: str | int, names: list[str]) -> str:
    choices = {str(number): name for number, name in enumerate(names, start=1)} | {name: name for name in names}
    if str(sheet) not in choices:
        raise InputError(f"There is no sheet {sheet!r}. Choose one of: {quoted(names, 30)}.")
    return choices[str(sheet)]


def _open(content: bytes) -> "CalamineWorkbook":
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(ZIP):
            _check_extent(content)
        return CalamineWorkbook.from_filelike(BytesIO(content))
    except InputError:
        raise
    except (CalamineError, *DAMAGE) as error:
        raise _unreadable(error) from None


def _unreadable(error: Exception) -> InputError:
    from python_calamine import PasswordError

    if isinstance(error, PasswordError):
        return InputError("The workbook is protected by a password. Save it again without one.")
    return InputError(
        f"The file is not a workbook that can be opened ({error}). "
        "If it is an archive, unpack it. Otherwise save it again as .xlsx or CSV."
    )


def _check_extent(content: bytes) -> None:
    """The reader allocates the whole rectangle, so one stray cell in a far corner would exhaust the memory."""
    with zipfile.ZipFile(BytesIO(content)) as archive:
        for member in archive.filelist:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                with archive.open(member) as sheet:
                    start = sheet.read(4096)
                    corner = _DECLARED_CORNER.search(start)
                    # What a sheet declares includes cells that are merely formatted. A value takes over 20 bytes.
                    if not corner or _column_number(corner[1]) * int(corner[2]) > member.file_size / 20:
                        _check_cells(_CELL_WITH_VALUE.findall(start + sheet.read()))


def _check_cells(cells: list[tuple[bytes, bytes]]) -> None:
    columns = {letters: _column_number(letters) for letters in {letters for letters, _ in cells}}
    rows = {int(row) for _, row in cells}
    height, width = max(rows, default=0), max(columns.values(), default=0)
    if height * width - len(rows) * len(columns) > MOST_BLANK_CELLS or width - len(columns) > MOST_BLANK_COLUMNS:
        below = height / len(rows) > width / len(columns)
        farthest = max(cells, key=lambda cell: int(cell[1]) if below else columns[cell[0]])
        raise InputError(
            f"The cell {b''.join(farthest).decode()} lies far from the rest of its sheet, past the limit of "
            f"{MOST_BLANK_CELLS:,} blank cells or {MOST_BLANK_COLUMNS:,} blank columns. "
            "Delete it, or copy the table to a new workbook."
        )
    check_size(height - 1, width)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
