"""From a DataFrame to a Dataset."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, Literal

import numpy as np
import pandas as pd

from fdrcore.data.choices import BY_COLUMN, COMMON_FACTOR, LISTS, Choices, Kind, checked
from fdrcore.data.column_types import missing_codes
from fdrcore.data.column_types.cells import FEW
from fdrcore.data.column_types.columns import Column, LeftOut, NumberColumn, Variable, coded, read_column
from fdrcore.data.column_types.kinds import AS_SCALE, to_variable, without_codes
from fdrcore.data.column_types.ordering import find_codes
from fdrcore.data.column_types.roles import DATES
from fdrcore.data.dataset import Dataset
from fdrcore.data.io.headers import distinct_names
from fdrcore.data.io.knowledge_files import columns_meant, matched_knowledge, read_knowledge
from fdrcore.data.io.reading import read_table
from fdrcore.data.io.sources import Source
from fdrcore.data.knowledge import Knowledge
from fdrcore.data.matrices import stand_in_rows
from fdrcore.data.names import Names
from fdrcore.data.notes import (
    LEFT_OUT,
    Note,
    attached_codings,
    attached_descriptions,
    attached_notes,
    plural,
    summarise,
)
from fdrcore.data.rows.finding import with_structure
from fdrcore.data.rows.named_columns import Columns
from fdrcore.data.rows.repeats import expanded
from fdrcore.data.screening import screen, without_constants
from fdrcore.errors import InputError
from fdrcore.limits import MIN_ROWS, check_size
from fdrcore.runtime.blas import one_blas_thread

GLANCE = 32  # rows that are enough to show that a column holds measurements
Remarks = dict[Hashable, list[str]]


def prepare(
    table: pd.DataFrame | Source | Any,
    *,
    knowledge: Knowledge | Source | None = None,
    kinds: Mapping[Hashable, Kind] | None = None,
    missing: Mapping[Hashable, Sequence[float | str]] | None = None,
    exclude: Sequence[Hashable] | None = None,
    only: Sequence[Hashable] | None = None,
    bins: Mapping[Hashable, int | Sequence[float]] | None = None,
    order: Mapping[Hashable, Sequence[str]] | None = None,
    group: Hashable | None = None,
    time: Hashable | None = None,
    lags: int | None = None,
    adjust: Sequence[Hashable] | Literal[False] | None = None,
    counts: Hashable | None = None,
    n: int | None = None,
) -> Dataset:
    """Type and encode the columns of a table, and find how its rows depend on one another.

    Whatever is left at None is decided from the data, with a note on each decision. The table is not changed.

    Parameters
    ----------
    table : DataFrame, path or file
        A pandas or polars frame, an Arrow table, a two-dimensional array, or anything that `read_table` reads.
    knowledge : Knowledge, path or file, optional
        Tiers, and forbidden and required arcs.
    kinds : dict, optional
        "categorical", "ordinal" or "numeric" for a column. This also keeps a column that would be left out.
    missing : dict, optional
        The codes for a missing value in a column, in place of those that would be found.
    exclude, only : list, optional
        The columns to leave out, or the only ones to keep.
    bins : dict, optional
        For a continuous column, a number of bins or the cut points.
    order : dict, optional
        A column's labels from low to high.
    group : column name or False, optional
        The ID that several rows share, such as a patient or a school.
    time : column name or bool, optional
        The date, year, wave or visit. True takes the order of the rows. False ignores both.
    lags : int, optional
        How many steps back in time a link may reach.
    adjust : list or False, optional
        Columns that every test is conditioned on, and that get no links. "(common factor)" stands for one hidden
        cause of all columns. False also turns off the adjustment of shares and counts for their total.
    counts : column name or False, optional
        How many rows each row stands for, as in a frequency table. False counts each row once, repeated or not.
    n : int, optional
        If the table is a correlation or covariance matrix, the number of observations behind it.

    Returns
    -------
    Dataset
        With `names`, `kinds`, `labels`, `n_rows`, `notes`, and a `structure` unless the rows are independent.

    Examples
    --------
    >>> import fdrcore
    >>> table = fdrcore.load_network("sprinkler").sample(200)
    >>> data = fdrcore.prepare(table, exclude=[table.columns[0]])
    >>> data.n_rows, data.kinds
    (200, ('categorical', 'categorical', 'categorical'))
    """
    options = {"kinds": kinds, "missing": missing, "exclude": exclude, "only": only, "bins": bins, "order": order}
    row_options = {"group": group, "time": time, "lags": lags, "adjust": adjust, "counts": counts, "n": n}
    return _prepared(as_frame(table), checked(Choices, options | row_options), knowledge)


def as_frame(table: Any) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, np.ndarray) and table.ndim == 2:
        return pd.DataFrame(table)
    if hasattr(table, "to_pandas") and isinstance(frame := table.to_pandas(), pd.DataFrame):
        return frame
    if isinstance(table, str | bytes | PathLike) or hasattr(table, "read"):
        return read_table(table)
    raise InputError(f"Expected a DataFrame or the path of a table, not a {type(table).__name__}.")


@one_blas_thread()
def _prepared(table: pd.DataFrame, choices: Choices, knowledge: Knowledge | Source | None) -> Dataset:
    check_size(*table.shape)
    notes, descriptions = attached_notes(table), attached_descriptions(table)
    if stand_ins := stand_in_rows(table, choices, notes):
        table, choices = stand_ins
    names = _distinct(table.columns.tolist(), notes)
    choices = _matched(choices, Names(names))
    places = {name: place for place, name in enumerate(names)}
    table, choices = expanded(Columns(table, places), choices, notes)
    if len(table) < MIN_ROWS:
        raise InputError(
            f"The table has only {plural(len(table), 'row')}, and at least {MIN_ROWS} are needed. "
            "If each row is a variable, say that the variables are in rows."
        )
    remarks: Remarks = defaultdict(list)
    wanted = set(choices.only or names).difference(choices.exclude)
    wanted = wanted.union(choices.adjust or ()).difference(choices.roles.values())
    for name in choices.exclude:
        remarks[name].append(f"{LEFT_OUT}you excluded it.")
    if choices.only:
        notes.append(Note(None, f"Only {len(wanted):,} of the {len(names):,} columns were chosen."))

    variables = _variables(table, names, wanted, choices, remarks)
    _as_their_codes(variables, attached_codings(table).difference(choices.kinds))
    _recode(variables, remarks)
    notes += [Note(name, text) for name in names if name in remarks for text in remarks[name]]
    if knowledge is not None and not isinstance(knowledge, Knowledge):
        knowledge = read_knowledge(knowledge)
    columns = Names(names)
    known = {column for name in (knowledge.names if knowledge else ()) for column in columns_meant(name, columns)}
    data = _assemble({name: variables[name] for name in names if name in variables}, len(table), notes)
    data = replace(data, descriptions=descriptions, from_matrix=stand_ins is not None)
    data = with_structure(without_constants(data), Columns(table, places), choices)
    data = screen(data, factors=True, keep=choices.decided | known)
    if len(data.names) < 2:
        reasons = " ".join(summarise((note for note in data.notes if note.text.startswith(LEFT_OUT)), 5)[:5])
        raise InputError(f"A link needs two variables, and the table has {len(data.names)}. {reasons}".strip())
    notes = [*data.notes, *_note_on_gaps(data)]
    if knowledge is not None:
        data = replace(
            data, knowledge=matched_knowledge(knowledge, Names(list(dict.fromkeys([*names, *data.names]))), notes)
        )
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
    roles = {option: names.require(name) for option, name in choices.roles.items()}
    adjust = choices.adjust and [name if name == COMMON_FACTOR else names.require(name) for name in choices.adjust]
    return replace(choices, **by_column, **lists, **roles, adjust=adjust)  # type: ignore[arg-type]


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
        kind = "numeric" if name in choices.bins else choices.kinds.get(name)
        try:
            if series.dtype.kind == "M" and name not in choices.decided:
                raise LeftOut(DATES)  # without first spelling out each one
            columns[name] = read_column(name, series, kind, remarks[name])
        except LeftOut as reason:
            remarks[name] = [f"{LEFT_OUT}{reason}."]

    numbers = {name: column for name, column in columns.items() if isinstance(column, NumberColumn)}
    probable = {name: missing_codes.probable_codes(found.distinct, found.counts) for name, found in numbers.items()}
    if shared := missing_codes.shared_codes(probable.values()):
        for name, found in numbers.items():
            probable[name] = sorted({*probable[name], *missing_codes.codes_in(found.distinct, shared)})
    for name, column in columns.items():
        column = without_codes(column, choices.missing.get(name), probable.get(name, []), remarks[name])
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


def _as_their_codes(variables: dict[Hashable, Variable], names: set[Hashable]) -> None:
    """Value labels hide whole numbers, which would be a scale unless other columns contradict their order."""
    for variable in map(variables.__getitem__, names.intersection(variables)):
        if variable.kind == "categorical" and len(variable.labels) > 2:
            variable.kind, variable.may_be_unordered = "ordinal", True


def _recode(variables: dict[Hashable, Variable], remarks: Remarks) -> None:
    """Whole numbers whose order the data contradict become categories."""
    if not any(variable.may_be_unordered for variable in variables.values()):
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
