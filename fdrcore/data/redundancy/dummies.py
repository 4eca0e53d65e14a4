"""Indicator columns of which at most one is set in each row are one factor, and become that factor.

The values alone decide which columns belong together. Their names only give the factor its name and its labels.
"""

import re
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from math import lgamma
from os.path import commonprefix

import numpy as np

from fdrcore.data.dataset import MISSING, Dataset
from fdrcore.data.notes import Note, quoted
from fdrcore.data.redundancy.comparing import least_evidence

INDICATORS = (("0", "1"), ("false", "true"))
FEWEST = 3  # two that exclude each other are as often two traits, such as male and pregnant
MOST_COLUMNS = 2000
MOST_STEPS = 2000  # of the search for one complete set
REFERENCE = "(other)"

Rows = int  # a set of rows, as bits


def merge_dummies(data: Dataset, keep: Collection[Hashable] = ()) -> Dataset:
    """Each factor takes the place of its first indicator. Columns in `keep` stay as they are.

    So do the indicators of a column that is in the table itself, which are groupings of it.
    """
    functions = {entry.column for entry in data.derived if len(entry.sources) == 1}
    indicators = [
        variable
        for variable, labels in enumerate(data.labels)
        if len(labels) == 2 and tuple(label.casefold() for label in labels) in INDICATORS
        if variable not in functions and data.names[variable] not in keep
    ]
    if not FEWEST <= len(indicators) <= MOST_COLUMNS:
        return data
    by_presence: dict[Rows, dict[int, Rows]] = {}
    for variable in indicators:
        by_presence.setdefault(_bits(data.present(variable)), {})[variable] = _bits(data.column(variable) == 1)
    factors = [
        sorted(members)
        for present, columns in by_presence.items()
        for members in _exclusive_sets(columns, present, least_evidence(data))
    ]
    return _merged(data, factors) if factors else data


def _bits(chosen: np.ndarray) -> Rows:
    return int.from_bytes(np.packbits(chosen).tobytes())


def _exclusive_sets(columns: dict[int, Rows], present: Rows, evidence: float) -> list[list[int]]:
    """First the sets that cover every row, then those that lack a reference level."""
    left = dict(sorted(columns.items(), key=lambda entry: (-entry[1].bit_count(), entry[1])))
    found = []

    def take(members: list[int]) -> None:
        if len(members) < MISSING:
            found.append(members)
        for member in members:
            del left[member]

    while members := _complete_set(left, present, evidence):
        take(members)
    for first in list(left):
        if first in left and (members := _partial_set(first, left, present, evidence)):
            take(members)
    return found


def _log_ways(total: int, counts: Sequence[int]) -> float:
    """The log of the number of ways to give each count its own rows."""
    return lgamma(total + 1) - sum(lgamma(count + 1) for count in (*counts, total - sum(counts)))


def _complete_set(columns: dict[int, Rows], present: Rows, evidence: float) -> list[int]:
    """An exact cover of the rows, by depth-first search: some column must hold the first row that is left."""
    waiting: list[tuple[list[int], Rows, list[int]]] = [([], present, list(columns))]
    for _ in range(MOST_STEPS):
        if not waiting:
            break
        members, left, options = waiting.pop()
        if not left and len(members) >= FEWEST:
            counts = [columns[member].bit_count() for member in members]
            if _log_ways(sum(counts), counts) > evidence * len(members) / 2:
                return members
        options = [variable for variable in options if columns[variable] & left == columns[variable]]
        waiting += [
            ([*members, variable], left ^ columns[variable], options)
            for variable in reversed(options)
            if columns[variable] & left & -left
        ]
    return []


def _partial_set(first: int, columns: dict[int, Rows], present: Rows, evidence: float) -> list[int]:
    """Grown from the commonest columns. Each member must avoid all the others by more than chance."""
    counts, covered, total = {first: columns[first].bit_count()}, columns[first], present.bit_count()
    for variable, rows in columns.items():
        if not rows & covered:
            counts[variable] = rows.bit_count()
            covered |= rows
    while len(counts) >= FEWEST:
        free = total - sum(counts.values())
        sure = {
            member: count
            for member, count in counts.items()
            if _log_ways(total, [count]) - _log_ways(free + count, [count]) > evidence / 2
        }
        if sure == counts:
            return list(counts)
        counts = sure
    return []


def _merged(data: Dataset, factors: list[list[int]]) -> Dataset:
    names, labels, codes, notes = list(data.names), list(data.labels), data.codes.copy(), list(data.notes)
    merged = list(data.dummies)
    for members in factors:
        columns, head = [data.names[member] for member in members], members[0]
        names[head], labels[head] = _name_and_labels(list(map(str, columns)), names)
        indicators = codes[data.slots[members]] == 1
        unset = ~indicators.any(axis=0) & data.present(head)
        if unset.any():
            labels[head] += (REFERENCE,)
        levels = np.where(unset, len(members), indicators.argmax(axis=0))
        codes[data.slots[head]] = np.where(data.present(head), levels, MISSING)
        merged.append((names[head], tuple(columns)))
        text = f"Merged into {quoted([names[head]])}, since these columns mark the labels of one variable."
        notes += [Note(column, text) for column in columns]
    heads, gone = {members[0] for members in factors}, {member for members in factors for member in members[1:]}
    whole = replace(
        data,
        names=tuple(names),
        kinds=tuple("categorical" if variable in heads else kind for variable, kind in enumerate(data.kinds)),
        labels=tuple(labels),
        codes=codes,
        derived=(),
        notes=tuple(notes),
        dummies=tuple(merged),
    )
    return whole.select(variable for variable in range(len(names)) if variable not in gone)


def _name_and_labels(columns: list[str], taken: Sequence[Hashable]) -> tuple[str, tuple[str, ...]]:
    """site_a and site_b make “site”, with labels a and b. Without a common stem, the name lists the columns."""
    shared = commonprefix(columns)  # noqa: RUF071 (these are no paths)
    stem = re.fullmatch(r"(.*[^\W_])([\W_]+)[^\W_]*", shared) or re.fullmatch(r"(.*\D)()\d*", shared)
    if stem and len(stem[1]) >= 3 and stem[1] not in taken and all(column[stem.end(2) :] for column in columns):
        return stem[1], tuple(column[stem.end(2) :] for column in columns)
    name = "/".join(columns if len(columns) <= 4 else [*columns[:3], "…"])
    while name in taken:
        name += "'"
    return name, tuple(columns)
