"""From a DataFrame to a Dataset."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fdrcore.data.choices import BY_COLUMN, LISTS, Choices, checked
from fdrcore.data.column_types import missing_codes
from fdrcore.data.column_types.cells import FEW
from fdrcore.data.column_types.columns import Column, LeftOut, NumberColumn, Variable, coded, read_column
from fdrcore.data.column_types.kinds import AS_SCALE, to_variable, without_codes
from fdrcore.data.column_types.ordering import find_codes
from fdrcore.data.dataset import Dataset
from fdrcore.data.io.headers import distinct_names
from fdrcore.data.io.knowledge_files import matched_knowledge, read_knowledge
from fdrcore.data.io.sources import Source
from fdrcore.data.knowledge import Knowledge
from fdrcore.data.names import Names
from fdrcore.data.notes import LEFT_OUT, Note, attached_notes, plural, summarise
from fdrcore.data.screening import screen
from fdrcore.errors import InputError
from fdrcore.limits import MIN_ROWS, check_size

GLANCE = 32  # rows that are enough to show that a column holds measurements
Remarks = dict[Hashable, list[str]]


def prepare(table: pd.DataFrame, *, knowledge: Knowledge | Source | None = None, **options: Any) -> Dataset:
    """Type and encode the columns of a table, with a note on each decision. The table is not changed.

    The options are the fields of Choices. `knowledge` is a Knowledge, or a file in Tetrad's format.
    """
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"Expected a DataFrame, such as read_table returns, not a {type(table).__name__}.")
    check_size(*table.shape)
    if len(table) < MIN_ROWS:
        raise InputError(
            f"The table has only {plural(len(table), 'row')}, and at least {MIN_ROWS} are needed. "
            "If each row is a variable, say that the variables are in rows."
        )
    notes = attached_notes(table)
    names = _distinct(table.columns.tolist(), notes)
    choices = _matched(checked(Choices, options), Names(names))
    remarks: Remarks = defaultdict(list)
    wanted = set(choices.only or names).difference(choices.exclude)
    for name in choices.exclude:
        remarks[name].append(f"{LEFT_OUT}you excluded it.")
    if choices.only:
        notes.append(Note(None, f"Only {len(wanted):,} of the {len(names):,} columns were chosen."))

    variables = _variables(table, names, wanted, choices, remarks)
    _recode(variables, remarks)
    notes += [Note(name, text) for name in names if name in remarks for text in remarks[name]]
    data = screen(_assemble({name: variables[name] for name in names if name in variables}, len(table), notes))
    if len(data.names) < 2:
        reasons = " ".join(summarise((note for note in data.notes if note.text.startswith(LEFT_OUT)), 5)[:5])
        raise InputError(f"A link needs two variables, and the table has {len(data.names)}. {reasons}".strip())
    notes = [*data.notes, *_note_on_gaps(data)]
    if knowledge is not None:
        knowledge = knowledge if isinstance(knowledge, Knowledge) else read_knowledge(knowledge)
        data = replace(data, knowledge=matched_knowledge(knowledge, Names(names), notes))
    return replace(data, notes=tuple(notes))


def _distinct(names: list[Hashable], notes: list[Note]) -> list[Hashable]:
    if len(set(names)) == len(names):
        return names
    texts = distinct_names(list(map(str, names)), notes)
    return [name if str(name) == text else text for name, text in zip(names, texts, strict=True)]


def _matched(choices: Choices, names: Names) -> Choices:
    by_column = {
        option: {names.require(name): value for name, value in getattr(choices, option).items()} for option in BY_COLUMN
    }
    lists = {option: tuple(map(names.require, getattr(choices, option))) for option in LISTS}
    return Choices(**by_column, **lists)  # type: ignore[arg-type]


def _variables(
    table: pd.DataFrame, names: list[Hashable], wanted: set[Hashable], choices: Choices, remarks: Remarks
) -> dict[Hashable, Variable]:
    variables = _measurements(table, names, wanted - choices.decided)
    rest = [place for place, name in enumerate(names) if name in wanted and name not in variables]
    columns: dict[Hashable, Column] = {}
    for place, (_, series) in zip(
        rest, (table if len(rest) == len(names) else table.iloc[:, rest]).items(), strict=True
    ):
        name = names[place]
        as_number = choices.kinds.get(name) == "numeric" or name in choices.bins
        try:
            columns[name] = read_column(name, series, as_number, remarks[name])
        except LeftOut as reason:
            remarks[name] = [f"{LEFT_OUT}{reason}."]

    numbers = {name: column for name, column in columns.items() if isinstance(column, NumberColumn)}
    suspected = {name: missing_codes.suspected_codes(found.distinct, found.counts) for name, found in numbers.items()}
    if shared := missing_codes.shared_codes(suspected.values()):
        for name, found in numbers.items():
            suspected[name] = sorted({*suspected[name], *missing_codes.codes_in(found.distinct, shared)})
    for name, column in columns.items():
        column = without_codes(column, choices.missing.get(name), suspected.get(name, []), remarks[name])
        try:
            variables[name] = to_variable(name, column, choices, remarks[name])
        except LeftOut as reason:
            remarks[name].append(f"{LEFT_OUT}{reason}.")
    return variables


def _measurements(table: pd.DataFrame, names: list[Hashable], free: set[Hashable]) -> dict[Hashable, Variable]:
    """The columns that are plainly continuous, found all at once so that a wide table costs no Python for each."""
    dtypes = table.dtypes.tolist()
    places = [place for place, name in enumerate(names) if name in free and dtypes[place] in (np.float64, np.float32)]
    if not places:
        return {}
    block = (table if len(places) == len(names) else table.iloc[:, places]).to_numpy().T
    ends = np.array([np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)], np.float64)
    glance = np.sort(block[:, :GLANCE], axis=1)
    plain = ((glance[:, 1:] > glance[:, :-1]).sum(axis=1) >= FEW) & (glance > np.floor(glance)).any(axis=1)
    plain &= (np.isfinite(ends) & ~missing_codes.may_be_code(ends)).all(axis=0) & (ends[0] != 0)
    return {names[places[row]]: Variable("numeric", (), block[row]) for row in np.flatnonzero(plain).tolist()}


def _recode(variables: dict[Hashable, Variable], remarks: Remarks) -> None:
    """Whole numbers whose order the data contradict become categories."""
    if not any(variable.order_in_doubt for variable in variables.values()):
        return
    names = sorted(variables, key=str)
    for name in [names[place] for place in find_codes([variables[name] for name in names])]:
        variable = variables[name]
        if variable.kind == "numeric":
            variables[name] = coded(name, NumberColumn(variable.values).as_labels(), "categorical")
        variables[name].kind = "categorical"
        remarks[name] = [text for text in remarks[name] if text != AS_SCALE]
        remarks[name].append("Its numbers were read as categories, because other columns do not follow their order.")


def _assemble(variables: dict[Hashable, Variable], rows: int, notes: list[Note]) -> Dataset:
    def stacked(numeric: bool, dtype: type) -> np.ndarray:
        arrays = [variable.values for variable in variables.values() if (variable.kind == "numeric") == numeric]
        return np.array(arrays, dtype, order="C").reshape(-1, rows)

    return Dataset(
        names=tuple(variables),
        kinds=tuple(variable.kind for variable in variables.values()),
        labels=tuple(variable.labels for variable in variables.values()),
        codes=stacked(False, np.uint8),
        numbers=stacked(True, np.float64),
        notes=tuple(notes),
    )


def _note_on_gaps(data: Dataset) -> list[Note]:
    incomplete = int(data.incomplete.sum())
    text = f"Values are missing in {plural(incomplete, 'variable')}. Each test uses the rows that are complete for it."
    return [Note(None, text)] if incomplete else []
