"""Correlation and covariance matrices, which are often all that a paper publishes.

A linear test sees its rows only through their correlations and their number. So a matrix is analysed through
stand-in rows that have exactly those. `Dataset.from_matrix` keeps anything else from being read into them.
"""

from collections.abc import Hashable
from dataclasses import replace
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.data.choices import Choices
from fdrcore.data.column_types.spelling import is_number, to_number
from fdrcore.data.names import Names
from fdrcore.data.notes import SAMPLE_SIZE, Note
from fdrcore.errors import InputError
from fdrcore.limits import MIN_ROWS, check_size

FEWEST_VARIABLES = 3  # two rows can be symmetric by chance
MOST_OTHER_COLUMNS = 4  # of names, means, standard deviations and the like
MOSTLY = 0.8  # of the pairs
ROUNDING = 0.011  # how far a correlation that was printed with two decimals may be moved


class SampleSizeNeeded(InputError):
    """The table is a matrix, and its n is unknown."""


def matrix_in(table: pd.DataFrame) -> pd.DataFrame | None:
    """The whole symmetric matrix, if that is what the table holds. Papers print one triangle."""
    size, others = len(table), table.shape[1] - len(table)
    if size < FEWEST_VARIABLES - 1 or not -1 <= others <= MOST_OTHER_COLUMNS:
        return None
    for place in (0, table.shape[1] - 1):  # the rows' names may stand at either side
        if table.dtypes.iloc[place].kind == "O" and not any(map(is_number, map(str, table.iloc[:, place]))):
            names = table.iloc[:, place]
            if names.notna().all() and names.is_unique:
                table = table.iloc[:, np.arange(table.shape[1]) != place].set_axis(names)
                break
    if not table.index.is_unique or not table.columns.is_unique:
        return None
    square = _lined_up(table)
    whole = (
        _symmetric(_numbers(square), list(square.columns))
        if len(square) == square.shape[1] >= FEWEST_VARIABLES
        else None
    )
    return None if whole is None else pd.DataFrame(whole, columns=square.columns)


def _lined_up(table: pd.DataFrame) -> pd.DataFrame:
    """With a column for each row, under the row's name. A triangle may lack its empty first row and last column."""
    if isinstance(table.index, pd.RangeIndex):
        return table
    rows = list(table.index)
    numbered = [name for name in table.columns if str(name).strip("(). ").isdecimal()]
    if len(rows) - 1 <= len(numbered) <= len(rows):
        return table[numbered].set_axis(rows[: len(numbered)], axis=1).reindex(columns=rows)
    table = table.rename(columns=Names(rows).matches(table.columns))
    named = [name for name in table.columns if name in table.index]
    if list(table.columns[1:]) == rows[:-1] and table.iloc[0, 1:].isna().all():
        rows.insert(0, table.columns[0])
    elif len(named) < len(rows) - (table.shape[1] != len(rows)):
        return table  # the header abbreviates them
    if not table.columns.is_unique or len(set(rows)) < len(rows):
        return table
    return table.reindex(index=rows, columns=rows)


def _numbers(cells: pd.DataFrame) -> NDArray[np.float64]:
    if all(dtype.kind in "iuf" for dtype in cells.dtypes):
        return cells.to_numpy(np.float64, na_value=np.nan)
    places, texts = pd.factorize(cells.to_numpy(str).ravel())
    return np.array([to_number(str(text)) for text in texts])[places].reshape(cells.shape)


def _symmetric(block: NDArray[np.float64], names: list[Hashable]) -> NDArray[np.float64] | None:
    """A matrix with a few faulty cells is refused, or it would pass for rows."""
    whole = np.where(np.isnan(block), block.T, block)
    if np.isnan(whole.diagonal()).all():
        np.fill_diagonal(whole, 1.0)
    scale = np.sqrt(np.abs(whole.diagonal()))
    with np.errstate(invalid="ignore", over="ignore"):
        faulty = ~(np.abs(whole - whole.T) <= ROUNDING * np.outer(scale, scale))
    if not faulty.any():
        return (whole + whole.T) / 2
    # Sparse counts are symmetric in most cells too, but their diagonal is not their largest value.
    sound = ~faulty & (np.abs(whole) < np.outer(scale, scale))
    if sound.sum() < MOSTLY * len(whole) * (len(whole) - 1):
        return None
    one, other = (names[end] for end in np.argwhere(faulty)[0])
    raise InputError(
        f"The table is a correlation or covariance matrix, but its cells for {one!r} and {other!r} are blank, are no "
        "number, or differ. Correct them, or remove one of the two variables."
    )


def stand_in_rows(table: pd.DataFrame, choices: Choices, notes: list[Note]) -> tuple[pd.DataFrame, Choices] | None:
    """For a matrix: rows whose sample covariance it is, and the choices under which nothing is sought in them."""
    if (matrix := matrix_in(table)) is None:
        if choices.n is not None:
            raise InputError("n is for a correlation or covariance matrix, but the table is not square and symmetric.")
        return None
    variances = np.diagonal(matrix)
    if (variances <= 0).any():
        raise InputError(
            "The table is a symmetric matrix, but its diagonal holds no variances, so it may be distances or a graph. "
            "Give rows of observations, or their correlation or covariance matrix."
        )
    n = table.attrs.get(SAMPLE_SIZE) if choices.n is None else choices.n
    if n is None:
        raise SampleSizeNeeded(
            "The table is a correlation or covariance matrix. Give n, the number of observations behind it."
        )
    if not isinstance(n, Integral) or int(n) < MIN_ROWS:
        raise InputError(f"A matrix's n must be a whole number of at least {MIN_ROWS}, not {n!r}.")
    check_size(int(n), len(matrix))
    by_row = (choices.bins, choices.order, choices.lags, choices.group, choices.time, choices.counts)
    if any(by_row) or set(choices.kinds.values()) - {"numeric"}:
        raise InputError("A matrix has no rows to bin, order, group, count or place in time. Remove those choices.")
    spreads = np.sqrt(variances)
    rows = _rows_with(matrix.to_numpy() / np.outer(spreads, spreads), int(n), notes) * spreads
    notes[:] = [note for note in notes if note.column is None]
    notes.append(Note(None, f"Analysed as a matrix of {n:,} observations, so only straight-line links can be seen."))
    plain = replace(choices, missing={}, group=False, time=False, counts=False, adjust=choices.adjust or False)
    return pd.DataFrame(rows, columns=matrix.columns), plain


def _rows_with(correlations: NDArray[np.float64], n: int, notes: list[Note]) -> NDArray[np.float64]:
    """Z L', where L L' is the matrix, and the columns of Z have mean 0, variance 1 and no correlation."""
    eigenvalues, vectors = np.linalg.eigh(correlations)
    kept = np.flatnonzero(eigenvalues > 1e-10)[-(n - 1) :]  # n centred rows span n - 1 dimensions
    loadings = vectors[:, kept] * np.sqrt(eigenvalues[kept])
    loadings /= np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), 1e-10)
    moved = np.abs(loadings @ loadings.T - correlations).max()
    if moved > 3 * ROUNDING:
        raise InputError(
            f"No {n:,} observations can have these correlations. Check n, and look for a wrong sign or digit. "
            "A matrix in which each pair used its own rows can also be impossible."
        )
    if moved > 1e-6:
        notes.append(Note(None, f"As rounded, the correlations are impossible. They were moved by up to {moved:.1g}."))
    noise = np.random.default_rng(0).standard_normal((n, len(kept)))
    noise -= noise.mean(axis=0)
    whitening = np.linalg.cholesky(noise.T @ noise / (n - 1))
    return noise @ np.linalg.solve(whitening.T, loadings.T)
