"""The record of what was decided while reading and preparing a table."""

import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

ATTRIBUTE = "fdrcore_notes"
DESCRIPTIONS = "fdrcore_descriptions"
CODINGS = "fdrcore_coded"
SAMPLE_SIZE = "fdrcore_n"
LEFT_OUT = "Left out: "

# How the notes begin that only record a reading which anyone would expect.
ROUTINE = (
    "Its few numbers were read as an ordered scale",
    "Its labels were read as an ordered scale",
    "Its header is blank",
    "Numbers were read with a decimal comma",
    "Renamed: ",
    "Stored as text",
    "The first column holds the names of the rows",
    "The header takes",
    "Values are missing in",
)


class Note(NamedTuple):
    """One decision. `column` is None when it concerns the whole table."""

    column: Hashable | None
    text: str

    def __str__(self) -> str:
        return self.text if self.column is None else f"{self.column}: {self.text}"


def attach_notes(table: pd.DataFrame, notes: Sequence[Note]) -> None:
    # As one string, because pandas copies the attributes deeply at every operation.
    if notes:
        table.attrs[ATTRIBUTE] = json.dumps(notes)


def attached_notes(table: pd.DataFrame) -> list[Note]:
    notes = (Note(*note) for note in json.loads(table.attrs.get(ATTRIBUTE, "[]")))
    return [note for note in notes if note.column is None or note.column in table.columns]


def attach_descriptions(table: pd.DataFrame, descriptions: Mapping[str, str]) -> None:
    """What SPSS and Stata call variable labels."""
    if descriptions:
        table.attrs[DESCRIPTIONS] = json.dumps(descriptions)


def attached_descriptions(table: pd.DataFrame) -> dict[Hashable, str]:
    return json.loads(table.attrs.get(DESCRIPTIONS, "{}"))


def attach_codings(table: pd.DataFrame, names: Sequence[str]) -> None:
    """These columns' categories are in the order of the numbers that they label."""
    if names:
        table.attrs[CODINGS] = json.dumps(names)


def attached_codings(table: pd.DataFrame) -> set[Hashable]:
    return set(json.loads(table.attrs.get(CODINGS, "[]")))


def attach_sample_size(matrix: pd.DataFrame, n: int) -> None:
    matrix.attrs[SAMPLE_SIZE] = n


def summarise(notes: Iterable[Note], most_names: int = 50) -> list[str]:
    """One line for each distinct decision, led by the columns that it applies to.

    What changes the result comes first: decisions about the whole table, then columns that were left out, then
    other changes. Routine ones come last.
    """
    columns: dict[str, list[Hashable]] = {}
    for column, text in sorted(dict.fromkeys(notes), key=_rank):
        columns.setdefault(text, []).extend([] if column is None else [column])
    return [f"{listing(names, most_names)}: {text}" if names else text for text, names in columns.items()]


def _rank(note: Note) -> tuple[bool, bool, bool]:
    return note.text.startswith(ROUTINE), note.column is not None, not note.text.startswith(LEFT_OUT)


def listing(items: Sequence[object], most: int = 4) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def in_words(items: Iterable[object]) -> str:
    """Such as "a, b and c"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def quoted(texts: Iterable[object], most: int = 4) -> str:
    shown = [str(text) for text in texts]
    return listing([f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”" for text in shown], most)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)
