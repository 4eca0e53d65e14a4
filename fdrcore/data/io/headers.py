"""Where a table starts and ends among the rows of a file, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from fdrcore.data.choices import Reading
from fdrcore.data.column_types.spelling import MARKERS_AMONG_NUMBERS, is_number, tidy, to_number
from fdrcore.data.notes import Note, plural, quoted
from fdrcore.errors import InputError

Row = list[str]

FULL = 0.6  # a header fills at least this share of the cells that the fullest row does
JUDGED_COLUMNS = 60
JUDGED_ROWS = 100
MOST_HEADER_ROWS = 4
NO_ROWS = "The table has no rows of values. Check that the file is complete."
_RULE = re.compile(r"[-=:+|]{3,}")


class Layout(NamedTuple):
    start: int  # the first row of values
    names: Row  # blank where the file gives none
    notes: list[Note]


def find_layout(rows: Sequence[Row], reading: Reading) -> Layout:
    """Read the top of a file. Rows may differ in length, and may be empty."""
    first = table_start(rows, reading)
    places = [place for place in range(first, len(rows)) if filled(rows[place])]
    table = [rows[place] for place in places]
    if table and table[0][0].strip() == "#" and len(table[0]) > max(map(len, table[1:]), default=0):
        table[0] = table[0][1:]  # NumPy and gnuplot write their header as a comment
    count = _count_header_rows(table) if reading.header_rows is None else reading.header_rows
    if count >= len(table):
        raise InputError(NO_ROWS)
    header, body = [[tidy(cell) for cell in row] for row in table[:count]], table[count:]

    notes = []
    if titles := [next(filter(str.strip, row)) for row in rows[:first] if filled(row)]:
        notes.append(Note(None, f"Skipped {plural(len(titles), 'row')} above the table: {quoted(titles, 1)}."))
    if not header:
        notes.append(Note(None, "The first row holds values, so the columns were numbered."))
    elif count > 1:
        notes.append(Note(None, f"The header takes {count} rows."))
    names = _merge_header(header)
    width = Counter(map(len, body)).most_common(1)[0][0]
    if (
        len(names) + 1 == width
        and any(row[-1].strip() for row in body)
        and all(len(row) != len(names) for row in body[:-1] if filled(row) > 1)
    ):
        names = ["", *names]  # R writes no name above its row names
    return Layout(places[count], names + [""] * (width - len(names)), notes)


def filled(row: Row) -> int:
    """How many cells hold something. A line that is drawn with dashes holds nothing."""
    cells = [cell for cell in map(str.strip, row) if cell]
    return 0 if all(map(_RULE.fullmatch, cells)) else len(cells)


def table_start(rows: Sequence[Row], reading: Reading) -> int:
    """The first row of the header, below any titles, comments and export details."""
    if reading.skip_rows is not None:
        return reading.skip_rows
    counts = [0 if _is_comment(row, rows[-1]) else filled(row) for row in rows]
    widest = max(counts, default=0)
    if not widest:
        raise InputError("The file holds no values. Choose another, or export it again.")
    start = next(place for place, count in enumerate(counts) if count >= FULL * widest)
    # In a narrow table, a line of details is nearly as full as the header. An empty row gives it away.
    for gap in range(start + 1, min(start + 12, len(rows) - 1)):
        if (
            not counts[gap]
            and counts[gap + 1] > max(counts[:gap])
            and not _holds_values(rows[gap + 1], rows[gap + 2 :])
        ):
            start = gap + 1
    while start + 1 < len(rows) and len(rows[start]) <= 2 < counts[start + 1] and not _has_number(rows[start + 1]):
        start += 1
    if start and counts[start - 1] > 1 and _belongs_to_header(rows[start - 1], rows[start:]):
        return start - 1
    commented = start and rows[start - 1][:1] == ["#"] and filled(rows[start - 1]) == counts[start] + 1
    return start - 1 if commented and _holds_values(rows[start], rows[start + 1 :]) else start


def _is_comment(row: Row, last: Row) -> bool:
    return bool(row) and row[0].startswith(("#", "```")) and len(row) != len(last)


def _has_number(row: Row) -> bool:
    return any(map(is_number, row[:JUDGED_COLUMNS]))


def _belongs_to_header(sparse: Row, below: Sequence[Row]) -> bool:
    """Whether a sparse row names columns that the full row below it does not."""
    if _holds_values(below[0], below[1:]):
        return True
    if not filled(sparse[2:]):
        return False
    names = [name for name in map(tidy, below[0]) if name]
    unnamed = any(above.strip() and not name.strip() for above, name in zip(sparse, below[0], strict=False))
    return unnamed or len(set(names)) < len(names)


def _count_header_rows(table: Sequence[Row]) -> int:
    if len(table) < 3:
        return 1
    if _holds_values(table[0], table[1:]):
        return 0
    count = 1
    while count < min(MOST_HEADER_ROWS, len(table) - 3):
        among_numbers, among_labels = strangers(table[count], table[count + 1 :])
        strange = among_numbers + among_labels
        # A second header has no number where numbers belong. One odd cell among labels proves nothing.
        if len(strange) < 2 or not all(among_numbers) or sum(strange) < 0.7 * len(strange):
            break
        count += 1
    return count


def _holds_values(row: Row, below: Sequence[Row]) -> bool:
    among_numbers, among_labels = strangers(row, below)
    if not among_numbers + among_labels or any(among_numbers) or sum(among_labels) > 0.2 * len(among_labels):
        return False
    # Years, wavelengths and sample numbers are names too.
    places = [place for place, cell in enumerate(row[:JUDGED_COLUMNS]) if is_number(cell)]
    numbers = [to_number(row[place]) for place in places]
    if len(numbers) < 2:
        return True
    beneath = [[to_number(other[place]) for place in places] for other in below[:20] if len(other) > places[-1]]
    rising = _rises(numbers) and (len(numbers) > 4 or numbers[1] - numbers[0] == 1)
    whole = len(set(numbers)) == len(numbers) > 2 and all(number.is_integer() for number in numbers)
    if rising and 2 * sum(map(_rises, beneath)) < len(beneath):
        return False
    return not whole or not beneath or any(all(number.is_integer() for number in other) for other in beneath)


def _rises(numbers: Sequence[float]) -> bool:
    return all(low < high for low, high in pairwise(numbers))


def strangers(row: Row, below: Sequence[Row]) -> tuple[list[bool], list[bool]]:
    """Whether each cell is out of place in its column: for the columns of numbers, and those of repeated labels."""
    among_numbers, among_labels = [], []
    sample = [other[:JUDGED_COLUMNS] for other in below[:JUDGED_ROWS]]
    for cell, column in zip(row, zip_longest(*sample, fillvalue=""), strict=False):
        cell = cell.strip().lower()
        seen = Counter(text for text in (text.strip().lower() for text in column) if text not in MARKERS_AMONG_NUMBERS)
        if cell in MARKERS_AMONG_NUMBERS or not seen or not cell.strip("*-_?."):
            continue
        if sum(count for text, count in seen.items() if is_number(text)) >= 0.75 * seen.total():
            among_numbers.append(not is_number(cell.lstrip("<>")) and seen[cell] < 2)
        elif 1 < len(seen) <= seen.total() / 3:
            among_labels.append(cell not in seen)
    return among_numbers, among_labels


def _merge_header(header: list[Row]) -> Row:
    """One row that names every column is enough. Otherwise the upper row names groups, and the lower their members."""
    columns = list(zip_longest(*header, fillvalue=""))
    for row in zip(*columns, strict=True):
        names = [name for name, column in zip(row[1:], columns[1:], strict=True) if any(column)]
        if len(header) == 1 or (all(names) and len({row[0], *names}) > len(names)):
            return [row[0] or next(filter(None, columns[0]), ""), *row[1:]]
    groups: Row = []
    members = [column[1] for column in columns]
    for group, member, *_ in columns:
        groups.append(group or (groups[-1] if groups and member else ""))
    group_sizes, uses = Counter(groups), Counter(members)

    def name(group: str, member: str) -> str:
        if not member or (group and group_sizes[group] == 1):
            return group
        return member if uses[member] == 1 or not group else f"{member} ({group})"

    return list(map(name, groups, members))


def distinct_names(names: Sequence[str], notes: list[Note]) -> Row:
    """Number the columns that have no name, or that repeat one."""
    taken, uses, distinct = set(names), Counter[str](), []
    for place, name in enumerate(names, start=1):
        uses[name] += 1
        new = name or f"Column {place}"
        if not name or uses[name] > 1:
            stem = new
            while new in taken:
                uses[stem] = max(uses[stem], 2)
                new = f"{stem} ({uses[stem]})"
                uses[stem] += new in taken
            taken.add(new)
            if any(names):
                notes.append(Note(new, "Renamed: its header repeats another." if name else "Its header is blank."))
        distinct.append(new)
    return distinct
