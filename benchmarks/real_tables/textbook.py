"""Links and signs that the subject takes for granted. The list, in textbook.txt, is model-labelled."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.real_tables.analysis import pairs_of
from benchmarks.real_tables.tables import half_of

SIGNS = {"+": 1, "-": -1, "~": 0}


class Expected(NamedTuple):
    x: str  # a column, or column=label
    y: str
    sign: int  # 0 where there is none to check

    def __str__(self):
        return f"{self.x} {'~+-'[self.sign]} {self.y}"


def textbook_links(half):
    """The expected links of each table in a half."""
    lines = Path(__file__).with_suffix(".txt").read_text().splitlines()
    entries = (line.split(": ") for line in lines if line and not line.startswith("#"))
    return {
        name: [Expected(x, y, SIGNS[sign]) for x, sign, y in map(str.split, links.split(";"))]
        for name, links in entries
        if half_of(name) == half
    }


def verdict(expected, links, data):
    """One of "right", "missed", "no sign" and "wrong sign"."""
    (x, _, x_label), (y, _, y_label) = expected.x.partition("="), expected.y.partition("=")
    signs = {link.sign for link in links.itertuples() if {(x, y), (y, x)} & set(pairs_of(link))}
    if not signs:
        return "missed"
    if not expected.sign or expected.sign * _direction(data, x, x_label) * _direction(data, y, y_label) in signs:
        return "right"
    return "wrong sign" if any(signs) else "no sign"


def _direction(data, column, label):
    """A sign compares a variable's second label with its first."""
    return -1 if label and data.labels[data.names.index(column)][0] == label else 1
